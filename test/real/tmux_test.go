//go:build real

package real

import (
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/testkit"
)

// attachInTmux shows a pane in a tmux that has its default settings and these lines.
func attachInTmux(t *testing.T, h *testkit.Home, pane, settings string) *testkit.Terminal {
	conf := h.Write("~/tmux.conf", settings)
	tmux := h.Program(testkit.Tool(t, "tmux"), "-u", "-S", "socket", "-f", conf, "new", "hailmux attach "+pane, ";", "set", "-g", "exit-unattached", "on")
	term := h.Terminal(testkit.Window{}, tmux)
	term.Await("in front")
	return term
}

func TestInTmuxAQuestionRingsAndTheClipboardAndColoursWork(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	agent := h.Open("claude")
	front := h.Run("new", "--", h.Script("colour", `printf '\033[38;2;18;52;86min front\n'; exec cat`))
	term := attachInTmux(t, h, front, "set -as terminal-features ,*:RGB\n")

	x, y := term.Find("front")
	if got := term.Style(x, y).Fg; got != engine.RGB(18, 52, 86) {
		t.Errorf("the text has the colour %x", got)
	}
	term.Drag(x, y, x+4, y)
	h.Eventually("the terminal gets the text", func() bool { return slices.Contains(term.Heard(engine.EventClipboard), "front") })

	h.Run("send", agent, "[run make]")
	h.Eventually("the bell rings", func() bool { return len(term.Heard(engine.EventBell)) > 0 })
}

func TestTmuxPassesOnNotificationsAndKeysWhenAskedTo(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	agent := h.Open("claude")
	front := h.Run("new", "--", h.Script("record", "stty raw -echo; echo in front; exec cat >keys"))
	term := attachInTmux(t, h, front, "set -g allow-passthrough all\nset -s extended-keys on\n")

	term.Type("Aя\x1b[27;2;13~\x1b[27;5;1089~")
	h.Eventually("text, Shift+Enter and a Russian Ctrl+C arrive", func() bool { return h.Read("keys") == "Aя\n\x03" })

	h.Run("send", agent, "[run make]")
	h.Eventually("the terminal is notified", func() bool {
		return strings.Contains(strings.Join(term.Heard(engine.EventNotification), ""), "asks: Bash: make")
	})
}
