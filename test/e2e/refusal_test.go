package e2e

import (
	"os"
	"regexp"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestARefusalComesBeforeItsConfirmationAndNamesNoFlagOrID(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	agent := h.Pane(h.Open("claude", "--name", "fix", "--worktree", "fix-login"))
	h.Run("send", agent.ID, "[say hello]", "--wait")
	h.Open("--name", "helper", "--cwd", agent.Cwd, "--", "cat")
	term := h.Attach("attach", agent.ID)
	unwanted := regexp.MustCompile(`--[a-z]|\bp\d\b|and remove the worktree|Restart it`)
	refuses := func(texts ...string) {
		t.Helper()
		term.Await(texts...)
		term.Until("nothing for scripts, and no offer, is on show", func(screen string) bool { return !unwanted.MatchString(screen) })
		term.Press("Escape")
		term.AwaitGone(texts[0])
	}

	perform(term, actions.Close)
	refuses("cannot be removed: helper also works in")

	term.Type("unsent")
	h.Eventually("the draft is seen", func() bool {
		work, err := testkit.Call(h, api.Work, api.PaneRef{Pane: agent.ID})
		return err == nil && work.Draft
	})
	perform(term, actions.Handoff)
	refuses("fix has a draft that would be lost")

	if err := os.RemoveAll(agent.Cwd); err != nil {
		t.Fatal(err)
	}
	perform(term, actions.Restart)
	refuses("Cannot restart fix", "Go back")
}
