package widget

import (
	"slices"

	"github.com/hailmux/hailmux/internal/text/plain"
)

// Scroll is the part that is on show of a text which may be too long for its room.
type Scroll struct {
	Top    int // the first line on show; Draw brings it within the text
	Height int // how many lines have room
}

// Draw returns the lines on show, and below them a line that says how many follow.
// That line is empty at the end of the text.
func (sc *Scroll) Draw(s *Styles, lines []string) []string {
	sc.Top = Clamp(sc.Top, 0, len(lines)-sc.Height)
	end := min(sc.Top+sc.Height, len(lines))
	more := ""
	if end < len(lines) {
		more = s.Warning.Render(s.Glyphs.Down + " " + plain.Count(len(lines)-end, "more line") + ": space scrolls")
	}
	return slices.Concat(lines[sc.Top:end], []string{more})
}

// ShowsEnd reports whether the last of a text's lines is on show.
func (sc *Scroll) ShowsEnd(lines []string) bool { return sc.Top+sc.Height >= len(lines) }
