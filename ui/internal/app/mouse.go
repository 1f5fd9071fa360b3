package app

import (
	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// point handles the mouse outside the panes' screens.
func (m *Model) point(msg tea.MouseMsg) {
	if m.tooSmall() {
		return
	}
	if m.views.top() != nil {
		m.start(m.views.input(msg))
		return
	}
	at := msg.Mouse()
	switch msg := msg.(type) {
	case tea.MouseClickMsg:
		if at.Button == tea.MouseLeft {
			m.click(at.X, at.Y)
		}
	case tea.MouseMotionMsg:
		if m.drag != nil {
			area := m.plan().area
			m.arrangeTab(func(t *layout.Tab) {
				if ratio, found := t.RatioAt(area, *m.drag, at.X, at.Y); found {
					t.Divide(m.drag.Before, m.drag.After, ratio)
				}
			})
		}
	case tea.MouseReleaseMsg:
		m.drag = nil
	case tea.MouseWheelMsg:
		if m.drawn.sidebar.Contains(at.X, at.Y) {
			m.side.Scroll(widget.Wheel(msg))
		}
	}
}

// click acts on the picture that the person saw.
func (m *Model) click(x, y int) {
	m.keys.prefixed, m.drag = false, nil
	m.claimDesk()
	switch y {
	case 0:
		m.clickBar(m.drawn.top.At(x))
	case m.size.Rows - 1:
		m.clickBar(m.drawn.bottom.At(x))
	default:
		if m.drawn.sidebar.Contains(x, y) {
			m.side.Click(y - m.drawn.sidebar.Y)
		} else {
			m.clickTile(x, y)
		}
	}
}

func (m *Model) clickBar(click chrome.Click) {
	if click.Action != "" {
		m.perform(click.Action, click.Nth)
	}
}

// clickTile focuses a pane by its frame, and takes hold of the divider there.
func (m *Model) clickTile(x, y int) {
	m.side.Leave()
	p := m.plan()
	for _, tile := range p.tiles {
		if !tile.Contains(x, y) {
			continue
		}
		m.focus(tile.Pane)
		if divider, found := m.seat.tab().DividerAt(p.area, x, y); found && !p.alone {
			m.drag = &divider
		}
	}
}
