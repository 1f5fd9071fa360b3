package agent

import (
	"bytes"
	"cmp"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/text/textfile"
)

// Settings describes an agent's own settings, for `hooks install` and `doctor`.
// File names are within its home.
type Settings struct {
	// Tested is the version that the real-layer tests run.
	Tested string
	// HookFile is the JSON file with the user's hooks.
	HookFile string
	// HookTimeout is given to an installed hook, in seconds, unless it is 0.
	HookTimeout int
	// Caveat is what a wrapper must still do for installed hooks to arrive, if anything.
	Caveat string
	// TrustFile records which hooks were reviewed, if the agent reviews them.
	TrustFile string
	// Retrust returns TrustFile's content once HookFile has changed from one
	// list of handlers to another. Nil content is a file that does not exist.
	Retrust func(content []byte, env []string, before, after []Handler) ([]byte, error)
	// Muted returns the setting that switches hooks off in cwd and its file, if there is one.
	Muted func(home, cwd string) (setting, file string)
	// Probe returns arguments and variables with which the agent fires a hook,
	// with no terminal and no account. A model, if it wants one, is at url.
	Probe func(url string) (args, env []string)
}

// MutedBy returns the setting that switches the agent's hooks off in cwd, and
// its file. Both are empty if there is none.
func (a *Agent) MutedBy(env []string, cwd string) (setting, file string) {
	if a.Settings.Muted == nil {
		return "", ""
	}
	return a.Settings.Muted(a.Home(env), cwd)
}

// Handler is one command in a file of hooks.
type Handler struct {
	Event        string
	Group, Index int // its place among the event's groups, and within its own
	Command      string
	Ours         bool
}

// CommonMuted is [Settings.Muted] for the layers of settings that several agents
// share. folder holds a project's.
func CommonMuted(folder string) func(home, cwd string) (setting, file string) {
	return func(home, cwd string) (string, string) {
		const setting = "disableAllHooks"
		if value, file := commonSetting(setting, home, filepath.Join(cwd, folder)); value.Bool() {
			return setting, file
		}
		return "", ""
	}
}

// CommonGuard is [Program.Guard] for the same layers, with --settings above them.
func CommonGuard(folder string) func(home, cwd string, args Args) Args {
	return func(home, cwd string, args Args) Args {
		const setting = "permissions.defaultMode"
		mode, _ := commonSetting(setting, home, filepath.Join(cwd, folder))
		bypass := mode.Str == "bypassPermissions"
		for _, arg := range args {
			if arg.Is("--settings") { // JSON, or a file of it
				path := arg.Value()
				if !filepath.IsAbs(path) {
					path = filepath.Join(cwd, path)
				}
				bypass = bypass || cmp.Or(fileSetting(path, setting).Str, gjson.Get(arg.Value(), setting).Str) == "bypassPermissions"
			}
		}
		if !bypass || args.Has("--permission-mode") {
			return args
		}
		return args.Prepend("--permission-mode", "default")
	}
}

// commonSetting returns a setting from the topmost layer that has it.
func commonSetting(setting, home, project string) (value gjson.Result, file string) {
	for _, file := range []string{project + "/settings.local.json", project + "/settings.json", home + "/settings.json"} {
		if value := fileSetting(file, setting); value.Exists() {
			return value, file
		}
	}
	return value, ""
}

func fileSetting(file, setting string) gjson.Result {
	data, _ := textfile.Read(file) // a missing file sets nothing
	return gjson.GetBytes(data, setting)
}

// LineEnd returns the line end that a file uses.
func LineEnd(data []byte) string {
	if bytes.Contains(data, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
