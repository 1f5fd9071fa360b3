package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func mustCall[P, R any](t *testing.T, h *testkit.Home, method api.Method[P, R], params P) R {
	t.Helper()
	result, err := testkit.Call(h, method, params)
	if err != nil {
		t.Fatalf("%s: %v", method.Name, err)
	}
	return result
}

func layoutJSON(t *testing.T, h *testkit.Home) string {
	t.Helper()
	data, _ := json.Marshal(mustCall(t, h, api.GetLayout, api.Nothing{}))
	return string(data)
}

func TestAScriptsLayoutOutlastsARestartAndTheFirstAttach(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	for _, name := range []string{"one", "two", "three"} {
		h.Open("--name", name, "--", "cat")
	}
	mustCall(t, h, api.MovePane, api.MoveParams{Pane: "p2"})
	mustCall(t, h, api.SwapPanes, api.SwapParams{Pane: "p1", Other: "p3"})
	mustCall(t, h, api.Divide, api.DivideParams{Pane: "p1", Other: "p3", Ratio: new(0.7)})
	mustCall(t, h, api.RenameTab, api.RenameTabParams{Tab: 2, Name: "logs"})
	mustCall(t, h, api.FocusPane, api.FocusParams{Pane: "p3"})
	h.Run("server", "restart")

	terminal := h.Attach()
	terminal.Await("2 logs")
	h.AwaitPane("p1", "should be the wider pane", func(p api.Pane) bool { return p.Cols > 2*h.Pane("p3").Cols })
	got := mustCall(t, h, api.GetLayout, api.Nothing{})
	if len(got.Tabs) != 2 || fmt.Sprint(got.Tabs[0].Panes, got.Tabs[1].Panes) != "[p3 p1] [p2]" || got.Focus != "p3" {
		t.Errorf("the layout is %+v", got)
	}

	// An attached terminal follows too.
	mustCall(t, h, api.MovePane, api.MoveParams{Pane: "p2", Tab: 1})
	terminal.AwaitGone("logs")
	h.Run("zoom", "two")
	terminal.Await("zoom ━")
}

func TestPanesHaveTheirSizesWhileDetached(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	left := h.Open("--", "cat")
	terminal := h.AttachIn(testkit.Window{Cols: 220, Rows: 45})
	full := h.AwaitPane(left, "be sized for the terminal", func(p api.Pane) bool { return p.Cols > 120 })
	right := h.Open("--", "cat")
	half := h.AwaitPane(left, "make room", func(p api.Pane) bool { return p.Cols < full.Cols })
	terminal.Detach()

	h.Run("close", right)
	h.AwaitPane(left, "be wide again", func(p api.Pane) bool { return p.Cols == full.Cols })

	h.Run("server", "restart")
	sized := h.Open("--size", "50x10", "--", "cat")
	if got := h.Pane(left).Cols; got != half.Cols {
		t.Errorf("beside a new pane it has %d columns, want %d", got, half.Cols)
	}
	alone := h.Open("--tab", "other", "--", "sh", "-c", "stty size; exec cat")
	h.AwaitText(alone, fmt.Sprint(full.Rows, full.Cols))
	h.Run("close", left)
	if got := h.Pane(sized); got.Cols != 50 || got.Rows != 10 {
		t.Errorf("a size that was asked for became %dx%d", got.Cols, got.Rows)
	}
}

func TestABadLayoutCallNamesTheCauseAndChangesNothing(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Open("--", "cat")
	h.Open("--", "cat")
	before := layoutJSON(t, h)
	for _, c := range []struct{ call, params, cause string }{
		{api.FocusPane.Name, `{"pane":"p9"}`, `no pane has the id "p9"`},
		{api.MovePane.Name, `{"pane":"p1","tab":9}`, "no tab has the id 9"},
		{api.SwapPanes.Name, `{"pane":"p1"}`, `no pane has the id ""`},
		{api.ResizePane.Name, `{"pane":"p1","towards":"north","cells":1}`, "left, right, up or down"},
		{api.ResizePane.Name, `{"pane":"p1","towards":"left","cells":-1}`, "from 1 to 10000"},
		{api.Divide.Name, `{"pane":"p1","other":"p1","ratio":0.5}`, "two panes of one tab"},
		{api.Divide.Name, `{"pane":"p1","other":"p2"}`, "from 0 to 1"},
		{api.TileTab.Name, `{}`, "no tab has the id 0"},
		{api.RenameTab.Name, `{"tab":1,"name":"` + strings.Repeat("n", 201) + `"}`, "at most 200"},
		{api.GoTo.Name, `{"tab":9}`, "no tab has the id 9"},
		{api.Open.Name, `{"size":100}`, "from 1 to 99"},
		{api.FitLayout.Name, `{"cols":80,"rows":24}`, "minPaneCols"},
	} {
		_, err := testkit.Call(h, api.Method[json.RawMessage, api.Nothing]{Name: c.call}, json.RawMessage(c.params))
		if err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s %s: %v", c.call, c.params, err)
		}
	}
	if after := layoutJSON(t, h); after != before {
		t.Errorf("the layout went from %s to %s", before, after)
	}
}

func TestARemotePaneIsMovedInThisMachinesLayout(t *testing.T) {
	t.Parallel()
	near, _ := testkit.NewLinked(t)
	near.Open("--", "cat")
	remote := mustCall(t, near, api.Open, api.Spec{Host: "far", NewTab: true}).Pane.ID
	mustCall(t, near, api.MovePane, api.MoveParams{Pane: remote, Tab: 1})
	if got := layoutJSON(t, near); !strings.Contains(got, `"panes":["p1","`+remote+`"]`) {
		t.Errorf("the layout is %s", got)
	}
}
