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
	own, _ := os.ReadDir(dir) // most people have none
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
		name, term.Light = auto, name == "light"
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
	under, over := base.Dark, own.Dark
	if own.Light != nil && (light || own.Dark == nil) {
		under, over = base.Light, own.Light
	}
	err = errors.Join(palette.set(under), palette.set(over))
	return palette, err
}

func readFile(name, dir string) (f file, err error) {
	var data []byte
	if dir != "" {
		data, err = os.ReadFile(filepath.Join(dir, name+".toml"))
	}
	if dir == "" || errors.Is(err, fs.ErrNotExist) {
		if data, err = builtin.ReadFile("builtin/" + name + ".toml"); err != nil {
			return f, fmt.Errorf("no such theme; there are %s", strings.Join(Names(dir), ", "))
		}
	}
	if err != nil {
		return f, err
	}
	text := transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop))
	err = toml.NewDecoder(text).DisallowUnknownFields().Decode(&f)
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := at.Position()
		return f, fmt.Errorf("line %d: %w; colours go under [dark] or [light]", line, at)
	}
	return f, err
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
		if *role, ok = parseColour(value); !ok {
			return fmt.Errorf(`%s is %q; write "#rrggbb", a number from 0 to 255, or "default"`, name, value)
		}
	}
	return nil
}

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
