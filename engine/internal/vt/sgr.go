package vt

import (
	"math/bits"

	"github.com/hailmux/hailmux/engine/internal/grid"
)

// sgrAttrs holds what each code that is only about attributes sets and clears.
var sgrAttrs = [...]struct{ set, clear grid.Attrs }{
	1: {set: grid.Bold}, 2: {set: grid.Dim}, 22: {clear: grid.Bold | grid.Dim},
	3: {set: grid.Italic}, 23: {clear: grid.Italic},
	21: {grid.DoubleUnderline, grid.AnyUnderline}, 24: {clear: grid.AnyUnderline},
	5: {set: grid.Blink}, 6: {set: grid.Blink}, 25: {clear: grid.Blink},
	7: {set: grid.Reverse}, 27: {clear: grid.Reverse},
	8: {set: grid.Hidden}, 28: {clear: grid.Hidden},
	9: {set: grid.Strike}, 29: {clear: grid.Strike},
	53: {set: grid.Overline}, 55: {clear: grid.Overline},
}

// applySGR returns the style s as the sequence changes it.
func (c *csi) applySGR(s grid.Style) grid.Style {
	for i := 0; i < c.n; i++ {
		code := c.params[i]
		args := c.subParams(i)
		i += len(args)
		switch {
		case code == 0:
			s = grid.Style{}
		case code == 38:
			s.Fg, i = c.color(s.Fg, i, args)
		case code == 48:
			s.Bg, i = c.color(s.Bg, i, args)
		case code == 58:
			s.Underline, i = c.color(s.Underline, i, args)
		case code >= 30 && code <= 37, code >= 90 && code <= 97:
			s.Fg = grid.Basic(uint8(code%10 + code/90*8))
		case code >= 40 && code <= 47, code >= 100 && code <= 107:
			s.Bg = grid.Basic(uint8(code%10 + code/100*8))
		case code == 39:
			s.Fg = 0
		case code == 49:
			s.Bg = 0
		case code == 59:
			s.Underline = 0
		case code == 4:
			s.Attrs = s.Attrs&^grid.AnyUnderline | underlineKind(args)
		case int(code) < len(sgrAttrs):
			s.Attrs = s.Attrs&^sgrAttrs[code].clear | sgrAttrs[code].set
		}
	}
	return s
}

// subParams returns the parameters that colons tie to parameter i, as in 4:3.
func (c *csi) subParams(i int) []uint16 {
	first := i + 1
	count := bits.TrailingZeros32(^(c.colons >> uint(first)))
	return c.params[first : first+count]
}

func underlineKind(args []uint16) grid.Attrs {
	if len(args) == 0 || args[0] > 5 {
		return grid.Underline
	}
	return grid.Attrs(args[0]) * grid.Underline
}

// color reads a colour from args or, if there are none, from the parameters
// after i, and returns the last that it used. A faulty one leaves old.
func (c *csi) color(old grid.Color, i int, args []uint16) (color grid.Color, last int) {
	const direct = 2
	const indexed = 5
	usesSemicolons := len(args) == 0
	if usesSemicolons {
		args = c.params[i+1 : c.n]
	}
	used := len(args)
	switch {
	case len(args) >= 2 && args[0] == indexed:
		used = 2
		if args[1] <= 0xff {
			old = grid.Indexed(uint8(args[1]))
		}
	case len(args) >= 4 && args[0] == direct:
		rgb := args[1:]
		if !usesSemicolons && len(args) > 4 {
			rgb = args[2:] // This form names a colour space first.
		}
		used = 4
		if rgb[0]|rgb[1]|rgb[2] <= 0xff {
			old = grid.RGB(uint8(rgb[0]), uint8(rgb[1]), uint8(rgb[2]))
		}
	}
	if usesSemicolons {
		i += used
	}
	return old, i
}
