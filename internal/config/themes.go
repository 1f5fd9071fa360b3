package config

import (
	"path/filepath"

	"github.com/hailmux/hailmux/internal/text/tomlfile"
	"github.com/hailmux/hailmux/themes"
)

// ThemeDir returns the folder of the user's themes, beside the config at path.
func ThemeDir(path string) string { return filepath.Join(filepath.Dir(path), "themes") }

// LoadTheme returns the named theme, from dir if it is there and built in otherwise.
// The theme is usable even with an error: it is the default one then.
func LoadTheme(name, dir string, term themes.Terminal) (*themes.Theme, error) {
	readOwn := func(name string) (map[string]any, error) {
		path := filepath.Join(dir, name+".toml")
		text, err := tomlfile.Read(path)
		if err != nil {
			return nil, err
		}
		return tomlfile.Parse(path, text)
	}
	return themes.Load(name, readOwn, term)
}
