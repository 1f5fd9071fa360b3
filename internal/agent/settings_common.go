package agent

import (
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/text/textfile"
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

// Modes returns the permission mode that each layer names, if any, and that of
// flag, which is the value of --settings.
func (s LayeredSettings) Modes(home, cwd, flag string) []string {
	modes := []string{gjson.GetBytes(jsonOrFile(flag, cwd), modeSetting).Str}
	for _, file := range s.files(home, cwd) {
		modes = append(modes, readSetting(file, modeSetting).Str)
	}
	return modes
}

const maxSettings = 4 << 20

// ReadSettings returns the text of one of an agent's own settings files.
func ReadSettings(path string) ([]byte, error) { return textfile.Read(path, maxSettings) }

// jsonOrFile reads the value of a flag that takes a file of JSON or the JSON itself.
func jsonOrFile(value, cwd string) []byte {
	path := value
	if !filepath.IsAbs(path) {
		path = filepath.Join(cwd, path)
	}
	if data, err := ReadSettings(path); err == nil {
		return data
	}
	return []byte(value)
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
