package hookinstall

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
)

const (
	missing   = "(missing)"
	theirHook = `{"hooks": [{"type": "command", "command": "say \u0064one"}]}`
)

// rig is Codex's home, since it has both kinds of file.
type rig struct {
	*testing.T
	dir string
}

func newRig(t *testing.T, hooks, config string) rig {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	r := rig{t, dir}
	r.write("hooks.json", hooks)
	r.write("config.toml", config)
	return r
}

func (r rig) write(name, content string) {
	if content == missing {
		return
	}
	if err := os.WriteFile(filepath.Join(r.dir, name), []byte(content), 0o640); err != nil {
		r.Fatal(err)
	}
}

func (r rig) read(name string) string {
	data, err := os.ReadFile(filepath.Join(r.dir, name))
	if err != nil {
		return missing
	}
	return string(data)
}

func (r rig) try(edit func(*Settings) (bool, error)) (changed bool, state State, err error) {
	env := []string{"CODEX_HOME=" + r.dir}
	s, err := Read(builtin.Agents().Named("codex"), env)
	if err == nil {
		changed, err = edit(s)
	}
	if err == nil {
		s, err = Read(builtin.Agents().Named("codex"), env)
	}
	if err != nil {
		return false, "", err
	}
	return changed, s.State(), nil
}

func (r rig) must(edit func(*Settings) (bool, error), wantChanged bool, want State) {
	r.Helper()
	if changed, state, err := r.try(edit); err != nil || changed != wantChanged || state != want {
		r.Fatalf("changed %v, %s, %v\n%s\n%s", changed, state, err, r.read("hooks.json"), r.read("config.toml"))
	}
}

func look(*Settings) (bool, error) { return false, nil }

func TestUninstallRestoresEveryByte(t *testing.T) {
	configs := []string{missing, "", "model = 'x'", "# mine\nmodel = 'x'\n\n", "[hooks.state.\"other:stop:0:0\"]\ntrusted_hash = \"sha256:1\"\n"}
	for i, hooks := range []string{
		missing, "", " \n", "{}", "{ }\n", "{\n}\n", `{"a":1}`, `{"hooks":{}}`, `{"hooks":{"Stop":[ ]},"z":[1.0e3]}`,
		"{\n\t\"statusLine\": {\"command\": \"a > b\"},\n\t\"hooks\": {\n\t}\n}\n",
		"\n{\n    \"hooks\": {\n        \"Stop\": [\n            " + theirHook + "\n        ],\n        \"Other\": []\n    } ,\n    \"é\": null\n}",
		`{"hooks":{"Stop":[]}, "hooks":{"Stop":[` + theirHook + `, 7]}}`,
	} {
		for name, save := range map[string]func(string) string{
			"plain": func(s string) string { return s },
			"BOM and CRLF": func(s string) string {
				if s == missing {
					return s
				}
				return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n")
			},
		} {
			t.Run(fmt.Sprint(i, " ", name), func(t *testing.T) {
				t.Parallel()
				hooks, config := save(hooks), save(configs[i%len(configs)])
				r := newRig(t, hooks, config)
				r.must((*Settings).Install, true, Installed)
				for name, before := range map[string]string{"hooks.json": hooks, "config.toml": config} {
					if after := r.read(name); strings.Contains(before, "\r") && strings.Count(after, "\r\n") != strings.Count(after, "\n") {
						t.Errorf("mixed line ends in %q", after)
					}
				}
				r.must((*Settings).Install, false, Installed)
				r.must((*Settings).Uninstall, true, Absent)
				r.must((*Settings).Uninstall, false, Absent)
				if r.read("hooks.json") != hooks || r.read("config.toml") != config {
					t.Errorf("%q and %q became %q and %q", hooks, config, r.read("hooks.json"), r.read("config.toml"))
				}
			})
		}
	}
}

func TestWhatCannotBeEditedIsLeftAlone(t *testing.T) {
	for _, c := range [][3]string{
		{"{\n\"a\": 1,\n}", "", "line 3"}, {"// mine\n{}", "", "line 1"}, {"{", "", "line 1"}, {"[]", "", "object"}, {`{"hooks":[]}`, "", "object"},
		{`{"hooks":{"Stop":{}}}`, "", "list"}, {"{}", "model = ", "TOML"}, {"{}", "hooks = {}\n", "inline"},
	} {
		r := newRig(t, c[0], c[1])
		if _, _, err := r.try((*Settings).Install); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: %v", c, err)
		}
		if r.read("hooks.json") != c[0] || r.read("config.toml") != c[1] {
			t.Errorf("%q was changed", c)
		}
	}
}

func TestAnInstallThatFailsHalfWayIsTakenBack(t *testing.T) {
	for _, config := range []string{"model = 'x'\n", missing} {
		r := newRig(t, missing, config)
		_, _, err := r.try(func(s *Settings) (bool, error) {
			// No file can take the place of a folder, which shows only when that is tried.
			if err := os.Mkdir(filepath.Join(r.dir, "hooks.json"), 0o700); err != nil {
				t.Fatal(err)
			}
			return s.Install()
		})
		if err == nil || r.read("config.toml") != config {
			t.Errorf("got %v, and the config holds %q", err, r.read("config.toml"))
		}
	}
}

func TestHooksAddedLaterSurviveWithTheirTrust(t *testing.T) {
	r := newRig(t, missing, "model = 'x'")
	r.must((*Settings).Install, true, Installed)
	var file map[string]map[string][]json.RawMessage
	_ = json.Unmarshal([]byte(r.read("hooks.json")), &file)
	file["hooks"]["Stop"] = append(file["hooks"]["Stop"], json.RawMessage(theirHook))
	rewritten, _ := json.MarshalIndent(file, "", "\t")
	r.write("hooks.json", string(rewritten))
	r.write("config.toml", r.read("config.toml")+"[hooks.state.\""+r.dir+"/hooks.json:stop:1:0\"]\ntrusted_hash = \"theirs\"\n")
	r.must((*Settings).Install, false, Installed)

	r.must((*Settings).Uninstall, true, Absent)
	left, err := parseHooks([]byte(r.read("hooks.json")))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := left.handlers(), []agent.Handler{{Event: "Stop", Command: "say done"}}; !slices.Equal(got, want) {
		t.Errorf("left %+v", got)
	}
	var config map[string]any
	err = toml.Unmarshal([]byte(r.read("config.toml")), &config)
	if want := "map[hooks:map[state:map[" + r.dir + "/hooks.json:stop:0:0:map[trusted_hash:theirs]]] model:x]"; err != nil || fmt.Sprint(config) != want {
		t.Errorf("left %v, %v", config, err)
	}
}

func TestInstallingAgainMendsWhatIsOutdated(t *testing.T) {
	for name, change := range map[string][3]string{
		"an older command": {"hooks.json", "exit 0", "true"},
		"a missing event":  {"hooks.json", `"Stop"`, `"Gone"`},
		"a hook before it": {"hooks.json", `"Stop": [`, `"Stop": [` + theirHook + ","},
		"lost trust":       {"config.toml", "sha256:", "sha256:0"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, missing, missing)
			r.must((*Settings).Install, true, Installed)
			r.write(change[0], strings.Replace(r.read(change[0]), change[1], change[2], 1))
			r.must(look, false, Outdated)
			r.must((*Settings).Install, true, Installed)
			r.must((*Settings).Uninstall, true, Absent)
			if left := r.read("config.toml"); left != missing {
				t.Errorf("left %q", left)
			}
		})
	}
}
