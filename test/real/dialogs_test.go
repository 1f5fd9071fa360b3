//go:build real

package real

import (
	"os"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestMainJobOfCopilot(t *testing.T) {
	t.Parallel()
	h := testkit.NewRealWith(t, "copilot")
	mainJobOfDefined(t, h, "copilot", testkit.CopilotSettings, func(pane string) {
		// The subagent asks after its parent has stopped.
		approveOnlyWhenTold(t, h, pane, "[flow [wait 0.5] [run touch denied]]")
	})
}

func TestMainJobOfOpencode(t *testing.T) {
	t.Parallel()
	h := testkit.NewRealWith(t, "opencode")
	mainJobOfDefined(t, h, "opencode", testkit.OpencodeSettings, func(pane string) {
		approveOnlyWhenTold(t, h, pane, "[run touch denied]")
	})
}

// approveOnlyWhenTold is for an agent whose dialogs take Enter or a digit as approval.
func approveOnlyWhenTold(t *testing.T, h *testkit.Home, pane, touchDenied string) {
	t.Helper()
	exists := func(name string) bool {
		_, err := os.Stat(h.Path(name))
		return err == nil
	}
	awaitQuestion := func(text string) {
		t.Helper()
		h.AwaitPane(pane, "ask about "+text, func(p api.Pane) bool { return p.Question != nil && strings.Contains(p.Question.Text, text) })
	}
	// A person submits a prompt just before a script does, whose prompt then meets the dialog.
	h.Run("keys", pane, "--literal", touchDenied)
	h.AwaitText(pane, "touch denied")
	h.Run("keys", pane, "Enter")
	h.Run("send", pane, "1 [say early]")
	awaitQuestion("touch denied")
	h.Fails(3, "permission", "send", pane, "1 [say late]", "--wait")
	awaitQuestion("touch denied")
	h.Run("queue", pane, "clear")
	h.Run("answer", pane, "deny")
	h.AwaitPane(pane, "rest", func(p api.Pane) bool { return p.State == api.StateIdle || p.State == api.StateDone })

	h.Run("send", pane, "[run touch allowed] [ask multi]")
	awaitQuestion("touch allowed")
	h.Run("answer", pane, "allow")
	awaitQuestion("Which colour?")
	h.Run("answer", pane, "2")
	h.AwaitPane(pane, "have the answer", func(p api.Pane) bool { return p.LastMessage == "answer: Blue" })
	if !exists("allowed") || exists("denied") {
		t.Errorf("the allowed command ran: %t; the denied one: %t", exists("allowed"), exists("denied"))
	}
	// Each of them quits at this word.
	if got := h.Run("send", pane, "exit", "--wait"); !strings.HasSuffix(got, "exit") {
		t.Errorf("the answer is %q", got)
	}
}
