package app

import (
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
)

// A seat is one terminal's place at the shared desk. Its tab is whichever holds
// its focus, so a pane that is moved takes its watchers along.
type seat struct {
	desk     layout.Layout // tiled for this terminal, whichever was last used
	shared   layout.Room   // that of the terminal last used
	focused  string
	recent   []string // panes that had the focus, the latest last
	zoomed   bool
	expected string // a pane to jump to as soon as it is on the desk
	closing  string // the pane that the person last asked to close
}

func (s *seat) tab() *layout.Tab { return s.desk.TabOf(s.focused) }

func (s *seat) tabIndex() int {
	return slices.IndexFunc(s.desk.Tabs, func(t layout.Tab) bool { return slices.Contains(t.Panes(), s.focused) })
}

// focus moves to a pane, if it is on the desk, and ends the zoom.
func (s *seat) focus(pane string) {
	if pane == s.focused || s.desk.TabOf(pane) == nil {
		return
	}
	s.recent = slices.DeleteFunc(append(s.recent, s.focused), func(p string) bool { return p == pane || s.desk.TabOf(p) == nil })
	s.focused, s.zoomed = pane, false
}

// latest returns whichever of some panes last had the focus, or else the first.
func (s *seat) latest(panes []string) string {
	for _, pane := range slices.Backward(s.recent) {
		if slices.Contains(panes, pane) {
			return pane
		}
	}
	if len(panes) == 0 {
		return ""
	}
	return panes[0]
}

// adopt takes a new desk, and reports whether the focus had to move.
func (s *seat) adopt(desk layout.Layout) (moved bool) {
	var neighbours []string
	if tab := s.tab(); tab != nil {
		neighbours = slices.DeleteFunc(tab.Panes(), func(p string) bool { return desk.TabOf(p) == nil })
	}
	if s.desk = desk; s.tab() != nil {
		return false
	}
	if len(neighbours) == 0 {
		neighbours = desk.Panes()
	}
	s.focused, s.zoomed = s.latest(neighbours), false
	return s.focused != ""
}

// step returns the item some places from another, going round at the ends.
// From an item that is not in the list, the next is the first.
func step(items []string, from string, by int) string {
	if len(items) == 0 {
		return ""
	}
	return items[(slices.Index(items, from)+by+len(items))%len(items)]
}

// refresh reads the panes and the desk again.
func (m *Model) refresh() {
	before, _ := m.ctx.Pane(m.seat.focused)
	desk := m.options.Panes.Layout()
	if m.seat.shared = desk.Room; !m.tooSmall() && desk.Room != m.room() {
		desk.Fit(m.room())
	}
	moved := m.seat.adopt(desk)
	m.ctx.Panes = m.options.Panes.Panes()
	// Keys on their way must not answer a dialog, nor may the rest of a prompt
	// run in a shell because a script closed the agent that it was meant for.
	heir, _ := m.ctx.Pane(m.seat.focused)
	if moved && (heir.State == api.StateQuestion || before.Agent != "" && before.ID != m.seat.closing) {
		m.keys.hold()
	}
	m.start(m.status.warn(m.options.Panes.Warnings()))
	if m.views.unasked && m.seat.focused != "" {
		m.closeViews(nil)
	}
	if pane := m.seat.expected; m.seat.desk.TabOf(pane) != nil && m.size != (layout.Size{}) {
		m.goTo(pane)
	}
	m.publishSeat()
}

func (m *Model) publishSeat() {
	m.ctx.Focused, m.ctx.Tab = m.seat.focused, 0
	if tab := m.seat.tab(); tab != nil {
		m.ctx.Tab = tab.ID
	}
}

// focus is a move that the person asked for.
func (m *Model) focus(pane string) {
	m.seat.focus(pane)
	m.seat.expected = ""
	m.keys.release()
	m.publishSeat()
	if focused := m.seat.focused; focused != m.seat.desk.Focus {
		m.seat.desk.Focus = focused
		m.options.Panes.Arrange(func(d *layout.Layout) { d.Focus = focused })
	}
}

// jump leaves the views for a pane, which may only just have been opened.
func (m *Model) jump(pane string) {
	m.closeViews(nil)
	m.side.Leave()
	m.seat.expected = pane
	m.refresh()
}

// goTo focuses a pane, and zooms it if its tile would hide part of its question.
func (m *Model) goTo(id string) {
	m.focus(id)
	if pane, _ := m.ctx.Pane(id); pane.State != api.StateQuestion {
		return
	}
	tiles := m.plan().tiles
	for _, tile := range tiles {
		if tile.Pane == id && len(tiles) > 1 && m.room().Cramped(tile.Inside().Size()) {
			m.seat.zoomed = true
		}
	}
}

// arrange changes the desk that all terminals share.
func (m *Model) arrange(change func(*layout.Layout)) {
	m.options.Panes.Arrange(change)
	m.refresh()
}

// arrangeTab changes the tab on show, if it is still there.
func (m *Model) arrangeTab(change func(*layout.Tab)) {
	m.arrange(func(d *layout.Layout) {
		if tab := d.TabOf(m.seat.focused); tab != nil {
			change(tab)
		}
	})
}

// claimDesk makes this the terminal last used, which new panes are placed for.
func (m *Model) claimDesk() {
	if m.unclaimed() {
		m.arrange(func(d *layout.Layout) { d.Fit(m.room()) })
	}
}

func (m *Model) unclaimed() bool { return !m.tooSmall() && m.room() != m.seat.shared }
