package app

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/ui/internal/display/copymode"
)

// tmuxRig has tmux's keys, p1 to p3 side by side, and p4 and p5 in a tab each.
func tmuxRig(t *testing.T) *rig {
	r := newRig(t, 200, 50, idle(5)...)
	r.configure(t, "[keys]\npreset = 'tmux'")
	r.change(func(s *server) {
		s.layout.Move("p4", layout.Placement{})
		s.layout.Move("p5", layout.Placement{})
		s.layout.Reshape(s.layout.TabOf("p1"), layout.SideBySide)
	})
	return r
}

func (r *rig) tabs() string {
	var tabs []string
	for _, tab := range r.server.Layout().Tabs {
		tabs = append(tabs, strings.Join(tab.Panes(), " "))
	}
	return strings.Join(tabs, " | ")
}

func TestTmuxsKeysMoveTheFocus(t *testing.T) {
	for keys, want := range map[string]string{
		"n": "p4", "p": "p5", "o n n l": "p4", "o 3 l": "p2", "o 3 l l": "p5", "3 0": "p1",
		"o o o": "p1", "left": "p3", "up": "p1",
	} {
		r := tmuxRig(t)
		r.do(strings.Fields(keys)...)
		if got := r.Scene().Current; got != want {
			t.Errorf("%s leads to %s, want %s", keys, got, want)
		}
	}
}

func TestTmuxsKeysArrangePanesAndTabs(t *testing.T) {
	for keys, want := range map[string]string{
		"^ !":               "p2 p3 | p4 | p5 | p1, on p1",
		"^ ctrl+o":          "p2 p3 p1 | p4 | p5, on p2",
		"^ alt+o":           "p3 p1 p2 | p4 | p5, on p3",
		"^ . down enter":    "p4 | p1 p2 p3 | p5, on p1",
		"^ s 3 space enter": "p1 p2 p3 | p4 | p5, on p5",
		"^ q 3":             "p1 p2 p3 | p4 | p5, on p3",
		"^ q 4":             "p1 p2 p3 | p4 | p5, on p1",
		"^ q enter":         "p1 p2 p3 | p4 | p5, on p1",
	} {
		r := tmuxRig(t)
		r.press(strings.Fields(strings.ReplaceAll(keys, "^", "ctrl+b"))...)
		if got := r.tabs() + ", on " + r.Scene().Current; got != want || r.passed != 0 {
			t.Errorf("%s gives %s, want %s; %d keys reached a pane", keys, got, want, r.passed)
		}
	}
}

func TestEachLayoutKeyGivesItsShape(t *testing.T) {
	r := tmuxRig(t)
	var seen []string
	for _, name := range []string{"alt+2", "space", "space", "alt+6", "space", "space"} {
		r.do(name)
		shape := ""
		for _, tile := range r.client.tab().Tiles(layout.Rect{W: 90, H: 60}) {
			shape += fmt.Sprint(tile.W, "x", tile.H, " ")
		}
		seen = append(seen, strings.TrimSpace(shape))
	}
	want := []string{"90x20 90x20 90x20", "90x36 45x24 45x24", "54x60 36x30 36x30", "45x24 45x24 90x36", "36x30 36x30 54x60", "30x60 30x60 30x60"}
	if !slices.Equal(seen, want) {
		t.Errorf("got %q", seen)
	}
	before := r.sizes["p1"].Cols
	if r.do("ctrl+right"); r.sizes["p1"].Cols != before+1 {
		t.Errorf("a nudge took %d columns to %d", before, r.sizes["p1"].Cols)
	}
}

func TestArrowsRepeatUntilSomethingIsTyped(t *testing.T) {
	r := tmuxRig(t)
	r.press("ctrl+b", "right", "right")
	r.isOn(t, "p3")
	r.press("l", "left")
	if r.isOn(t, "p3"); r.passed != 2 {
		t.Errorf("%d keys reached the pane", r.passed)
	}
}

func TestWithTmuxsKeysClosingAlwaysAsks(t *testing.T) {
	r := tmuxRig(t)
	r.do("x")
	r.shows(t, "Close task-1?")
	api.Work.Handle(&r.server.mux, func(context.Context, api.PaneRef) (api.PaneWork, error) {
		return api.PaneWork{Draft: true}, nil
	})
	r.change(func(s *server) { s.panes[2].PID = new(1) })
	r.do("&")
	r.shows(t, "That closes 3 panes.", "task-1: It is at rest.", "task-3: It has a prompt that you have not sent.")
	r.hides(t, "task-4:")
}

func TestHintsAndHelpShowTheKeysInForce(t *testing.T) {
	r := tmuxRig(t)
	r.press("ctrl+b", "esc")
	r.shows(t, "^B then", "N new", ": commands")
	r.do("?")
	r.shows(t, "Keys: ctrl+b, then", "Moved for tmux's keys", "N (was n) start an agent or a shell", "$ (was ,) rename the pane")

	r.configure(t, "[keys]\nclose = []\ndirect.close = 'alt+w'\n[commands.git]\nkey = 'T'\nrun = 'lazygit'")
	r.shows(t, "Your commands", "T         git", "With no prefix", "alt+w     close the pane")
	r.do("space")
	r.write("lazy")
	r.shows(t, "git: lazygit", "^Q T")
	r.press("esc")
	r.change(func(s *server) { s.panes[0].State = api.StateExited })
	r.shows(t, "alt+w close")
}

func TestADirectKeyNeedsNoPrefixAndThePrefixSendsItOn(t *testing.T) {
	r := newRig(t, 200, 50, idle(2)...)
	r.configure(t, "[keys.direct]\nfocus-next = 'alt+j'")
	r.press("alt+j")
	r.isOn(t, "p2")
	r.do("alt+j")
	r.do("?")
	r.press("alt+j")
	if r.isOn(t, "p2"); r.passed != 1 {
		t.Errorf("%d keys reached the pane", r.passed)
	}
}

func TestCopyModeFollowsTheEditorAsTmuxDoes(t *testing.T) {
	for _, c := range []struct {
		keys, env string
		want      copymode.Style
	}{
		{"", "EDITOR=emacs", copymode.Vi},
		{"mode_keys = 'emacs'", "EDITOR=vi", copymode.Emacs},
		{"preset = 'tmux'", "EDITOR=/home/victor/nano", copymode.Emacs},
		{"preset = 'tmux'", "VISUAL=/usr/bin/nvim", copymode.TmuxVi},
		{"preset = 'tmux'\nmode_keys = 'vi'", "EDITOR=nano", copymode.TmuxVi},
	} {
		r := newRig(t, 80, 24, idle(1)...)
		r.ctx.Env = []string{c.env}
		r.configure(t, "[keys]\n"+c.keys)
		if r.do("["); r.style != c.want {
			t.Errorf("%+v: got style %d", c, r.style)
		}
	}
}

func TestPastingTakesTheChosenCopyAndStopsAtTheGuard(t *testing.T) {
	r := newRig(t, 200, 50, agents(api.StateIdle, question)...)
	r.do("]")
	r.shows(t, "Nothing has been copied")
	r.options.Copies.Add("older")
	r.options.Copies.Add("newer")
	r.do("]", "#")
	r.press("down", "enter")
	r.remove("p1") // The focus passes to a question.
	r.do("]")
	r.shows(t, "Input dropped")
	if !slices.Equal(r.pasted, []string{"p1: newer", "p1: older"}) {
		t.Errorf("pasted %q", r.pasted)
	}
	r.do("~")
	r.shows(t, "Messages", "Nothing has been copied")
}
