// Package picture draws a terminal's screen as an image, in the DejaVu fonts.
// Frames and blocks are drawn by lines.go, so that they join as in a good terminal.
// shades.go keeps the file small. The command in topng does the same for captured output.
package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"unicode/utf8"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"

	"github.com/hailmux/hailmux/engine"
)

// These are sizes in pixels.
const (
	cellWidth  = 12
	cellHeight = 25
	fontSize   = 20
	baseline   = 19
	underline  = baseline + 2
	margin     = 16
)

// Save writes the terminal's screen to a PNG file.
func Save(path string, terminal *engine.Terminal, palette Palette) error {
	fonts, err := openFonts()
	if err != nil {
		return err
	}
	p := painter{palette: palette, fonts: fonts}
	terminal.Read(p.paint)
	var out bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestCompression}
	if err := encoder.Encode(&out, withFewShades(p.canvas, p.tiles)); err != nil {
		return err
	}
	return os.WriteFile(path, out.Bytes(), 0o644)
}

type painter struct {
	palette Palette
	fonts   fonts
	canvas  *image.RGBA
	tiles   []tile
}

// tile is one cell as it is drawn.
type tile struct {
	box    image.Rectangle
	char   rune
	attrs  engine.Attrs
	fg, bg color.RGBA
}

func (p *painter) paint(s engine.Screen) {
	p.canvas = image.NewRGBA(image.Rect(0, 0, s.Cols*cellWidth+2*margin, s.Rows*cellHeight+2*margin))
	p.fill(p.canvas.Rect, rgb(p.palette.Background))
	for y := range s.Rows {
		for x := range s.Cols {
			if t := p.tileAt(s, x, y); !t.box.Empty() {
				p.tiles = append(p.tiles, t)
			}
		}
	}
	// All backgrounds come first, since a glyph may reach into the next cell.
	for _, t := range p.tiles {
		p.fill(t.box, t.bg)
	}
	for _, t := range p.tiles {
		p.drawGlyph(t)
	}
}

// tileAt gives an empty box for the second half of a wide character.
func (p *painter) tileAt(s engine.Screen, x, y int) tile {
	row := s.Row(y)
	cell := row.At(x)
	style := cell.Style()
	if s.Cursor.Visible && s.Cursor.X == x && s.Cursor.Y == y {
		style.Attrs ^= engine.Reverse
	}
	fg, bg := p.palette.coloursOf(style)
	char := ' '
	if text := row.Table.AppendText(nil, cell); len(text) > 0 {
		char, _ = utf8.DecodeRune(text)
	}
	corner := image.Pt(margin+x*cellWidth, margin+y*cellHeight)
	box := image.Rect(0, 0, cell.Width()*cellWidth, cellHeight).Add(corner)
	return tile{box: box, char: char, attrs: style.Attrs, fg: fg, bg: bg}
}

func (p *painter) drawGlyph(t tile) {
	if t.attrs&engine.AnyUnderline != 0 {
		y := t.box.Min.Y + underline
		p.fill(image.Rect(t.box.Min.X, y, t.box.Max.X, y+1), t.fg)
	}
	ink := image.NewUniform(t.fg)
	if mask := shapeOf(t.char); mask != nil {
		draw.DrawMask(p.canvas, t.box, ink, image.Point{}, mask, image.Point{}, draw.Over)
		return
	}
	face := p.fonts.faceFor(t.char, t.attrs)
	if face == nil {
		face = p.fonts.regular
		t.char = '□'
	}
	advance, _ := face.GlyphAdvance(t.char)
	centred := fixed.I(t.box.Min.X) + (fixed.I(t.box.Dx())-advance)/2
	drawer := font.Drawer{Dst: p.canvas, Src: ink, Face: face, Dot: fixed.Point26_6{X: centred, Y: fixed.I(t.box.Min.Y + baseline)}}
	drawer.DrawString(string(t.char))
}

func (p *painter) fill(box image.Rectangle, c color.RGBA) {
	draw.Draw(p.canvas, box, image.NewUniform(c), image.Point{}, draw.Src)
}
