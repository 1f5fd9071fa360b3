package e2e

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestACommentOnAChangedLineGoesToTheAgent(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	term := h.Attach()
	term.Press(testkit.Prefix, "g")
	term.Await("No changes")
	hears := func(text string) {
		h.AwaitPane(pane, "get "+text, func(p api.Pane) bool { return strings.Contains(string(p.LastMessage), text) })
	}

	h.Write("a.txt", "alpha\nbeta\n")
	h.Write("b.txt", "gamma\ndelta\n")
	term.Press("r")
	term.Await("2 files", "+ alpha")
	term.Press("Down", "Down", "Enter")
	term.Type("why this?\r")
	hears("a.txt:2")

	term.Click(term.Find("A b.txt"))
	term.Click(term.Find("+ delta"))
	term.Click(term.Find("+ delta"))
	term.Type("and this?\r")
	hears("b.txt:2")
}
