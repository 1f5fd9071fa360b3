package e2e

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// recorder opens a pane that prints setup and saves its raw input to a file.
func recorder(h *testkit.Home, file, setup string) string {
	script := fmt.Sprintf("stty raw -echo; printf '%srecording'; exec cat >%s", setup, file)
	pane := h.Run("new", "--", h.Script("record-"+file, script))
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
	text := strings.Repeat("a line with \x11d in it\n", 10<<20/21)
	term.Paste(text)
	term.Press(testkit.Prefix, "o")
	term.Paste(text)
	awaitFile(h, "pasted", "\x1b[200~"+text+"\x1b[201~")
}

func TestCtrlCStopsAProgramThatIgnoresAPaste(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	term := h.Attach("new", "--attach", "--name", "deaf", "--", h.Script("deaf", "stty -echo; echo asleep; exec sleep 600"))
	term.Await("asleep")
	term.Paste(strings.Repeat("a line\n", 100_000))
	term.Press("C-c")
	h.Await("deaf", api.StateExited)
}

func TestHostileOutputStaysInItsPane(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Write("hostile", strings.Join([]string{
		"x\x1b[99999999999b\x1b[9999999@\x1b[9999999L\x1b[9999999S\x1b[9999;9999Hy\x1b[" + strings.Repeat("1;", 9999) + "m",
		"\x1b]2;a\u009b21t\x9b21t\x07\x1b[21t\x1b]52;c;?\a\x1b]1337;File=EVIL\a\x1b]11;#EVIL\a\x1b[3;9;9t",
		"\x1bPtmux;EVIL\x1b\\\x1b_G" + strings.Repeat("EVIL", 1<<20) + "\x1b\\\x1b]0;" + strings.Repeat("EVIL", 1<<20) + "\a",
		"\x1b]52;c;" + base64.StdEncoding.EncodeToString([]byte("\a\x1b]EVIL")) + "\a",
		"\x1b[H\x1b]8;;http://a/✳\x01\u009c\x9c\alink\x1b]8;;\a \u202e\u009b\x9b\x05e" + strings.Repeat("\u0301", 9999) + " the end",
	}, ""))
	term := h.Attach("new", "--attach", "--", "sh", "-c", "read go; stty raw -echo; cat hostile; exec cat >replies")
	var mu sync.Mutex
	var drawn []byte
	term.Engine.Tap(func(u engine.Update) {
		mu.Lock()
		defer mu.Unlock()
		drawn = append(drawn, u.Data...)
	})
	term.Press("Enter")
	term.Await("link", "the end")
	h.Eventually("the clipboard is set", func() bool { return len(term.Heard(engine.EventClipboard)) > 0 })
	term.Type("!")
	awaitFile(h, "replies", "!")

	mu.Lock()
	defer mu.Unlock()
	ours := regexp.MustCompile(`\x1b(\[[?0-9;:]*[HGXJmhlc]|\[\?u|\[\d q|[=>]|\](2;\PC*|8;(id=\w+)?;[ -~]*|(4;\d+|1[012]);\?)\x1b\\|\]52;c;[\w+/=]*\a)`)
	text := ours.ReplaceAllString(string(drawn[max(bytes.IndexByte(drawn, 0x1b), 0):]), "")
	if !utf8.ValidString(text) || regexp.MustCompile(`\p{Cc}|\p{Cf}|EVIL`).MatchString(text) {
		t.Errorf("more than text and our own sequences reached the terminal: %.2000q", text)
	}
}

func TestATerminalOfOneCellCostsThePaneNothing(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	const line = "漢字 and a line of text"
	pane := recorder(h, "keys", line+`\r\n`)
	term := h.Terminal(testkit.Window{Cols: 1, Rows: 1}, h.Command())
	term.Until("the interface shows", func(string) bool { return term.Engine.Modes().Mouse != engine.MouseOff })
	term.Click(0, 0)
	term.Scroll(0, 0, -1)
	term.Press(testkit.Prefix, "[", "Escape")
	term.Resize(100, 30)
	term.Await(line, "recording")
	term.Type("k")
	h.Eventually("keys arrive", func() bool { return strings.HasSuffix(h.Read("keys"), "k") })
	h.AwaitText(pane, line)
	term.Detach()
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
	term := h.Attach("new", "--attach", "--", h.Script("words", "echo alpha beta gamma; exec sleep 600"))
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
	h.AwaitPane(pane, "be large", func(p api.Pane) bool { return p.Rows > 40 })
	small := h.AttachIn(testkit.Window{Cols: 70, Rows: 20})
	h.AwaitPane(pane, "be small", func(p api.Pane) bool { return p.Rows < 20 })
	large.Await("recording")
	large.Type("k")
	h.AwaitPane(pane, "be large again", func(p api.Pane) bool { return p.Rows > 40 })
	small.Await("recording")
	small.Resize(1, 1)
	small.Resize(70, 30)
	h.AwaitPane(pane, "follow the resize", func(p api.Pane) bool { return p.Rows > 20 && p.Rows < 30 })
}

func TestCtrlCStopsAFlood(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	term := h.Attach("new", "--attach", "--name", "flood", "--", h.Script("flood", "exec yes more and more"))
	term.Await("more and more")
	term.Press("C-c")
	h.Await("flood", api.StateExited)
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
