//go:build real

package real

import (
	"os"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestMainJobOfGemini(t *testing.T) {
	t.Parallel()
	h := testkit.NewRealWith(t, "gemini")
	mainJobOfDefined(t, h, "gemini", testkit.GeminiSettings, func(pane string) {
		h.Fails(3, "permission", "send", pane, "[run touch allowed]", "--wait")
		h.Run("answer", pane, "allow")
		h.Await(pane, api.StateDone)
		if _, err := os.Stat(h.Path("allowed")); err != nil {
			t.Error("the allowed command did not run")
		}
		h.Fails(3, "permission", "send", pane, "[run touch denied]", "--wait")
		h.Run("answer", pane, "deny")
		h.Await(pane, api.StateIdle)
		if _, err := os.Stat(h.Path("denied")); err == nil {
			t.Error("the denied command ran")
		}
	})
}

func TestMainJobOfPi(t *testing.T) {
	t.Parallel()
	h := testkit.NewRealWith(t, "pi")
	mainJobOfDefined(t, h, "pi", testkit.PiSettings, func(pane string) {
		if got := h.Run("send", pane, "[run echo hi]", "--wait"); !strings.HasPrefix(got, "ran: hi") {
			t.Errorf("the answer after a tool is %q", got)
		}
	})
}

// mainJobOfDefined types an agent into a shell, and takes it through turns, a reboot and the history.
func mainJobOfDefined(t *testing.T, h *testkit.Home, name, settingsFile string, useTools func(pane string)) {
	t.Helper()
	const first = "/not a command\nabout a walrus [say hello]"
	settings := h.Read(settingsFile)
	pane := h.Run("new")
	h.Run("keys", pane, name, "Enter")
	h.AwaitPane(pane, "hold the agent", func(p api.Pane) bool { return string(p.Agent) == name && p.State == api.StateIdle })
	if got := h.Run("send", pane, first, "--wait"); got != "hello" {
		t.Errorf("the answer is %q", got)
	}
	useTools(pane)

	h.Run("send", pane, "[slow 600]")
	h.AwaitText(pane, "word3")
	h.Run("interrupt", pane)
	h.Await(pane, api.StateIdle)
	h.Fails(1, "400", "send", pane, "[fail 400]", "--wait")

	session := string(h.Pane(pane).SessionID)
	h.Run("rename", pane, "stored") // This returns once the pane is stored.
	h.Reboot()
	if got := h.Run("send", pane, "[recall]", "--wait"); !strings.Contains(got, "about a walrus") {
		t.Errorf("the resumed session recalls %q", got)
	}
	if got := found(t, h, "walrus"); got != session {
		t.Errorf("history has the session %s, and the pane had %s", got, session)
	}
	if after := h.Read(settingsFile); after != settings {
		t.Errorf("its settings were\n%s\nand are now\n%s", settings, after)
	}
}
