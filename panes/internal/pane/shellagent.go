package pane

import (
	"cmp"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/conversation"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// Enter is for a process in the pane's shell that is about to become an agent.
func (p *Pane) Enter(a *agent.Agent, pid int, args []string) error {
	_ = p.until(p.active, func() bool { return !p.spawning })
	// In another session it has another terminal, such as a multiplexer's that runs in the pane.
	info, err := proc.Lookup(pid)
	admitted := false
	if err == nil && info.Session == p.Snapshot().Record.Process.PID {
		admitted = p.admit(a, pid, args)
	}
	if !admitted {
		return api.Errorf(api.CodeRefused, "pane %s has no place for this agent", p.ID)
	}
	p.restoreFor(a.Name, "", args)
	return nil
}

// detected admits an agent that only its output has given away.
func (p *Pane) detected(a *agent.Agent) {
	if pid, found := p.jobInFront(); found {
		_, args := p.shared.agents().Recognise(proc.Args(pid))
		p.admit(a, pid, args)
	}
}

// jobInFront returns the leader of the process group that has the terminal, unless that is the pane's own shell.
func (p *Pane) jobInFront() (pid int, found bool) {
	run := p.currentProcess()
	if run == nil {
		return 0, false
	}
	pid, err := run.pty.Foreground()
	isOwnShell := pid == run.ID.PID && p.Snapshot().Record.Launch.IsShell()
	return pid, err == nil && !isOwnShell
}

// admit makes a process the pane's agent if it has none, and reports whether it is that now.
func (p *Pane) admit(a *agent.Agent, pid int, args []string) (admitted bool) {
	info, err := proc.Lookup(pid)
	if err != nil {
		return false
	}
	before := p.Snapshot().Record
	if before.ShellAgent != nil && before.ShellAgent.Process.Alive() {
		return before.ShellAgent.Process == info.ID
	}
	entering := &store.ShellAgent{Agent: a.Name, Args: a.Program.Kept(args), Cwd: cmp.Or(proc.Cwd(pid), before.Launch.Cwd), Process: info.ID}
	p.describeStart(entering, before.Process.PID)
	p.do(func() {
		if p.process == nil || p.record.Launch.Agent != "" || p.record.Setup != nil || p.active.Err() != nil {
			return
		}
		admitted = true
		if now := p.record.ShellAgent; now != nil && !p.record.HoldsShellAgent(before.ShellAgent) { // its hook and its output both gave it away
			admitted = now.Agent == a.Name
			return
		}
		p.record.ShellAgent = entering
		p.record.Session = store.Session{ReadAt: p.now}
		p.follow(conversation.Process{Agent: a, Resumes: a.Program.Resumes(args)})
		go p.awaitShellAgent(p.process, entering)
	})
	return admitted
}

// awaitShellAgent makes the pane a shell again when that agent has gone.
func (p *Pane) awaitShellAgent(shell *process, a *store.ShellAgent) {
	if a.Process == shell.ID || a.Process.Wait(shell.watched) != nil {
		return
	}
	// This comes first, since the shell may be about to exit too.
	if record := p.Snapshot().Record; record.HoldsShellAgent(a) && shell.watched.Err() == nil {
		p.shared.Set.Remember(record, false)
		p.shared.Set.NoteExit(record)
		p.CatchUp()
		p.rememberNow()
	}
	p.do(func() {
		if !p.record.HoldsShellAgent(a) || shell.watched.Err() != nil {
			return
		}
		p.record.ShellAgent = nil
		p.record.Session = store.Session{}
		p.follow(conversation.Process{})
	})
}
