package app

import (
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// tabDrag is the mouse's hold on the current tab. A click alone may scroll the
// bar, and leave the mouse over another tab, so only a move counts.
type tabDrag struct {
	held  bool
	from  int // the column of the click
	moved bool
}

// mouse handles the mouse outside the panes' screens.
func (m *Model) mouse(msg tea.MouseMsg) {
	if m.tooSmall() {
		return
	}
	if m.stack.top() != nil {
		m.mouseInView(msg)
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
		m.tabDrag.moved = m.tabDrag.moved || at.X != m.tabDrag.from
	case tea.MouseReleaseMsg:
		if m.tabDrag.held && m.tabDrag.moved && at.Y == 0 {
			m.dropTab(at.X)
		}
		m.drag = nil
		m.tabDrag = tabDrag{}
	case tea.MouseWheelMsg:
		if m.drawn.sidebar.Contains(at.X, at.Y) {
			m.sidebar.Scroll(widget.WheelLines(msg))
		}
	}
}

// mouseInView takes a click on one of the view's hints for a press of that key.
func (m *Model) mouseInView(msg tea.MouseMsg) {
	if click, isClick := msg.(tea.MouseClickMsg); isClick && click.Button == tea.MouseLeft && click.Y == m.size.Rows-1 {
		if key, isOneKey := hintedKey(m.drawn.bottom.At(click.X).Key); isOneKey {
			m.pressInView(key)
			return
		}
	}
	m.start(m.stack.input(msg))
}

func hintedKey(hint string) (press tea.KeyPressMsg, isOneKey bool) {
	if characters := []rune(hint); len(characters) == 1 {
		return tea.KeyPressMsg{Code: characters[0], Text: hint}, true
	}
	key, err := engine.ParseKey(strings.Replace(hint, "shift+", "S-", 1))
	return tea.KeyPressMsg(key), err == nil
}

// click acts on the picture that the person saw.
func (m *Model) click(x, y int) {
	m.keys.prefixed = false
	numbered := m.keys.numbered
	m.keys.numbered = nil
	m.drag = nil
	m.tabDrag = tabDrag{held: y == 0 && m.drawn.top.At(x).Action == actions.GoToTab, from: x}
	m.claimLayout()
	switch {
	case y == 0:
		m.clickBar(m.drawn.top.At(x))
	case y == m.size.Rows-1 && numbered != nil:
		if number, err := strconv.Atoi(m.drawn.bottom.At(x).Key); err == nil {
			m.focus(numbered[number-1])
		}
	case y == m.size.Rows-1 && m.drawn.bottom.At(x).Key == "esc" && m.hasEndedPopup():
		m.closePopup()
	case y == m.size.Rows-1:
		m.clickBar(m.drawn.bottom.At(x))
	case m.popupCovers(x, y):
		// This is its frame.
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
