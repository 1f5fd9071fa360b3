package chrome

import (
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
)

func TestTheFrameWarnsOfAFullContextWithoutColourAtAnyWidth(t *testing.T) {
	ctx := viewtest.New(t).Context
	for _, c := range []struct {
		used, width int
		want        string
	}{
		{41, 110, " opus · $1.50 · context 41% "},
		{79, 110, " $1.50 · context 79% "},
		{80, 110, " $1.50 · ! context 80%, nearly full "},
		{140, 40, " ! context 100% "},
		{90, 22, " ! context 90% "},
	} {
		pane := api.Pane{
			Name: "a", Agent: "claude", Model: "opus", Cwd: "/a-project", Branch: "a-branch-with-a-very-long-name",
			CostUSD: new(1.5), Context: &api.ContextUse{Used: c.used, Window: 100},
		}
		frame := Frame{Summary: Summarize(ctx, &pane, time.Now()), Styles: ctx.Styles, Rect: layout.Rect{W: c.width, H: 5}}
		sides := frame.Draw().Sides
		if bottom := ansi.Strip(sides[len(sides)-1].Text); !strings.Contains(bottom, c.want) {
			t.Errorf("%d%% in %d columns: %q lacks %q", c.used, c.width, bottom, c.want)
		}
	}
}
