// Package prose lays out what agents and people wrote as styled lines: plain
// text and diffs (prose.go) and Markdown (markdown.go, table.go). It takes text
// unfiltered, and shows control codes as symbols.
package prose

import (
	"regexp"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/plain"
	"github.com/hailmux/hailmux/ui/internal/view"
)

func clean(text string) string { return strings.ReplaceAll(plain.Text(text), "\t", "    ") }

// Text wraps text between words.
func Text(style lipgloss.Style, text string, width int) []string {
	return paint(style, view.Wrap(strings.TrimRight(clean(text), "\n"), width))
}

// Exact breaks text only at the edge, and keeps every space.
func Exact(text string, width int) []string {
	text = strings.TrimRight(clean(text), "\n")
	if len(text) > width {
		text = ansi.Hardwrap(text, max(width, 2), true)
	}
	return strings.Split(text, "\n")
}

// Code is Exact in a style.
func Code(style lipgloss.Style, text string, width int) []string {
	return paint(style, Exact(text, width))
}

// Diff is Code with added and removed lines in their colours.
func Diff(s *view.Styles, text string, width int) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, Code(DiffStyle(s, line), line, width)...)
	}
	return lines
}

// DiffStyle returns the style for a line of a diff.
func DiffStyle(s *view.Styles, line string) lipgloss.Style {
	switch {
	case strings.HasPrefix(line, "+"):
		return s.Good
	case strings.HasPrefix(line, "-"):
		return s.Bad
	case strings.HasPrefix(line, "@"):
		return s.Accent
	}
	return s.Text
}

func paint(style lipgloss.Style, lines []string) []string {
	for i, line := range lines {
		lines[i] = style.Render(line)
	}
	return lines
}

// Indent puts first before the first of lines, and rest before the others.
func Indent(lines []string, first, rest string) []string {
	for i := range lines {
		lines[i], first = first+lines[i], rest
	}
	return lines
}

// Terms are words to find in any letter case. The zero value finds nothing.
type Terms struct{ pattern *regexp.Regexp }

// NewTerms finds any of words.
func NewTerms(words ...string) Terms {
	var quoted []string
	for _, word := range words {
		if word != "" {
			quoted = append(quoted, regexp.QuoteMeta(word))
		}
	}
	if len(quoted) == 0 {
		return Terms{}
	}
	pattern, _ := regexp.Compile("(?i)" + strings.Join(quoted, "|")) // invalid UTF-8 finds nothing
	return Terms{pattern}
}

// In reports whether styled text holds a term.
func (t Terms) In(text string) bool {
	return t.pattern != nil && t.pattern.MatchString(ansi.Strip(text))
}

// Mark highlights the terms in a styled line.
func (t Terms) Mark(s *view.Styles, line string) string {
	if t.pattern == nil {
		return line
	}
	bare := ansi.Strip(line)
	var ranges []lipgloss.Range
	for _, at := range t.pattern.FindAllStringIndex(bare, -1) {
		ranges = append(ranges, lipgloss.NewRange(view.Width(bare[:at[0]]), view.Width(bare[:at[1]]), s.Match))
	}
	return lipgloss.StyleRanges(line, ranges...)
}
