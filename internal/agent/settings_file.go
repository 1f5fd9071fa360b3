package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/text/jsonshape"
	"github.com/hailmux/hailmux/internal/text/textfile"
	"github.com/hailmux/hailmux/internal/text/tomlfile"
)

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

// writeJSON stores a value where only the user can read it, since it may hold secrets.
func writeJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return atomicfile.Ensure(path, data, 0o600)
}
