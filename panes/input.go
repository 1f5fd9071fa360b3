package panes

import (
	"errors"
	"time"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/pane"
)

// surprisePause is how long someone must stop typing before a key may answer a dialog that surprised them.
const surprisePause = 800 * time.Millisecond

var errStrayKey = errors.New("a question opened while you were typing; pause, then answer it")

// Input passes a person's key, paste or mouse event to a pane, on any host. An
// error says why the input was dropped, in words for that person.
func (m *Manager) Input(id string, in engine.Input) error {
	if p := m.byID(id); p != nil {
		if err := m.admitInput(&p.Snapshot().Info, in); err != nil {
			return err
		}
		return p.Input(in)
	}
	if info, found := m.hosts.Pane(id); found {
		if err := m.admitInput(&info, in); err != nil {
			return err
		}
	}
	err := m.hosts.Input(id, in)
	if !pane.IsDeliberate(in) {
		return nil
	}
	return err
}

// admitInput takes note of an input, and fails if it must be dropped.
func (m *Manager) admitInput(to *api.Pane, in engine.Input) error {
	m.viewers.mu.Lock()
	defer m.viewers.mu.Unlock()
	if admitted := m.viewers.typing.admit(to, in, time.Now()); !admitted {
		return errStrayKey
	}
	return nil
}

// typingGuard drops the keys of someone whom a dialog caught in the middle of a sentence.
type typingGuard struct {
	pane    string
	typedAt time.Time
}

// admit takes note of an input, and reports whether it may go to the pane.
func (g *typingGuard) admit(to *api.Pane, in engine.Input, now time.Time) bool {
	var isText bool
	switch in := in.(type) {
	case engine.Key:
		isText = in.Text != "" || unicode.IsPrint(in.Code) || in.Code == uv.KeyBackspace
	case engine.Text, engine.Paste:
		isText = true
	default:
		return true
	}
	asks := to.State == api.StateQuestion
	caught := asks && g.pane == to.ID && now.Sub(g.typedAt) < surprisePause
	if isText && (caught || !asks) {
		g.pane = to.ID
		g.typedAt = now
	} else if !caught {
		g.pane = ""
	}
	return !caught
}
