package app

import (
	"image"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

func TestAClickOnAViewsHintPressesItsKey(t *testing.T) {
	r := newRig(t, 80, 24, idle(1)...)
	r.do(",")
	r.shows(t, "new name")
	bottom := strings.Split(r.text(), "\n")[23]
	before, _, found := strings.Cut(bottom, "cancel")
	if !found {
		t.Fatalf("the bottom line is %q", bottom)
	}
	r.send(tea.MouseClickMsg{X: 79, Y: 23, Button: tea.MouseLeft})
	r.shows(t, "new name")
	r.send(tea.MouseClickMsg{X: widget.Width(before), Y: 23, Button: tea.MouseLeft})
	r.hides(t, "new name")
}

func TestAHintStandsForOneKeyOrNone(t *testing.T) {
	for hint, want := range map[string]string{"U": "U", "enter": "enter", "space": "space", "^D": "ctrl+d", "shift+tab": "shift+tab", "n N": "", "↑↓": "", "": ""} {
		got := ""
		if key, isOneKey := hintedKey(hint); isOneKey {
			got = widget.KeyName(key)
		}
		if got != want {
			t.Errorf("%q presses %q, want %q", hint, got, want)
		}
	}
}

// clickCounter is a view of 10 by 2 cells that notes where it is clicked.
type clickCounter struct{ clicks []image.Point }

func (c *clickCounter) Init() tea.Cmd { return nil }

func (c *clickCounter) Update(msg tea.Msg) tea.Cmd {
	if click, isClick := msg.(tea.MouseClickMsg); isClick {
		c.clicks = append(c.clicks, image.Pt(click.X, click.Y))
	}
	return nil
}

func (c *clickCounter) Draw(int, int) views.Page {
	return views.Page{Width: 10, Lines: []string{"one", "two"}}
}

func TestAViewGetsOnlyLeftClicksOnItsPage(t *testing.T) {
	r := newRig(t, 30, 10, idle(1)...)
	view := &clickCounter{}
	r.ctx.Open(view)
	r.send(clockTicked{})
	for y := range r.size.Rows {
		for x := range r.size.Cols {
			for _, button := range []tea.MouseButton{tea.MouseLeft, tea.MouseMiddle, tea.MouseRight} {
				r.send(tea.MouseClickMsg{X: x, Y: y, Button: button})
			}
		}
	}
	if len(view.clicks) != 20 {
		t.Fatalf("the view got %d clicks, want one for each of its 20 cells", len(view.clicks))
	}
	if first, last := view.clicks[0], view.clicks[19]; first != image.Pt(0, 0) || last != image.Pt(9, 1) {
		t.Errorf("the clicks went from %v to %v", first, last)
	}
}
