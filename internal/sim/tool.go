package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/google/uuid"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

// commandOutputTimeout ends the wait for a child that a command left holding its output.
const commandOutputTimeout = time.Second

func newCall(step script.Step, cwd string) *dialect.Call {
	step.Content = cmp.Or(step.Content, script.Content)
	return &dialect.Call{Step: step, ID: "call_" + uuid.NewString()[:8], Path: filepath.Join(cwd, step.Arg)}
}

// callTool asks for a call if it must, really makes it, and then answers.
func (p *process) callTool(step script.Step) error {
	step.Routine = !p.mustAsk(step)
	call := newCall(step, p.Cwd)
	p.show(dialect.Line{Kind: dialect.Calling, Text: callTitle(step)})
	p.emit(dialect.Event{Kind: dialect.Calling, Call: call})
	if !step.Routine {
		if err := p.askFor(call); err != nil {
			return err
		}
	}
	switch step.Verb {
	case script.Write:
		call.Output = writeFile(call.Path, call.Content)
	case script.Run:
		output, err := p.runCommand(step.Arg)
		if err != nil {
			return err
		}
		call.Output = output
	}
	p.lastLine().Done = call
	p.emit(dialect.Event{Kind: dialect.Returned, Call: call})
	if step.Silent {
		return nil
	}
	return p.say(step.After(call.Output))
}

func (p *process) mustAsk(step script.Step) bool {
	if step.Verb == script.Ask {
		return true
	}
	return !step.Routine && !p.Bypass && !p.alwaysAllowed[step.Verb]
}

func callTitle(step script.Step) string {
	switch step.Verb {
	case script.Run:
		return "Run " + step.Arg
	case script.Write:
		return "Write " + step.Arg
	}
	return script.Question
}

// askFor shows the call's dialog until it is answered. The answer to a question is the call's output.
func (p *process) askFor(call *dialect.Call) error {
	if call.Verb == script.Ask {
		p.openDialog(p.table.Dialogs.Question())
	} else {
		p.openDialog(p.table.Dialogs.Permission(call))
	}
	p.emit(dialect.Event{Kind: dialect.Asking, Call: call})
	option, err := p.awaitChoice()
	if errors.Is(err, interruption{}) {
		return interruption{call: call}
	}
	if err != nil {
		return err
	}
	call.Output = option.Answer
	p.alwaysAllowed[call.Verb] = option.Always
	p.emit(dialect.Event{Kind: dialect.Allowed, Call: call})
	return nil
}

func writeFile(path, content string) (output string) {
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		return err.Error()
	}
	return fmt.Sprintf("Wrote %d lines", strings.Count(content, "\n"))
}

// runCommand handles input while the command runs. If that ends the turn, the
// command's own process group is killed.
func (p *process) runCommand(command string) (string, error) {
	ctx, cancel := context.WithCancel(context.Background())
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = commandOutputTimeout

	var output []byte
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		output, _ = cmd.CombinedOutput() // A failure shows in the output.
	}()
	err := p.handleUntil(ended)
	cancel()
	<-ended
	return strings.TrimSpace(string(output)), err
}
