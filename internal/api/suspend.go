package api

// Calls on an agent that rests.
var (
	// Suspend ends a resting agent's process until its pane is shown or gets a prompt. It returns the pane
	// once the process is gone, and refuses if anything would be lost.
	Suspend = Method[PaneRef, Pane]{Name: "pane.suspend", Route: ToPane, Retry: Safe}
	// Wake starts a suspended agent again, and returns the pane once its process has started.
	Wake = Method[PaneRef, Pane]{Name: "pane.wake", Route: ToPane, Retry: Safe}
)
