package e2e

import (
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestMainJob(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	lastWeek := h.Past("claude", 7*24*time.Hour, "plan the walrus migration")

	// The first start shows the launcher. Two agents start side by side.
	term := h.AttachIn(testkit.Window{Cols: 200, Rows: 50})
	term.Await("Claude Code", "Codex", "Folder")
	term.Press("Enter")
	term.Await("Claude Code (simulated)")
	term.Press(testkit.Prefix, "n")
	term.Await("Folder")
	term.Press("Right", "Enter")
	leftX, leftY := term.Find("Claude Code (simulated)")
	rightX, rightY := term.Find("Codex (simulated)")
	if leftY != rightY || leftX >= rightX {
		t.Fatal("the agents are not side by side")
	}

	// Each frame follows its agent.
	term.Await("Ask Codex")
	term.Type("[slow 600]\r")
	working := term.Frame(api.StateWorking)
	term.Press(testkit.Prefix, "Left")
	term.Paste("[run echo hi]")
	term.Press("Enter")
	question := term.Frame(api.StateQuestion)
	term.Approve("ran: hi")
	done := term.Frame(api.StateDone)
	if working == question || question == done || done == working {
		t.Errorf("the frames share a colour: %x, %x, %x", working, question, done)
	}

	// All is as it was left.
	term.Detach()
	term = h.AttachIn(testkit.Window{Cols: 200, Rows: 50})
	term.Await("ran: hi", "word1")
	if term.Frame(api.StateWorking) != working || term.Frame(api.StateDone) != done {
		t.Error("the frames changed while detached")
	}

	// A word from last week brings its session back.
	term.Press(testkit.Prefix, "h")
	term.Type("walrus")
	term.Await("plan the walrus migration")
	term.Press("Enter")
	term.Until("a third pane opens", func(string) bool { return len(h.Panes()) == 3 })
	if got := h.Await(h.Panes()[2].ID, api.StateIdle).SessionID; string(got) != lastWeek {
		t.Fatalf("session %s was resumed, want %s", got, lastWeek)
	}
	term.Frame(api.StateIdle)
	term.Type("[recall]\r")
	term.Await("first prompt: plan the walrus migration")
}
