package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/testkit"
	"github.com/hailmux/hailmux/internal/wire"
)

// recorder opens a pane that prints setup and saves its raw input to a file.
func recorder(h *testkit.Home, file, setup string) string {
	pane := h.Run("new", "--", "sh", "-c", `stty raw -echo; printf "$1recording"; exec cat >"$0"`, file, setup)
	h.AwaitText(pane, "recording")
	return pane
}

func awaitFile(h *testkit.Home, file, want string) {
	h.Eventually(fmt.Sprintf("%s holds %.80q", file, want), func() bool { return h.Read(file) == want })
}

func TestKeysArriveAsEachPaneAskedForThem(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	for file, c := range map[string]struct{ setup, want string }{
		"plain":  {"", "\n\n\x03\x1bb\x1b[A\x1b終"},
		"kitty":  {`\033[>1u`, "\x1b[13;2u\x1b[106;5u\x1b[99;5u\x1b[98;3u\x1b[A\x1b[27u終"},
		"cursor": {`\033[?1h\033[>4;2m`, "\x1b[27;2;13~\x1b[27;5;106~\x1b[27;5;99~\x1b[27;3;98~\x1bOA\x1b終"},
	} {
		term := h.Attach("attach", recorder(h, file, c.setup))
		term.Press("S-Enter", "C-j", "C-c", "M-b", "Up", "Escape")
		term.Type("終")
		awaitFile(h, file, c.want)
		term.Detach()
	}
}

func TestALargePasteArrivesWholeAndADeafPaneBlocksNothing(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	deaf := h.Run("new", "--", "sh", "-c", "stty raw -echo; echo deaf; exec sleep 600")
	h.AwaitText(deaf, "deaf")
	recorder(h, "pasted", `\033[?2004h`)
	term := h.AttachIn(testkit.Window{Cols: 200}, "attach", deaf)
	text := strings.Repeat("a line with \x11d in it\n", 100_000)
	term.Paste(text)
	term.Press(testkit.Prefix, "o")
	term.Paste(text)
	awaitFile(h, "pasted", "\x1b[200~"+text+"\x1b[201~")
}

func TestTheWheelReachesLinesThatLeftARegion(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	term := h.Attach("new", "--attach", "--", "sh", "-c", `read go; printf '\033[1;10r\033[10H'; seq -f 'line %g.' 60; exec sleep 600`)
	term.Press("Enter")
	x, y := term.Find("line 60.")
	term.Scroll(x, y, -30)
	term.Await("line 1.", "line 2.", "line 20.")
	term.Scroll(x, y, 30)
	term.AwaitGone("line 20.")
}

func TestCopyingPrefersTheClientsClipboardTool(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Write(h.Bin+"/pbcopy", "#!/bin/sh\n[ -e broken ] && exit 1\ncat >clipboard\n")
	term := h.Attach("new", "--attach", "--", "sh", "-c", "echo alpha beta gamma; exec sleep 600")
	x, y := term.Find("beta gamma")
	term.Drag(x, y, x+3, y)
	awaitFile(h, "clipboard", "beta")

	h.Write("broken", "")
	term.Click(x+6, y)
	term.Click(x+6, y)
	h.Eventually("the terminal is offered the word", func() bool {
		return slices.Equal(term.Heard(engine.EventClipboard), []string{"gamma"})
	})
}

func TestAPaneTakesTheSizeOfTheTerminalInUse(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := recorder(h, "keys", "")
	large := h.AttachIn(testkit.Window{Cols: 180, Rows: 50})
	h.AwaitPane(pane, "be large", func(p wire.Pane) bool { return p.Rows > 40 })
	small := h.AttachIn(testkit.Window{Cols: 70, Rows: 20})
	h.AwaitPane(pane, "be small", func(p wire.Pane) bool { return p.Rows < 20 })
	large.Await("recording")
	large.Type("k")
	h.AwaitPane(pane, "be large again", func(p wire.Pane) bool { return p.Rows > 40 })
	small.Await("recording")
	small.Resize(1, 1)
	small.Resize(70, 30)
	h.AwaitPane(pane, "follow the resize", func(p wire.Pane) bool { return p.Rows > 20 && p.Rows < 30 })
}

func TestCtrlCStopsAFlood(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	term := h.Attach("new", "--attach", "--name", "flood", "--", "yes", "more and more")
	term.Await("more and more")
	term.Press("C-c")
	h.Await("flood", wire.StateExited)
}

func TestNewPanesAreToldTheTerminalsBackground(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	recorder(h, "first", "")
	h.AttachIn(testkit.Window{Light: true})
	h.Eventually("a new pane hears of a light background", func() bool {
		pane := recorder(h, "reply", `\033]11;?\007`)
		defer h.Run("close", pane)
		h.Eventually("a reply", func() bool { return h.Read("reply") != "" })
		return strings.HasPrefix(h.Read("reply"), "\x1b]11;rgb:f")
	})
}
