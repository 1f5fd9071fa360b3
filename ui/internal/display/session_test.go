package display

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"go.uber.org/goleak"
	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/terminal"
	"github.com/hailmux/hailmux/ui/internal/display/copymode"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// journal collects text from several goroutines.
type journal struct {
	mu   sync.Mutex
	text strings.Builder
}

func (j *journal) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.Write(p)
}

func (j *journal) String() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.String()
}

// twoPanes is a small interface: Ctrl+Q and then o moves the focus. After c
// it holds input until workDone, which moves the focus too.
type twoPanes struct {
	terminal      Terminal
	heard         journal
	focus, other  string
	prefixed      bool
	holding, slow bool
}

type (
	workDone struct{}
	workSlow struct{}
)

func (*twoPanes) Init() tea.Cmd { return nil }

func (m *twoPanes) Update(msg tea.Msg) tea.Cmd {
	fmt.Fprintf(&m.heard, "%T%v ", msg, msg)
	switch msg := msg.(type) {
	case PaneClickMsg:
		m.focus, m.other = m.other, m.focus
	case workDone:
		m.holding = false
		m.focus, m.other = m.other, m.focus
	case workSlow:
		m.slow = true
	case InterruptMsg:
		m.holding = false
		m.terminal.DropHeld()
	case tea.KeyPressMsg:
		m.prefixed = !m.prefixed
		if m.prefixed {
			return nil
		}
		switch msg.String() {
		case "o":
			m.focus, m.other = m.other, m.focus
		case "ctrl+q":
			m.terminal.Pass(m.focus)
		case "[":
			m.terminal.CopyMode(m.focus, copymode.Vi, copymode.AtCursor)
		case "c":
			m.holding = true
		case "!":
			panic("a bug")
		}
	}
	return nil
}

func (m *twoPanes) Scene() Scene {
	scene := Scene{
		Panes:   []Pane{{"a", image.Rect(0, 1, 20, 4)}, {"b", image.Rect(20, 1, 40, 4)}},
		Current: m.focus, Reserved: func(key tea.KeyPressMsg) bool { return key.String() == "ctrl+q" },
	}
	if !m.prefixed {
		scene.Keys = m.focus
	}
	scene.Hold = m.holding
	if m.slow {
		scene.Interrupts = scene.Reserved
	}
	return scene
}

// rig is a running session, with the person's end of its terminal.
type rig struct {
	*testing.T
	session *Session
	model   twoPanes
	screens map[string]*engine.Terminal
	inputs  map[string]*journal
	person  *os.File
	shown   *engine.Terminal
	drawn   journal
	stall   sync.Mutex // while held, the terminal reads nothing
	ended   chan error
}

func start(t *testing.T) *rig {
	r := &rig{
		T: t, model: twoPanes{focus: "a", other: "b"}, shown: engine.New(40, 4, 0), ended: make(chan error, 1),
		screens: map[string]*engine.Terminal{"a": engine.New(20, 3, 100), "b": engine.New(20, 3, 100)},
		inputs:  map[string]*journal{"a": {}, "b": {}},
	}
	for id, screen := range r.screens {
		screen.Connect(r.inputs[id], r.inputs[id])
	}
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	device, err := terminal.NewDevice(pair[0])
	if err = errors.Join(err, unix.SetsockoptInt(pair[0], unix.SOL_SOCKET, unix.SO_SNDBUF, 4096)); err != nil {
		t.Fatal(err)
	}
	r.person = os.NewFile(uintptr(pair[1]), "terminal")
	session := NewSession(t.Context(), device, api.Size{Cols: 40, Rows: 4}, []string{"TERM=xterm-256color"}, Host{
		Screen:    func(id string) *engine.Terminal { return r.screens[id] },
		Input:     func(id string, in engine.Input) error { return r.screens[id].Input(in) },
		SetColors: r.screens["a"].SetColors,
		Copy:      func(context.Context, string) string { return "" },
		Mouse:     func() bool { return true },
		Used:      func() {}, Focused: func(string) {},
	})
	r.session = session
	r.model.terminal = session
	var tasks sync.WaitGroup
	tasks.Go(func() { r.ended <- errors.Join(session.Run(&r.model), device.Close()) })
	tasks.Go(r.watch)
	t.Cleanup(tasks.Wait)
	r.await(r.drawn.String, "\x1b[2J")
	return r
}

