// Package widget holds the parts that views are drawn with.
//
//	styles.go    a theme as styles, and small pieces such as rules and hints
//	text.go      measuring, cutting and padding styled lines
//	words.go     times and large numbers in few words
//	frame.go     boxes and their edges
//	list.go      a cursor over items
//	scroll.go    a text that is too long for its room
//	field.go     a line of editable text
//	textarea.go  that text on several rows
//	split.go     a list beside or above its detail
//	buttons.go   the parts of a picture that a click presses
//	memo.go      what was drawn for the last picture
//
// Below this package, prose lays out text and Markdown, and diff a file's patch.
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
		Theme:   t,
		Glyphs:  &t.Glyphs,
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

// Paint styles text. Unlike Render, it leaves empty text empty.
func Paint(style lipgloss.Style, text string) string {
	if text == "" {
		return ""
	}
	return style.Render(text)
}

// Dots joins the plain parts that are not empty with a dot between them.
func (s *Styles) Dots(parts ...string) string { return joinNonEmpty(parts, s.dot()) }

// MutedDots is Dots for parts that have styles of their own.
func (s *Styles) MutedDots(parts ...string) string {
	return joinNonEmpty(parts, s.Muted.Render(s.dot()))
}

func (s *Styles) dot() string { return " " + s.Glyphs.Dot + " " }

func joinNonEmpty(parts []string, separator string) string {
	var joined strings.Builder
	for _, part := range parts {
		if part != "" && joined.Len() > 0 {
			joined.WriteString(separator)
		}
		joined.WriteString(part)
	}
	return joined.String()
}

// Quote puts a vertical bar before lines, which takes two columns.
func (s *Styles) Quote(lines []string) []string {
	bar := s.Border.Render(s.Glyphs.Frame.Vertical) + " "
	return Indent(lines, bar, bar)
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
	// Each reset in the line would end the shade, so it is set again after each.
	shade := ansi.Style{}.BackgroundColor(s.Theme.Surface).String()
	return shade + strings.ReplaceAll(line, ansi.ResetStyle, ansi.ResetStyle+shade) + ansi.ResetStyle
}

// A Hint names a key and what it does.
type Hint struct{ Key, Does string }

// HintGap stands between two hints.
const HintGap = "   "

// Hint writes one hint.
func (s *Styles) Hint(h Hint) string { return s.Heading.Render(h.Key) + " " + s.Muted.Render(h.Does) }

// Hints writes the [FittingHints].
func (s *Styles) Hints(hints []Hint, width int) string {
	var labels []string
	for _, h := range FittingHints(hints, width) {
		labels = append(labels, s.Hint(h))
	}
	return strings.Join(labels, HintGap)
}

// FittingHints returns as many hints as fit in width. The last go first, but never Esc.
func FittingHints(hints []Hint, width int) (fitting []Hint) {
	cost := func(h Hint) int { return Width(h.Key + " " + h.Does + HintGap) }
	room := width + len(HintGap) // The last hint needs no gap.
	if i := slices.IndexFunc(hints, Hint.isEscape); i >= 0 {
		room -= cost(hints[i])
	}
	for _, h := range hints {
		if !h.isEscape() {
			room -= cost(h)
		}
		if h.isEscape() || room >= 0 {
			fitting = append(fitting, h)
		}
	}
	return fitting
}

func (h Hint) isEscape() bool { return h.Key == "esc" }

// Empty is what a view shows when it has nothing to list: a headline and what
// to do next, in the middle of height lines.
func (s *Styles) Empty(headline, advice string, width, height int) []string {
	const maxAdviceWidth = 60
	lines := []string{centre(s.Bold.Render(s.Cut(headline, width)), width), ""}
	for _, line := range Wrap(advice, min(width-2, maxAdviceWidth)) {
		lines = append(lines, centre(s.Muted.Render(line), width))
	}
	above := make([]string, max(height-len(lines), 0)/2)
	return Fill(slices.Concat(above, lines), height)
}
