package chrome

import (
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// A Subagent is what is drawn of one piece of the work behind an agent.
type Subagent struct {
	State api.State
	Name  string
	Doing string // a subagent's tool
	Note  string // what it is, unless that is a subagent
}

// SubagentOf describes one of a pane's subagents.
func SubagentOf(p *api.Pane, sub api.Subagent) Subagent {
	shown := Subagent{State: sub.State, Name: safeLine(sub.Name), Doing: safeLine(describeTool(p, sub.Tool))}
	switch {
	case sub.DueAt != nil:
		shown.Note = "at " + timeOfDay(*sub.DueAt)
	case sub.Kind != api.SubagentAgent && sub.Name != string(sub.Kind):
		shown.Note = safeLine(sub.Kind)
	}
	return shown
}

// countSubagents counts the work behind an agent by its kind.
func countSubagents(p *api.Pane) (counts []string) {
	kinds := map[api.SubagentKind]int{}
	for _, sub := range p.Subagents {
		kinds[sub.Kind]++
	}
	for _, kind := range []api.SubagentKind{api.SubagentWorkflow, api.SubagentAgent, api.SubagentJob} {
		if n := kinds[kind]; n > 0 {
			counts = append(counts, plain.Count(n, string(kind)))
		}
	}
	if n := kinds[api.SubagentScheduled]; n > 0 {
		counts = append(counts, plain.Count(n, "scheduled prompt"))
	}
	return counts
}
