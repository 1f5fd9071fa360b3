package widget

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Width is the number of columns that a styled line takes.
func Width(line string) int {
	if width, ok := simpleWidth(line); ok {
		return width
	}
	return ansi.StringWidth(line)
}

// simpleWidth measures the usual line, which has only ASCII, colours and the
// interface's own marks, without looking for graphemes. It reports false for
// any other line.
func simpleWidth(line string) (width int, ok bool) {
	for i := 0; i < len(line); {
		switch b := line[i]; {
		case ' ' <= b && b <= '~':
			width++
			i++
		case b == ansi.ESC:
			length := styleLength(line[i:])
			if length == 0 {
				return 0, false
			}
			i += length
		default:
			r, size := utf8.DecodeRuneInString(line[i:])
			if !isOwnMark(r) {
				return 0, false
			}
			width++
			i += size
		}
	}
	return width, true
}

// styleLength returns the length of the SGR sequence that text starts with, or 0.
func styleLength(text string) int {
	if !strings.HasPrefix(text, "\x1b[") {
		return 0
	}
	for i := len("\x1b["); i < len(text); i++ {
		if text[i] == 'm' {
			return i + 1
		}
		if text[i] < '0' || text[i] > ';' {
			break
		}
	}
	return 0
}

// isOwnMark reports whether r draws boxes, or is one of a few glyphs that are
// on most lines. Each is one column wide.
func isOwnMark(r rune) bool {
	return '─' <= r && r <= '▟' || strings.ContainsRune("·…›•▸", r)
}

// Cut shortens a styled line to at most width, and marks the cut.
func (s *Styles) Cut(line string, width int) string {
	if width <= 0 {
		return ""
	}
	if used, ok := simpleWidth(line); ok && used <= width {
		return line
	}
	return ansi.Truncate(line, width, s.Glyphs.Ellipsis)
}

// Fit cuts or pads a styled line to exactly width.
func (s *Styles) Fit(line string, width int) string {
	used := Width(line)
	if used > width {
		line = s.Cut(line, width)
		used = Width(line)
	}
	return line + Spaces(width-used)
}

// Spread puts two styled texts at the ends of a line of exactly width. The
// left one is cut to make room; the right one goes if it would take nearly all.
func (s *Styles) Spread(left, right string, width int) string {
	const minLeftWidth = 6
	room := width - Width(right) - 1
	if Width(right) == 0 || room < minLeftWidth {
		return s.Fit(left, width)
	}
	return s.Fit(left, room) + " " + right
}

// Spaces returns n spaces, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// centre indents a styled line to the middle of width.
func centre(line string, width int) string { return Spaces((width-Width(line))/2) + line }

// Wrap breaks text into lines of at most width, between words where it can.
func Wrap(text string, width int) []string {
	return strings.Split(ansi.Wrap(text, max(width, 1), ""), "\n")
}

// Fill returns a copy of lines, cut or padded to exactly height.
func Fill(lines []string, height int) []string {
	filled := make([]string, max(height, 0))
	copy(filled, lines)
	return filled
}

// Indent puts first before the first of lines and rest before the others, in place.
func Indent(lines []string, first, rest string) []string {
	for i, line := range lines {
		if i == 0 {
			lines[i] = first + line
		} else {
			lines[i] = rest + line
		}
	}
	return lines
}

// Clamp returns n, or the nearer limit. If the limits cross, low wins.
func Clamp(n, low, high int) int { return max(low, min(n, high)) }
