//go:build real

package real

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestATurnOutlivesACrashAndASessionAReboot(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		pane := h.Open(agent)
		h.Run("send", pane, "[slow 8] persimmon")
		h.AwaitText(pane, "word2")
		pid := *h.Await(pane, api.StateWorking).PID

		h.CrashServer()

		if got := h.Run("result", pane, "--wait"); !strings.HasSuffix(got, "slow done") || *h.Await(pane, api.StateDone).PID != pid {
			t.Errorf("the turn ended with %q in %+v", got, h.Pane(pane))
		}
		h.AwaitText(pane, "slow done")

		h.Reboot()

		h.Await(pane, api.StateSuspended)
		if got := h.Run("send", pane, "[recall]", "--wait"); got != "first prompt: [slow 8] persimmon" {
			t.Errorf("after the reboot it recalls %q", got)
		}
	})
}
