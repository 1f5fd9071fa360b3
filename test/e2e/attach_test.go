package e2e

import (
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func awaitRestored(term *testkit.Terminal) {
	term.Until("the terminal is as it was", func(string) bool {
		var visible bool
		term.Engine.Read(func(s engine.Screen) { visible = s.Cursor.Visible })
		return visible && term.Engine.Modes() == engine.New(2, 1, 0).Modes()
	})
}

func TestTheTerminalIsRestoredOnEveryWayOut(t *testing.T) {
	t.Parallel()
	signal := func(sig syscall.Signal) func(*testkit.Home, *testkit.Terminal) {
		return func(h *testkit.Home, _ *testkit.Terminal) {
			pid, _ := strconv.Atoi(strings.TrimSpace(h.Read("pid")))
			if pid <= 0 || syscall.Kill(pid, sig) != nil {
				t.Errorf("cannot signal the client, %d", pid)
			}
		}
	}
	for name, leave := range map[string]func(*testkit.Home, *testkit.Terminal){
		"detach":      func(_ *testkit.Home, term *testkit.Terminal) { term.Press(testkit.Prefix, "d") },
		"terminate":   signal(syscall.SIGTERM),
		"quit":        signal(syscall.SIGQUIT),
		"server stop": func(h *testkit.Home, _ *testkit.Terminal) { h.Run("server", "stop") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testkit.New(t)
			recorder(h, "keys", `\033[?1003h\033[?25l`)
			// macOS sets PENDIN by itself when raw mode ends.
			term := h.Terminal(testkit.Window{}, h.Program("sh", "-c", `modes() { stty -a | sed 's/-*pendin//'; }
				before=$(modes)
				sh -c 'echo $$ >pid; exec hailmux'
				[ "$before" = "$(modes)" ] && echo same modes; read line; echo "read <$line>"`))
			term.Await("recording")
			leave(h, term)
			term.Await("same modes")
			awaitRestored(term)
			term.Type("mine\r")
			term.Await("read <mine>")
		})
	}
}

func TestTheServerResetsTheTerminalOfAKilledClient(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	recorder(h, "keys", "")
	term := h.Terminal(testkit.Window{}, h.Program("sh", "-c", `sh -c 'echo $$ >pid; exec hailmux'; exec sleep 600`))
	term.Await("recording")
	h.Must(h.Program("sh", "-c", "kill -9 $(cat pid)"))
	awaitRestored(term)
}

func TestAStoppedClientGivesTheTerminalToItsShell(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	recorder(h, "keys", "")
	h.Write("~/.inputrc", "set enable-bracketed-paste off\n") // Where sh is bash, it would set a mode of its own.
	term := h.Terminal(testkit.Window{}, h.Program("sh", "-i"))
	term.Type("sh -c 'echo $$ >pid; exec hailmux'\r")
	term.Await("recording")
	h.Must(h.Program("sh", "-c", "kill -TSTP $(cat pid)"))
	term.Await("Stopped")
	awaitRestored(term)
	term.Type("fg\r")
	term.Await("recording")
	term.Type("back")
	awaitFile(h, "keys", "back")
}

func TestATerminalComesBackToItsPaneAfterACrashAndARestart(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	first := recorder(h, "first", "")
	second := recorder(h, "second", "")
	term := h.AttachIn(testkit.Window{Cols: 200}, "attach", first)
	term.Press(testkit.Prefix, "o")
	term.Type("a")
	awaitFile(h, "second", "a")

	h.Run("server", "restart")
	h.Run("rename", second, "restarted")
	term.Await("restarted")
	term.Type("b")
	awaitFile(h, "second", "ab")

	status, err := testkit.Call(h, api.Status, api.Nothing{})
	if err != nil || syscall.Kill(*status.PID, syscall.SIGKILL) != nil {
		t.Fatal("cannot kill the server:", err)
	}
	h.Eventually("a new server answers", func() bool { return h.Try("rename", second, "recovered").Code == 0 })
	term.Await("recovered")
	term.Type("c")
	awaitFile(h, "second", "abc")
}

func TestAttachingIsRefusedWithoutATerminalAndFromInside(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Fails(2, "needs a terminal")
	h.Fails(2, "needs a terminal", "new", "--attach", "--", "true")
	if panes := h.Panes(); len(panes) > 0 {
		t.Errorf("a refused command opened %v", panes)
	}
	h.AwaitText(h.Run("new", "--", "hailmux"), "already inside hailmux")
}

func TestHeadShowsAPaneAndNeverTouchesIt(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	before := h.Pane(pane)
	small, large := h.AttachIn(testkit.Window{Cols: 60, Rows: 30}, "head", pane), h.Attach("head", pane)
	small.Type("typed into a mirror\r")
	h.Run("server", "restart")
	h.Run("send", pane, "[say seen from afar]", "--wait")
	large.Await("done", "seen from afar")
	small.Await("done")

	small.Press("C-c")
	if code := small.Exit(); code != 130 {
		t.Errorf("Ctrl+C exited %d", code)
	}
	awaitRestored(small)
	if after := h.Pane(pane); after.Cols != before.Cols || !after.Unseen || strings.Contains(h.Screen(pane), "mirror") {
		t.Errorf("watching changed the pane: %+v\n%s", after, h.Screen(pane))
	}
	h.Run("close", pane)
	if code := large.Exit(); code != 0 {
		t.Errorf("the pane's end exited %d", code)
	}
	awaitRestored(large)
}
