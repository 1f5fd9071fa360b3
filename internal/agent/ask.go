package agent

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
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
	// outputCloseTimeout ends the wait for a child that the agent has left holding its output.
	outputCloseTimeout = time.Second
)

// Asker runs the agent with other arguments, in a launch's folder and environment
// and through its wrapper, and returns what it prints. That is how hailmux learns
// what the agent's settings come to, without working them out itself.
type Asker func(words ...string) ([]byte, error)

// Talker is an [Asker] for a subcommand that serves requests until its input ends. It
// writes the input, and ends that once isAnswer is true of a line, which it returns.
type Talker func(input string, isAnswer func(line []byte) bool, words ...string) ([]byte, error)

func (c *commandLine) ask(words ...string) ([]byte, error) {
	stdout := bounded.Output{Limit: maxAnswer}
	err := c.runAside(words, func(cmd *exec.Cmd) error {
		cmd.Stdout = &stdout
		return cmd.Run()
	})
	if err != nil {
		return nil, err
	}
	if stdout.Cut {
		return nil, fmt.Errorf("it printed over %d MiB", maxAnswer>>20)
	}
	return stdout.Kept, nil
}

func (c *commandLine) talk(input string, isAnswer func(line []byte) bool, words ...string) (answer []byte, err error) {
	err = c.runAside(words, func(cmd *exec.Cmd) error {
		stdin, inErr := cmd.StdinPipe()
		stdout, outErr := cmd.StdoutPipe()
		if err := cmp.Or(inErr, outErr); err != nil {
			return err
		}
		if err := cmd.Start(); err != nil {
			return err
		}
		_, _ = io.WriteString(stdin, input) // If it has ended already, its exit says why.
		lines := bufio.NewScanner(stdout)
		lines.Buffer(nil, maxAnswer)
		for answer == nil && lines.Scan() {
			if isAnswer(lines.Bytes()) {
				answer = slices.Clone(lines.Bytes())
			}
		}
		_ = stdin.Close()
		go io.Copy(io.Discard, stdout) //nolint:errcheck // It ends when Wait closes the pipe.
		return cmp.Or(cmd.Wait(), lines.Err())
	})
	if answer != nil {
		return answer, nil
	}
	return nil, cmp.Or(err, errors.New("it gave no answer"))
}

// runAside has run start the agent and wait for it, and adds the agent's complaint to a failure.
func (c *commandLine) runAside(words []string, run func(*exec.Cmd) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), askTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.executable, slices.Concat(c.wrapper.Words(), words)...)
	cmd.Dir = c.Cwd
	cmd.Env = append([]string{}, c.Env...) // With nil it would get this process's.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = outputCloseTimeout
	stderr := bounded.Output{Limit: maxAnswer}
	cmd.Stderr = &stderr
	err := run(cmd)
	if ctx.Err() != nil {
		return fmt.Errorf("it gave no answer in %v", askTimeout)
	}
	if err != nil {
		return fmt.Errorf("%w: %s", err, plain.Fit(strings.TrimSpace(string(stderr.Kept)), complaintWidth))
	}
	return nil
}
