package changes

import (
	"context"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
)

func open(t *testing.T, pane api.Pane, path string, lines ...api.PatchLine) (r *viewtest.Rig, sent *string) {
	r, sent = viewtest.New(t, pane), new(string)
	api.PaneChanges.Handle(&r.Mux, func(context.Context, api.ChangesParams) (api.Changes, error) {
		return api.Changes{Top: "/api", Files: []api.ChangedFile{{Path: path, Status: "M"}, {Path: "z/last.go"}}}, nil
	})
	api.PaneDiff.Handle(&r.Mux, func(context.Context, api.DiffParams) (api.Patch, error) { return api.Patch{Lines: lines}, nil })
	api.Send.Handle(&r.Mux, func(_ context.Context, p api.SendParams) (api.Turn, error) {
		*sent = p.Text
		return api.Turn{}, nil
	})
	r.Open(New(r.Context, pane))
	return r, sent
}

func TestACommentOnAWrappedLineNamesThatLineAfterAResize(t *testing.T) {
	long := strings.Repeat("x", 90)
	r, sent := open(t, api.Pane{Agent: "claude", Cwd: "/api/src"}, "a.go", api.PatchLine{Kind: "-", Number: 7, Text: long}, api.PatchLine{Kind: "+", Number: 7})
	r.Press("down", "enter")
	r.Width = 200
	r.Press("n", "o", "enter")
	if want := "In /api/a.go, about this removed line (it was line 7):\n> " + long + "\n\nno"; *sent != want {
		t.Errorf("sent %q", *sent)
	}
}

func TestACommentNeverReachesAShell(t *testing.T) {
	r, sent := open(t, api.Pane{Agent: "claude"}, "a.go", api.PatchLine{Kind: "+"})
	r.Press("enter", "l", "s")
	r.SetPanes(api.Pane{})
	r.Press("enter")
	if *sent != "" || !strings.Contains(r.Toasted, "no agent") {
		t.Errorf("sent %q and said %q", *sent, r.Toasted)
	}
}

func TestARefreshKeepsTheFileThatWasJustSelected(t *testing.T) {
	r, _ := open(t, api.Pane{}, "a.go")
	r.Send(viewtest.Key("r"), viewtest.Key("tab"))
	r.Shows("z/last.go")
}

func TestTheChangesFitAnySize(t *testing.T) {
	text := strings.Repeat(viewtest.Hostile, 5)
	r, _ := open(t, api.Pane{Agent: "claude"}, text, api.PatchLine{Kind: "@", Text: text}, api.PatchLine{Kind: "+", Number: 123456, Text: text})
	r.FitsAnySize()
	r.Press("enter")
	r.FitsAnySize()
	r.Mash()
}
