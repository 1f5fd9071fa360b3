// Package prose lays out what agents and people wrote as styled lines: plain
// text and diffs (prose.go) and Markdown (markdown.go, table.go). It takes text
// unfiltered, and shows control codes as symbols.
package prose

import (
	"fmt"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

func clean(text string) string { return strings.ReplaceAll(plain.Text(text), "\t", "    ") }

// Text wraps text between words.
func Text(style lipgloss.Style, text string, width int) []string {
	return paint(style, widget.Wrap(strings.TrimRight(clean(text), "\n"), width))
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
func Diff(s *widget.Styles, text string, width int) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, Code(DiffStyle(s, line), line, width)...)
	}
	return lines
}

// DiffStyle returns the style for a line of a diff.
func DiffStyle(s *widget.Styles, line string) lipgloss.Style {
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

// Mark highlights what a search query matches in a styled line. It works on
// bytes, in one pass: this runs for every line on show at every key.
func Mark(s *widget.Styles, query, line string) string {
	if query == "" {
		return line
	}
	matches := search.Highlight(query, ansi.Strip(line))
	if len(matches) == 0 {
		return line
	}
	on, _, _ := strings.Cut(s.Match.Render("x"), "x")
	var out strings.Builder
	style, at := "", 0 // the line's own style here, and the offset in its text
	for i := 0; i < len(line); i++ {
		inside := len(matches) > 0 && at >= matches[0].Start
		if line[i] == ansi.ESC {
			code := line[i : i+max(strings.IndexByte(line[i:], 'm'), 0)+1]
			if style += code; code == ansi.ResetStyle {
				style = ""
			}
			if i += len(code) - 1; !inside || at == matches[0].Start {
				out.WriteString(code)
			}
			continue
		}
		if inside && at == matches[0].Start {
			out.WriteString(on)
		}
		out.WriteByte(line[i])
		if at++; inside && at >= matches[0].End {
			out.WriteString(ansi.ResetStyle + style)
			matches = matches[1:]
		}
	}
	return out.String()
}

// Matches reports whether a search query matches anything in a styled line.
func Matches(query, line string) bool { return len(search.Highlight(query, ansi.Strip(line))) > 0 }

// Age writes how long ago a time was, as briefly as is still clear.
func Age(t time.Time) string {
	const day = 24 * time.Hour
	switch d := time.Since(t); {
	case t.IsZero():
		return ""
	case d < time.Minute:
		return "now"
	case d < time.Hour:
		return fmt.Sprintf("%dm ago", d/time.Minute)
	case d < day:
		return fmt.Sprintf("%dh ago", d/time.Hour)
	case d < 14*day:
		return fmt.Sprintf("%dd ago", d/day)
	case d < 300*day:
		return t.Local().Format("Jan 2")
	}
	return t.Local().Format("Jan 2006")
}
