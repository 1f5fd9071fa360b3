package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/google/uuid"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// actor is a running simulation.
type actor struct {
	*dialect.Session
	manner   dialect.Dialect
	look     dialect.Look
	label    string
	playbook Playbook
	always   map[script.Verb]bool // the tools that were allowed for good

	keyboard
	screen
	began time.Time // the turn's start, or zero between turns
}

// The ways in which a turn is cut short.
type (
	interruption struct{ call *dialect.Call }
	failure      int // an HTTP status
	exit         int // the process's exit code
)

func (interruption) Error() string { return "interrupted" }
func (failure) Error() string      { return "failed" }
func (exit) Error() string         { return "exited" }

// perform holds the conversation until it is ended, and returns the exit code.
func (a *actor) perform() int {
	defer a.listen()()
	a.Reports = !Has(Old) && (!a.look.Probes || a.probe())
	if Has(Untrusting) {
		a.manner.Play(dialect.Beat{Moment: dialect.Doubting})
		if _, err := a.choose(nil); err != nil {
			return 1
		}
		a.manner.Play(dialect.Beat{Moment: dialect.Trusted})
	}
	a.draw()
	a.manner.Play(dialect.Beat{Moment: dialect.Ready})
	if a.Prompt != "" {
		a.queue = append(a.queue, submission{text: a.Prompt})
	}
	code, _ := errors.AsType[exit](a.converse())
	why := "exit"
	if code != 0 {
		why = "signal"
	}
	a.manner.Play(dialect.Beat{Moment: dialect.Closing, Text: why})
	return int(code)
}

func (a *actor) converse() (err error) {
	for err == nil && a.Err == nil {
		if len(a.queue) == 0 {
			_, err = a.attend(nil)
			continue
		}
		next := a.queue[0]
		a.queue = a.queue[1:]
		switch next.text {
		case "/exit", "/quit":
			return exit(0)
		case "/clear", "/new":
			a.manner.Play(dialect.Beat{Moment: dialect.Closing, Text: "clear"})
			a.ID, a.Resume, a.Topic, a.Past = "", "", "", nil
			err = a.manner.Open()
			a.manner.Play(dialect.Beat{Moment: dialect.Ready})
		default:
			err = a.turn(next)
		}
	}
	return err
}

// turn answers one prompt. It returns an error only if the process must exit.
func (a *actor) turn(prompt submission) error {
	text := strings.TrimSpace(prompt.text)
	topic, steps := a.playbook(text)
	a.Topic, a.Turn, a.began = cmp.Or(a.Topic, plain.Fit(topic, 48)), uuid.NewString(), time.Now()
	a.show(dialect.Line{Moment: dialect.Prompted, Text: text})
	a.manner.Play(dialect.Beat{Moment: dialect.Prompted, Text: text, Queue: prompt.queued})
	shown := len(a.Past)

	var err error
	for _, step := range steps {
		if err = a.step(step); err != nil {
			break
		}
	}
	a.began = time.Time{}
	end := dialect.Beat{Moment: dialect.Finished, Text: a.Past[len(a.Past)-1].Text, Queue: len(a.queue) > 0}
	if cut, ok := errors.AsType[interruption](err); ok {
		end = dialect.Beat{Moment: dialect.Interrupted, Call: cut.call}
		if a.look.Refills && len(a.Past) == shown {
			a.Past, a.draft = a.Past[:shown-1], text
		} else {
			a.show(dialect.Line{Moment: dialect.Interrupted, Text: a.look.Interrupted})
		}
	} else if status, ok := errors.AsType[failure](err); ok {
		end = dialect.Beat{Moment: dialect.Failed, Status: int(status)}
		a.show(dialect.Line{Moment: dialect.Failed, Text: a.look.Failure(end.Status)})
	} else if err != nil {
		return err
	}
	a.draw()
	a.manner.Play(end)
	return nil
}

func (a *actor) step(step script.Step) error {
	switch step.Verb {
	case script.Wait:
		return a.sleep(step.Duration())
	case script.Fail:
		return failure(step.Status())
	case script.Run, script.Write, script.Ask:
		return a.call(step)
	case script.Background, script.Subagent:
		step = script.Step{Verb: script.Say, Arg: fmt.Sprintf("A simulated agent cannot [%s].", step.Verb)}
	}
	first := slices.IndexFunc(a.Past, func(l dialect.Line) bool { return l.Moment == dialect.Prompted })
	pieces, pause := step.Speech(a.Past[first].Text)
	if len(pieces) == 0 {
		return nil
	}
	line := a.show(dialect.Line{Moment: dialect.Said, Text: pieces[0]})
	for _, piece := range pieces[1:] {
		if err := a.sleep(pause); err != nil {
			return err
		}
		line.Text += piece
	}
	a.manner.Play(dialect.Beat{Moment: dialect.Said, Text: line.Text})
	return nil
}

func (a *actor) call(step script.Step) error {
	step.Routine = step.Verb != script.Ask && (step.Routine || a.Bypass || a.always[step.Verb])
	call := newCall(step, a.Cwd)
	title := map[script.Verb]string{script.Run: "Run " + step.Arg, script.Write: "Write " + step.Arg, script.Ask: script.Question}
	line := a.show(dialect.Line{Moment: dialect.Calling, Text: title[step.Verb]})
	a.manner.Play(dialect.Beat{Moment: dialect.Calling, Call: call})
	if !step.Routine {
		option, err := a.choose(call)
		if err != nil {
			return err
		}
		call.Output, a.always[step.Verb] = option.Answer, option.Always
		a.manner.Play(dialect.Beat{Moment: dialect.Allowed, Call: call})
	}
	if err := a.use(call); err != nil {
		return err
	}
	line.Done = call
	a.manner.Play(dialect.Beat{Moment: dialect.Returned, Call: call})
	if step.Silent {
		return nil
	}
	return a.step(step.After(call.Output))
}

func newCall(step script.Step, cwd string) *dialect.Call {
	step.Content = cmp.Or(step.Content, script.Content)
	return &dialect.Call{Step: step, ID: "call_" + uuid.NewString()[:8], Path: filepath.Join(cwd, step.Arg)}
}

// use really runs the call's tool, and sets its output.
func (a *actor) use(call *dialect.Call) error {
	switch call.Verb {
	case script.Write:
		call.Output = fmt.Sprintf("Wrote %d lines", strings.Count(call.Content, "\n"))
		if err := os.WriteFile(call.Path, []byte(call.Content), 0o644); err != nil {
			call.Output = err.Error()
		}
	case script.Run:
		ctx, cancel := context.WithCancel(context.Background())
		cmd := exec.CommandContext(ctx, "/bin/sh", "-c", call.Arg)
		cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, time.Second
		cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
		ended := make(chan time.Time)
		go func() {
			output, _ := cmd.CombinedOutput() // a failure shows in the output
			call.Output = strings.TrimSpace(string(output))
			close(ended)
		}()
		defer func() { cancel(); <-ended }()
		return a.await(ended)
	}
	return nil
}

// show adds a line to the screen. The result is valid until the next one is added.
func (a *actor) show(line dialect.Line) *dialect.Line {
	a.Past = append(a.Past, line)
	a.draw()
	return &a.Past[len(a.Past)-1]
}
