package pane

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/panes/internal/activity"
	"github.com/hailmux/hailmux/panes/internal/typing"
)

const (
	// reportWidth is how much of a report's text is kept, in columns.
	reportWidth = 1000
	// firstPromptWait is how long a command that is to run again waits for the shell to read its start-up files.
	firstPromptWait = 5 * time.Second
)

// Report takes a program's word for the pane's state.
func (p *Pane) Report(_ context.Context, params api.ReportParams) (api.Nothing, error) {
	if !slices.Contains(api.ReportedStates(), params.State) {
		return api.Nothing{}, api.Errorf(api.CodeUsage, "a program reports working, question, done, error or idle, not %.40q", params.State)
	}
	err := p.call(func() error {
		if p.record.Agent() != "" {
			return api.Errorf(api.CodeRefused, "%s holds an agent, which tells its own state", p.record.Name)
		}
		if p.process == nil {
			return errNoProcess
		}
		p.activity.SetReport(params.State, plain.Fit(params.Text, reportWidth), p.now)
		return nil
	})
	p.flush()
	return api.Nothing{}, err
}

// Failure returns how the pane's command has failed, or nil.
func (p *Pane) Failure(context.Context, api.PaneRef) (failure *api.CommandFailure, err error) {
	err = p.call(func() error {
		failure = p.activity.Failure(p.listener.Output)
		if failure != nil {
			failure.Cwd = cmp.Or(failure.Cwd, p.record.Folder())
		}
		return nil
	})
	return failure, err
}

// SendFailure queues the pane's failure for an agent. One failure is one prompt, however often it is given.
func (p *Pane) SendFailure(ctx context.Context, failure *api.CommandFailure, to *Pane) (api.Turn, error) {
	from := p.Snapshot()
	since := from.Record.Activity.Command.Since
	prompt := activity.Prompt(from.Info.Name, failure)
	key := fmt.Sprintf("hailmux-failure-%.8x", sha256.Sum256(fmt.Append(nil, p.ID, since.UnixNano(), prompt)))
	turn, err := to.SendToAgent(ctx, api.SendParams{Text: prompt, Key: key})
	if err != nil {
		return turn, err
	}
	p.do(func() {
		if c := &p.activity.Command; c.Since.Equal(since) {
			c.SentTo = to.Snapshot().Info.Name
		}
	})
	p.flush()
	return turn, nil
}

// Rerun runs the command that a stop or a reboot has ended, in the folder where
// it ran. One that is not known exactly is only typed, for the person to finish.
func (p *Pane) Rerun(ctx context.Context, _ api.PaneRef) (api.Nothing, error) {
	record := p.Snapshot().Record
	command := record.Activity.Command
	if !command.CutOff {
		return api.Nothing{}, p.errNothingCutOff()
	}
	isShell := programOf(record.Launch, "").Argv == nil
	if isShell && !isFolder(command.Dir) {
		return api.Nothing{}, api.Errorf(api.CodeRefused, "the command ran in %q, which is gone", command.Dir)
	}
	if err := p.Wake(rpc.PeerOf(ctx).Env); err != nil || !isShell {
		return api.Nothing{}, err
	}
	p.untilFor(firstPromptWait, func() bool { return p.process == nil || p.activity.Marked || p.activity.Secret == "" })
	isInItsFolder := !isAnotherFolder(command.Dir, proc.Cwd(p.Snapshot().Record.Process.PID))
	return api.Nothing{}, p.call(func() error { return p.typeCutOff(isInItsFolder) })
}

func (p *Pane) errNothingCutOff() error {
	return api.Errorf(api.CodeRefused, "no command was interrupted in %s", p.Snapshot().Info.Name)
}

func (p *Pane) typeCutOff(isInItsFolder bool) error {
	c := &p.activity.Command
	switch {
	case !c.CutOff:
		return p.errNothingCutOff()
	case p.process == nil:
		return errNoProcess
	case p.front().Group != 0:
		return api.Errorf(api.CodeRefused, "the shell in %s is busy; try again at its prompt", p.record.Name)
	case c.Drafted:
		return api.Errorf(api.CodeRefused, "something is typed in %s; clear it with Ctrl+C first", p.record.Name)
	}
	line := c.Line(isInItsFolder)
	var keys []engine.Input
	// With no mark, what reads the keys may be a question of the shell's start-up files.
	if c.Exact && p.activity.Marked && !strings.ContainsFunc(c.Dir, unicode.IsControl) {
		keys = []engine.Input{engine.Paste(line), enterKey}
	} else {
		keys = []engine.Input{engine.Paste(strings.Map(withoutLineBreaks, line))}
	}
	if err := p.sendKeys(keys); err != nil {
		return err
	}
	c.CutOff = false
	return nil
}

// withoutLineBreaks keeps a shell that takes no pastes from running what is only to be typed.
func withoutLineBreaks(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}

// noteKeys is for keys that a shell or a command is about to get. It runs on any goroutine but the loop's.
func (p *Pane) noteKeys(keys []engine.Input) {
	if len(keys) == 0 {
		return
	}
	p.listener.NoteKey(slices.ContainsFunc(keys, isInterrupt))
	if !p.Snapshot().Record.Activity.Command.CutOff {
		return
	}
	p.do(func() {
		for _, key := range keys {
			p.activity.NoteKey(typing.IsEnter(key), isInterrupt(key))
		}
	})
}

func isInterrupt(in engine.Input) bool { return typing.IsControl(in, 'c') || in == engine.Text("\x03") }
