package themes

import (
	"image/color"
	"math"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// reduce returns the palette in the colours that term has.
func (p Palette) reduce(term Terminal) Palette {
	switch term.Profile {
	case colorprofile.NoTTY, colorprofile.ASCII:
		return Palette{}
	case colorprofile.ANSI:
		// The nearest of 16 would make pastels all white, so go by role.
		sixteen, _ := readPalette("terminal", "", term.Light)
		return sixteen
	case colorprofile.ANSI256:
		for _, role := range p.roles() {
			if rgb, ok := (*role).(color.RGBA); ok {
				*role = nearest256(rgb)
			}
		}
	default:
	}
	return p
}

// nearest256 leaves out the first 16 colours, which every terminal redefines.
// A tinted grey stays grey: its nearest in the cube would pass for an accent.
func nearest256(c color.RGBA) color.Color {
	const cube, greys, tint = 16, 232, 34
	first := cube
	if max(c.R, c.G, c.B)-min(c.R, c.G, c.B) < tint && max(c.R, c.G, c.B) < 0xf0 {
		first = greys
	}
	best, least := ansi.IndexedColor(0), math.Inf(1)
	for i := first; i < 256; i++ {
		if d := distance(c, ansi.IndexedColor(i)); d < least {
			best, least = ansi.IndexedColor(i), d
		}
	}
	return best
}

// distance weighs the channels roughly as the eye does; black to white is 3.
func distance(a, b color.Color) float64 {
	ar, ag, ab := channels(a)
	br, bg, bb := channels(b)
	return math.Sqrt(2*(ar-br)*(ar-br) + 4*(ag-bg)*(ag-bg) + 3*(ab-bb)*(ab-bb))
}

func channels(c color.Color) (r, g, b float64) {
	ri, gi, bi, _ := c.RGBA()
	return float64(ri) / 0xffff, float64(gi) / 0xffff, float64(bi) / 0xffff
}
