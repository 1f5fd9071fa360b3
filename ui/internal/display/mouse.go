package display

import (
	"image"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/engine"
)

const (
	wheelLines = 3
	// doubleClickWindow is the longest time between the clicks of a double click.
	doubleClickWindow = 400 * time.Millisecond
)

// receiver is who gets a mouse event.
type receiver int

const (
	toNobody receiver = iota
	toModel
	toProgram
	toSelection
)

// grab is the last click. Its drag and release go to the same receiver.
type grab struct {
	receiver receiver
	viewport *viewport
	at       image.Point
	time     time.Time
	clicks   int // 2 for a double click, and so on
}

// hit is what lies under the mouse.
type hit struct {
	receiver  receiver
	viewport  *viewport // nil outside the panes
	hasKeys   bool
	altScreen bool // which has no scrollback
}

func (r *router) hitTest(m uv.Mouse) hit {
	at := image.Pt(m.X, m.Y)
	found := hit{receiver: toModel}
	c := r.compositor
	c.locked(func() {
		if c.scene.Keys == "" || c.covered(at) {
			return
		}
		panes := c.scene.Panes
		if c.scene.PopupFrame != nil {
			panes = panes[len(panes)-1:]
		}
		for _, pane := range panes {
			if v := c.viewports[pane.ID]; v != nil && at.In(v.area) {
				found = v.hit()
				found.hasKeys = v.id == c.scene.Keys
			}
		}
	})
	return found
}

// hit gives the mouse to a program that asked for it, except in copy mode.
func (v *viewport) hit() hit {
	h := hit{receiver: toSelection, viewport: v}
	if v.copyMode.HasKeys() {
		return h
	}
	modes := v.screen.Modes()
	h.altScreen = modes.AltScreen
	if modes.Mouse != engine.MouseOff {
		h.receiver = toProgram
	}
	return h
}

func (r *router) mouse(event uv.MouseEvent) {
	m := event.Mouse()
	switch event.(type) {
	case uv.MouseWheelEvent:
		r.host.Used()
		r.wheel(m)
	case uv.MouseClickEvent:
		r.host.Used()
		r.click(m)
	case uv.MouseReleaseEvent:
		r.continueGrab(tea.MouseReleaseMsg(m), engine.MouseRelease)
		r.grab.receiver = toNobody
		r.grab.viewport = nil
	case uv.MouseMotionEvent:
		if m.Button == uv.MouseNone {
			r.hover(m)
		} else {
			r.continueGrab(tea.MouseMotionMsg(m), engine.MouseMotion)
		}
	}
}

func (r *router) hover(m uv.Mouse) {
	if h := r.hitTest(m); h.receiver == toProgram && h.hasKeys {
		r.report(h.viewport, m, engine.MouseMotion)
	}
}

func (r *router) wheel(m uv.Mouse) {
	h := r.hitTest(m)
	switch {
	case h.receiver == toModel:
		r.Send(tea.MouseWheelMsg(m))
	case h.receiver == toProgram || h.altScreen:
		r.report(h.viewport, m, engine.MousePress)
	case m.Button == uv.MouseWheelUp:
		r.scroll(h.viewport, -wheelLines)
	case m.Button == uv.MouseWheelDown:
		r.scroll(h.viewport, wheelLines)
	}
}

func (r *router) scroll(v *viewport, lines int) {
	r.compositor.withCopyMode(v, func(src *source) { v.copyMode.Scroll(src, lines) })
}

func (r *router) click(m uv.Mouse) {
	h := r.hitTest(m)
	last := r.grab
	r.grab = grab{receiver: h.receiver, viewport: h.viewport, at: image.Pt(m.X, m.Y), time: time.Now(), clicks: 1}
	if last.at == r.grab.at && r.grab.time.Sub(last.time) < doubleClickWindow {
		r.grab.clicks = last.clicks + 1
	}
	if h.viewport != nil && !h.hasKeys {
		// The click that focuses a pane must not answer its dialog.
		r.Send(PaneClickMsg{Pane: h.viewport.id})
		r.grab.receiver = toSelection
	}

	switch {
	case r.grab.receiver == toModel:
		r.Send(tea.MouseClickMsg(m))
	case r.grab.receiver == toProgram:
		r.report(h.viewport, m, engine.MousePress)
	case m.Button == uv.MouseLeft:
		r.compositor.withCopyMode(h.viewport, func(src *source) {
			col, row := h.viewport.cellAt(m)
			h.viewport.copyMode.Press(src, col, row, r.grab.clicks)
		})
	default:
		r.grab.receiver = toNobody
	}
}

// continueGrab gives a drag or a release to whoever got the click.
func (r *router) continueGrab(msg tea.MouseMsg, action engine.MouseAction) {
	m := uv.Mouse(msg.Mouse())
	v := r.grab.viewport
	switch r.grab.receiver {
	case toModel:
		r.Send(msg)
	case toProgram:
		r.report(v, m, action)
	case toSelection:
		r.compositor.withCopyMode(v, func(src *source) {
			if action == engine.MouseRelease {
				r.Copy(v.copyMode.Release(src))
				return
			}
			col, row := v.cellAt(m)
			v.copyMode.Drag(src, col, row)
		})
	case toNobody:
	}
}

// report gives a pane's program the event, at the nearest of its own cells.
func (r *router) report(v *viewport, m uv.Mouse, action engine.MouseAction) {
	event := engine.Mouse{Button: m.Button, Mod: m.Mod, Action: action}
	t := target{pane: v.id, viewport: v}
	r.compositor.locked(func() {
		m.Y = max(v.area.Min.Y, min(m.Y, v.area.Max.Y-1))
		col, row := v.cellAt(m)
		event.X = col
		event.Y = v.origin.Y + row
		t.marked = v.copyMode.Active() && action == engine.MousePress
	})
	r.typeInto(t, event)
}

// cellAt returns the screen's column nearest to the mouse, and its row in the area.
func (v *viewport) cellAt(m uv.Mouse) (col, row int) {
	inArea := max(0, min(m.X-v.area.Min.X, v.area.Dx()-1))
	return v.origin.X + inArea, m.Y - v.area.Min.Y
}
