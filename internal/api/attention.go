package api

// Calls that deal with unfinished work.
var (
	// Continue has an agent go on with a turn that an error, a limit or a restart ended, and returns the
	// new turn. With `afterLimit` or `cancel`, it returns the unfinished turn.
	Continue = Method[ContinueParams, Turn]{Name: "turn.continue", Route: InputToPane}
)

// ContinueParams says which agent goes on, and when.
type ContinueParams struct {
	Pane string `json:"pane"`
	// AfterLimit waits for the end of the usage limit.
	AfterLimit bool `json:"afterLimit,omitempty"`
	// Cancel calls off a continuation that has not begun.
	Cancel bool `json:"cancel,omitempty"`
}
