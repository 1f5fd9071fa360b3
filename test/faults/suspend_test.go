//go:build faults

package faults

import (
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestASuspendedAgentKeepsItsResultThroughCrashesAndReboots(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	h.Run("send", pane, "[say kept]", "--wait")
	item := h.Pane(pane).Inbox[0].ID
	h.Run("suspend", pane)
	for _, fault := range []func(){h.CrashServer, h.Reboot, h.CrashServer} {
		fault()
		got := h.Await(pane, api.StateSuspended)
		if got.SuspendedFrom != "done" || !got.Unseen || got.CutOff || len(got.Inbox) != 1 || got.Inbox[0].ID != item {
			t.Fatalf("it has come back as %+v", got)
		}
		h.AwaitText(pane, "● kept")
	}
	h.Run("keys", pane, "Enter")
	if got := h.Await(pane, api.StateIdle); !got.Unseen || got.LastMessage != "kept" || len(got.Inbox) != 1 {
		t.Errorf("it has woken as %+v", got)
	}
}

func TestAPaneThatAnotherHostShowsIsSuspendedOnlyByHand(t *testing.T) {
	t.Parallel()
	near, far := testkit.NewLinked(t)
	shown, hidden := far.Open("claude"), far.Open("codex")
	far.Run("send", shown, "[say one]", "--wait")
	far.Run("send", hidden, "[say two]", "--wait")
	term := near.AttachIn(testkit.Window{Cols: 80, Rows: 24}, "attach", "far:"+shown)
	term.Await("● one")
	far.Configure(`suspend_after = "50ms"`)
	far.Await(hidden, api.StateSuspended)
	if got := far.Pane(shown).State; got != api.StateDone {
		t.Errorf("the pane on show is %s", got)
	}
	term.Press("C-q", "Z")
	term.Await("enter wake", "● one")
	term.Press("C-q", "Z")
	far.Await(shown, api.StateIdle)
}
