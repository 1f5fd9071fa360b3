// Package plain makes text from agents, transcripts and people safe to show.
package plain

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Text keeps the lines and tabs of s, and turns every other control code into
// a visible symbol, so that what it would have done to a terminal can be read.
func Text(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return r
		}
		return visible(r)
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// Command is [Text] for what a person is asked to allow. It also writes out each
// character that shows as nothing or as a space, since a shell reads those otherwise.
func Command(s string) string {
	var shown strings.Builder
	for _, r := range s {
		isHidden := !unicode.IsPrint(r) || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
		if isHidden && r != '\n' && r != '\t' {
			fmt.Fprintf(&shown, "<%U>", r)
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

// Line is [Text] on one line, with each run of white space as one space.
func Line(s string) string {
	return strings.Map(visible, strings.Join(strings.Fields(s), " "))
}

// Fit is [Line] cut to width columns, with an ellipsis if anything was cut.
func Fit(s string, width int) string {
	if width <= 0 {
		return ""
	}
	// A long message need not be cleaned whole to show its start.
	enough := 256 + 32*width // Few graphemes take more than 32 bytes.
	if len(s) > enough {
		s = strings.ToValidUTF8(s[:enough], "") + "…"
	}
	return ansi.Truncate(Line(s), width, "…")
}

// visible also disarms the marks that reorder text, which could make a command read as another.
func visible(r rune) rune {
	switch {
	case r < ' ':
		return '␀' + r
	case r == 0x7f:
		return '␡'
	case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
		return unicode.ReplacementChar
	}
	return r
}
