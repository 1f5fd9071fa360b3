//go:build real

package real

import (
	"os"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// Its dialogs take Enter or a 1 as approval, and this pane is too small for them.
func TestPromptsAndInterruptsApproveNothingInASmallGemini(t *testing.T) {
	t.Parallel()
	h := testkit.NewRealWith(t, "gemini", testkit.Untrusted)
	pane := h.Run("new", "gemini", "--size", "40x10", "--prompt", "1 [run touch unasked]")
	awaitKind := func(kind api.QuestionKind) {
		h.AwaitPane(pane, "ask for "+string(kind), func(p api.Pane) bool { return p.Question != nil && p.Question.Kind == kind })
	}
	awaitKind(api.KindTrust)
	if _, err := os.Stat(h.Path("~/.gemini/trustedFolders.json")); err == nil {
		t.Fatal("the first prompt has trusted the folder")
	}
	h.Run("keys", pane, "Enter") // An answer could miss: the dialog is drawn anew once it finds that it does not fit.
	awaitKind(api.KindPermission)
	h.Fails(3, "permission", "send", pane, "1", "--wait")
	h.Run("interrupt", pane)
	h.Await(pane, api.StateIdle)
	if _, err := os.Stat(h.Path("unasked")); err == nil {
		t.Error("the command ran")
	}
}
