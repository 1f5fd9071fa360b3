package app

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/ui/internal/keyname"
)

const (
	// repeatWindow is how long a key that repeats goes on working without the prefix.
	repeatWindow     = 700 * time.Millisecond
	tmuxRepeatWindow = 500 * time.Millisecond
	// guardPause is the pause in typing that ends the guard.
	guardPause = 700 * time.Millisecond
)

// keys decides which keys are the interface's. Its deadlines are read when a
// key arrives, so they need no timer.
type keys struct {
	prefixed    bool     // the last key was the prefix
	numbered    []string // the panes whose numbers are on show, or nil
	repeatUntil time.Time
	repeatsText bool // a character began the repeat, and not an arrow
	guardUntil  time.Time
	guardReason string
}

// guard drops the keys for the focused pane until the person pauses, because
// they were probably meant for another.
func (k *keys) guard(reason string) {
	k.guardUntil = time.Now().Add(guardPause)
	k.guardReason = reason
}

func (k *keys) unguard() { k.guardUntil = time.Time{} }

func (k *keys) guarded() bool { return time.Now().Before(k.guardUntil) }

func (k *keys) repeating() bool { return time.Now().Before(k.repeatUntil) }

// repeats reports whether a key runs its action with no prefix. After an arrow,
// a character does not: it is the start of a sentence for the pane.
func (k *keys) repeats(action actions.Action, key tea.KeyPressMsg) bool {
	return action.Repeats && k.repeating() && (key.Text == "" || k.repeatsText)
}

// lookUp finds a key's action. A binding of the person's own letter comes before that of its place.
func lookUp(in func(string) (actions.Action, int, bool), key tea.KeyPressMsg) (action actions.Action, nth int, found bool) {
	if action, nth, found = in(keyname.Typed(key)); found {
		return action, nth, true
	}
	return in(keyname.Of(key))
}

// isDirect reports whether a key runs an action with no prefix. It is asked of
// every key for a pane, and text, which no such key is, returns at once.
func isDirect(keymap actions.Keymap, key tea.KeyPressMsg) bool {
	if key.Text != "" {
		return false
	}
	_, _, found := lookUp(keymap.LookupDirect, key)
	return found
}

// prefixTest returns a test for the prefix that the display may keep and call
// from its own goroutine.
func (m *Model) prefixTest() func(tea.KeyPressMsg) bool {
	prefixes := m.ctx.Config.Keys.Prefix
	return func(key tea.KeyPressMsg) bool {
		return slices.Contains(prefixes, keyname.Typed(key)) || slices.Contains(prefixes, keyname.Of(key))
	}
}

// reservedTest returns a test for the keys that must not go straight to the
// focused pane. The display calls it from its own goroutine, so it holds copies.
func (m *Model) reservedTest() func(tea.KeyPressMsg) bool {
	state := m.keys
	keymap := m.ctx.Keymap
	isPrefix := m.prefixTest()
	// The first key after another terminal was used comes here to claim the layout.
	copying := m.inCopyMode()
	mustClaim := m.fittedElsewhere() && !copying
	popupHasEnded := m.hasEndedPopup()
	return func(key tea.KeyPressMsg) bool {
		if mustClaim || isPrefix(key) || state.guarded() || isDirect(keymap, key) || popupHasEnded && closesPopup(key) {
			return true
		}
		if !state.repeating() {
			return false
		}
		action, _, _ := lookUp(keymap.Lookup, key)
		endsRepeat := key.Text != "" && !copying
		return state.repeats(action, key) || endsRepeat
	}
}

func (m *Model) press(key tea.KeyPressMsg) {
	m.status.dismiss()
	m.claimLayout()
	switch {
	case m.ctx.Alone:
		m.pressAlone(key)
	case m.keys.prefixed:
		m.keys.prefixed = false
		m.pressAfterPrefix(key)
	case m.keys.numbered != nil:
		m.pressNumber(key)
	case m.prefixTest()(key):
		m.keys.prefixed = true
	case m.tooSmall():
		// Nothing is on show that could take the key.
	case m.stack.top() != nil:
		m.pressInView(key)
	case m.sidebar.Browsing():
		m.sidebar.Type(key)
	case isDirect(m.ctx.Keymap, key):
		action, nth, _ := lookUp(m.ctx.Keymap.LookupDirect, key)
		m.perform(action.ID, nth)
	case m.client.focused == "":
		m.pressWithNoPanes(key)
	default:
		m.pressInPane(key)
	}
}

func (m *Model) pressAfterPrefix(key tea.KeyPressMsg) {
	action, nth, bound := lookUp(m.ctx.Keymap.Lookup, key)
	switch {
	case m.prefixTest()(key) || !bound && isDirect(m.ctx.Keymap, key):
		// This is how a pane gets a key that is otherwise the interface's.
		if m.paneHasKeys() {
			m.options.Terminal.Pass(m.front())
		}
	case bound:
		m.keys.repeatsText = key.Text != ""
		m.performByKey(action, nth)
	case key.String() != "esc":
		m.ctx.Toast(m.ctx.Prefix() + " " + keyname.Typed(key) + " does nothing. " + m.ctx.Chord(actions.Help) + " shows every key.")
	}
}

func (m *Model) pressInView(key tea.KeyPressMsg) {
	if key.String() == "ctrl+c" {
		m.closeView(m.stack.top().View)
		return
	}
	m.start(m.stack.input(key))
}

// pressWithNoPanes runs actions without the prefix, since no pane needs the keys.
func (m *Model) pressWithNoPanes(key tea.KeyPressMsg) {
	if key.String() == "enter" {
		m.perform(actions.New, 0)
		return
	}
	if action, nth, bound := lookUp(m.ctx.Keymap.Lookup, key); bound {
		m.perform(action.ID, nth)
	}
}

func (m *Model) pressInPane(key tea.KeyPressMsg) {
	action, nth, _ := lookUp(m.ctx.Keymap.Lookup, key)
	switch {
	case m.keys.repeats(action, key):
		m.performByKey(action, nth)
	case m.keys.guarded():
		m.dropGuarded()
	case m.hasEndedPopup() && closesPopup(key):
		m.closePopup()
	default:
		m.keys.repeatUntil = time.Time{} // An arrow that follows typing is for the pane.
		m.options.Terminal.Pass(m.front())
	}
}

func (m *Model) dropGuarded() {
	m.keys.guard(m.keys.guardReason) // The pause starts again.
	m.start(m.status.showDropped(m.keys.guardReason))
}

func (m *Model) performByKey(action actions.Action, nth int) {
	m.perform(action.ID, nth)
	switch {
	case !action.Repeats:
		m.keys.repeatUntil = time.Time{}
	case m.ctx.Config.Keys.LikeTmux():
		m.keys.repeatUntil = time.Now().Add(tmuxRepeatWindow)
	default:
		m.keys.repeatUntil = time.Now().Add(repeatWindow)
	}
}

func (m *Model) paste(msg tea.PasteMsg) {
	m.keys.prefixed = false
	m.keys.numbered = nil
	switch {
	case m.stack.top() != nil:
		m.start(m.stack.input(msg))
	case m.sidebar.Browsing():
		m.sidebar.Type(msg)
	default:
		m.start(m.status.showDropped("no pane had the keys for that paste"))
	}
}

// paneHasKeys reports whether typing goes to the focused pane, the prefix aside.
func (m *Model) paneHasKeys() bool {
	return m.client.focused != "" && m.stack.top() == nil && !m.sidebar.Browsing() && !m.tooSmall()
}

func (m *Model) inCopyMode() bool {
	return m.status.copyMode.Active && m.status.copyMode.Pane == m.front()
}
