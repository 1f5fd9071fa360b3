package prose

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// Mark highlights what a search query matches in a styled line. It works on
// bytes, in one pass, because it runs for every line on show at every key.
func Mark(s *widget.Styles, query, line string) string {
	if query == "" {
		return line
	}
	matches := search.Highlight(query, ansi.Strip(line))
	if len(matches) == 0 {
		return line
	}
	markStyle, _, _ := strings.Cut(s.Match.Render("x"), "x")

	var out strings.Builder
	ownStyle := "" // the line's own style at this point, to go back to after a match
	offset := 0    // in the text without its styles
	marking := false
	for line != "" {
		if line[0] == ansi.ESC {
			code := leadingStyle(line)
			line = line[len(code):]
			ownStyle += code
			if code == ansi.ResetStyle {
				ownStyle = ""
			}
			if !marking {
				out.WriteString(code)
			}
			continue
		}
		if !marking && len(matches) > 0 && offset >= matches[0].Start {
			out.WriteString(markStyle)
			marking = true
		}
		out.WriteByte(line[0])
		line = line[1:]
		offset++
		if marking && offset >= matches[0].End {
			out.WriteString(ansi.ResetStyle + ownStyle)
			matches = matches[1:]
			marking = false
		}
	}
	return out.String()
}

// leadingStyle returns the SGR sequence that a line starts with.
func leadingStyle(line string) string {
	last := max(strings.IndexByte(line, 'm'), 0)
	return line[:last+1]
}

// Matches reports whether a search query matches anything in a styled line.
func Matches(query, line string) bool { return len(search.Highlight(query, ansi.Strip(line))) > 0 }
