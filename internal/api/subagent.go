package api

import (
	"slices"
	"time"
)

// SubagentKind is the sort of work that goes on behind a pane's agent.
type SubagentKind string

// The kinds of such work.
const (
	SubagentAgent     SubagentKind = "subagent"
	SubagentWorkflow  SubagentKind = "workflow"
	SubagentJob       SubagentKind = "job"       // a command in the background
	SubagentScheduled SubagentKind = "scheduled" // a prompt that the agent will give itself
)

// HoldsTurn reports whether a turn lasts until work of this kind has ended.
// Jobs and scheduled prompts may never end, so no turn waits for them.
func (k SubagentKind) HoldsTurn() bool { return k == SubagentAgent || k == SubagentWorkflow }

// Subagent is an agent or a job that works for a pane's agent.
type Subagent struct {
	Name  string       `json:"name"`
	Kind  SubagentKind `json:"kind"`
	State State        `json:"state"` // working, question, or idle for a scheduled prompt
	Tool  NullString   `json:"tool"`
	DueAt *time.Time   `json:"dueAt"` // when a scheduled prompt comes next
}

// HasBackgroundWork reports whether ending the pane's agent would lose a
// subagent, a workflow, a job or a scheduled prompt.
func (p *Pane) HasBackgroundWork() bool { return p.Background > 0 || len(p.Subagents) > 0 }

// HasScheduledPrompt reports whether the pane's agent will begin a turn by itself.
func (p *Pane) HasScheduledPrompt() bool {
	return slices.ContainsFunc(p.Subagents, func(s Subagent) bool { return s.Kind == SubagentScheduled })
}
