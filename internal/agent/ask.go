package agent

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	askTimeout = 20 * time.Second
	// maxAnswer is how much an agent may print when it is asked something.
	maxAnswer = 16 << 20
	// complaintWidth is how much of a failed question's stderr is shown.
	complaintWidth = 300
)

// Asker runs the agent with other arguments, in a launch's folder and environment
// and through its wrapper, and returns what it prints. That is how hailmux learns
// what the agent's settings come to, without working them out itself.
type Asker func(words ...string) ([]byte, error)

func (c *commandLine) ask(words ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), askTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.executable, slices.Concat(c.wrapper.Words(), words)...)
	cmd.Dir = c.Cwd
	cmd.Env = append([]string{}, c.Env...) // With nil it would get this process's.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = dryRunOutputTimeout
	stdout := bounded.Output{Limit: maxAnswer}
	stderr := bounded.Output{Limit: maxAnswer}
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if ctx.Err() != nil {
		return nil, fmt.Errorf("it gave no answer in %v", askTimeout)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, plain.Fit(strings.TrimSpace(string(stderr.Kept)), complaintWidth))
	}
	if stdout.Cut {
		return nil, fmt.Errorf("it printed over %d MiB", maxAnswer>>20)
	}
	return stdout.Kept, nil
}
