package display

import (
	"sync"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/ui/internal/display/input"
)

// readSize is the most that a terminal hands over at a time.
const readSize = 4096

// router reads the terminal, and finishes with each event before the next.
type router struct {
	*Session
	colors engine.Colors // as the terminal has reported them

	// routing is held while the queue is routed, which the reader does after
	// each event and routeAfterHolds after each hold.
	routing sync.Mutex
	grab    grab
}

func (r *router) read() {
	defer r.compositor.recoverPanic()
	select {
	case <-r.bridge.started:
	case <-r.ctx.Done():
		return
	}
	var decoder input.Decoder
	buffer := make([]byte, readSize)
	for {
		n, err := r.compositor.device.ReadWithin(buffer, decoder.Timeout())
		if err != nil {
			r.end(err) // After Stop, the earlier cause stands.
			return
		}
		var events []uv.Event
		if n > 0 {
			events = decoder.Feed(buffer[:n])
		} else {
			events = decoder.Expire()
		}
		for _, event := range events {
			r.receive(event)
		}
	}
}

// receive parts what the person did from what the terminal answered. Answers
// are never held, since drawing depends on them.
func (r *router) receive(event uv.Event) {
	switch event.(type) {
	case uv.KeyPressEvent, input.Unknown, uv.PasteEvent, uv.MouseEvent, uv.FocusEvent, uv.BlurEvent, error:
		r.enqueue(event)
	case uv.PrimaryDeviceAttributesEvent:
		r.compositor.answered()
	default:
		r.takeColorReport(event)
	}
}

func (r *router) enqueue(event uv.Event) {
	if r.queue.interruptedBy(event) {
		r.Send(InterruptMsg{})
	}
	if err := r.queue.push(event); err != nil {
		r.Send(DroppedMsg{Err: err})
	}
	r.routeQueue()
}

func (r *router) routeAfterHolds() {
	defer r.compositor.recoverPanic()
	for {
		select {
		case <-r.queue.resumed:
			r.routeQueue()
		case <-r.ctx.Done():
			return
		}
	}
}

func (r *router) routeQueue() {
	r.routing.Lock()
	defer r.routing.Unlock()
	for r.ctx.Err() == nil {
		event, ok := r.queue.pop()
		if !ok {
			return
		}
		r.route(event)
	}
}

func (r *router) route(event uv.Event) {
	switch event := event.(type) {
	case uv.KeyPressEvent:
		r.host.Used()
		r.key(event)
	case input.Unknown:
		r.host.Used()
		r.unknownKey(event)
	case uv.PasteEvent:
		r.host.Used()
		r.paste(event)
	case uv.MouseEvent:
		r.mouse(event)
	case uv.FocusEvent:
		r.host.Used()
		r.Send(tea.FocusMsg{})
	case uv.BlurEvent:
		r.Send(tea.BlurMsg{})
	case error:
		r.Send(DroppedMsg{Err: event})
	}
}

// target is where keys go at one moment.
type target struct {
	pane     string // empty for the model
	reserved func(tea.KeyPressMsg) bool
	viewport *viewport // nil if the pane is not shown
	copying  bool      // copy mode has the keys
	marked   bool      // the pane is scrolled back, or has a selection
}

// reserves reports whether the model wants the key. In copy mode Enter copies,
// even where it would otherwise start an agent again.
func (t target) reserves(key uv.KeyPressEvent) bool {
	if t.copying && key.Code == uv.KeyEnter {
		return false
	}
	return t.reserved != nil && t.reserved(tea.KeyPressMsg(key))
}

func (r *router) target() target {
	var t target
	c := r.compositor
	c.locked(func() {
		t = target{pane: c.scene.Keys, reserved: c.scene.Reserved, viewport: c.viewports[c.scene.Keys]}
		if t.viewport != nil {
			t.copying = t.viewport.copyMode.HasKeys()
			t.marked = t.viewport.copyMode.Active()
		}
	})
	return t
}

func (r *router) key(key uv.KeyPressEvent) {
	t := r.target()
	switch {
	case t.pane == "" || t.reserves(key):
		r.Send(tea.KeyPressMsg(key))
	case t.copying:
		r.copyModeKey(t.viewport, key)
	case t.marked && key.Code == uv.KeyEscape:
		// This Esc goes no further, since it would interrupt an agent.
		r.leaveCopyMode(t.viewport)
	default:
		r.typeInto(t, engine.Key(key))
	}
}

func (r *router) copyModeKey(v *viewport, key uv.KeyPressEvent) {
	left := false
	r.compositor.withCopyMode(v, func(src *source) {
		copied := v.copyMode.Key(src, uv.Key(key))
		r.Copy(copied)
		left = !v.copyMode.HasKeys()
	})
	if left {
		r.Send(nil) // The bridge tells the model.
	}
}

func (r *router) unknownKey(sequence input.Unknown) {
	if t := r.target(); t.pane != "" && !t.copying {
		r.typeInto(t, engine.Text(sequence))
	}
}

func (r *router) paste(paste uv.PasteEvent) {
	t := r.target()
	switch {
	case t.pane == "":
		r.Send(tea.PasteMsg(paste))
	case t.copying:
		r.compositor.withCopyMode(t.viewport, func(src *source) { t.viewport.copyMode.Paste(src, paste.Content) })
	default:
		r.typeInto(t, engine.Paste(paste.Content))
	}
}

func (r *router) typeInto(t target, in engine.Input) {
	if t.marked {
		r.leaveCopyMode(t.viewport)
	}
	if t.viewport != nil {
		t.viewport.echoes.Store(echoFrames)
	}
	if err := r.host.Input(t.pane, in); err != nil {
		r.Send(DroppedMsg{Pane: t.pane, Err: err})
	}
}

func (r *router) leaveCopyMode(v *viewport) {
	r.compositor.withCopyMode(v, func(*source) { v.copyMode.Leave() })
}
