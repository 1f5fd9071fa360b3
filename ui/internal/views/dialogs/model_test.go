package dialogs

import (
	"context"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

func TestAModelIsChosenByKeysByNameOrByMouse(t *testing.T) {
	click := func(r *viewtest.Rig, text string) {
		for y, line := range strings.Split(r.Text(), "\n") {
			if before, _, found := strings.Cut(line, text); found {
				r.Send(tea.MouseClickMsg{X: widget.Width(before), Y: y, Button: tea.MouseLeft})
				return
			}
		}
		t.Fatalf("no %q in\n%s", text, r.Text())
	}
	for want, choose := range map[string]func(*viewtest.Rig){
		"":                 func(r *viewtest.Rig) { r.Press("enter") },
		"sonnet/low":       func(r *viewtest.Rig) { r.Press("down", "down", "tab", "enter") },
		"/max":             func(r *viewtest.Rig) { r.Press("left", "enter") },
		"haiku/":           func(r *viewtest.Rig) { r.Press("h", "a", "enter") },
		"claude-opus-4-6/": func(r *viewtest.Rig) { r.Type("claude-opus-4-6"); r.Press("enter") },
		"haiku/xhigh":      func(r *viewtest.Rig) { click(r, "haiku"); click(r, "xhigh"); click(r, "Switch to") },
	} {
		pane := api.Pane{ID: "p1", Name: "a", Agent: "claude", Model: "opus"}
		r := viewtest.New(t, pane)
		got := ""
		api.SwitchModel.Handle(&r.Mux, func(_ context.Context, p api.SwitchParams) (api.Switched, error) {
			got = p.Model + "/" + p.Effort
			return api.Switched{Switch: &api.Switch{Model: "x", HeldBy: api.HeldByTurn}}, nil
		})
		Model(r.Context, pane)
		r.Send(nil)
		choose(r)
		if got != want || want != "" && r.Toasted != "a switches to x when its turn ends" {
			t.Errorf("it asked for %q, want %q, and said %q", got, want, r.Toasted)
		}
	}
}
