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
		sixteen, _ := readPalette("terminal", nil, term.Light)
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
// It stands in for ansi.Convert256, which turns a tinted grey into a colour
// that passes for an accent, and costs some themes their contrast.
func nearest256(c color.RGBA) color.Color {
	const (
		firstOfCube  = 16
		firstOfGreys = 232
	)
	first := firstOfCube
	if isGreyish(c) {
		first = firstOfGreys
	}
	best := ansi.IndexedColor(first)
	for i := first; i < 256; i++ {
		if distance(c, ansi.IndexedColor(i)) < distance(c, best) {
			best = ansi.IndexedColor(i)
		}
	}
	return best
}

// isGreyish reports whether a colour has at most a tint, and is not lighter
// than the ramp of greys reaches.
func isGreyish(c color.RGBA) bool {
	const (
		maxTint   = 34
		nearWhite = 0xf0
	)
	brightest := max(c.R, c.G, c.B)
	return brightest-min(c.R, c.G, c.B) < maxTint && brightest < nearWhite
}

// distance weighs the channels roughly as the eye does. From black to white it is 3.
func distance(a, b color.Color) float64 {
	aRed, aGreen, aBlue := channels(a)
	bRed, bGreen, bBlue := channels(b)
	red := aRed - bRed
	green := aGreen - bGreen
	blue := aBlue - bBlue
	return math.Sqrt(2*red*red + 4*green*green + 3*blue*blue)
}

func channels(c color.Color) (r, g, b float64) {
	ri, gi, bi, _ := c.RGBA()
	return float64(ri) / 0xffff, float64(gi) / 0xffff, float64(bi) / 0xffff
}
