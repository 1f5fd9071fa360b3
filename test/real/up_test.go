//go:build real

package real

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestAnAgentGetsItsPromptAfterTheSetUpOfItsWorktree(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		h.Write("hailmux.toml", fmt.Sprintf(`[worktree]
setup = "until test -f ~/go; do sleep 0.05; done; echo $HAILMUX_PORT > port"
[[tabs]]
[[tabs.panes]]
name = "coder"
agent = %q
worktree = "fix"
env = { FROM = "file" }
`, agent))
		h.Run("trust")
		if _, err := testkit.Call(h, api.Up, api.ProjectRef{Cwd: h.Project}); err != nil {
			t.Fatal(err)
		}
		h.Run("send", "coder", "[run echo $FROM $HAILMUX_PORT > seen]")
		h.Write("~/go", "")
		h.Await("coder", api.StateQuestion)
		h.Run("answer", "coder", "allow")
		h.Await("coder", api.StateDone)
		dir := h.Pane("coder").Cwd
		if seen, port := h.Read(dir+"/seen"), h.Read(dir+"/port"); seen != "file "+port || !strings.HasPrefix(port, "2") {
			t.Errorf("the agent saw %q, and the set-up %q", seen, port)
		}
	})
}
