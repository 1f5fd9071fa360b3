package app

import (
	"fmt"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
)

// refresh reads the panes and the layout again.
func (m *Model) refresh() {
	wasFocused := m.client.focused
	before, _ := m.ctx.Pane(wasFocused)
	frontBefore, _ := m.ctx.Pane(m.front())
	sentTo := m.sentTo() // It is taken first, so that the layout has its pane.
	m.readLayout()
	m.ctx.Panes = m.options.Panes.Panes()
	if m.client.focused != wasFocused && m.client.focused != "" {
		m.guardAfterClose(before)
	}
	m.guardAfterPopup(frontBefore)
	if sentTo != nil {
		m.follow(*sentTo)
	}
	m.noteReturn()
	m.start(m.status.showNewWarnings(m.ctx, m.options.Panes.Warnings()))

	if m.stack.unasked && m.client.focused != "" {
		m.backToPanes()
	}
	sizeKnown := m.size != (layout.Size{})
	if sizeKnown && m.client.layout.Has(m.placeOf(m.client.expected)) {
		m.goTo(m.client.expected)
	}
	m.publishFocus()
}

// guardAfterClose drops the keys that were on their way to a pane that closed,
// where they could do harm. They must not answer a dialog, and the rest of a
// prompt must not run in a shell because a script closed the agent.
func (m *Model) guardAfterClose(closed api.Pane) {
	next, _ := m.ctx.Pane(m.client.focused)
	agentClosedByOthers := closed.Agent != "" && closed.ID != m.client.closing
	if next.State == api.StateQuestion || agentClosedByOthers {
		m.keys.guard("the focus has just passed to " + chrome.Name(&next) + "; pause, then type")
	}
}

func (m *Model) sentTo() *api.FocusParams {
	if m.ctx.Alone {
		return nil
	}
	return m.options.Viewer.SentTo()
}

// follow goes where a script has sent this terminal. An open view stays open, and
// the rest of what the person was typing does not reach the new pane.
func (m *Model) follow(to api.FocusParams) {
	wasFocused := m.client.focused
	m.client.focus(to.Pane)
	m.client.zoom(to.Zoomed)
	m.client.saved = to
	pane, _ := m.ctx.Pane(m.client.focused)
	isTyping := time.Since(m.options.Viewer.UsedAt()) < guardPause
	if pane.ID != wasFocused && (isTyping || pane.State == api.StateQuestion) {
		m.keys.guard("a script has just moved the focus to " + chrome.Name(&pane) + "; pause, then type")
	}
}

// publishFocus tells the views which pane and tab are on show.
func (m *Model) publishFocus() {
	m.ctx.Focused = m.client.focused
	m.ctx.Tab = 0
	if tab := m.client.tab(); tab != nil {
		m.ctx.Tab = tab.ID
	}
}

// focus is a move that the person asked for.
func (m *Model) focus(pane string) {
	m.client.focus(m.placeOf(pane))
	m.client.expected = ""
	m.keys.unguard()
	m.publishFocus()
	if m.client.layout.Focus != m.client.focused { // Another terminal has moved since.
		m.client.saved = api.FocusParams{}
	}
}

// jump leaves the views for a pane, which may only just have been opened.
func (m *Model) jump(pane string) {
	if m.ctx.Alone {
		m.ctx.Toast("This terminal shows only the inbox. Attach to see the pane.")
		return
	}
	m.backToPanes()
	m.client.expected = pane
	m.refresh()
}

// goTo focuses a pane, and zooms it if its tile would hide part of its question.
func (m *Model) goTo(id string) {
	m.focus(id)
	pane, _ := m.ctx.Pane(id)
	if pane.State != api.StateQuestion {
		return
	}
	tiles := m.plan().tiles
	for _, tile := range tiles {
		if tile.Pane == id && len(tiles) > 1 && m.room().Cramped(tile.Inside().Size()) {
			m.client.zoom(true)
		}
	}
}

func (m *Model) goToTab(index int) {
	tabs := m.client.layout.Tabs
	if index >= len(tabs) {
		m.ctx.Toast(fmt.Sprintf("There is no tab %d.", index+1))
		return
	}
	if index != m.client.tabIndex() {
		m.focus(m.client.mostRecent(tabs[index].Panes()))
	}
}

// cycleTab goes to the next tab or the previous one, and round at the ends.
func (m *Model) cycleTab(by int) {
	count := len(m.client.layout.Tabs)
	m.goToTab((m.client.tabIndex() + by + count) % count)
}

// focusBeside goes by the tab's tiles, even while only one of them is on show.
// Past the left or right edge lies the next tab. With tmux's keys, past any edge lies the opposite one.
func (m *Model) focusBeside(side layout.Direction) {
	tiles := m.client.tab().Tiles(m.client.layout.Room.Rect())
	neighbour := layout.Neighbour(tiles, m.client.focused, side)
	tab := m.client.tabIndex()
	switch {
	case neighbour != "":
		m.focus(neighbour)
	case m.ctx.Config.Keys.LikeTmux():
		m.focus(farthestFrom(tiles, m.client.focused, side))
	case side == layout.Left && tab > 0:
		m.goToTab(tab - 1)
	case side == layout.Right && tab+1 < len(m.client.layout.Tabs):
		m.goToTab(tab + 1)
	}
}

// farthestFrom returns the pane at the other end of a pane's row or column from a side.
func farthestFrom(tiles []layout.Tile, pane string, side layout.Direction) string {
	opposites := map[layout.Direction]layout.Direction{
		layout.Left:  layout.Right,
		layout.Right: layout.Left,
		layout.Up:    layout.Down,
		layout.Down:  layout.Up,
	}
	for {
		next := layout.Neighbour(tiles, pane, opposites[side])
		if next == "" {
			return pane
		}
		pane = next
	}
}

// focusNext goes through all panes, or with tmux's keys through those of the tab.
func (m *Model) focusNext() {
	panes := m.client.layout.Panes()
	if m.ctx.Config.Keys.LikeTmux() {
		panes = m.client.tab().Panes()
	}
	m.focus(cycle(panes, m.client.focused, 1))
}

// cycle returns the item some places from another, going round at the ends.
// From an item that is not in the list, the next is the first.
func cycle(items []string, from string, by int) string {
	if len(items) == 0 {
		return ""
	}
	return items[(slices.Index(items, from)+by+len(items))%len(items)]
}
