package pane

import (
	"context"
	"errors"
	"slices"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/panes/internal/typing"
)

var (
	enterKey     = engine.Key{Code: uv.KeyEnter}
	interruptKey = engine.Key{Code: 'c', Mod: uv.ModCtrl}

	errNoShell   = api.Errorf(api.CodeRefused, "Ctrl+Z would stop an agent that has no shell to return to")
	errSuspended = api.Errorf(api.CodeRefused, "this agent is suspended; press Enter to wake it")
	errNoProcess = api.Errorf(api.CodeRefused, "nothing runs in this pane; restart or close it")
)

// keystrokes is input from a person or a script.
type keystrokes struct {
	// meant is what the keys mean, and sent is what the program gets.
	meant []engine.Input
	sent  []engine.Input
	// byAgent is set if they come from an agent that may not answer questions.
	byAgent   bool
	clientEnv []string
}

// Input passes on a person's key, paste or mouse event. An error says why it
// was dropped, in words for that person.
func (p *Pane) Input(in engine.Input) error {
	if !IsDeliberate(in) {
		p.noteScroll(in)
		_ = p.Terminal.Input(in)
		return nil
	}
	keys := []engine.Input{in}
	return p.press(keystrokes{meant: keys, sent: keys})
}

func (p *Pane) noteScroll(in engine.Input) {
	mouse, isMouse := in.(engine.Mouse)
	if isMouse && mouse.Action == engine.MousePress && p.Snapshot().Info.Question != nil {
		p.do(p.talk.ViewMoved)
	}
}

// Keys presses keys by tmux's names. It waits while hailmux itself is typing.
func (p *Pane) Keys(ctx context.Context, params api.KeysParams) (api.Nothing, error) {
	var keys []engine.Input
	for _, name := range params.Keys {
		// As in tmux, a word that names no key is typed.
		var in engine.Input = engine.Text(name)
		if key, err := engine.ParseKey(name); err == nil && !params.Literal {
			in = key
		}
		keys = append(keys, in)
	}
	strokes := keystrokes{meant: keys, sent: keys, byAgent: p.mayNotAnswer(ctx), clientEnv: rpc.PeerOf(ctx).Env}
	for {
		err := p.press(strokes)
		if !errors.Is(err, typing.ErrTyping) {
			return api.Nothing{}, err
		}
		if err := p.await(ctx, func() bool { return !p.talk.IsTyping() }); err != nil {
			return api.Nothing{}, err
		}
	}
}

// Write takes input that a terminal on another machine has encoded. Like
// [Pane.Input] it drops what it cannot pass on now, since the link waits for it.
func (p *Pane) Write(ctx context.Context, params api.WriteParams) (api.Nothing, error) {
	encoded := engine.Text(params.Data)
	meant := slices.DeleteFunc(decode(params.Data), func(in engine.Input) bool { return !IsDeliberate(in) })
	if len(meant) == 0 {
		return api.Nothing{}, p.Terminal.Input(encoded)
	}
	strokes := keystrokes{meant: meant, sent: []engine.Input{encoded}, byAgent: p.mayNotAnswer(ctx), clientEnv: rpc.PeerOf(ctx).Env}
	return api.Nothing{}, p.press(strokes)
}

// press is the one way by which other people's keys reach the program.
func (p *Pane) press(keys keystrokes) error {
	snapshot := p.Snapshot()
	launched := snapshot.Record.Launch.Agent != ""
	switch {
	case snapshot.Info.PID == nil && snapshot.Info.WaitsFor != "" && len(keys.meant) > 1: // that Enter ends a line, and is no answer
		return p.errWaiting(string(snapshot.Info.WaitsFor))
	case snapshot.Record.IsSuspended() && !slices.ContainsFunc(keys.meant, typing.IsEnter):
		return errSuspended
	case snapshot.Info.PID == nil:
		canStart := launched || snapshot.Record.Setup != nil || snapshot.Info.State == api.StateSuspended || snapshot.Info.WaitsFor != ""
		if !canStart || !slices.ContainsFunc(keys.meant, typing.IsEnter) {
			return errNoProcess
		}
		go p.goOn(keys.clientEnv, snapshot.Info.WaitsFor != "")
		return nil
	case launched && slices.ContainsFunc(keys.meant, isSuspend):
		return errNoShell
	case snapshot.Info.Agent == "": // there is nothing to check, so the loop need not wake
		p.noteKeys(keys.meant)
		return p.sendKeys(keys.sent)
	}
	return p.call(func() error {
		if err := p.talk.Admit(keys.meant, keys.byAgent, p.now); err != nil {
			return err
		}
		return p.sendKeys(keys.sent)
	})
}

func (p *Pane) sendKeys(keys []engine.Input) error {
	for _, key := range keys {
		if err := p.Terminal.Input(key); err != nil {
			return err
		}
	}
	return nil
}

// decode returns what encoded input means, in any keyboard protocol, as far as the check needs.
func decode(data []byte) []engine.Input {
	const longestKeys = 256 // anything longer is a paste
	if len(data) > longestKeys {
		return []engine.Input{engine.Paste(data)}
	}
	var meant []engine.Input
	var decoder uv.EventDecoder
	for len(data) > 0 {
		n, event := decoder.Decode(data)
		switch event := event.(type) {
		case uv.PasteStartEvent:
			return append(meant, engine.Paste(data[n:]))
		case uv.KeyPressEvent:
			meant = append(meant, engine.Key(event))
		case uv.MouseClickEvent:
			meant = append(meant, engine.Mouse{Action: engine.MousePress, Button: event.Button})
		case uv.FocusEvent, uv.BlurEvent, uv.MouseMotionEvent, uv.MouseReleaseEvent, uv.MouseWheelEvent:
		default:
			return append(meant, engine.Text(data))
		}
		data = data[n:]
	}
	return meant
}

// IsDeliberate is false for what a terminal reports by itself, and for what only ends or scrolls.
func IsDeliberate(in engine.Input) bool {
	switch in := in.(type) {
	case engine.Focus:
		return false
	case engine.Mouse:
		return in.Action == engine.MousePress && in.Button <= uv.MouseRight
	}
	return true
}

// isSuspend is true for Ctrl+Z, also with Caps Lock or Num Lock on.
func isSuspend(in engine.Input) bool { return typing.IsControl(in, 'z') }
