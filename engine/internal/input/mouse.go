package input

import (
	"fmt"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/engine/internal/vt"
)

// A Mouse is a mouse event in a pane's own cells, counted from 0. A turn of
// the wheel is a press of one of its buttons.
type Mouse struct {
	X, Y   int
	Button uv.MouseButton
	Mod    uv.KeyMod
	Action MouseAction
}

// MouseAction says what the mouse did.
type MouseAction uint8

// The actions of a mouse.
const (
	Press MouseAction = iota
	Release
	Motion
)

// The parts of xterm's button code.
const (
	noButton      = 3
	modifierShift = 2
	motionFlag    = 32
	firstWheel    = 64
	firstExtra    = 128
)

func (e Mouse) encode(m vt.Modes) []byte {
	if m.Mouse == vt.MouseOff {
		return e.asArrow(m)
	}
	if m.Mouse < e.leastTracking() || (e.Action == Release && e.isWheel()) {
		return nil
	}
	code := e.buttonCode()
	x := max(e.X, 0) + 1
	y := max(e.Y, 0) + 1
	if e.Action == Release && !m.MouseSGR {
		code = noButton
	}
	if e.Action == Motion {
		code += motionFlag
	}
	if m.Mouse != vt.MousePresses {
		code += modifierBits(e.Mod&(uv.ModShift|uv.ModAlt|uv.ModCtrl)) << modifierShift
	}
	switch {
	case m.MouseSGR && e.Action == Release:
		return fmt.Appendf(nil, "\x1b[<%d;%d;%dm", code, x, y)
	case m.MouseSGR:
		return fmt.Appendf(nil, "\x1b[<%d;%d;%dM", code, x, y)
	case m.MouseUTF8:
		out := []byte("\x1b[M")
		for _, n := range [...]int{code, x, y} {
			out = utf8.AppendRune(out, rune(min(n+32, 0x7ff)))
		}
		return out
	default:
		return []byte{0x1b, '[', 'M', byte(code + 32), byte(min(x+32, 0xff)), byte(min(y+32, 0xff))}
	}
}

func (e Mouse) isWheel() bool { return e.Button >= uv.MouseWheelUp && e.Button <= uv.MouseWheelRight }

// leastTracking is the lowest level of tracking that reports the event.
func (e Mouse) leastTracking() vt.MouseTracking {
	switch {
	case e.Action == Press:
		return vt.MousePresses
	case e.Action == Release:
		return vt.MouseClicks
	case e.Button != uv.MouseNone:
		return vt.MouseDrags
	default:
		return vt.MouseMoves
	}
}

func (e Mouse) buttonCode() int {
	switch {
	case e.Button == uv.MouseNone:
		return noButton
	case e.Button >= uv.MouseBackward:
		return firstExtra + int(e.Button-uv.MouseBackward)
	case e.isWheel():
		return firstWheel + int(e.Button-uv.MouseWheelUp)
	default:
		return int(e.Button - uv.MouseLeft)
	}
}

// asArrow lets the wheel scroll a full-screen program that knows no mouse.
func (e Mouse) asArrow(m vt.Modes) []byte {
	switch {
	case !m.AltScreen || !m.AltScroll || e.Action != Press:
		return nil
	case e.Button == uv.MouseWheelUp:
		return Key{Code: uv.KeyUp}.encode(m)
	case e.Button == uv.MouseWheelDown:
		return Key{Code: uv.KeyDown}.encode(m)
	default:
		return nil
	}
}
