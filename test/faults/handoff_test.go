//go:build faults

package faults

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestAHandoffThatACrashCutsShortHappensOnce(t *testing.T) {
	t.Parallel()
	for _, moment := range []string{"at the limit", "once the new pane is there"} {
		t.Run(moment, func(t *testing.T) {
			t.Parallel()
			h := testkit.New(t)
			// The wrapper outlasts a hang-up, so ending the old agent takes long enough to be cut short.
			slow := h.Script("slow", "trap '' HUP\nclaude \"$@\"\nsleep 600")
			h.Configure("on_limit = 'next'\n[profiles.next]\nagent = 'codex'\n[profiles.first]\nagent = 'claude'\ncommand = ['" + slow + "']\n")
			old := h.Open("--profile", "first")
			h.Run("send", old, "[run true]")
			agent := h.Identify(*h.Await(old, api.StateQuestion).PID)
			h.Run("send", old, "[limit 600]")
			h.Run("send", old, "[say queued]")
			h.Run("answer", old, "allow")
			h.AwaitPane(old, "come so far", func(p api.Pane) bool {
				return len(h.Panes()) > 1 || moment == "at the limit" && p.Limited
			})
			h.CrashServer()

			next := string(h.AwaitPane(old, "hand off", func(p api.Pane) bool { return p.HandedTo != "" }).HandedTo)
			done := h.AwaitPane(next, "get through the queue", func(p api.Pane) bool { return p.LastMessage == "queued" && p.State == api.StateDone })
			h.Eventually("the old agent has ended", func() bool { return !agent.Alive() })
			if len(h.Panes()) != 2 || done.Queued+h.Pane(old).Queued > 0 {
				t.Errorf("the panes are %+v", h.Panes())
			}
			if last, _ := testkit.Call(h, api.Result, api.ResultParams{Pane: next}); last.ID != "t2" || !strings.Contains(h.Read(string(done.Transcript)), "Take over") {
				t.Errorf("the brief and the queued prompt did not come once each; the last turn is %s", last.ID)
			}
		})
	}
}
