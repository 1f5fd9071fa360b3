package pane

import (
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// agentOf returns the definition of a record's agent, or nil if it has none.
func (p *Pane) agentOf(record store.Pane) *agent.Agent {
	return p.shared.agents().Named(record.Agent())
}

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
	if reader == nil || p.active.Err() != nil {
		return
	}
	running := reader.Agent
	if hasFile := running.Definition != nil || running.Mistake != nil; !hasFile {
		return
	}
	edited := p.shared.agents().Named(running.Name)
	if edited == nil || edited == running || edited.Mistake != nil {
		return
	}
	if wasTaken := p.talk.Redefine(edited, p.now); wasTaken {
		p.output.reader.Store(readerFor(edited))
	}
}

// lookForDefinedAgent admits an agent that a file defines, and that was started
// around its shim. A title or a progress sequence is the cue to look.
func (p *Pane) lookForDefinedAgent() {
	p.output.looksForAgent.Store(false)
	front, found := p.jobInFront()
	if !found {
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
