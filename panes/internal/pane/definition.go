package pane

import (
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// definitionOf prefers the definition by which the pane's agent runs, which outlasts a mistake in its file.
func (p *Pane) definitionOf(name string) *agent.Agent {
	if reader := p.output.reader.Load(); reader != nil && reader.Agent.Name == name {
		return reader.Agent
	}
	return p.shared.agents().Named(name)
}

// followDefinition takes up an edit of the running agent's file, unless that has a mistake.
func (p *Pane) followDefinition() {
	reader := p.output.reader.Load()
	if reader == nil || reader.Agent.Definition == nil && reader.Agent.Mistake == nil || p.active.Err() != nil {
		return
	}
	edited := p.shared.agents().Named(reader.Agent.Name)
	if edited != nil && edited != reader.Agent && edited.Mistake == nil && p.talk.Redefine(edited, p.now) {
		p.output.reader.Store(readerFor(edited))
	}
}

// lookForDefinedAgent admits an agent that a file defines, and that was started
// around its shim. A title or a progress sequence is the cue to look.
func (p *Pane) lookForDefinedAgent() {
	p.output.looksForAgent.Store(false)
	var run *process
	p.do(func() { run = p.process })
	if run == nil {
		return
	}
	front, err := run.pty.Foreground()
	if err != nil || front == run.ID.PID && p.Snapshot().Record.Launch.IsShell() {
		return
	}
	for _, member := range proc.Family(front) {
		a, args := p.shared.agents().Recognise(proc.Args(member.PID))
		if a == nil {
			continue
		}
		if a.Definition != nil && a.Program.Interactive(args) {
			p.admit(a, member.PID, args)
		}
		return
	}
}
