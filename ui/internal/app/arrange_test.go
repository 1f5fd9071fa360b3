package app

import (
	"fmt"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
)

func (r *rig) sendTo(to api.FocusParams) {
	r.sentTo = &to
	r.send(panesChanged{})
}

func TestTheServerKnowsTheSizesThatATerminalWouldShow(t *testing.T) {
	for _, size := range []layout.Size{{Cols: 80, Rows: 24}, {Cols: 120, Rows: 40}, {Cols: 200, Rows: 50}} {
		for count := 1; count <= 6; count++ {
			r := newRig(t, size.Cols, size.Rows, idle(count)...)
			for _, key := range []string{"o", "z", "z", "b", "b"} {
				r.do(key)
				known := r.server.Layout().Sizes()
				for id, shown := range r.sizes {
					if known[id] != shown {
						t.Errorf("%d panes on %v, after %s: %s is shown as %v and known as %v", count, size, key, id, shown, known[id])
					}
				}
			}
		}
	}
}

func TestPanesThatOpenBehindAZoomChangeNothingOnShow(t *testing.T) {
	r := newRig(t, 200, 50, idle(2)...)
	r.do("z")
	before := fmt.Sprint(r.sizes)
	r.change(func(s *server) {
		s.panes = idle(6)
		for _, pane := range s.panes {
			s.layout.Add(pane.ID, layout.Placement{})
		}
	})
	if after := fmt.Sprint(r.sizes); after != before {
		t.Errorf("%s became %s", before, after)
	}
}

func TestAScriptMovesTheFocusButNoKeysWithIt(t *testing.T) {
	r := newRig(t, 200, 50, agents(working, working, question)...)
	r.sendTo(api.FocusParams{Pane: "p2", Zoomed: true})
	r.isOn(t, "p2")
	r.shows(t, "zoom ━")
	if r.keys.guardReason != "" {
		t.Error("keys are dropped though nobody was typing")
	}

	r.sendTo(api.FocusParams{Pane: "p3"})
	if r.keys.guardReason == "" {
		t.Error("a key could answer the question")
	}

	r.keys = keys{}
	r.usedAt = time.Now().Add(time.Hour) // however slow this machine is
	r.sendTo(api.FocusParams{Pane: "p1"})
	if r.keys.guardReason == "" {
		t.Error("the rest of a sentence could reach another pane")
	}
}

func TestATabIsDraggedToAnotherPlace(t *testing.T) {
	r := newRig(t, 80, 24, idle(3)...)
	columnOf := func(tab int) (x int) {
		for x < r.size.Cols && r.drawn.top.At(x).Nth != tab {
			x++
		}
		return x + 1
	}
	r.send(tea.MouseClickMsg{X: columnOf(2), Button: tea.MouseLeft})
	r.send(tea.MouseMotionMsg{X: columnOf(1), Button: tea.MouseLeft})
	r.send(tea.MouseReleaseMsg{X: columnOf(1), Button: tea.MouseLeft})
	if got := fmt.Sprint(r.server.Layout().Panes()); got != "[p1 p3 p2]" {
		t.Errorf("the order is %s", got)
	}
}

func TestTabNamesShrinkBeforeTheyGo(t *testing.T) {
	r := newRig(t, 80, 24, idle(5)...)
	r.change(func(s *server) {
		for i, name := range []string{"api", "a-very-long-project", "docs", "api/later", "a-very-long-project/tests"} {
			s.layout.Tabs[i].Title = name
		}
	})
	r.shows(t, "1 api", "2 a-very-long…", "3 docs", "4 api/later", "5 a-ver…/tests")
}
