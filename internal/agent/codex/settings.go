package codex

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/textfile"
)

const (
	// An older Codex passes over an event that it does not know in this file, and stops at one in its config.
	hookFile   = "hooks.json"
	configFile = "config.toml"
)

// settings describes Codex's settings.
func settings() agent.Settings {
	return agent.Settings{
		Tested:   "0.177.3",
		HookFile: hookFile, HookTimeout: hookTimeout,
		TrustFile: configFile, Retrust: retrust,
		Caveat: "a wrapper must still give Codex " + noDaemon + ": its shared daemon runs hooks outside the pane",
		Muted:  muted,
		Probe: func(url string) (args, env []string) {
			provider := inline(map[string]any{"name": "none", "base_url": url, "wire_api": "responses"})
			return []string{
				"-c", "model_providers.none=" + provider, "-c", "model_provider=none", "-c", "features.plugins=false",
				"exec", "--skip-git-repo-check", "hello",
			}, nil
		},
	}
}

func muted(home, _ string) (setting, file string) {
	file = filepath.Join(home, configFile)
	if readLayer(file).Features["hooks"] == false {
		return "features.hooks", file
	}
	return "", ""
}

// layer is what hailmux reads of one config file, or of a profile within it.
type layer struct {
	Features map[string]any
	Sandbox  string `toml:"sandbox_mode"`
	Profile  string
	Profiles map[string]layer
}

func readLayer(file string) (config layer) {
	data, _ := os.ReadFile(file)
	_ = toml.Unmarshal(textfile.TrimBOM(data), &config) // Codex itself reports a bad file
	return config
}

// guard puts the sandbox back where a config file takes it away.
func guard(home, cwd string, args agent.Args) agent.Args {
	user := readLayer(filepath.Join(home, configFile))
	profile := user.Profile
	for _, arg := range args {
		if key, _ := override(arg); key == "sandbox_mode" || arg.Is("-s --sandbox") {
			return args
		} else if arg.Is("-p --profile") {
			profile = arg.Value()
		}
	}
	// The project's file counts only in a trusted folder, so it cannot vouch for the user's.
	own := cmp.Or(readLayer(filepath.Join(home, profile+"."+configFile)).Sandbox, user.Profiles[profile].Sandbox, user.Sandbox)
	project := readLayer(filepath.Join(cwd, ".codex", configFile)).Sandbox
	switch {
	case own != fullAccess && project != fullAccess:
		return args
	case own == "read-only" || project == "read-only":
		return args.Prepend("-c", `sandbox_mode="read-only"`)
	}
	return args.Prepend("-c", `sandbox_mode="workspace-write"`)
}

// retrust marks hailmux's handlers as reviewed. Codex knows a handler by its
// place, so the marks of the user's own follow them when they move.
func retrust(config []byte, env []string, before, after []agent.Handler) ([]byte, error) {
	have, err := trusted(config)
	if err != nil {
		return nil, err
	}
	key := trustKeys(env)
	want, theirs := sortOut(after, key)
	old, theirsBefore := sortOut(before, key)
	if slices.Equal(before, after) && holds(have, want) {
		return config, nil
	}
	// Each table that is added has a line end before it, but for the first in a new file.
	absent := config == nil || bytes.HasPrefix(config, []byte("[hooks.state."))
	for _, id := range slices.Backward(slices.Sorted(maps.Keys(have))) {
		if slices.Contains(slices.Collect(maps.Values(old)), have[id]) {
			config = dropTrust(config, id)
		}
	}
	for i, id := range theirsBefore {
		if id != theirs[i] {
			config = bytes.Replace(dropTrust(config, theirs[i]), []byte(inline(id)), []byte(inline(theirs[i])), 1)
		}
	}
	for id := range want {
		config = dropTrust(config, id)
	}
	if absent && len(bytes.TrimSpace(config)) == 0 {
		config = nil
	}
	for _, id := range slices.Sorted(maps.Keys(want)) {
		config = addTrust(config, id, want[id])
	}
	if have, err = trusted(config); err != nil || !holds(have, want) {
		return nil, errors.New("its hooks are written inline; rewrite them as [hooks.state.\"KEY\"] tables")
	}
	return config, nil
}

// trustKeys returns what Codex calls a handler. It resolves links in CODEX_HOME, and none in its default.
func trustKeys(env []string) func(agent.Handler) string {
	a := New()
	home := a.Home(env)
	if agent.EnvValue(env, a.HomeVar) != "" {
		home = resolved(home)
	}
	return func(h agent.Handler) string {
		return fmt.Sprintf("%s:%s:%d:%d", filepath.Join(home, hookFile), snakeCase(h.Event), h.Group, h.Index)
	}
}

// resolved follows the links in a path whose end may not exist yet.
func resolved(path string) string {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return target
	}
	return filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
}

// sortOut returns the hashes of hailmux's handlers by key, and the keys of the others in order.
func sortOut(handlers []agent.Handler, key func(agent.Handler) string) (ours map[string]string, theirs []string) {
	ours = map[string]string{}
	for _, h := range handlers {
		if h.Ours {
			ours[key(h)] = trustedHash(h.Event, map[string]any{"type": "command", "command": h.Command, "timeout": hookTimeout})
		} else {
			theirs = append(theirs, key(h))
		}
	}
	return ours, theirs
}

// trusted returns the hashes of the reviewed hooks by key.
func trusted(config []byte) (map[string]string, error) {
	var doc struct {
		Hooks struct {
			State map[string]struct {
				Hash string `toml:"trusted_hash"`
			}
		}
	}
	if err := toml.Unmarshal(textfile.TrimBOM(config), &doc); err != nil {
		return nil, fmt.Errorf("it is not valid TOML (%w); mend it first", err)
	}
	hashes := map[string]string{}
	for id, state := range doc.Hooks.State {
		hashes[id] = state.Hash
	}
	return hashes, nil
}

func holds(have, want map[string]string) bool {
	for id, hash := range want {
		if have[id] != hash {
			return false
		}
	}
	return true
}

func addTrust(config []byte, id, hash string) []byte {
	eol := agent.LineEnd(config)
	if config != nil {
		config = slices.Concat(config, []byte(eol))
	}
	return fmt.Appendf(config, "[hooks.state.%s]%strusted_hash = %q%s", inline(id), eol, hash, eol)
}

// dropTrust removes a hook's table, and the line end that addTrust puts before it.
func dropTrust(config []byte, id string) []byte {
	table := regexp.MustCompile(`(^|\r?\n)\[hooks\.state\.` + regexp.QuoteMeta(inline(id)) + `\]\r?\n((trusted_hash|enabled) *=.*\n?)*`)
	at := table.FindSubmatchIndex(config)
	if at == nil {
		return config
	}
	above, below := config[:at[0]], config[at[1]:]
	if len(below) > 0 && !bytes.HasSuffix(above, []byte("\n")) {
		above = config[:at[3]] // it is all that keeps two lines apart
	}
	return append(bytes.Clone(above), below...)
}
