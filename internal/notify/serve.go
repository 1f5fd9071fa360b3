package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"html"
	"log/slog"
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	// notifierTimeout is how long a notifier may take before it is killed.
	notifierTimeout = 30 * time.Second
	// pipeCloseTimeout is how long a notifier's children may hold its input open after it ends.
	pipeCloseTimeout = time.Second
	// maxRunning notifiers run at once. Further alerts wait in the event log.
	maxRunning = 8
)

// Serve runs the desktop's notifier and the config's command for each alert,
// with or without a terminal attached, until ctx ends.
func Serve(ctx context.Context, server api.Caller, looking func(pane string) bool, live *config.Live) {
	running := make(chan struct{}, maxRunning)
	start := func(argv []string, input []byte) {
		running <- struct{}{}
		go func() {
			defer func() { <-running }()
			if err := run(ctx, argv, input); err != nil && ctx.Err() == nil {
				slog.Warn("a notifier failed", "command", argv[0], "error", err)
			}
		}()
	}
	Watch(ctx, server, looking, func(alert Alert) {
		want := live.Get().Notify
		if want.Desktop {
			start(desktopCommand(runtime.GOOS, alert), nil)
		}
		if want.Command == "" {
			return
		}
		if event, err := json.Marshal(alert); err == nil {
			start([]string{"/bin/sh", "-c", want.Command}, append(plain.JSON(event), '\n'))
		}
	})
}

// desktopCommand passes the alert's words as arguments, never as script or markup.
func desktopCommand(system string, a Alert) []string {
	if system == "darwin" {
		const script = "display notification (item 2 of argv) with title (item 1 of argv)"
		return []string{"osascript", "-e", "on run argv", "-e", script, "-e", "end run", "--", a.Title, a.Body}
	}
	return []string{"notify-send", "--app-name=hailmux", "--", a.Title, html.EscapeString(a.Body)}
}

func run(ctx context.Context, argv []string, input []byte) error {
	ctx, cancel := context.WithTimeout(ctx, notifierTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin = bytes.NewReader(input)
	// It gets a process group of its own, so that a shell's children end with it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = pipeCloseTimeout
	return cmd.Run()
}
