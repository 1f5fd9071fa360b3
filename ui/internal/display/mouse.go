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
	multiClick = 400 * time.Millisecond // between the clicks of a double click
)

// owner is who gets a mouse event.
type owner int

const (
	nobody owner = iota
	theModel
	theProgram
	theSelection
)

// grab is the last click. Its drag and release go to the same owner.
type grab struct {
	owner  owner
	port   *viewport
	at     image.Point
	time   time.Time
	clicks int
}

// spot is what lies under the mouse.
type spot struct {
	owner     owner
	port      *viewport
	hasKeys   bool
	altScreen bool // which has no scrollback
}

func (r *router) spotAt(at image.Point) spot {
	c, s := r.compositor, spot{owner: theModel}
	c.locked(func() {
		if c.scene.Keys == "" || c.covered(at) {
			return
		}
		for _, v := range c.ports {
			if at.In(v.area) {
				modes := v.screen.Modes()
				s = spot{theSelection, v, v.id == c.scene.Keys, modes.AltScreen && !v.mode.HasKeys()}
				if modes.Mouse != engine.MouseOff && !v.mode.HasKeys() {
					s.owner = theProgram
				}
			}
		}
	})
	return s
}

func (r *router) mouse(event uv.MouseEvent) {
	m := event.Mouse()
	at := image.Pt(m.X, m.Y)
	switch event.(type) {
	case uv.MouseWheelEvent:
		r.host.Used()
		r.wheel(m, r.spotAt(at))
	case uv.MouseClickEvent:
		r.host.Used()
		r.click(m, r.spotAt(at))
	case uv.MouseReleaseEvent:
		r.continueGrab(tea.MouseReleaseMsg(m), engine.MouseRelease)
		r.grab.owner, r.grab.port = nobody, nil
	case uv.MouseMotionEvent:
		if m.Button != uv.MouseNone {
			r.continueGrab(tea.MouseMotionMsg(m), engine.MouseMotion)
		} else if s := r.spotAt(at); s.owner == theProgram && s.hasKeys {
			r.report(s.port, m, engine.MouseMotion)
		}
	}
}

func (r *router) wheel(m uv.Mouse, s spot) {
	lines := map[uv.MouseButton]int{uv.MouseWheelUp: -wheelLines, uv.MouseWheelDown: wheelLines}[m.Button]
	switch {
	case s.owner == theModel:
		r.Send(tea.MouseWheelMsg(m))
	case s.owner == theProgram, s.altScreen:
		r.report(s.port, m, engine.MousePress)
	case lines != 0:
		r.compositor.inMode(s.port, func(src *source) { s.port.mode.Scroll(src, lines) })
	}
}

func (r *router) click(m uv.Mouse, s spot) {
	last := r.grab
	r.grab = grab{s.owner, s.port, image.Pt(m.X, m.Y), time.Now(), 1}
	if last.at == r.grab.at && r.grab.time.Sub(last.time) < multiClick {
		r.grab.clicks = last.clicks + 1
	}
	if s.port != nil && !s.hasKeys {
		r.Send(PaneClickMsg{s.port.id})
		r.grab.owner = theSelection
	}
	switch {
	case r.grab.owner == theModel:
		r.Send(tea.MouseClickMsg(m))
	case r.grab.owner == theProgram:
		r.report(s.port, m, engine.MousePress)
	case m.Button == uv.MouseLeft:
		r.compositor.inMode(s.port, func(src *source) {
			col, row := s.port.cellAt(m)
			s.port.mode.Press(src, col, row, r.grab.clicks)
		})
	default:
		r.grab.owner = nobody
	}
}

// continueGrab gives a drag or a release to whoever got the click.
func (r *router) continueGrab(msg tea.MouseMsg, action engine.MouseAction) {
	m := uv.Mouse(msg.Mouse())
	switch v := r.grab.port; r.grab.owner {
	case theModel:
		r.Send(msg)
	case theProgram:
		r.report(v, m, action)
	case theSelection:
		r.compositor.inMode(v, func(src *source) {
			if col, row := v.cellAt(m); action == engine.MouseMotion {
				v.mode.Drag(src, col, row)
			} else {
				r.Copy(v.mode.Release(src))
			}
		})
	case nobody:
	}
}

// report gives a pane's program the event, at the nearest of its own cells.
func (r *router) report(v *viewport, m uv.Mouse, action engine.MouseAction) {
	event, t := engine.Mouse{Button: m.Button, Mod: m.Mod, Action: action}, target{pane: v.id, port: v}
	r.compositor.locked(func() {
		m.Y = max(v.area.Min.Y, min(m.Y, v.area.Max.Y-1))
		event.X, event.Y = v.cellAt(m)
		event.Y += v.origin.Y
		t.marked = v.mode.Active() && action == engine.MousePress
	})
	r.typeInto(t, event)
}

// cellAt returns the screen's column nearest to the mouse, and its row in the area.
func (v *viewport) cellAt(m uv.Mouse) (col, row int) {
	return v.origin.X + max(0, min(m.X-v.area.Min.X, v.area.Dx()-1)), m.Y - v.area.Min.Y
}
