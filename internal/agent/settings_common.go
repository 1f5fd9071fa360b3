package agent

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/text/jsonshape"
	"github.com/hailmux/hailmux/internal/text/textfile"
	"github.com/hailmux/hailmux/internal/text/tomlfile"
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

const maxSettings = 4 << 20

// maxSettingsKeys keeps reading TOML quick. An agent's file has two keys for each project that it trusts.
const maxSettingsKeys = 20_000

// ReadSettings returns the text of a JSON file of an agent's own, which is then safe to parse.
func ReadSettings(path string) ([]byte, error) { return readChecked(path, jsonshape.Check) }

// ReadTOMLSettings is [ReadSettings] for TOML.
func ReadTOMLSettings(path string) ([]byte, error) { return readChecked(path, CheckTOML) }

// CheckTOML fails for an agent's settings that are not safe to parse.
func CheckTOML(text []byte) error {
	_, err := tomlfile.CheckLimits(text, maxSettingsKeys)
	return err
}

// isUnread reports whether an error is that of a file which exists.
func isUnread(err error) bool {
	return err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}

func readChecked(path string, check func([]byte) error) (text []byte, err error) {
	defer func() {
		if isUnread(err) {
			slog.Warn("an agent's settings were not read", "cause", err)
		}
	}()
	file, _, err := bounded.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err = textfile.Decode(path, file, maxSettings)
	if err != nil {
		return nil, err
	}
	if err := check(text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// jsonOrFile reads the value of a flag that takes a file of JSON or the JSON itself.
func jsonOrFile(value, cwd string) []byte {
	if value == "" || strings.HasPrefix(strings.TrimSpace(value), "{") {
		return []byte(value)
	}
	path := value
	if !filepath.IsAbs(path) {
		path = filepath.Join(cwd, path)
	}
	data, _ := ReadSettings(path) // The agent itself reports a file that is missing.
	return data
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
