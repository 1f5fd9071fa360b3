//go:build faults

package faults

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestForgettingReachesThePanesThatTookOverAndNamesTheirSessions(t *testing.T) {
	t.Parallel()
	for _, server := range []string{"start", "stop"} {
		t.Run(server, func(t *testing.T) {
			t.Parallel()
			h := testkit.New(t)
			first := h.Open("claude")
			h.Run("send", first, planted+" [say begun]", "--wait")
			h.Run("send", first, "[say again] "+planted, "--wait")
			old := string(h.Pane(first).SessionID)
			fork := h.Run("resume", old, "--fork", "--before", "2")
			h.Await(fork, api.StateIdle)
			second := h.Run("handoff", first, "--to", "codex", "--prompt", "[say taken]")
			h.Run("result", second, "--wait")
			third := h.Run("handoff", second, "--to", "claude", "--prompt", "[say taken again]")
			h.Run("result", third, "--wait")
			quoting := []api.Pane{h.Pane(second), h.Pane(third)}
			awaitHolders(t, h, "turns/"+second, "turns/"+third, "wiring/"+fork)
			h.Run("server", server)

			said := h.Try("history", "forget", old[:13]).Stderr
			for _, p := range quoting {
				if !strings.Contains(said, "session "+string(p.SessionID)+" still quotes it") {
					t.Errorf("the session of %s is not named in %q", p.ID, said)
				}
			}
			for _, name := range holders(t, h) {
				isOfTheirSessions := strings.HasPrefix(name, "index-") || strings.HasPrefix(name, "kept-")
				isOnShow := server == "start" && (strings.HasPrefix(name, "screens/") || strings.HasPrefix(name, "output/"))
				if !isOfTheirSessions && !isOnShow {
					t.Errorf("the word is still in %s", name)
				}
			}
			h.Run("server", "start")
			if got := h.Run("result", third); got != "taken again" {
				t.Errorf("the new agent's answer is %q", got)
			}
		})
	}
}

func TestABriefThatStillWaitsIsNotSentOnceItsSessionIsForgotten(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	old := h.Past("claude", 0, planted)
	h.Configure("max_working = 1")
	h.Await(h.Run("new", "claude", "--prompt", "[wait 600]"), api.StateWorking)
	next := h.Run("handoff", old, "--to", "codex")
	awaitHolders(t, h, "turns/"+next)
	h.Run("history", "forget", old)
	holdsNothing(t, h)
	if queued := h.Pane(next).Queued; queued != 0 {
		t.Errorf("%d prompts are queued", queued)
	}
}
