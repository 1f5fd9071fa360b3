package prose

import (
	"strings"
	"testing"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
)

func TestMarkdownIsLaidOutWithNothingLost(t *testing.T) {
	s := viewtest.Styles()
	for source, want := range map[string]string{
		"# Title\nsome **bold** and `a\\*b`":        "Title\n\nsome bold and a\\*b",
		"- one two three four five six\n  1. inner": "• one two three four\n  five six\n  1. inner",
		"```go\nif x {\n\ty()\n}\n```":              "│ if x {\n│     y()\n│ }",
		"> Vec<T> [docs](/a)":                       "│ Vec<T> docs (/a)",
		"| n | name |\n|--|--|\n| 10 | `a` \\| b |": "n   name\n─────────\n10  a | b",
		"\x1b[31mred":         "␛[31mred",
		"<div>\nhtml\n</div>": "<div>\nhtml\n</div>",
		"| a | b |\n|-|-|\n| x | many long words in it |": "a  b\n──────────────────────\nx  many long words in\n   it",
	} {
		if got := ansi.Strip(strings.Join(Markdown(s, source, 22), "\n")); got != want {
			t.Errorf("%q:\n%s\nwant:\n%s", source, got, want)
		}
	}
}

func TestAMarkSpansStylesAndGivesTheLinesOwnBack(t *testing.T) {
	s := viewtest.Styles()
	s.Match = lipgloss.NewStyle().Bold(true)
	got := Mark(s, "cafe", "宽 \x1b[31mCa\x1b[m\x1b[32mfé au\x1b[m lait")
	if want := "宽 \x1b[31m\x1b[1mCafé\x1b[m\x1b[32m au\x1b[m lait"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzMarkdownStaysText(f *testing.F) {
	f.Add("# a\n- b\n> `c` [d](e\x1b) &#27;\n\n|a|b|\n|-|-|\n|宽|👩‍💻|", uint8(20))
	s := viewtest.Styles()
	f.Fuzz(func(t *testing.T, source string, width uint8) {
		for _, line := range Markdown(s, source, int(width)) {
			if strings.ContainsFunc(ansi.Strip(line), func(r rune) bool { return r < ' ' }) {
				t.Errorf("a control code in %q", line)
			}
		}
	})
}
