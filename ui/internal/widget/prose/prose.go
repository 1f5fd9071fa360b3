// Package prose lays out what agents and people wrote as styled lines: plain
// text and diffs (prose.go) and Markdown (markdown.go, table.go). It takes text
// unfiltered, and shows control codes as symbols. mark.go highlights what a
// search found.
package prose

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// clean makes text safe to draw, and expands its tabs.
func clean(text string) string { return strings.ReplaceAll(plain.Text(text), "\t", "    ") }

// Lines wraps text between words.
func Lines(text string, width int) []string {
	return widget.Wrap(strings.TrimRight(clean(text), "\n"), width)
}

// Text is Lines in a style.
func Text(style lipgloss.Style, text string, width int) []string {
	return paintLines(style, Lines(text, width))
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
	return paintLines(style, Exact(text, width))
}

// Diff is Code with added and removed lines in their colours.
func Diff(s *widget.Styles, text string, width int) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, Code(diffStyle(s, line), line, width)...)
	}
	return lines
}

// diffStyle returns the style for a line of a diff.
func diffStyle(s *widget.Styles, line string) lipgloss.Style {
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

func paintLines(style lipgloss.Style, lines []string) []string {
	for i, line := range lines {
		lines[i] = style.Render(line)
	}
	return lines
}
