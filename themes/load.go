package themes

import (
	"embed"
	"errors"
	"fmt"
	"image/color"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/pelletier/go-toml/v2"
)

// auto names the default theme, which follows the terminal's background.
const auto = "auto"

//go:embed builtin/*.toml
var builtin embed.FS

// file is a theme as it is written: colours by role, for each background.
type file struct {
	Dark  map[string]any
	Light map[string]any
}

// A Reader returns the TOML tables of the user's theme of a name. Its error is
// [fs.ErrNotExist] if the user has no such theme.
type Reader func(name string) (map[string]any, error)

// Names lists the built-in themes and then the user's, which are the .toml
// files in dir.
func Names(dir string) []string {
	names := []string{auto, "dark", "light"}
	files, _ := builtin.ReadDir("builtin")
	own, _ := os.ReadDir(dir) // Most people have none.
	for _, f := range append(files, own...) {
		if name, ok := strings.CutSuffix(f.Name(), ".toml"); ok && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Load returns the named theme, which is the user's if own finds one and built in
// otherwise. Own may be nil. The theme is usable even with an error: it is the
// default one then.
func Load(name string, own Reader, term Terminal) (*Theme, error) {
	if name == "dark" || name == "light" {
		term.Light = name == "light"
		name = auto
	}
	palette, err := readPalette(name, own, term.Light)
	if err != nil {
		err = fmt.Errorf("theme %s: %w", name, err)
		palette, _ = readPalette(auto, nil, term.Light)
	}
	theme := &Theme{Palette: palette.reduce(term), Glyphs: unicodeGlyphs}
	if term.ASCII {
		theme.Glyphs = asciiGlyphs
	}
	return theme, err
}

// readPalette lays the named theme over the default one, so that a file need
// only name the roles that it changes.
func readPalette(name string, own Reader, light bool) (Palette, error) {
	var palette Palette
	base, err := readFile(auto, nil)
	if err != nil {
		return palette, err
	}
	chosen, err := readFile(name, own)
	if err != nil {
		return palette, err
	}
	defaults := base.Dark
	colours := chosen.Dark
	// A theme with one palette uses it on any background.
	if chosen.Light != nil && (light || chosen.Dark == nil) {
		defaults = base.Light
		colours = chosen.Light
	}
	if err := palette.set(defaults); err != nil {
		return palette, err
	}
	err = palette.set(colours)
	return palette, err
}

func readFile(name string, own Reader) (file, error) {
	var f file
	tables, err := readTables(name, own)
	if err != nil {
		return f, err
	}
	for _, heading := range slices.Sorted(maps.Keys(tables)) {
		colours, isTable := tables[heading].(map[string]any)
		switch {
		case isTable && strings.EqualFold(heading, "dark"):
			f.Dark = colours
		case isTable && strings.EqualFold(heading, "light"):
			f.Light = colours
		default:
			return f, fmt.Errorf("unknown key %q; colours go under [dark] or [light]", heading)
		}
	}
	return f, nil
}

func readTables(name string, own Reader) (map[string]any, error) {
	if own != nil {
		if tables, err := own(name); !errors.Is(err, fs.ErrNotExist) {
			return tables, err
		}
	}
	data, err := builtin.ReadFile("builtin/" + name + ".toml")
	if err != nil {
		return nil, errors.New("there is no such theme")
	}
	var tables map[string]any
	err = toml.Unmarshal(data, &tables)
	return tables, err
}

// roles gives each colour by its name in a file.
func (p *Palette) roles() map[string]*color.Color {
	return map[string]*color.Color{
		"background": &p.background, "surface": &p.Surface, "border": &p.Border,
		"text": &p.Text, "muted": &p.Muted, "accent": &p.Accent,
		"working": &p.Working, "question": &p.Question, "done": &p.Done, "error": &p.Error,
	}
}

func (p *Palette) set(colours map[string]any) error {
	roles := p.roles()
	for _, name := range slices.Sorted(maps.Keys(colours)) {
		role, ok := roles[strings.ToLower(name)]
		if !ok {
			return fmt.Errorf("unknown role %q; there are %s", name, strings.Join(slices.Sorted(maps.Keys(roles)), ", "))
		}
		value := fmt.Sprint(colours[name])
		colour, ok := parseColour(value)
		if !ok {
			return fmt.Errorf(`%s is %q; write "#rrggbb", a number from 0 to 255, or "default"`, name, value)
		}
		*role = colour
	}
	return nil
}

// parseColour returns nil for "default", which is the terminal's own colour.
func parseColour(s string) (color.Color, bool) {
	if n, err := strconv.ParseUint(s, 10, 8); err == nil {
		if n < 16 {
			return ansi.BasicColor(n), true
		}
		return ansi.IndexedColor(n), true
	}
	if hex, ok := strings.CutPrefix(s, "#"); ok && len(hex) == 6 {
		n, err := strconv.ParseUint(hex, 16, 24)
		return color.RGBA{R: uint8(n >> 16), G: uint8(n >> 8), B: uint8(n), A: 0xff}, err == nil
	}
	return nil, strings.EqualFold(s, "default")
}
