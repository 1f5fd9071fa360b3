package testkit

import (
	"cmp"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit/picture"
)

// Prefix is the interface's prefix key.
const Prefix = "C-q"

// Window describes a terminal. The zero value is dark and 160 by 45.
type Window struct {
	Cols, Rows int
	Light      bool
}

// Terminal is a person's terminal, with a program running in it.
type Terminal struct {
	Engine  *engine.Terminal
	Process *exec.Cmd

	home    *Home
	palette picture.Palette
	pty     *engine.PTY
	ended   <-chan struct{}
	mu      sync.Mutex
	heard   []engine.Event
}

// Attach runs hailmux with these arguments, usually none, in a new terminal.
// It returns once the interface has taken the terminal, so keys can follow.
func (h *Home) Attach(args ...string) *Terminal {
	h.t.Helper()
	return h.AttachIn(Window{}, args...)
}

// AttachIn is [Home.Attach] in a terminal of a given size or colour.
func (h *Home) AttachIn(w Window, args ...string) *Terminal {
	h.t.Helper()
	t := h.Terminal(w, h.Command(args...))
	t.Until("the interface shows", func(screen string) bool { return t.Engine.Modes().AltScreen && screen != "" })
	return t
}

// Terminal starts any command in a new terminal, as its session's leader.
func (h *Home) Terminal(w Window, cmd *exec.Cmd) *Terminal {
	h.t.Helper()
	cols, rows := cmp.Or(w.Cols, 160), cmp.Or(w.Rows, 45)
	t := &Terminal{Engine: engine.New(cols, rows, 1000), Process: cmd, home: h, palette: picture.Dark()}
	if w.Light {
		t.palette = picture.Light()
	}
	t.Engine.SetColors(t.palette.Colors())
	t.Engine.Listen(func(event engine.Event) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.heard = append(t.heard, event)
	})
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)})
	h.check(err)
	defer file.Close()
	t.ended = reap(cmd)
	master, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	h.check(err)
	t.pty, err = engine.StartPTY(master, t.Engine)
	h.check(err)
	h.t.Cleanup(func() {
		if h.t.Failed() {
			h.t.Logf("terminal of %q:\n%s", cmd.Args[1:], t.Text())
		}
		t.HangUp()
		if !t.endsWithin(Patience / 4) {
			h.t.Errorf("%q outlived its terminal", cmd.Args)
			_ = cmd.Process.Signal(syscall.SIGKILL)
		}
	})
	return t
}

// Send sends any input, in the encoding that the program asked for.
func (t *Terminal) Send(inputs ...engine.Input) {
	t.home.t.Helper()
	for _, input := range inputs {
		t.home.check(t.Engine.Input(input))
	}
}

// Press presses keys by tmux's names.
func (t *Terminal) Press(names ...string) {
	t.home.t.Helper()
	for _, name := range names {
		key, err := engine.ParseKey(name)
		t.home.check(err)
		t.Send(key)
	}
}

// Approve answers the focused pane's dialog with Enter, until the terminal shows the result.
// One press may not do: keys are dropped for a moment when a dialog appears during typing.
func (t *Terminal) Approve(result string) {
	t.home.t.Helper()
	var pressed time.Time
	t.Until(fmt.Sprintf("the terminal shows %q", result), func(screen string) bool {
		if strings.Contains(screen, "1. Yes") && time.Since(pressed) > time.Second {
			t.Press("Enter")
			pressed = time.Now()
		}
		return strings.Contains(screen, result)
	})
}

// Type types text.
func (t *Terminal) Type(text string) { t.Send(engine.Text(text)) }

// Paste pastes text.
func (t *Terminal) Paste(text string) { t.Send(engine.Paste(text)) }

// Click clicks a cell, counted from 0.
func (t *Terminal) Click(x, y int) { t.Drag(x, y, x, y) }

// Drag drags from one cell to another.
func (t *Terminal) Drag(x, y, toX, toY int) {
	t.Send(engine.Mouse{X: x, Y: y, Button: uv.MouseLeft, Action: engine.MousePress})
	if x != toX || y != toY {
		t.Send(engine.Mouse{X: toX, Y: toY, Button: uv.MouseLeft, Action: engine.MouseMotion})
	}
	t.Send(engine.Mouse{X: toX, Y: toY, Button: uv.MouseLeft, Action: engine.MouseRelease})
}

