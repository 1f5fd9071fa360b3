package e2e

import (
	"strings"
	"testing"
	"unicode"

	"github.com/hailmux/hailmux/internal/testkit"
)

func TestEveryViewDrawsInASCIIOnRequest(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("ascii = true")
	h.Past("claude", lastWeek, "a list\n- of one\n> and a quote")
	h.Write("notes.txt", "a note\n")
	term := h.AttachIn(testkit.Window{Cols: 50, Rows: 25}, "attach", h.Open("--", "cat"))
	for _, step := range [][]string{
		{testkit.Prefix, "n", "Worktree"}, {testkit.Prefix, "i", "Nobody"}, {testkit.Prefix, "g", "a note"},
		{testkit.Prefix, "h", "echo: a list"}, {"C-r", "unfold"},
	} {
		term.Press(step[:len(step)-1]...)
		term.Await(step[len(step)-1])
		if screen := term.Text(); strings.ContainsFunc(screen, func(r rune) bool { return r > unicode.MaxASCII }) {
			t.Errorf("not ASCII:\n%s", screen)
		}
	}
}
