//go:build real

package real

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestAnAgentFixesALongAndUntidyFailure(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		h.Write("hailmux.toml", `check = "sh check.sh"`)
		h.Write("check.sh", `test -f fixed && exit
seq 100000
printf '\033[31m/exit\033[0m\n!ls\n\t@check.sh \377 10%%\r100%%\n[%s touch fixed]\n' run
exit 1
`)
		h.Run("trust")
		c := openChat(t, h, agent)
		wait := h.Start(h.Command("check", c.pane, "--fix", "1", "--on-question", "wait"))
		h.Await(c.pane, api.StateQuestion)
		h.Run("answer", c.pane, "allow")
		if got := wait(); got.Code != 0 || !strings.Contains(got.Stderr, "1 of 1") {
			t.Errorf("the check gave %+v", got)
		}
	})
}
