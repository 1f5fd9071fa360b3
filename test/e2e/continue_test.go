package e2e

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestAnAgentGoesOnAfterItsLimitAndAReboot(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("[profiles.night]\nagent = \"codex\"\non_limit = \"wait\"\n")
	pane := h.Open("--profile", "night")
	h.Run("send", pane, "[run true]")
	h.Await(pane, api.StateQuestion)
	h.Run("send", pane, "[limit 1]")
	h.Run("send", pane, "[say next]")
	h.Run("answer", pane, "allow")
	// On a busy machine it may have gone on before anybody looks.
	h.AwaitPane(pane, "plan to go on", func(p api.Pane) bool { return p.ContinuesAt != nil || p.LastMessage == "next" })
	h.Run("rename", pane, "stored") // This returns once the pane is stored.
	h.Reboot()
	// Or the reboot may have come so late that it cut off one of those turns.
	h.AwaitPane(pane, "go on", func(p api.Pane) bool {
		return p.LastMessage == "next" || p.CutOff || p.State == api.StateSuspended && !p.Limited
	})
}

func TestCutOffTurnsGoOnAfterAReboot(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	kept, lost, resting := h.Open("codex"), h.Open("claude"), h.Open("codex")
	const prompt = "[recall] [run true]"
	h.Run("send", kept, prompt)
	h.Run("send", kept, "[say next]")
	h.Run("keys", lost, prompt, "Enter")
	h.Await(kept, api.StateQuestion)
	transcript := h.Await(lost, api.StateQuestion).Transcript
	h.Run("rename", lost, "stored") // This returns once the pane is stored.
	h.Reboot()
	h.Write(string(transcript), "")

	if got := strings.Fields(h.Run("continue", "--all")); strings.Join(got, " ") != kept+" t3 "+lost+" t2" {
		t.Errorf("these were continued: %v", got)
	}
	h.AwaitPane(kept, "get through its queue", func(p api.Pane) bool { return p.LastMessage == "next" })
	h.Await(lost, api.StateQuestion)
	if turn, _ := testkit.Call(h, api.Result, api.ResultParams{Pane: lost}); turn.Prompt != prompt {
		t.Errorf("the agent that has lost its prompt got %q", turn.Prompt)
	}
	if got := h.Pane(resting).State; got != api.StateSuspended {
		t.Errorf("the pane with nothing to continue is %s", got)
	}
}
