package e2e

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestTheReaderForksAHostsSessionIntoAWorktreeOfThatTime(t *testing.T) {
	t.Parallel()
	testkit.EachAgent(t, func(t *testing.T, agent string) {
		near, far := testkit.NewLinked(t)
		pane := near.Open(agent, "--host", "far", "--cwd", far.Project)
		for _, prompt := range []string{"a heron", "an egret", "an ibis"} {
			near.Run("send", pane, prompt, "--wait")
			far.Write("notes.txt", prompt)
		}
		// The fork of a fork finds the snapshot in the pane of the first session.
		fork := near.Run("resume", "far:"+string(near.Pane(pane).SessionID), "--fork", "--before", "3")
		near.Run("send", fork, "a stork", "--wait")

		term := near.Attach("attach", fork)
		term.Await("echo: a stork")
		term.Press("C-q", "[")
		term.Await("prompt 3")
		term.Press("[", "[", "F")
		term.Await("Fork from before prompt 2", "In a new worktree")
		term.Press("Tab", "Enter")
		near.Eventually("the fork opens", func() bool { return len(near.Panes()) == 3 })
		near.AwaitText("far:p3", "an egret")
		second := near.Await("far:p3", api.StateIdle)
		if screen := near.Screen(second.ID); !strings.Contains(screen, "echo: a heron") || strings.Contains(screen, "echo: an egret") {
			t.Errorf("the fork shows:\n%s", screen)
		}
		if there, here := far.Read(second.Cwd+"/notes.txt"), far.Read("notes.txt"); there != "a heron" || here != "an ibis" {
			t.Errorf("the worktree has %q, and the checkout %q", there, here)
		}
	}, "claude", "codex")
}
