package api

import "time"

// Calls that fork a conversation as it was before one of its prompts.
var (
	// HistoryFork is like `history.resume`, but forks the conversation as it was before the prompt whose
	// `number` is `before`. `offer` puts that prompt in the input box.
	HistoryFork = Method[ForkParams, Opened]{Name: "history.fork"}
	// HistoryPlanFork fails as `history.fork` would, and makes nothing. It returns `noFiles`, which says
	// why that fork cannot have a worktree, or is null.
	HistoryPlanFork = Method[PromptRef, ForkPlan]{Name: "history.planFork", Retry: Safe}
	// OpenFork is the step of [HistoryFork] that opens the pane, once history has found the prompt. Only
	// hailmux's own processes call it.
	OpenFork = Method[ForkSpec, Opened]{Name: "pane.openFork"}
	// CheckForkFiles fails unless there is a snapshot of the files as they were at a fork's point. Only
	// hailmux's own processes call it.
	CheckForkFiles = Method[ForkPoint, Nothing]{Name: "pane.checkForkFiles", Retry: Safe}
)

// PromptRef names the point in a session before a prompt, by the prompt's [Message.Number].
type PromptRef struct {
	SessionRef
	Before int `json:"before"`
}

// ForkParams forks a session.
type ForkParams struct {
	PromptRef
	// Offer puts the prompt's text into the agent's input box, without sending it.
	Offer bool `json:"offer,omitempty"`
	// Spec is as in [ResumeParams]. Its Worktree names a new branch, which gets the files as they were then.
	Spec Spec `json:"spec"`
}

// ForkPlan is what a fork can have.
type ForkPlan struct {
	// NoFiles says why it cannot have the files as they were then. It is null if it can.
	NoFiles NullString `json:"noFiles"`
}

// ForkPoint is where a prompt lies in its transcript.
type ForkPoint struct {
	Agent string `json:"agent"`
	// Session is the one in whose transcript it lies. A fork may have it from an ancestor.
	Session string    `json:"session"`
	Number  int       `json:"number"`
	Text    string    `json:"text"`
	Time    time.Time `json:"time"`
	// Cut is the agent's own id for that place. It is empty if nothing comes before the prompt.
	Cut string `json:"cut,omitempty"`
}

// ForkSpec is a new pane for the session that Spec resumes, as it was at a point.
type ForkSpec struct {
	Point ForkPoint `json:"point"`
	Offer bool      `json:"offer,omitempty"`
	Spec  Spec      `json:"spec"`
}
