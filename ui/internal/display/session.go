package display

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/terminal"
	"github.com/hailmux/hailmux/ui/internal/display/copymode"
)

// The ways in which Run ends, besides the model quitting or its context ending.
var (
	ErrSuspended = errors.New("suspended")
	ErrPanic     = errors.New("the interface hit a bug")

	errQuit = errors.New("detached")
)

// Host is what a session needs of the program around it. None of it is called
// under a lock of the session's, or from a screen's callback.
type Host struct {
	// Screen returns a pane's screen, or nil.
	Screen func(pane string) *engine.Terminal
	// Input hands a person's input to a pane, or says why not.
	Input func(pane string, in engine.Input) error
	// Used says that the person is at this terminal.
	Used func()
	// SetColors passes on the terminal's colours.
	SetColors func(engine.Colors)
	// Mouse reports whether to take the mouse from the terminal.
	Mouse func() bool
	// Focused says that Scene.Current changed. It must not block.
	Focused func(pane string)
	// Copy offers text to a clipboard tool, and names the one that took it.
	// If it is nil, nothing is ever copied.
	Copy func(ctx context.Context, text string) (tool string)
	// Keep, unless it is nil, takes what the person has copied. It must not
	// block, since it alone may be called under a lock.
	Keep func(text string)
}

// Session runs a model on one terminal, and is that model's [Terminal].
type Session struct {
	host       Host
	env        []string
	size       tea.WindowSizeMsg // at the start
	ctx        context.Context
	end        context.CancelCauseFunc
	program    *tea.Program
	bridge     *bridge
	compositor *compositor
	queue      *inputQueue
	clips      chan clip // holds the newest
}

// clip is text for the clipboard.
type clip struct {
	text string
	pane string // whose program set it; empty if the person did
}

// NewSession prepares a session, which lasts at most as long as ctx, on a
// terminal that [terminal.FullScreen] has set up. Env is the terminal's.
func NewSession(ctx context.Context, device *terminal.Device, size api.Size, env []string, host Host) *Session {
	s := &Session{host: host, env: env, size: sizeMsg(size), queue: newInputQueue(), clips: make(chan clip, 1)}
	s.ctx, s.end = context.WithCancelCause(ctx)
	profile := terminal.Colors(env)
	s.compositor = &compositor{
		device:    device,
		fail:      s.end,
		copied:    func(pane, text string) { s.offer(clip{text: text, pane: pane}) },
		canvas:    newCanvas(1, 1),
		painter:   painter{profile: profile},
		viewports: map[string]*viewport{},
		emitted:   []byte(ansi.RequestKittyKeyboard + colorQueries(env)),
	}
	s.bridge = &bridge{session: s, started: make(chan struct{})}
	// Bubbletea only runs the model's loop. The session reads and draws.
	s.program = tea.NewProgram(s.bridge,
		tea.WithContext(s.ctx),
		tea.WithEnvironment(env),
		tea.WithColorProfile(profile),
		tea.WithInput(nil),
		tea.WithOutput(io.Discard),
		tea.WithoutSignalHandler(),
		tea.WithoutRenderer(),
		tea.WithFPS(1), // Its frame timer has nothing to do.
	)
	return s
}

// Context ends when the session does.
func (s *Session) Context() context.Context { return s.ctx }

// Run returns when the session has ended and no longer touches the terminal.
// The error is nil if the model quit or the terminal hung up.
func (s *Session) Run(model Model) error {
	s.bridge.model = model
	var workers sync.WaitGroup
	router := &router{Session: s}
	workers.Go(router.read)
	workers.Go(router.routeAfterHolds)
	if s.host.Copy != nil {
		workers.Go(s.copyClips)
	}

	_, err := s.program.Run()
	if errors.Is(err, tea.ErrProgramPanic) {
		s.end(fmt.Errorf("%w: %w", ErrPanic, err))
	}
	s.end(errQuit) // An earlier cause stands.
	s.compositor.device.Stop()
	workers.Wait()
	s.compositor.close()
	s.bridge.reportFocus(nil)

	err = context.Cause(s.ctx)
	if errors.Is(err, errQuit) || errors.Is(err, terminal.ErrHungUp) {
		return nil
	}
	return err
}

// Resize tells the session the terminal's new size.
func (s *Session) Resize(size api.Size) {
	s.Send(sizeMsg(size))
	s.host.Used()
}

func sizeMsg(size api.Size) tea.WindowSizeMsg {
	return tea.WindowSizeMsg{Width: max(1, min(size.Cols, maxCols)), Height: max(1, min(size.Rows, maxRows))}
}

// Send gives the model a message, and waits for the scene that follows.
func (s *Session) Send(msg tea.Msg) {
	done := make(chan struct{})
	s.program.Send(delivery{msg: msg, done: done})
	select {
	case <-done:
	case <-s.ctx.Done():
	}
}

// Copy implements [Terminal].
func (s *Session) Copy(text string) {
	if text != "" && s.host.Keep != nil {
		s.host.Keep(text)
	}
	s.offer(clip{text: text})
}

// Emit implements [Terminal].
func (s *Session) Emit(sequence string) { s.compositor.emit(sequence) }

// Pass implements [Terminal].
func (s *Session) Pass(pane string) { s.bridge.passTo = pane }

// Paste implements [Terminal].
func (s *Session) Paste(pane, text string) {
	if v := s.compositor.viewportOf(pane); v != nil {
		s.compositor.withCopyMode(v, func(*source) { v.copyMode.Leave() })
	}
	s.bridge.passTo = pane
	s.bridge.pasted = text
}

// DropHeld implements [Terminal].
func (s *Session) DropHeld() { s.queue.clear() }

// CopyMode implements [Terminal].
func (s *Session) CopyMode(pane string, style copymode.Style, how copymode.Opening) {
	v := s.compositor.viewportOf(pane)
	if v == nil {
		return
	}
	s.compositor.withCopyMode(v, func(src *source) {
		v.copyMode.Open(src, src.Cursor.X, src.Cursor.Y-v.origin.Y, style, how)
	})
}

// Redraw implements [Terminal].
func (s *Session) Redraw() { s.compositor.locked(s.compositor.painter.forget) }

// Suspend implements [Terminal].
func (s *Session) Suspend() { s.end(ErrSuspended) }

// offer replaces any text that still waits for the clipboard.
func (s *Session) offer(c clip) {
	if c.text == "" {
		return
	}
	for {
		select {
		case s.clips <- c:
			return
		case <-s.clips:
		}
	}
}

func (s *Session) copyClips() {
	for {
		select {
		case <-s.ctx.Done():
			return
		case c := <-s.clips:
			s.copyClip(c)
		}
	}
}

// copyClip prefers a clipboard tool, which says whether it worked, to the terminal.
func (s *Session) copyClip(c clip) {
	tool := s.host.Copy(s.ctx, c.text)
	if tool == "" {
		s.Emit(ansi.SetSystemClipboard(c.text))
	}
	s.Send(CopiedMsg{Chars: utf8.RuneCountInString(c.text), Tool: tool, Pane: c.pane})
}
