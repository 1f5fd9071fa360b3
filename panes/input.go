package panes

import (
	"context"
	"errors"
	"sync"
	"time"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
)

// typingPause is how long someone must stop typing before a key may answer a dialog that surprised them.
const typingPause = 800 * time.Millisecond

var (
	errStrayKey  = errors.New("a question opened while you were typing; pause, then answer it")
	errNoShell   = api.Errorf(api.CodeRefused, "Ctrl+Z would stop an agent that has no shell to return to")
	errNoProcess = api.Errorf(api.CodeRefused, "nothing runs in this pane; restart or close it")
)

// Input passes a person's key, paste or mouse event to a pane. It never blocks.
// An error says why the input was dropped, in words for that person.
func (m *Manager) Input(id string, in engine.Input) error {
	p := m.byID(id)
	if p == nil || p.info.Load() == nil {
		if info, found := m.hosts.Pane(id); found && !m.typing.admits(&info, in, time.Now()) {
			return errStrayKey
		}
		if err := m.hosts.Input(id, in); isDeliberate(in) {
			return err
		}
		return nil
	}
	if !isDeliberate(in) {
		_ = p.term.Input(in)
		return nil
	}
	if !m.typing.admits(p.info.Load(), in, time.Now()) {
		return errStrayKey
	}
	if err := p.talk.Admit(); err != nil {
		return err
	}
	return p.input(in, nil)
}

func (p *pane) input(in engine.Input, clientEnv []string) error {
	p.mu.Lock()
	running, launched, state := p.run != nil, p.rec.Recipe.Agent != "", p.rec.State
	p.mu.Unlock()
	switch {
	case running && launched && isSuspend(in):
		return errNoShell
	case running:
		return p.term.Input(in)
	case isEnter(in) && (launched || state == api.StateSuspended):
		go func() { _ = p.revive(clientEnv) }() // a failure shows in the pane
		return nil
	}
	return errNoProcess
}

func (p *pane) keys(ctx context.Context, params api.KeysParams) (api.Nothing, error) {
	if err := p.talk.AdmitCaller(ctx); err != nil {
		return api.Nothing{}, err
	}
	for _, name := range params.Keys {
		// As in tmux, a word that names no key is typed.
		var in engine.Input = engine.Text(name)
		if key, err := engine.ParseKey(name); err == nil && !params.Literal {
			in = key
		}
		if err := p.input(in, rpc.PeerOf(ctx).Env); err != nil {
			return api.Nothing{}, err
		}
	}
	return api.Nothing{}, nil
}

// write takes input that a terminal on another machine has encoded. Like
// [Manager.Input] it drops what it cannot pass on now: the link waits for it.
func (p *pane) write(ctx context.Context, params api.WriteParams) (api.Nothing, error) {
	meant, encoded := decode(params.Data), engine.Text(params.Data)
	if !isDeliberate(meant) {
		return api.Nothing{}, p.term.Input(encoded)
	}
	if err := p.talk.Admit(); err != nil {
		return api.Nothing{}, err
	}
	if err := p.talk.AdmitCaller(ctx); err != nil {
		return api.Nothing{}, err
	}
	if isSuspend(meant) || isEnter(meant) && p.process() == nil {
		return api.Nothing{}, p.input(meant, rpc.PeerOf(ctx).Env)
	}
	return api.Nothing{}, p.input(encoded, rpc.PeerOf(ctx).Env)
}

// decode returns as much as the guards need of what data means, in any keyboard protocol.
func decode(data []byte) engine.Input {
	const longestEvent = 64
	if len(data) <= longestEvent {
		if n, event := new(uv.EventDecoder).Decode(data); n == len(data) {
			switch event := event.(type) {
			case uv.KeyPressEvent:
				return engine.Key(event)
			case uv.FocusEvent, uv.BlurEvent, uv.MouseMotionEvent, uv.MouseReleaseEvent, uv.MouseWheelEvent:
				return engine.Focus(true)
			}
		}
	}
	return engine.Text(data)
}

// typingGuard drops the keys of someone whom a dialog caught in the middle of a sentence.
type typingGuard struct {
	mu      sync.Mutex
	pane    string
	typedAt time.Time
}

func (g *typingGuard) admits(to *api.Pane, in engine.Input, now time.Time) bool {
	key, isKey := in.(engine.Key)
	_, isText := in.(engine.Text)
	_, isPaste := in.(engine.Paste)
	if !isKey && !isText && !isPaste {
		return true
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	typing := isText || isPaste || key.Text != "" || unicode.IsPrint(key.Code) || key.Code == uv.KeyBackspace
	caught := to.State == api.StateQuestion && g.pane == to.ID && now.Sub(g.typedAt) < typingPause
	switch {
	case typing && (caught || to.State != api.StateQuestion):
		g.pane, g.typedAt = to.ID, now
	case !caught:
		g.pane = ""
	}
	return !caught
}

// isDeliberate is false for what a terminal reports by itself, and for what only ends or scrolls.
func isDeliberate(in engine.Input) bool {
	switch in := in.(type) {
	case engine.Focus:
		return false
	case engine.Mouse:
		return in.Action == engine.MousePress && in.Button <= uv.MouseRight
	}
	return true
}

func isEnter(in engine.Input) bool {
	key, _ := in.(engine.Key)
	return key.Code == uv.KeyEnter
}

// isSuspend is true for Ctrl+Z, also with Caps Lock or Num Lock on.
func isSuspend(in engine.Input) bool {
	key, _ := in.(engine.Key)
	return unicode.ToLower(key.Code) == 'z' && key.Mod.Contains(uv.ModCtrl)
}
