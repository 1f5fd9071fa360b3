package testkit

import (
	"cmp"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/testkit/picture"
)

// Prefix is the interface's prefix key.
const Prefix = "C-q"

const (
	defaultCols    = 160
	defaultRows    = 45
	scrollbackRows = 1000
)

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

	mu    sync.Mutex
	heard []engine.Event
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
	cols := cmp.Or(w.Cols, defaultCols)
	rows := cmp.Or(w.Rows, defaultRows)
	t := &Terminal{Engine: engine.New(cols, rows, scrollbackRows), Process: cmd, home: h, palette: picture.Dark()}
	if w.Light {
		t.palette = picture.Light()
	}
	t.Engine.SetColors(t.palette.Colors())
	t.Engine.Listen(t.hear)

	file, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)})
	h.check(err)
	defer file.Close()
	t.ended = waitInBackground(cmd)
	// The engine closes the descriptor that it is given, so it gets one of its own.
	master, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	h.check(err)
	t.pty, err = engine.StartPTY(master, t.Engine)
	h.check(err)
	h.t.Cleanup(t.cleanUp)
	return t
}

func (t *Terminal) hear(event engine.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.heard = append(t.heard, event)
}

// cleanUp closes the window, and fails the test if the program outlives it.
func (t *Terminal) cleanUp() {
	test := t.home.t
	if test.Failed() {
		test.Logf("terminal of %q:\n%s", t.Process.Args[1:], t.Text())
	}
	t.HangUp()
	if !closesWithin(t.ended, exitTimeout) {
		test.Errorf("%q outlived its terminal", t.Process.Args)
		_ = t.Process.Process.Kill()
	}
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
		if strings.Contains(screen, "1. Yes") && time.Since(pressed) > approveInterval {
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
		button = uv.MouseWheelUp
		notches = -notches
	}
	for range notches {
		t.Send(engine.Mouse{X: x, Y: y, Button: button, Action: engine.MousePress})
	}
}

// Resize resizes the window.
func (t *Terminal) Resize(cols, rows int) { t.home.check(t.pty.Resize(cols, rows)) }

// Exit waits for the program to end, and returns its exit code.
func (t *Terminal) Exit() int {
	t.home.t.Helper()
	if !closesWithin(t.ended, Patience) {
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
