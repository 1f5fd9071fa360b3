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
		if m.dropsAsStray(&p.Snapshot().Info, in) {
			return errStrayKey
		}
		return p.Input(in)
	}
	if info, found := m.hosts.Pane(id); found && m.dropsAsStray(&info, in) {
		return errStrayKey
	}
	err := m.hosts.Input(id, in)
	if !pane.IsDeliberate(in) {
		return nil
	}
	return err
}

// dropsAsStray takes note of an input, and reports whether it must be dropped.
func (m *Manager) dropsAsStray(to *api.Pane, in engine.Input) bool {
	m.viewers.mu.Lock()
	defer m.viewers.mu.Unlock()
	return !m.viewers.typing.admit(to, in, time.Now())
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
