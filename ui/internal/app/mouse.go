package app

import (
	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// mouse handles the mouse outside the panes' screens.
func (m *Model) mouse(msg tea.MouseMsg) {
	if m.tooSmall() {
		return
	}
	if m.stack.top() != nil {
		m.start(m.stack.input(msg))
		return
	}
	at := msg.Mouse()
	switch msg := msg.(type) {
	case tea.MouseClickMsg:
		if at.Button == tea.MouseLeft {
			m.click(at.X, at.Y)
		}
	case tea.MouseMotionMsg:
		m.dragDivider(at.X, at.Y)
	case tea.MouseReleaseMsg:
		m.drag = nil
	case tea.MouseWheelMsg:
		if m.drawn.sidebar.Contains(at.X, at.Y) {
			m.sidebar.Scroll(widget.WheelLines(msg))
		}
	}
}

// click acts on the picture that the person saw.
func (m *Model) click(x, y int) {
	m.keys.prefixed = false
	m.drag = nil
	m.claimLayout()
	switch {
	case y == 0:
		m.clickBar(m.drawn.top.At(x))
	case y == m.size.Rows-1:
		m.clickBar(m.drawn.bottom.At(x))
	case m.drawn.sidebar.Contains(x, y):
		m.sidebar.Click(y - m.drawn.sidebar.Y)
	default:
		m.clickTile(x, y)
	}
}

func (m *Model) clickBar(click chrome.Click) {
	if click.Action != "" {
		m.perform(click.Action, click.Nth)
	}
}

// clickTile focuses a pane by its frame, and takes hold of the divider there.
func (m *Model) clickTile(x, y int) {
	m.sidebar.Leave()
	p := m.plan()
	for _, tile := range p.tiles {
		if !tile.Contains(x, y) {
			continue
		}
		m.focus(tile.Pane)
		if divider, found := m.client.tab().DividerAt(p.area, x, y); found && !p.alone {
			m.drag = &divider
		}
	}
}
