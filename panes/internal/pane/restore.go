package pane

import (
	"cmp"
	"os"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/conversation"
)

// Adopt takes up a process that an earlier server started. With handedOver, that
// server stored the whole screen.
func (p *Pane) Adopt(child keeper.Child, handedOver bool) {
	p.lifecycle.Lock()
	defer p.lifecycle.Unlock()
	p.recoverEnv(p.Snapshot().Record)
	record := p.Snapshot().Record
	p.FollowFolder()
	p.do(p.adoptActivity)
	unsent := p.shared.Screens.Resume(record, p.Terminal, handedOver)
	run := &process{Child: child, isAdopted: true}
	p.do(func() {
		p.opened = true
		if record.Setup != nil {
			p.followSetup()
		} else {
			p.follow(conversation.Process{Agent: p.shared.agents().InPane(record.Agent()), Adopted: true})
		}
		if err := p.connect(run); err != nil {
			p.failToStart(err)
			return
		}
		p.record.Modes = p.Terminal.ModesSnapshot() // the log may have been ahead of the record
		if handedOver {
			_, _ = run.pty.Write(unsent)
		} else if record.Agent() != "" || p.Terminal.Modes().AltScreen {
			run.pty.Repaint()
		}
		if record.ShellAgent != nil {
			go p.awaitShellAgent(run, record.ShellAgent)
		}
	})
	p.readKeys()
	p.followOwner()
}

// BringBack restores a pane whose process is gone. Unless warm is set, the
// machine or the keeper has started anew since.
func (p *Pane) BringBack(warm bool) {
	p.lifecycle.Lock()
	defer p.lifecycle.Unlock()
	defer p.followOwner()
	record := p.Snapshot().Record
	p.FollowFolder()
	// An exit just before a shutdown was part of it, and the pane comes back like the others.
	staysExited := record.State == api.StateExited && (warm || record.Settled)
	if staysExited || record.IsSuspended() {
		p.shared.Screens.Load(record, p.Terminal)
	} else {
		p.shared.Screens.Remove(p.ID)
	}
	launch := record.NextLaunch()
	if _, err := os.Stat(launch.Cwd); err != nil && launch.IsShell() {
		launch.Cwd = cmp.Or(os.Getenv("HOME"), "/")
	}
	p.do(func() {
		p.opened = true
		if !warm { // that pid is from another life of the machine
			p.record.Process = proc.ID{}
			p.record.Session.Process = proc.ID{}
		}
		if staysExited {
			p.record.Settled = true
			p.checkpointAt = p.now // a stored screen names its process
			return
		}
		if record.IsSuspended() {
			p.checkpointAt = p.now
			p.talk.Suspend(p.now)
			return
		}
		p.record.Launch = launch
		p.record.ShellAgent = nil
		p.activity.Suspend(programOf(launch, "").Argv != nil, p.now)
		p.talk.End(api.StateSuspended, p.now)
		if record.Setup != nil {
			p.stopSetup(cmp.Or(record.Setup.Error, "the set-up was interrupted by a restart"))
		} else if len(launch.Command) > 0 {
			p.say("Press Enter to run: " + strings.Join(launch.Command, " "))
		}
	})
	if !staysExited && launch.IsShell() {
		_ = p.startAgain(nil) // a failure shows in the pane
	}
}