func (r *rig) watch() {
	defer r.person.Close()
	for buffer := make([]byte, 4096); ; {
		n, err := r.person.Read(buffer)
		if err != nil {
			return
		}
		r.stall.Lock()
		_, _ = r.shown.Write(buffer[:n])
		_, _ = r.drawn.Write(buffer[:n])
		r.stall.Unlock()
	}
}

func (r *rig) press(keys string)       { _, _ = r.person.WriteString(keys) }
func (r *rig) print(pane, text string) { _, _ = r.screens[pane].Write([]byte(text)) }
func (r *rig) text() string            { return r.shown.Text(engine.TextOptions{}) }

func (r *rig) await(get func() string, want string) {
	r.Helper()
	for deadline := time.Now().Add(20 * time.Second); !strings.Contains(get(), want); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("no %q in %q", want, get())
		}
	}
}

// received types a last key, and checks all that the pane got before it.
func (r *rig) received(pane, want string) {
	r.Helper()
	r.press("§")
	r.await(r.inputs[pane].String, "§")
	if got := r.inputs[pane].String(); got != want+"§" {
		r.Errorf("pane %s got %q, want %q", pane, got, want+"§")
	}
}

func TestKeysStayInOrderWithTheInterface(t *testing.T) {
	r := start(t)
	r.press(strings.Repeat("1\x11o2\x11o", 200) + "\x11\x11")
	r.received("a", strings.Repeat("1", 200)+"\x11")
	if got := r.inputs["b"].String(); got != strings.Repeat("2", 200) {
		t.Errorf("pane b got %q", got)
	}
}

// pressAndSettle returns once the session has read keys. The colour report
// after them is never held.
func (r *rig) pressAndSettle(keys string) {
	r.Helper()
	reports := func() string { return fmt.Sprint(strings.Count(r.model.heard.String(), "BackgroundColorMsg")) }
	want := fmt.Sprint(strings.Count(r.model.heard.String(), "BackgroundColorMsg") + 1)
	r.press(keys + "\x1b]11;rgb:0000/0000/0000\a")
	r.await(reports, want)
}

func TestHeldInputIsRoutedInOrderByTheSceneAfterTheHold(t *testing.T) {
	r := start(t)
	r.pressAndSettle("1\x11c2\x1b[200~paste\x1b[201~3\x11c4")
	if a, b := r.inputs["a"].String(), r.inputs["b"].String(); a != "1" || b != "" {
		t.Fatalf("during the hold, the panes got %q and %q", a, b)
	}
	r.session.Send(workDone{})
	r.await(func() string { return fmt.Sprint(strings.Count(r.model.heard.String(), "KeyPressMsgc ")) }, "2")
	r.pressAndSettle("5")
	r.session.Send(workDone{})
	r.received("a", "145")
	if got := r.inputs["b"].String(); got != "2paste3" {
		t.Errorf("pane b got %q", got)
	}
}

func TestAnInterruptDropsWhatWasHeldAndTakesEffectItself(t *testing.T) {
	r := start(t)
	r.pressAndSettle("\x11cheld")
	r.session.Send(workSlow{})
	r.press("more\x11o")
	r.received("b", "")
	if got := r.inputs["a"].String(); got != "" {
		t.Errorf("pane a got %q", got)
	}
}

func TestAHoldKeepsOnlySoMuch(t *testing.T) {
	queue := newInputQueue()
	large := uv.PasteEvent{Content: strings.Repeat("x", maxQueuedBytes*2/3)}
	if err := queue.push(large); err != nil {
		t.Fatal(err)
	}
	if err := queue.push(large); !errors.Is(err, errQueueFull) {
		t.Errorf("a paste past the limit: %v", err)
	}
	queue.pop()
	if err := queue.push(large); err != nil {
		t.Errorf("after the first was routed: %v", err)
	}
}

func TestAPasteTriggersNoKeyOfOurs(t *testing.T) {
	r := start(t)
	r.print("a", "\x1b[?2004h")
	const paste = "\x1b[200~one\x11o\rtwo\x1b[201~"
	r.press(paste)
	r.received("a", paste)
}

func TestFocusReportsFollowThePaneAndTheWindow(t *testing.T) {
	r := start(t)
	r.print("b", "\x1b[?1004h")
	r.press("\x11o\x1b[O\x1b[I\x11x")
	r.received("b", "\x1b[I\x1b[O\x1b[I")
}

