package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestAScheduledPromptAndItsImageOutlastARebootAndTheFile(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	stored := func() int {
		files, _ := filepath.Glob(filepath.Join(h.Dirs.State, "images", pane, "*"))
		return len(files)
	}
	file, _ := h.Image("shot.png")
	dropped := h.Run("send", pane, "never", "--image", file, "--at", "in 2 days")
	turn := h.Run("send", pane, "look", "--image", file, "--at", "1.5s")
	h.Write(file, "no longer an image")
	h.Reboot()

	// Nothing but its time wakes the pane.
	var result api.Turn
	if h.JSON(&result, "result", pane, "--turn", turn, "--wait", "--json"); result.Response != "echo: [Image #1] look" || result.StartedAt.Before(*result.SendAt) {
		t.Errorf("the turn is %+v", result)
	}
	h.Eventually("only the waiting prompt's image is kept", func() bool { return stored() == 1 })
	if h.Run("queue", pane, "cancel", dropped); stored() != 0 {
		t.Error("a cancelled prompt's image is kept")
	}

	// A failed prompt keeps its image for a continuation, until its session is erased.
	file, _ = h.Image("other.png")
	h.Fails(1, "failed", "send", pane, "[fail 500]", "--image", file, "--wait")
	if stored() != 1 {
		t.Error("a failed prompt's image is gone")
	}
	if h.Run("history", "forget", string(h.Pane(pane).SessionID)); stored() != 0 {
		t.Error("an erased prompt's image is kept")
	}
}

func TestAnImageAndASteerReachAnotherHost(t *testing.T) {
	t.Parallel()
	near, _ := testkit.NewLinked(t)
	file, _ := near.Image("shot.png")
	pane := near.Run("new", "codex", "--host", "far", "--cwd", "project", "--prompt", "[slow 0.5]", "--image", file)
	var turn api.Turn
	near.JSON(&turn, "send", pane, "look", "--steer", "--image", file, "--wait", "--json")
	if !strings.HasSuffix(string(turn.Response), "echo: [Image #1] look") || turn.Images != 1 {
		t.Errorf("the turn is %+v", turn)
	}
}
