package e2e

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/testkit"
)

// fakeNotifiers write their display and their last argument to the file that it names.
func fakeNotifiers(h *testkit.Home) (file string) {
	for _, name := range []string{"notify-send", "osascript"} {
		h.Write(h.Bin+"/"+name, "#!/bin/sh\nfor body; do :; done\necho \"$DISPLAY $body\" >>\"$HOME/notified\"\n")
	}
	return "~/notified"
}

func TestATerminalWithoutNotificationsRingsAndHasTheDesktopNotify(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	notified := fakeNotifiers(h)
	agent := h.Open("claude")
	front := recorder(h, "keys", "")
	h.Setenv("VTE_VERSION", "7600")
	h.Setenv("DISPLAY", ":7")
	term := h.Attach("attach", front)
	term.Await("recording")
	h.Run("send", agent, "[run make]")
	h.Eventually("the bell rings", func() bool { return len(term.Heard(engine.EventBell)) == 1 })
	awaitFile(h, notified, ":7 Bash: make\n")
}

func TestPanesAndNotificationsFollowTheNewestLogin(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("[notify]\ndesktop = true\n")
	notified := fakeNotifiers(h)
	h.Setenv("DISPLAY", ":1")
	h.Setenv("WAYLAND_DISPLAY", "wayland-1")
	const report = `echo "on <$DISPLAY$WAYLAND_DISPLAY>"`
	agent := h.Open("claude")
	command := h.Run("new", "--", "sh", "-c", report)
	h.AwaitText(command, "on <:1wayland-1>")
	shell := h.Open()

	h.Setenv("DISPLAY", ":2")
	h.Setenv("WAYLAND_DISPLAY", "")
	term := h.Attach("attach", shell)
	term.Press(testkit.Prefix, "c")
	term.Type(report + "\r")
	term.Await("on <:2>")
	term.Detach()

	h.Setenv("DISPLAY", "")
	h.Run("restart", command)
	h.AwaitText(command, "on <:2>")
	h.Run("server", "restart")
	h.Run("keys", shell, `hailmux new --name inner -- sh -c '`+report+`'`, "Enter")
	h.Eventually("a pane opened from an old one has the new display", func() bool {
		return strings.Contains(h.Try("read", "inner").Stdout, "on <:2>")
	})
	h.Run("send", agent, "[say hello]")
	awaitFile(h, notified, ":2 hello\n")
}

func TestDetachingLeavesTheTerminalsOwnColours(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	term := h.Attach("attach", recorder(h, "keys", ""))
	written := make(chan []byte, 1000)
	term.Engine.Tap(func(u engine.Update) { written <- bytes.Clone(u.Data) })
	term.Detach()
	var all []byte
	for len(written) > 0 {
		all = append(all, <-written...)
	}
	if !bytes.Contains(all, []byte("\x1b[?1049l")) || regexp.MustCompile(`\x1b\](104|11[0-2])`).Match(all) {
		t.Errorf("wrote %q", all)
	}
}
