package e2e

import (
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestAPaneKnowsThePaneThatOpenedIt(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	lead := h.Open("--name", "lead")
	h.Run("keys", lead, "--literal", "hailmux new --name helper\r")
	isUnderLead := func(p api.Pane) bool { return string(p.Parent) == lead }
	h.AwaitPane("helper", "have a parent", isUnderLead)

	pretender := h.Command("new")
	pretender.Env = append(pretender.Env, "HAILMUX_PANE="+lead)
	if got := h.Pane(h.Must(pretender)); got.Parent != "" {
		t.Errorf("a pane opened from outside has the parent %s", got.Parent)
	}

	h.Run("server", "restart")
	h.AwaitPane("helper", "keep its parent", isUnderLead)
	h.AttachIn(testkit.Window{Cols: 200, Rows: 50}).Await("└ ○ helper")
}
