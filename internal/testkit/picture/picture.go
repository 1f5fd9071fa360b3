// Package picture draws a terminal's screen as an image, in the DejaVu fonts.
// Frames and blocks are drawn by lines.go, so that they join as in a good terminal.
// The command in topng does the same for captured output.
package picture

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/hailmux/hailmux/engine"
)

// Sizes in pixels.
const (
	cellWidth, cellHeight = 12, 25
	fontSize, baseline    = 20, 19
	margin                = 16
)

// Palette is a terminal's own colours, as 0xRRGGBB.
type Palette struct {
	Foreground, Background uint32
	Basic                  [16]uint32
}

// Dark is a dark terminal.
func Dark() Palette {
	return Palette{0xd6dae2, 0x14161b, [16]uint32{
		0x22252c, 0xe06c75, 0x8cc570, 0xe5c07b, 0x61afef, 0xc678dd, 0x56b6c2, 0xc4c8d0,
		0x666c7a, 0xff8791, 0xa5e088, 0xffd98f, 0x82c4ff, 0xdf96f5, 0x74d4e0, 0xffffff,
	}}
}

// Light is a light terminal.
func Light() Palette {
	return Palette{0x24292f, 0xfcfcfa, [16]uint32{
		0x24292f, 0xcf222e, 0x116329, 0x8a6500, 0x0969da, 0x8250df, 0x1b7c83, 0xbbc0c7,
		0x6e7781, 0xa40e26, 0x1a7f37, 0x9a6700, 0x218bff, 0xa475f9, 0x3192aa, 0xffffff,
	}}
}

// Colors are the palette as a terminal reports it.
func (p Palette) Colors() engine.Colors {
	colors := engine.Colors{Foreground: rgb(p.Foreground), Background: rgb(p.Background), Cursor: rgb(p.Foreground)}
	for i, value := range p.Basic {
		colors.Palette[i] = rgb(value)
	}
	return colors
}

func rgb(value uint32) color.RGBA {
	return color.RGBA{uint8(value >> 16), uint8(value >> 8), uint8(value), 255}
}

func (p Palette) resolve(c engine.Color, fallback uint32) color.RGBA {
	switch {
	case c.Kind() == engine.DefaultColor:
		return rgb(fallback)
	case c.Kind() == engine.TrueColor:
		r, g, b := c.RGB()
		return color.RGBA{r, g, b, 255}
	case c.Index() < 16:
		return rgb(p.Basic[c.Index()])
	}
	return color.RGBAModel.Convert(ansi.IndexedColor(c.Index())).(color.RGBA)
}

// Save writes the terminal's screen to a PNG file.
func Save(path string, terminal *engine.Terminal, palette Palette) error {
	p := painter{palette: palette}
	for i, name := range []string{"SansMono", "SansMono-Bold", "SansMono-Oblique", "Sans"} {
		var err error
		if p.faces[i], err = openFace("DejaVu" + name + ".ttf"); err != nil {
			return err
		}
	}
	terminal.Read(p.paint)
	var out bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&out, p.canvas); err != nil {
		return err
	}
	return os.WriteFile(path, out.Bytes(), 0o644)
}

func openFace(name string) (font.Face, error) {
	for _, pattern := range []string{"/usr/share/fonts/*", "/usr/share/fonts/*/*", "/Library/Fonts", os.Getenv("HOME") + "/Library/Fonts"} {
		paths, _ := filepath.Glob(filepath.Join(pattern, name))
		for _, path := range paths {
			data, readErr := os.ReadFile(path)
			parsed, err := opentype.Parse(data)
			if err := cmp.Or(readErr, err); err != nil {
				return nil, err
			}
			return opentype.NewFace(parsed, &opentype.FaceOptions{Size: fontSize, DPI: 72})
		}
	}
	return nil, errors.New("the font " + name + " is missing; install the DejaVu fonts (Debian: fonts-dejavu)")
}

type painter struct {
	palette Palette
	faces   [4]font.Face // regular, bold, italic, and one with more symbols
	canvas  *image.RGBA
}

func (p *painter) paint(s engine.Screen) {
	p.canvas = image.NewRGBA(image.Rect(0, 0, s.Cols*cellWidth+2*margin, s.Rows*cellHeight+2*margin))
	p.fill(p.canvas.Rect, rgb(p.palette.Background))
	// Backgrounds come first, since a glyph may reach into the next cell.
	for _, glyphs := range []bool{false, true} {
		for i := range s.Cols * s.Rows {
			x, y := i%s.Cols, i/s.Cols
			row := s.Row(y)
			cell := row.At(x)
			box := image.Rect(0, 0, cell.Width()*cellWidth, cellHeight).Add(image.Pt(margin+x*cellWidth, margin+y*cellHeight))
			style := cell.Style()
			if s.Cursor.Visible && s.Cursor.X == x && s.Cursor.Y == y {
				style.Attrs ^= engine.Reverse
			}
			if fg, bg := p.colours(style); !glyphs {
				p.fill(box, bg)
			} else if cell.Width() > 0 {
				p.glyph(box, string(row.Table.AppendText(nil, cell)), style.Attrs, fg)
			}
		}
	}
}

func (p *painter) colours(style engine.Style) (fg, bg color.RGBA) {
	fg, bg = p.palette.resolve(style.Fg, p.palette.Foreground), p.palette.resolve(style.Bg, p.palette.Background)
	if style.Attrs&engine.Reverse != 0 {
		fg, bg = bg, fg
	}
	if style.Attrs&engine.Dim != 0 {
		fg = color.RGBA{fg.R/2 + bg.R/2, fg.G/2 + bg.G/2, fg.B/2 + bg.B/2, 255}
	}
	return fg, bg
}

func (p *painter) glyph(box image.Rectangle, text string, attrs engine.Attrs, ink color.RGBA) {
	if attrs&engine.AnyUnderline != 0 {
		p.fill(image.Rect(box.Min.X, box.Min.Y+baseline+2, box.Max.X, box.Min.Y+baseline+3), ink)
	}
	r := []rune(text + " ")[0]
	if mask := shape(r); mask != nil {
		draw.DrawMask(p.canvas, box, image.NewUniform(ink), image.Point{}, mask, image.Point{}, draw.Over)
		return
	}
	face := p.faces[0]
	if attrs&engine.Bold != 0 {
		face = p.faces[1]
	} else if attrs&engine.Italic != 0 {
		face = p.faces[2]
	}
	for _, face := range []font.Face{face, p.faces[0], p.faces[3]} {
		if advance, ok := face.GlyphAdvance(r); ok {
			dot := fixed.Point26_6{X: fixed.I(box.Min.X) + (fixed.I(box.Dx())-advance)/2, Y: fixed.I(box.Min.Y + baseline)}
			(&font.Drawer{Dst: p.canvas, Src: image.NewUniform(ink), Face: face, Dot: dot}).DrawString(string(r))
			return
		}
	}
	p.glyph(box, "□", 0, ink)
}

func (p *painter) fill(box image.Rectangle, c color.RGBA) {
	draw.Draw(p.canvas, box, image.NewUniform(c), image.Point{}, draw.Src)
}
