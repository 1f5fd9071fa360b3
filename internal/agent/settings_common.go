package agent

import (
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"
)

const (
	muteSetting = "disableAllHooks"
	modeSetting = "permissions.defaultMode"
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

// SafeMode is a strict mode that any layer, any of more files or the value of
// --settings names, or else the one that asks. The agent cannot be asked which
// setting wins, and a wrong guess only allows less.
func (s LayeredSettings) SafeMode(home, cwd, flag string, more ...string) string {
	named := []string{gjson.GetBytes(jsonOrFile(flag, cwd), modeSetting).Str}
	for _, file := range slices.Concat(s.files(home, cwd), more) {
		data, err := ReadSettings(file)
		if isUnread(err) { // The agent may find any mode in it.
			return "plan"
		}
		named = append(named, gjson.GetBytes(data, modeSetting).Str)
	}
	for _, strict := range []string{"plan", "dontAsk"} {
		if slices.Contains(named, strict) {
			return strict
		}
	}
	return AskingMode
}

// files returns the layers, the topmost first.
func (s LayeredSettings) files(home, cwd string) []string {
	return []string{
		filepath.Join(cwd, s.ProjectDir, "settings.local.json"),
		filepath.Join(cwd, s.ProjectDir, "settings.json"),
		filepath.Join(home, "settings.json"),
	}
}

// lookUp returns a setting from the topmost layer that has it.
func (s LayeredSettings) lookUp(setting, home, cwd string) (value gjson.Result, file string) {
	for _, file := range s.files(home, cwd) {
		if value := readSetting(file, setting); value.Exists() {
			return value, file
		}
	}
	return gjson.Result{}, ""
}

func readSetting(file, setting string) gjson.Result {
	data, _ := ReadSettings(file) // A missing file sets nothing.
	return gjson.GetBytes(data, setting)
}