func TestTheMouseReachesOnlyAFocusedProgramThatAsked(t *testing.T) {
	r := start(t)
	r.print("b", "\x1b[?1002h\x1b[?1006h")
	const click = "\x1b[<0;23;3M\x1b[<0;23;3m"
	r.press(click + "\x1b[<0;24;3M\x1b[<32;1;1M\x1b[<0;1;1m" + "\x1b[<0;5;1M")
	r.received("b", "\x1b[<0;4;2M\x1b[<32;1;1M\x1b[<0;1;1m")
	r.await(r.model.heard.String, "MouseClickMsg")
}

func TestTheWheelScrollsBackAndTypingReturns(t *testing.T) {
	r := start(t)
	r.print("a", "one\r\ntwo\r\nthree\r\nfour\r\nfive\r\nsix")
	r.press("\x1b[<64;2;2M")
	r.await(r.text, "one             3/3\ntwo\nthree")
	r.press("\x1b[27u")
	r.await(r.text, "four\nfive\nsix")
	r.press("\x1b[<64;2;2Mk")
	r.received("a", "k")
	r.await(r.text, "four\nfive\nsix")
}

func TestCopyingFallsBackToTheTerminal(t *testing.T) {
	r := start(t)
	var clipboard journal
	r.shown.Listen(func(e engine.Event) {
		if e.Kind == engine.EventClipboard {
			fmt.Fprintf(&clipboard, "<%s>", e.Text)
		}
	})
	r.print("a", "a line that is longer than the pane")
	r.print("b", "neighbour")
	r.press("\x1b[<0;3;2M\x1b[<32;35;3M\x1b[<0;35;3m")
	r.await(clipboard.String, "<line that is longer than the pane>")
	r.await(r.model.heard.String, "CopiedMsg{33  }")
	r.press("\x11[?long\rvey")
	r.await(clipboard.String, "<longer>")
	r.await(r.model.heard.String, "CopyModeMsg{a false}")
	r.print("b", "\x1b]52;c;aGk=\a")
	r.await(clipboard.String, "<hi>")
	r.await(r.model.heard.String, "CopiedMsg{2  b}")
	r.received("a", "")
}

func TestPanesLearnTheTerminalsColours(t *testing.T) {
	r := start(t)
	r.press("\x1b]4;1;rgb:aaaa/0000/0000\x1b\\\x1b]11;rgb:fafa/fbfb/fcfc\a")
	r.await(r.model.heard.String, "BackgroundColorMsg")
	r.print("a", "\x1b]11;?\a\x1b]4;1;?\a")
	r.await(r.inputs["a"].String, "11;rgb:fafa/fbfb/fcfc")
	r.await(r.inputs["a"].String, "4;1;rgb:aaaa/0000/0000")
}

func TestAStalledTerminalGetsTheLastFrameAndNoBacklog(t *testing.T) {
	r := start(t)
	r.stall.Lock()
	const frames = 2000
	for n := range frames {
		r.press("k") // so that each change would be drawn at once
		for len(r.inputs["a"].String()) <= n {
			time.Sleep(time.Microsecond)
		}
		r.print("a", fmt.Sprintf("\x1b[H\x1b[3%dmframe %d", n%8, n))
	}
	r.stall.Unlock()
	r.await(r.text, "frame 1999")
	if n := strings.Count(r.drawn.String(), "frame"); n > frames/4 {
		t.Errorf("%d of %d frames were written", n, frames)
	}
}

func TestAPanicEndsOnlyTheSession(t *testing.T) {
	r := start(t)
	r.press("\x11!")
	if err := <-r.ended; !errors.Is(err, ErrPanic) {
		t.Errorf("ended with %v", err)
	}
}

func TestAFailedReadIsReportedAndAHangUpIsNot(t *testing.T) {
	for cause, want := range map[error]error{unix.EMFILE: unix.EMFILE, terminal.ErrHungUp: nil} {
		session := NewSession(t.Context(), nil, api.Size{Cols: 40, Rows: 4}, nil, Host{
			Screen:  func(string) *engine.Terminal { return nil },
			Mouse:   func() bool { return false },
			Focused: func(string) {},
		})
		session.compositor.device = unreadable{cause}
		if err := session.Run(&twoPanes{}); !errors.Is(err, want) {
			t.Errorf("after %v the session ended with %v", cause, err)
		}
	}
}

// unreadable is a terminal whose reads all fail.
type unreadable struct{ cause error }

func (u unreadable) ReadWithin([]byte, time.Duration) (int, error) { return 0, u.cause }
func (unreadable) TryWrite(p []byte) (int, error)                  { return len(p), nil }
func (unreadable) AwaitRoom() error                                { return nil }
func (unreadable) Stop()                                           {}
