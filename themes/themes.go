// Package themes holds hailmux's colours and glyphs.
//
// A theme is a TOML file with a palette for dark terminals, one for light
// terminals, or both; the built-in ones are in builtin/. Load picks the palette
// that suits a terminal and reduces it to what that terminal can show.
//
//	themes.go  a theme, and the looks of each state
//	load.go    finding and reading a theme's file
//	reduce.go  a palette in fewer colours
//	glyphs.go  the symbols, in Unicode and in ASCII
package themes

import (
	"image/color"

	"github.com/charmbracelet/colorprofile"
)

// Terminal says what a theme has to suit.
type Terminal struct {
	Light   bool                 // its background is light
	Profile colorprofile.Profile // the zero value means true colour
	ASCII   bool                 // draw with ASCII only
}

// Theme is a palette and glyphs, fitted to one terminal.
type Theme struct {
	Palette
	Glyphs Glyphs
}

// Palette gives each role a colour. A nil colour is the terminal's own, which
// is how lipgloss reads it too.
type Palette struct {
	Surface color.Color // behind the selected row; nil for no shading
	Border  color.Color // frames and rules that carry no state
	Text    color.Color
	Muted   color.Color // details, hints and the quiet states
	Accent  color.Color // focus, keys and headings

	Working  color.Color
	Question color.Color // also search matches and warnings
	Done     color.Color // also added lines
	Error    color.Color // also removed lines

	background color.Color // what the palette is made for; it is not painted
}

// Tint returns the background with a share of a colour mixed in, to lie behind
// text. It is nil without true colour, since no other palette has such fine steps.
func (p *Palette) Tint(colour color.Color, share float64) color.Color {
	under, knowsBackground := p.background.(color.RGBA)
	over, knowsColour := colour.(color.RGBA)
	if !knowsBackground || !knowsColour {
		return nil
	}
	mix := func(from, to uint8) uint8 { return uint8(float64(from)*(1-share) + float64(to)*share) }
	return color.RGBA{R: mix(under.R, over.R), G: mix(under.G, over.G), B: mix(under.B, over.B), A: 0xff}
}

// State returns the looks of a state, named as in `hailmux ls`. Every state has
// a glyph of its own, so colour is never the only signal.
func (t *Theme) State(state string) (colour color.Color, glyph string) {
	g := &t.Glyphs
	switch state {
	case "working":
		return t.Working, g.working
	case "question":
		return t.Question, g.question
	case "done":
		return t.Done, g.done
	case "error":
		return t.Error, g.error
	case "starting":
		return t.Muted, g.starting
	case "exited":
		return t.Muted, g.exited
	case "suspended":
		return t.Muted, g.suspended
	default:
		return t.Muted, g.idle
	}
}
