package themes

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"image/color"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// auto names the default theme, which follows the terminal's background.
const auto = "auto"

//go:embed builtin/*.toml
var builtin embed.FS

// file is a theme as it is written: colours by role, for each background.
type file struct {
	Dark  map[string]any `toml:"dark"`
	Light map[string]any `toml:"light"`
}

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

// Load returns the named theme, from dir if it is there and built in otherwise.
// The theme is usable even with an error: it is the default one then.
func Load(name, dir string, term Terminal) (*Theme, error) {
	if name == "dark" || name == "light" {
		term.Light = name == "light"
		name = auto
	}
	palette, err := readPalette(name, dir, term.Light)
	if err != nil {
		err = fmt.Errorf("theme %s: %w", name, err)
		palette, _ = readPalette(auto, "", term.Light)
	}
	theme := &Theme{Palette: palette.reduce(term), Glyphs: unicodeGlyphs}
	if term.ASCII {
		theme.Glyphs = asciiGlyphs
	}
	return theme, err
}

// readPalette lays the named theme over the default one, so that a file need
// only name the roles that it changes.
func readPalette(name, dir string, light bool) (Palette, error) {
	var palette Palette
	base, err := readFile(auto, "")
	if err != nil {
		return palette, err
	}
	own, err := readFile(name, dir)
	if err != nil {
		return palette, err
	}
	defaults := base.Dark
	colours := own.Dark
	// A theme with one palette uses it on any background.
	if own.Light != nil && (light || own.Dark == nil) {
		defaults = base.Light
		colours = own.Light
	}
	if err := palette.set(defaults); err != nil {
		return palette, err
	}
	err = palette.set(colours)
	return palette, err
}

func readFile(name, dir string) (file, error) {
	data, err := readSource(name, dir)
	if err != nil {
		return file{}, err
	}
	var f file
	err = toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&f)
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := at.Position()
		return f, fmt.Errorf("line %d: %w; colours go under [dark] or [light]", line, at)
	}
	return f, err
}

// readSource returns the text of the user's theme, or else of the built-in one.
func readSource(name, dir string) ([]byte, error) {
	if dir != "" {
		data, err := os.ReadFile(filepath.Join(dir, name+".toml"))
		if err == nil {
			// An editor may have saved it with a byte order mark.
			data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return data, err
		}
	}
	data, err := builtin.ReadFile("builtin/" + name + ".toml")
	if err != nil {
		return nil, fmt.Errorf("no such theme; there are %s", strings.Join(Names(dir), ", "))
	}
	return data, nil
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
