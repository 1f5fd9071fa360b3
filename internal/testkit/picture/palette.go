package picture

import (
	"image/color"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/engine"
)

// Palette is a terminal's own colours, as 0xRRGGBB.
type Palette struct {
	Foreground, Background uint32
	Basic                  [16]uint32
}

// Dark is a dark terminal.
func Dark() Palette {
	return Palette{Foreground: 0xd6dae2, Background: 0x14161b, Basic: [16]uint32{
		0x22252c, 0xe06c75, 0x8cc570, 0xe5c07b, 0x61afef, 0xc678dd, 0x56b6c2, 0xc4c8d0,
		0x666c7a, 0xff8791, 0xa5e088, 0xffd98f, 0x82c4ff, 0xdf96f5, 0x74d4e0, 0xffffff,
	}}
}

// Light is a light terminal.
func Light() Palette {
	return Palette{Foreground: 0x24292f, Background: 0xfcfcfa, Basic: [16]uint32{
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
	return color.RGBA{R: uint8(value >> 16), G: uint8(value >> 8), B: uint8(value), A: 255}
}

func (p Palette) resolve(c engine.Color, fallback uint32) color.RGBA {
	switch {
	case c.Kind() == engine.DefaultColor:
		return rgb(fallback)
	case c.Kind() == engine.TrueColor:
		r, g, b := c.RGB()
		return color.RGBA{R: r, G: g, B: b, A: 255}
	case c.Index() < 16:
		return rgb(p.Basic[c.Index()])
	}
	return color.RGBAModel.Convert(ansi.IndexedColor(c.Index())).(color.RGBA)
}

// coloursOf returns the colours in which a style is drawn.
func (p Palette) coloursOf(style engine.Style) (fg, bg color.RGBA) {
	fg = p.resolve(style.Fg, p.Foreground)
	bg = p.resolve(style.Bg, p.Background)
	if style.Attrs&engine.Reverse != 0 {
		fg, bg = bg, fg
	}
	if style.Attrs&engine.Dim != 0 {
		fg = color.RGBA{R: fg.R/2 + bg.R/2, G: fg.G/2 + bg.G/2, B: fg.B/2 + bg.B/2, A: 255}
	}
	return fg, bg
}
