package notify

import (
	"bytes"
	"context"
	"encoding/json"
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
// with or without a terminal attached, until ctx ends. They run in what env returns.
func Serve(ctx context.Context, server api.Caller, audience Audience, env func() []string, live *config.Live) {
	running := make(chan struct{}, maxRunning)
	start := func(argv []string, input []byte) {
		running <- struct{}{}
		go func() {
			defer func() { <-running }()
			if err := run(ctx, argv, env(), input); err != nil && ctx.Err() == nil {
				slog.Warn("a notifier failed", "command", argv[0], "error", err)
			}
		}()
	}
	Watch(ctx, server, audience, func(alert Alert) {
		want := live.Get().Notify
		if PlanFor(want, audience.TerminalEnv()).Desktop {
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

func run(ctx context.Context, argv, env []string, input []byte) error {
	ctx, cancel := context.WithTimeout(ctx, notifierTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = env
	cmd.Stdin = bytes.NewReader(input)
	// It gets a process group of its own, so that a shell's children end with it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = pipeCloseTimeout
	return cmd.Run()
}
