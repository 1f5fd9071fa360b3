package app

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
)

const (
	// repeatFor is how long a resize key goes on working without the prefix.
	repeatFor = 700 * time.Millisecond
	// holdFor is the pause in typing after which a pane that was handed the
	// focus, by another pane's end, gets keys.
	holdFor = 700 * time.Millisecond
)

// keys decides which keys are the interface's. Its deadlines are read when a
// key arrives, so they need no timer.
type keys struct {
	prefixed    bool
	repeatUntil time.Time
	heldUntil   time.Time
}

func (k *keys) hold()    { k.heldUntil = time.Now().Add(holdFor) }
func (k *keys) release() { k.heldUntil = time.Time{} }

// reserved picks the keys that must not go straight to the focused pane.
func (m *Model) reserved() func(tea.KeyPressMsg) bool {
	state, prefixes, keymap := m.keys, m.ctx.Config.Keys.Prefix, m.ctx.Keymap
	// The first key after another terminal was used comes here to claim the desk.
	claims := m.unclaimed() && !m.status.copying[m.seat.focused]
	return func(msg tea.KeyPressMsg) bool {
		key, now := msg.String(), time.Now()
		if now.Before(state.repeatUntil) {
			if action, _, _ := keymap.Lookup(key); action.Repeats {
				return true
			}
		}
		return claims || slices.Contains(prefixes, key) || now.Before(state.heldUntil)
	}
}

func (m *Model) press(msg tea.KeyPressMsg) {
	key := msg.String()
	action, nth, bound := m.ctx.Keymap.Lookup(key)
	isPrefix := slices.Contains(m.ctx.Config.Keys.Prefix, key)
	prefixed := m.keys.prefixed
	m.keys.prefixed = isPrefix && !prefixed
	m.status.dismiss()
	m.claimDesk()

	switch {
	case isPrefix && prefixed && m.paneHasKeys():
		m.options.Terminal.Pass(m.seat.focused)
	case isPrefix, prefixed && !bound && key == "esc":
	case prefixed && !bound:
		m.ctx.Toast(m.ctx.Prefix() + " " + key + " does nothing. " + m.ctx.Chord(actions.Help) + " shows every key.")
	case prefixed:
		m.perform(action.ID, nth)
	case m.tooSmall():
	case m.views.top() != nil && key == "ctrl+c":
		m.closeViews(m.views.top().View)
	case m.views.top() != nil:
		m.start(m.views.input(msg))
	case m.side.Browsing():
		m.side.Type(msg)
	case m.seat.focused == "" && key == "enter":
		m.perform(actions.New, 0)
	case m.seat.focused == "" && bound, action.Repeats && time.Now().Before(m.keys.repeatUntil):
		m.perform(action.ID, nth)
	case m.seat.focused != "":
		m.withhold()
	}
	if action.Repeats && (prefixed || time.Now().Before(m.keys.repeatUntil)) {
		m.keys.repeatUntil = time.Now().Add(repeatFor)
	}
}

// withhold drops a key for the focused pane while keys are held, and otherwise passes it on.
func (m *Model) withhold() {
	pane, _ := m.ctx.Pane(m.seat.focused)
	if !time.Now().Before(m.keys.heldUntil) {
		m.options.Terminal.Pass(pane.ID)
		return
	}
	m.keys.hold()
	m.start(m.status.dropped("the focus has just passed to " + chrome.Name(&pane) + "; pause, then type"))
}

func (m *Model) paste(msg tea.PasteMsg) {
	m.keys.prefixed = false
	switch {
	case m.views.top() != nil:
		m.start(m.views.input(msg))
	case m.side.Browsing():
		m.side.Type(msg)
	default:
		m.start(m.status.dropped("no pane had the keys for that paste"))
	}
}

// paneHasKeys reports whether typing goes to the focused pane, the prefix aside.
func (m *Model) paneHasKeys() bool {
	return m.seat.focused != "" && m.views.top() == nil && !m.side.Browsing() && !m.tooSmall()
}
