// Package widget holds the parts that views are drawn with: styles and boxes
// (styles.go), text fitting (text.go), a list, a text field and a split page.
package widget

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/themes"
)

// Styles is a theme made ready for drawing.
type Styles struct {
	Theme  *themes.Theme
	Glyphs *themes.Glyphs

	Text, Bold, Muted, Border lipgloss.Style
	Accent, Heading           lipgloss.Style // Heading is Accent in bold, also for keys
	Good, Warning, Bad        lipgloss.Style
	Match                     lipgloss.Style // what a search found
	Badge                     lipgloss.Style // a filled label, such as the current tab
}

// NewStyles prepares a theme.
func NewStyles(t *themes.Theme) *Styles {
	var base lipgloss.Style
	return &Styles{
		Theme: t, Glyphs: &t.Glyphs,
		Text:    base.Foreground(t.Text),
		Bold:    base.Foreground(t.Text).Bold(true),
		Muted:   base.Foreground(t.Muted),
		Border:  base.Foreground(t.Border),
		Accent:  base.Foreground(t.Accent),
		Heading: base.Foreground(t.Accent).Bold(true),
		Good:    base.Foreground(t.Done),
		Warning: base.Foreground(t.Question),
		Bad:     base.Foreground(t.Error),
		Match:   base.Foreground(t.Question).Bold(true).Underline(t.Question == nil),
		Badge:   base.Foreground(t.Accent).Bold(true).Reverse(true),
	}
}

// State returns the style and the glyph of a state.
func (s *Styles) State(state api.State) (lipgloss.Style, string) {
	colour, glyph := s.Theme.State(string(state))
	return lipgloss.NewStyle().Foreground(colour), glyph
}

// Dots joins the parts that are not empty with a dot between them.
func (s *Styles) Dots(parts ...string) string {
	var b strings.Builder
	for _, part := range parts {
		if part != "" && b.Len() > 0 {
			b.WriteString(" " + s.Glyphs.Dot + " ")
		}
		b.WriteString(part)
	}
	return b.String()
}

// Rule is a horizontal line.
func (s *Styles) Rule(width int) string {
	return s.Border.Render(strings.Repeat(s.Glyphs.Frame.Horizontal, max(width, 0)))
}

// Row fits a styled line to a row of a list. Its first column is the cursor's,
// so the line gets width-1. A selected row is shaded from end to end.
func (s *Styles) Row(line string, width int, selected bool) string {
	line = s.Fit(line, width-1)
	if !selected {
		return " " + line
	}
	line = s.Accent.Render(s.Glyphs.Cursor) + line
	if s.Theme.Surface == nil {
		return line
	}
	shade := ansi.Style{}.BackgroundColor(s.Theme.Surface).String()
	return shade + strings.ReplaceAll(line, ansi.ResetStyle, ansi.ResetStyle+shade) + ansi.ResetStyle
}

// A Hint names a key and what it does.
type Hint struct{ Key, Does string }

// Hints writes as many hints as fit in width. The last go first, but never Esc.
func (s *Styles) Hints(hints []Hint, width int) string {
	const gap = "   "
	var labels []string
	var kept string
	if i := slices.IndexFunc(hints, func(h Hint) bool { return h.Key == "esc" }); i >= 0 {
		kept = hints[i].Key + " " + hints[i].Does + gap
	}
	room := width + len(gap) - Width(kept)
	for _, h := range hints {
		if h.Key != "esc" {
			if room -= Width(h.Key + " " + h.Does + gap); room < 0 {
				continue
			}
		}
		labels = append(labels, s.Heading.Render(h.Key)+" "+s.Muted.Render(h.Does))
	}
	return strings.Join(labels, gap)
}

// Edge is the top or bottom of a box, with styled labels let into its left and
// right ends. The right one is left out when both do not fit.
func (s *Styles) Edge(border lipgloss.Style, corner1, line, corner2, left, right string, width int) string {
	room := width - 4 // the corners, and a stroke beside each
	label := func(text string) string {
		if text == "" || room < 3 {
			return ""
		}
		return " " + s.Cut(text, room-2) + " "
	}
	if left, right = label(left), label(right); Width(left)+Width(right) > room {
		right = ""
	}
	if room < 0 {
		return border.Render(corner1 + strings.Repeat(line, max(width-2, 0)) + corner2)
	}
	fill := strings.Repeat(line, room-Width(left)-Width(right))
	return border.Render(corner1+line) + left + border.Render(fill) + right + border.Render(line+corner2)
}

// Columns sets two blocks side by side with a vertical rule between them,
// which takes one column. The result has height lines.
func (s *Styles) Columns(left, right []string, leftWidth, height int) []string {
	rule := s.Border.Render(s.Glyphs.Frame.Vertical)
	left, right = Fill(left, height), Fill(right, height)
	for i := range left {
		left[i] = s.Fit(left[i], leftWidth) + rule + right[i]
	}
	return left
}

// Empty is what a view shows when it has nothing to list: a headline and what
// to do next, in the middle of height lines.
func (s *Styles) Empty(headline, advice string, width, height int) []string {
	lines := []string{Centre(s.Bold.Render(s.Cut(headline, width)), width), ""}
	for _, line := range Wrap(advice, min(width-2, 60)) {
		lines = append(lines, Centre(s.Muted.Render(line), width))
	}
	return Fill(append(make([]string, max(height-len(lines), 0)/2), lines...), height)
}
