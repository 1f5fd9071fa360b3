package api

// Calls that deal with unfinished work.
var (
	// Continue has an agent go on with a turn that an error, a limit or a restart ended. It
	// returns the turn that does so, or else the unfinished one if none is queued.
	Continue = Method[ContinueParams, Turn]{Name: "turn.continue", Route: InputToPane}
	// Rerun types the command that a shell was running when it was cut off.
	Rerun = Method[PaneRef, Nothing]{Name: "pane.rerun", Route: InputToPane}
	// SendFailure gives the output of a pane's failure to an agent.
	SendFailure = Method[SendFailureParams, Turn]{Name: "pane.sendFailure", Route: InputToPane}
)

// ContinueParams says which agent goes on, and when.
type ContinueParams struct {
	Pane string `json:"pane"`
	// AfterLimit waits for the end of the usage limit.
	AfterLimit bool `json:"afterLimit,omitempty"`
	// Cancel calls off a continuation that has not begun.
	Cancel bool `json:"cancel,omitempty"`
}

// SendFailureParams names the pane that failed, and the agent that hears of it.
type SendFailureParams struct {
	Pane string `json:"pane"`
	To   string `json:"to"`
}

// Activity is what a pane with no agent is doing.
type Activity struct {
	Command  NullString `json:"command"` // the one that runs, or else the last
	Running  bool       `json:"running"`
	ExitCode *int       `json:"exitCode"`
	// Attention is what a bell, a notification or a failure has to say.
	Attention NullString `json:"attention"`
	Ports     []int      `json:"ports"`
	// Failed is set if the command ended badly, or its output says that it has failed.
	Failed bool `json:"failed"`
	// CutOff is set if a stop or a reboot ended Command.
	CutOff bool `json:"cutOff"`
}

// Subagent is an agent or a job that works for a pane's agent.
type Subagent struct {
	Name  string     `json:"name"`
	State State      `json:"state"`
	Tool  NullString `json:"tool"`
}
