package pane

import (
	"fmt"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/project"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// A worktree's set-up is a process of the pane, before its own program. So its output
// is on the screen, it outlives the server, and prompts wait for it in the queue.

// interruptedExit is the code of a set-up that was told to stop.
const interruptedExit = 130

// deferStart stores what the first start has beside the record, and returns what is left to do now.
func (p *Pane) deferStart(first Start) Start {
	if p.Snapshot().Record.Setup == nil {
		return first
	}
	setup := &store.Setup{Args: first.Args, Trust: first.Trust, RecordIn: first.RecordIn}
	if p.Snapshot().Record.Launch.Agent == "" {
		setup.Input = first.Prompt
		first.Prompt = ""
	}
	p.do(func() { p.record.Setup = setup })
	return first
}

// startAfterSetup starts the set-up or, once the worktree is ready, the pane's own program.
func (p *Pane) startAfterSetup(record store.Pane, s Start) (warnings []string, err error) {
	if worktree, isOurs := git.Owned(record.Launch.Cwd); isOurs && !worktree.Ready {
		return nil, p.startSetup(record, s, worktree)
	}
	s.Args = record.Setup.Args
	s.Trust = record.Setup.Trust
	s.RecordIn = record.Setup.RecordIn
	if warnings, err = p.startProgram(record, s); err != nil {
		return nil, err
	}
	_, err = p.Prompt(p.active, record.Setup.Input)
	return warnings, err
}

// startSetup reads the project's file each time, since a failure is often mended there.
func (p *Pane) startSetup(record store.Pane, s Start, worktree git.Worktree) error {
	setup, err := project.Setup(p.shared.Dirs, p.shared.Config.Get(), worktree.Project())
	if err != nil {
		return err
	}
	binary := p.shared.Dirs.Binary()
	env, _ := p.environ(record, worktree.Path, s.Env) // The pane's own program reports a lack of ports.
	cmd := keeper.Command{Pane: p.ID, Dir: worktree.Path, Env: env, Path: binary, Argv: append([]string{binary}, project.SetupArgs(setup)...)}
	return p.spawn(&process{}, cmd, record, p.beginSetup)
}

func (p *Pane) beginSetup(run *process, began time.Time) error {
	p.beginScreen(run, began)
	p.record.Setup = p.record.Setup.With("")
	p.followSetup()
	return p.connect(run)
}

// followSetup is for a set-up that has just begun, or that an earlier server started.
func (p *Pane) followSetup() {
	p.talk.End(api.StateStarting, p.now)
	p.setupOutput.stop()
	p.setupOutput = tapSetup(p.Terminal)
}

// endSetup starts the pane's own program, or says why the set-up has failed. It needs p.lifecycle.
func (p *Pane) endSetup(run *process, code int) {
	p.do(func() { p.setupOutput.stop() })
	if code == 0 {
		_ = p.startAgain(nil) // a failure shows in the pane
		time.AfterFunc(setupOutputLife, func() { p.do(p.forgetSetupOutput) })
		return
	}
	failure := fmt.Sprint("the set-up failed with exit code ", code)
	if code == interruptedExit || code == unknownExit {
		failure = "the set-up was interrupted"
	}
	p.do(func() {
		p.stopSetup(failure)
		p.talk.Exit(code, p.now)
		p.settleAt = p.now.Add(SettleTime)
	})
	p.shared.Screens.Finish(p.active, p.ID, run.ID.PID, p.Terminal)
}

// stopSetup leaves the pane with all that it was asked to do, for another try.
func (p *Pane) stopSetup(failure string) {
	p.record.Setup = p.record.Setup.With(failure)
	p.say("Not started: " + failure + ". Press Enter to try again.")
}

// interruptSetup reports whether there was a set-up to interrupt.
func (p *Pane) interruptSetup() bool {
	if now := p.Snapshot(); now.Record.Setup == nil || now.Info.PID == nil {
		return false
	}
	_ = p.Terminal.Input(engine.Text("\x03")) // It may have ended by itself.
	return true
}

func (p *Pane) describeSetup(info *api.Pane) {
	if setup := p.record.Setup; setup != nil {
		info.Setup = &api.Setup{Error: api.NullString(setup.Error)}
	}
}