// Scroll turns the wheel over a cell: up for a negative number of notches.
func (t *Terminal) Scroll(x, y, notches int) {
	button := uv.MouseWheelDown
	if notches < 0 {
		button, notches = uv.MouseWheelUp, -notches
	}
	for range notches {
		t.Send(engine.Mouse{X: x, Y: y, Button: button, Action: engine.MousePress})
	}
}

// Resize resizes the window.
func (t *Terminal) Resize(cols, rows int) { t.home.check(t.pty.Resize(cols, rows)) }

// Text returns what the terminal shows.
func (t *Terminal) Text() string { return t.Engine.Text(engine.TextOptions{}) }

// Until waits for a condition on the terminal's text.
func (t *Terminal) Until(what string, holds func(screen string) bool) {
	t.home.t.Helper()
	var held bool
	poll(func() (over bool) {
		select {
		case <-t.pty.Done():
			over = true // nothing more can appear
		default:
		}
		held = holds(t.Text())
		return held || over
	})
	if !held {
		t.home.t.Fatalf("waited in vain until %s", what)
	}
}

// Await waits until the terminal shows all the texts at once.
func (t *Terminal) Await(texts ...string) {
	t.home.t.Helper()
	t.Until(fmt.Sprintf("the terminal shows %q", texts), func(screen string) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
}

// AwaitGone waits until the terminal does not show the text.
func (t *Terminal) AwaitGone(text string) {
	t.home.t.Helper()
	t.Until(fmt.Sprintf("%q is gone", text), func(screen string) bool { return !strings.Contains(screen, text) })
}

// Find waits for the text and returns the cell where it first starts.
func (t *Terminal) Find(text string) (x, y int) {
	t.home.t.Helper()
	t.Until(fmt.Sprintf("the terminal shows %q", text), func(screen string) bool {
		before, _, found := strings.Cut(screen, text)
		x, y = engine.Width(before[strings.LastIndexByte(before, '\n')+1:]), strings.Count(before, "\n")
		return found
	})
	return x, y
}

// Style returns a cell's colours and attributes. Use it with Find: t.Style(t.Find("done")).
func (t *Terminal) Style(x, y int) (style engine.Style) {
	t.Engine.Read(func(s engine.Screen) { style = s.Row(y).At(x).Style() })
	return style
}

// Frame waits for a pane whose title shows the state, and returns the colour of its border.
func (t *Terminal) Frame(state api.State) engine.Color {
	t.home.t.Helper()
	title := regexp.MustCompile(`[─━] \S ` + string(state) + ` ·`)
	var colour engine.Color
	t.Until("a frame says "+string(state), func(string) (found bool) {
		t.Engine.Read(func(s engine.Screen) {
			for y := 0; y < s.Rows && !found; y++ {
				row := s.Row(y).String()
				if at := title.FindStringIndex(row); at != nil {
					colour, found = s.Row(y).At(engine.Width(row[:at[0]])).Style().Fg, true
				}
			}
		})
		return found
	})
	return colour
}

// Heard returns the texts of the events of one kind so far: bells, notifications, copies, titles.
func (t *Terminal) Heard(kind engine.EventKind) (texts []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, event := range t.heard {
		if event.Kind == kind {
			texts = append(texts, event.Text)
		}
	}
	return texts
}

// Picture saves the screen as a PNG. It needs the DejaVu fonts.
func (t *Terminal) Picture(path string) {
	t.home.t.Helper()
	t.home.check(picture.Save(path, t.Engine, t.palette))
}

// Exit waits for the program to end, and returns its exit code.
func (t *Terminal) Exit() int {
	t.home.t.Helper()
	if !t.endsWithin(Patience) {
		t.home.t.Fatalf("%q did not end", t.Process.Args)
	}
	t.pty.Drain()
	return exitCode(t.Process)
}

// Detach leaves the interface by its key.
func (t *Terminal) Detach() {
	t.home.t.Helper()
	t.Press(Prefix, "d")
	if code := t.Exit(); code != 0 {
		t.home.t.Fatalf("detaching exited %d", code)
	}
}

// HangUp closes the window.
func (t *Terminal) HangUp() { t.pty.Close() }

func (t *Terminal) endsWithin(limit time.Duration) bool {
	select {
	case <-t.ended:
		return true
	case <-time.After(limit):
		return false
	}
}
