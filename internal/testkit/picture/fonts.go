package picture

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"

	"github.com/hailmux/hailmux/engine"
)

type fonts struct {
	regular font.Face
	bold    font.Face
	italic  font.Face
	symbols font.Face // It is not monospaced, but has more characters.
}

func openFonts() (fonts, error) {
	regular, errRegular := openFace("DejaVuSansMono.ttf")
	bold, errBold := openFace("DejaVuSansMono-Bold.ttf")
	italic, errItalic := openFace("DejaVuSansMono-Oblique.ttf")
	symbols, errSymbols := openFace("DejaVuSans.ttf")
	return fonts{regular: regular, bold: bold, italic: italic, symbols: symbols}, cmp.Or(errRegular, errBold, errItalic, errSymbols)
}

func openFace(name string) (font.Face, error) {
	path := findFont(name)
	if path == "" {
		return nil, fmt.Errorf("the font %s is missing; install the DejaVu fonts (Debian: fonts-dejavu)", name)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	parsed, err := opentype.Parse(data)
	if err != nil {
		return nil, err
	}
	return opentype.NewFace(parsed, &opentype.FaceOptions{Size: fontSize, DPI: 72})
}

func findFont(name string) string {
	for _, folders := range []string{"/usr/share/fonts/*", "/usr/share/fonts/*/*", "/Library/Fonts", os.Getenv("HOME") + "/Library/Fonts"} {
		if paths, _ := filepath.Glob(filepath.Join(folders, name)); len(paths) > 0 {
			return paths[0]
		}
	}
	return ""
}

// faceFor returns the best face that has the character, or nil.
func (f fonts) faceFor(r rune, attrs engine.Attrs) font.Face {
	styled := f.regular
	if attrs&engine.Bold != 0 {
		styled = f.bold
	} else if attrs&engine.Italic != 0 {
		styled = f.italic
	}
	for _, face := range []font.Face{styled, f.regular, f.symbols} {
		if _, has := face.GlyphAdvance(r); has {
			return face
		}
	}
	return nil
}
