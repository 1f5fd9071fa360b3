package app

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/display"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
)

// goToNextWaiting goes round the panes that ask or have something unread, and
// then round those that are stuck. A finished turn that was read stays in the inbox alone.
func (m *Model) goToNextWaiting(backwards bool) {
	items := inbox.Waiting(m.ctx.Panes, time.Now())
	if backwards {
		slices.Reverse(items)
	}
	isNews := func(item api.Item) bool { return item.Kind == api.ItemQuestion || item.Unread }
	isNewsOrStuck := func(item api.Item) bool {
		return isNews(item) || item.Kind != api.ItemDone && item.Kind != api.ItemUnmerged
	}
	next := cycle(panesWith(items, isNews), m.front(), 1)
	if next == "" || next == m.front() {
		next = cycle(panesWith(items, isNewsOrStuck), m.front(), 1)
	}
	switch {
	case next != "":
		m.goTo(next)
	case len(items) > 0:
		m.ctx.Toast("Nothing new. " + m.ctx.Chord(actions.Inbox) + " has " + inbox.Sum(items) + ".")
	default:
		m.ctx.Toast("Nothing is waiting for you.")
	}
}

func panesWith(items []api.Item, wanted func(api.Item) bool) (panes []string) {
	for _, item := range items {
		if wanted(item) && !slices.Contains(panes, item.Pane) {
			panes = append(panes, item.Pane)
		}
	}
	return panes
}

// noteReturn sums up the inbox once for a person who has come back, if it has anything new.
func (m *Model) noteReturn() {
	absence := m.options.Panes.Absence()
	isKnown := absence == m.ctx.Absence
	m.ctx.Absence = absence
	now := time.Now()
	if isKnown || m.ctx.Alone || !absence.IsRecent(now) {
		return
	}
	items := inbox.Waiting(m.ctx.Panes, now)
	if slices.ContainsFunc(items, func(item api.Item) bool { return item.Since.After(absence.From) }) {
		m.start(m.status.showLong(absence.String() + ": " + inbox.Sum(items) + ". " + m.ctx.Chord(actions.Inbox) + " opens the inbox."))
	}
}

// interruptedNotice stands on the bottom line while a restart has left turns unfinished.
func (m *Model) interruptedNotice() string {
	count := len(inbox.Interrupted(m.ctx.Panes, time.Now()))
	if count == 0 {
		return ""
	}
	return plain.Count(count, "turn") + " interrupted: " + m.ctx.Chord(actions.ContinueAll) + " continues all"
}

// pressAlone handles a key in a terminal that has only the inbox, and so no use for the prefix.
func (m *Model) pressAlone(key tea.KeyPressMsg) {
	if m.stack.top() != nil && (!m.tooSmall() || key.String() == "ctrl+c") {
		m.pressInView(key)
	}
}

// drawAloneTitle takes the place of the tab bar.
func (m *Model) drawAloneTitle() {
	s := m.ctx.Styles
	title := s.Muted.Render(s.Cut(" "+chrome.WindowTitle(s, m.ctx.Panes), m.size.Cols))
	m.drawn.scene.Chrome = append(m.drawn.scene.Chrome, display.Layer{Text: title})
}
