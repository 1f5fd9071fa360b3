package display

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/ui/internal/display/input"
)

// router reads the terminal, and finishes with each event before the next.
type router struct {
	*Session
	colors engine.Colors
	grab   grab
}

func (r *router) run() {
	defer r.compositor.survive()
	select {
	case <-r.bridge.started:
	case <-r.ctx.Done():
		return
	}
	var decoder input.Decoder
	buffer := make([]byte, 4096) // a terminal hands over no more at a time
	for {
		n, err := r.compositor.device.ReadWithin(buffer, decoder.Patience())
		if err != nil {
			r.end(errHungUp)
			return
		}
		var events []uv.Event
		if n > 0 {
			events = decoder.Feed(buffer[:n])
		} else {
			events = decoder.Expire()
		}
		for _, event := range events {
			if r.ctx.Err() == nil {
				r.route(event)
			}
		}
	}
}

func (r *router) route(event uv.Event) {
	switch e := event.(type) {
	case uv.KeyPressEvent:
		r.key(e)
	case input.Unknown:
		if t := r.target(); t.pane != "" && !t.copying {
			r.typeInto(t, engine.Text(e))
		}
	case uv.PasteEvent:
		r.paste(e)
	case uv.MouseEvent:
		r.mouse(e)
	case uv.FocusEvent:
		r.host.Used()
		r.Send(tea.FocusMsg{})
	case uv.BlurEvent:
		r.Send(tea.BlurMsg{})
	case uv.PrimaryDeviceAttributesEvent:
		r.compositor.answered()
	case error:
		r.Send(DroppedMsg{Err: e})
	default:
		r.reply(event)
	}
}

// target is where keys go at one moment.
type target struct {
	pane     string // empty for the model
	reserved func(tea.KeyPressMsg) bool
	port     *viewport // nil if the pane is not shown
	copying  bool
	marked   bool // scrolled back, or with a selection
}

// reserves reports whether the model wants the key. In copy mode Enter copies,
// even where it would otherwise start an agent again.
func (t target) reserves(key uv.KeyPressEvent) bool {
	return t.reserved != nil && t.reserved(tea.KeyPressMsg(key)) && (!t.copying || key.Code != uv.KeyEnter)
}

func (r *router) target() (t target) {
	r.host.Used()
	c := r.compositor
	c.locked(func() {
		t = target{pane: c.scene.Keys, reserved: c.scene.Reserved, port: c.ports[c.scene.Keys]}
		if t.port != nil {
			t.copying, t.marked = t.port.mode.HasKeys(), t.port.mode.Active()
		}
	})
	return t
}

func (r *router) key(key uv.KeyPressEvent) {
	switch t := r.target(); {
	case t.pane == "", t.reserves(key):
		r.Send(tea.KeyPressMsg(key))
	case t.copying:
		r.compositor.inMode(t.port, func(src *source) {
			r.Copy(t.port.mode.Key(src, uv.Key(key)))
			t.copying = t.port.mode.HasKeys()
		})
		if !t.copying {
			r.Send(nil)
		}
	case t.marked && key.Code == uv.KeyEscape:
		r.goLive(t.port) // and no more: Esc would interrupt an agent
	default:
		r.typeInto(t, engine.Key(key))
	}
}

func (r *router) paste(paste uv.PasteEvent) {
	switch t := r.target(); {
	case t.pane == "":
		r.Send(tea.PasteMsg(paste))
	case t.copying:
		r.compositor.inMode(t.port, func(src *source) { t.port.mode.Paste(src, paste.Content) })
	default:
		r.typeInto(t, engine.Paste(paste.Content))
	}
}

func (r *router) typeInto(t target, in engine.Input) {
	if t.marked {
		r.goLive(t.port)
	}
	if t.port != nil {
		t.port.echoes.Store(echoFrames)
	}
	if err := r.host.Input(t.pane, in); err != nil {
		r.Send(DroppedMsg{t.pane, err})
	}
}

func (r *router) goLive(v *viewport) {
	r.compositor.inMode(v, func(*source) { v.mode.Leave() })
}

// colorQueries asks for the terminal's colours. Nothing waits for the answers.
func colorQueries(env []string) string {
	if slices.Contains(env, "TERM=linux") {
		return "" // the console would print them
	}
	var queries strings.Builder
	for n := range len(engine.Colors{}.Palette) {
		fmt.Fprintf(&queries, "\x1b]4;%d;?\x1b\\", n)
	}
	// The background is last, and its answer passes them all on.
	return queries.String() + "\x1b]12;?\x1b\\\x1b]10;?\x1b\\\x1b]11;?\x1b\\"
}

// reply takes the terminal's answers and reports about its colours.
func (r *router) reply(event uv.Event) {
	switch e := event.(type) {
	case uv.DarkColorSchemeEvent, uv.LightColorSchemeEvent:
		r.Emit(colorQueries(r.env))
	case uv.UnknownOscEvent:
		entry, isPalette := strings.CutPrefix(strings.TrimRight(string(e), "\a\x1b\\"), "\x1b]4;")
		index, spec, _ := strings.Cut(entry, ";")
		if n, err := strconv.ParseUint(index, 10, 4); isPalette && err == nil {
			r.colors.Palette[n] = ansi.XParseColor(spec)
		}
	case uv.CursorColorEvent:
		r.colors.Cursor = e.Color
	case uv.ForegroundColorEvent:
		r.colors.Foreground = e.Color
	case uv.BackgroundColorEvent:
		if r.colors.Background = e.Color; e.Color != nil {
			r.host.SetColors(r.colors)
			r.Send(tea.BackgroundColorMsg(e))
		}
	}
}
