package e2e

import (
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
)

func TestEveryViewWorksOnAPaneOfAnotherHost(t *testing.T) {
	t.Parallel()
	near, far := testkit.NewLinked(t)
	far.Write("far.txt", "only there\n")
	term := near.Attach()
	term.Await("Welcome")
	term.Press("Down", "Right", "Down")
	term.Type("project")
	term.Press("Up", "Up", "Up")
	term.Type("[run echo walrus]\r")
	term.Await("far:project", "1 question")

	perform(term, actions.Inbox)
	term.Await("Run this command?", "echo walrus")
	term.Press("y")
	far.Await("p1", api.StateDone)
	perform(term, actions.Read)
	term.Await("• ran: walrus")
	perform(term, actions.Changes)
	term.Press("3")
	term.Await("+ only there")
	term.Type("\rwhy?\rS")
	far.AwaitText("p1", "far.txt:1")
	far.Await("p1", api.StateDone)
	term.Await("1 done")
	perform(term, actions.Read)
	term.Await("• echo: Please address")
	far.Run("send", "p1", "[say later words]", "--wait")
	term.Await("• later words")

	session := far.Pane("p1").SessionID
	near.Run("close", "far:p1")
	term.AwaitGone("1 done")
	perform(term, actions.History)
	term.Type("walrus")
	term.Await("claude · far", "• ran: walrus", "enter resume")
	term.Press("Enter")
	awaitPanes(near, 1)
	far.AwaitPane("p2", "continue the session", func(p api.Pane) bool { return p.SessionID == session })
}
