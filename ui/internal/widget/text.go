package widget

import (
	"fmt"
	"strings"
	"time"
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
// interface's own marks, without looking for graphemes.
func simpleWidth(line string) (width int, ok bool) {
	for i := 0; i < len(line); width++ {
		if ' ' <= line[i] && line[i] <= '~' {
			i++
			continue
		}
		if rest, styled := strings.CutPrefix(line[i:], "\x1b["); styled {
			for rest != "" && '0' <= rest[0] && rest[0] <= ';' {
				rest = rest[1:]
			}
			if !strings.HasPrefix(rest, "m") {
				return 0, false
			}
			i, width = len(line)-len(rest)+1, width-1
			continue
		}
		r, size := utf8.DecodeRuneInString(line[i:])
		if i += size; (r < '─' || r > '▟') && !strings.ContainsRune("·…›•▸", r) {
			return 0, false
		}
	}
	return width, true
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
	const leastLeft = 6
	room := width - Width(right) - 1
	if Width(right) == 0 || room < leastLeft {
		return s.Fit(left, width)
	}
	return s.Fit(left, room) + " " + right
}

// Spaces returns n spaces, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Centre indents a styled line to the middle of width.
func Centre(line string, width int) string { return Spaces((width-Width(line))/2) + line }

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

// Clock writes a running time: 0:42, 12:05, 3h07, 2d.
func Clock(d time.Duration) string {
	seconds := max(int(d.Seconds()), 0)
	switch {
	case d < time.Hour:
		return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh%02d", seconds/3600, seconds/60%60)
	}
	return fmt.Sprintf("%dd", seconds/86400)
}

// Count writes a number with a noun that takes -s in the plural.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
