package agent

import (
	"cmp"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/text/textfile"
)

const (
	muteSetting = "disableAllHooks"
	modeSetting = "permissions.defaultMode"
	bypassMode  = "bypassPermissions"
)

// LayeredSettings reads the settings.json files that several agents share: a
// project's local one, over the project's, over the user's.
type LayeredSettings struct {
	// ProjectDir is the folder that holds a project's files.
	ProjectDir string
}

// Muted is for [Settings.Muted].
func (s LayeredSettings) Muted(home, cwd string) (setting, file string) {
	value, file := s.lookUp(muteSetting, home, cwd)
	if !value.Bool() {
		return "", ""
	}
	return muteSetting, file
}

// Guard is for [Program.Guard]. It also reads what --settings gives.
func (s LayeredSettings) Guard(home, cwd string, args Args) Args {
	if args.Has("--permission-mode") || !s.bypasses(home, cwd, args) {
		return args
	}
	return args.Prepend("--permission-mode", "default")
}

func (s LayeredSettings) bypasses(home, cwd string, args Args) bool {
	for _, arg := range args {
		if arg.Is("--settings") && modeIn(arg.Value(), cwd) == bypassMode {
			return true
		}
	}
	mode, _ := s.lookUp(modeSetting, home, cwd)
	return mode.Str == bypassMode
}

// modeIn reads the value of --settings, which is a file of JSON or the JSON itself.
func modeIn(value, cwd string) string {
	path := value
	if !filepath.IsAbs(path) {
		path = filepath.Join(cwd, path)
	}
	return cmp.Or(readSetting(path, modeSetting).Str, gjson.Get(value, modeSetting).Str)
}

// lookUp returns a setting from the topmost layer that has it.
func (s LayeredSettings) lookUp(setting, home, cwd string) (value gjson.Result, file string) {
	layers := []string{
		filepath.Join(cwd, s.ProjectDir, "settings.local.json"),
		filepath.Join(cwd, s.ProjectDir, "settings.json"),
		filepath.Join(home, "settings.json"),
	}
	for _, file := range layers {
		if value := readSetting(file, setting); value.Exists() {
			return value, file
		}
	}
	return gjson.Result{}, ""
}

func readSetting(file, setting string) gjson.Result {
	data, _ := textfile.Read(file) // A missing file sets nothing.
	return gjson.GetBytes(data, setting)
}
