//go:build real

package real

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

const otherProvider = `model_provider = "other"
model_providers.other = {name = "other", base_url = "%s/v1", wire_api = "responses"}
`

// modelHears sends a prompt, and checks which words the model's request for it holds.
func modelHears(t *testing.T, h *testkit.Home, pane, prompt string, heard, unheard []string) {
	t.Helper()
	h.Run("send", pane, prompt, "--wait")
	// A request for a title has the prompt too, but it is short.
	requests := slices.DeleteFunc(h.Model.Requests(), func(body string) bool { return !strings.Contains(body, prompt) })
	request := slices.MaxFunc(requests, func(a, b string) int { return len(a) - len(b) })
	for _, word := range slices.Concat(heard, unheard) {
		if got := strings.Contains(request, word); got != slices.Contains(heard, word) {
			t.Errorf("for %q, the model heard %q: %t", prompt, word, got)
		}
	}
}

func TestAnyVersionForksFromBeforeAPromptWithOnlyWhatCameEarlier(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		args := []string{agent}
		if agent == "codex" { // Its app server takes no profile, and must be told of this provider.
			h.Write("~/.codex/work.config.toml", fmt.Sprintf(otherProvider, h.Model.URL))
			args = append(args, "--", "--profile", "work")
		}
		pane := h.Open(args...)
		h.Run("send", pane, "a heron", "--wait")
		h.Write("notes.txt", "early")
		h.Run("send", pane, "an egret", "--wait")
		h.Write("notes.txt", "late")
		h.Run("send", pane, "/compact", "--command", "--wait")
		h.Run("send", pane, "an ibis [wait 600]")
		h.Await(pane, api.StateWorking)
		original := sessionWith(h, "ibis")
		transcript := h.Read(original.Path)

		fork := h.Run("resume", original.ID, "--fork", "--before", "2", "--worktree", "again", "--trust")
		for range 2 {
			h.Await(fork, api.StateIdle)
			h.Run("restart", fork)
		}
		worktree := h.Await(fork, api.StateIdle).Cwd
		modelHears(t, h, fork, "a stork", []string{"echo: a heron", "has moved to the worktree"}, []string{"egret", "ibis"})
		if there, here := h.Read(worktree+"/notes.txt"), h.Read("notes.txt"); there != "early" || here != "late" {
			t.Errorf("the worktree has %q, and the checkout %q", there, here)
		}
		if forked := sessionWith(h, "stork"); forked.ID == original.ID || string(forked.Cwd) != worktree {
			t.Errorf("the fork of %s is %+v", original.ID, forked)
		}
		if now := h.Read(original.Path); !strings.HasPrefix(now, transcript) || strings.Contains(now, "stork") || h.Pane(pane).State != api.StateWorking {
			t.Error("the fork has changed the original")
		}
	})
}
