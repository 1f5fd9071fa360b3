package api

import (
	"cmp"
	"slices"
	"time"
)

// Calls on a pane that has no agent.
var (
	// Report sets the state of a pane that has no agent, as `hailmux report` does.
	Report = Method[ReportParams, Nothing]{Name: "pane.report", Route: ToPane, Retry: Safe}
	// Rerun types the command that the pane's shell was running when a stop or a reboot interrupted it.
	Rerun = Method[PaneRef, Nothing]{Name: "pane.rerun", Route: InputToPane}
	// GetFailure returns the `command`, `cwd`, `exitCode`, `summary` and `output` of the pane's failed
	// command, or null if none has failed.
	GetFailure = Method[PaneRef, *CommandFailure]{Name: "pane.failure", Route: ToPane, Retry: Safe}
	// SendFailure gives the output of the pane's failed command to the agent in the pane `to`, and returns
	// that agent's turn. Without `to`, it fails with `ambiguous` unless the choice is clear.
	SendFailure = Method[SendFailureParams, Turn]{Name: "pane.sendFailure", Route: InputToPane}
)

// Activity is what a pane with no agent is doing.
type Activity struct {
	Command  NullString `json:"command"` // the one that runs, or else the last
	Running  bool       `json:"running"`
	ExitCode *int       `json:"exitCode"`
	// Attention is what a report, a failure, a notification or a bell has to say.
	Attention NullString `json:"attention"`
	Ports     []int      `json:"ports"`
	// Failed is set if the command ended badly out of the person's sight, or its output says that it has failed.
	Failed bool `json:"failed"`
	// OK is set while the last word of its output is the pane's okOn.
	OK bool `json:"ok"`
	// CanSend is set if there is a failure to give to an agent, even one that the person saw happen.
	CanSend bool `json:"canSend"`
	// SentTo is the name of the agent that was given that failure.
	SentTo NullString `json:"sentTo"`
	// CutOff is set if a stop or a reboot ended Command.
	CutOff bool `json:"cutOff"`
	// Exact is set if Command is all that was typed. If not, [Rerun] leaves Enter to the person.
	Exact bool `json:"exact"`
	// Reported is the state that a program has reported. Done and error stay here when the pane's process has ended.
	Reported   NullString `json:"reported"`
	ReportedAt *time.Time `json:"reportedAt"`
	// Since is when the command began, failed, recovered, ended or was cut off.
	Since *time.Time `json:"since"`
}

// ReportParams is what a program says of itself.
type ReportParams struct {
	Pane  string `json:"pane"`
	State State  `json:"state"`
	Text  string `json:"text,omitempty"`
}

// ReportedStates returns the states that a program may report.
func ReportedStates() []State {
	return []State{StateWorking, StateQuestion, StateDone, StateError, StateIdle}
}

// CommandFailure is how a command failed.
type CommandFailure struct {
	Command  NullString `json:"command"`
	Cwd      string     `json:"cwd"`
	ExitCode *int       `json:"exitCode"` // null while it runs
	Summary  string     `json:"summary"`
	Output   string     `json:"output"` // its end, with no control codes but newlines and tabs
}

// SendFailureParams names the pane that failed, and the agent on the same machine that hears of it.
type SendFailureParams struct {
	Pane string `json:"pane"`
	// To may be left out if [AgentsFor] has a clear choice.
	To string `json:"to,omitempty"`
}

// How near an agent is to a pane, nearest first.
const (
	itsParent = iota
	inItsCheckout
	inItsProject
	elsewhere
)

func distance(pane, agent *Pane) int {
	switch {
	case agent.Project != pane.Project:
		return elsewhere
	case agent.Branch != pane.Branch:
		return inItsProject
	case agent.ID == string(pane.Parent):
		return itsParent
	}
	return inItsCheckout
}

// AgentsFor returns the agents that can be given a pane's failure, the likeliest
// first. The choice is clear if that one works on the same files, and no other
// has as good a claim.
func AgentsFor(pane Pane, panes []Pane) (agents []Pane, isClear bool) {
	for _, p := range panes {
		if p.Agent != "" && p.Host == pane.Host && p.State != StateExited {
			agents = append(agents, p)
		}
	}
	if len(agents) == 0 {
		return nil, false
	}
	slices.SortStableFunc(agents, func(a, b Pane) int {
		return cmp.Or(cmp.Compare(distance(&pane, &a), distance(&pane, &b)), b.Since.Compare(a.Since))
	})
	nearest := distance(&pane, &agents[0])
	hasRival := len(agents) > 1 && distance(&pane, &agents[1]) == nearest
	return agents, nearest <= inItsCheckout && !hasRival
}
