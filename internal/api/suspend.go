package api

// Calls on an agent that rests.
var (
	// Suspend ends its process until its pane is shown or sent to. It returns
	// once the process is gone, and refuses if anything would be lost.
	Suspend = Method[PaneRef, Pane]{Name: "pane.suspend", Route: ToPane, Retry: Safe}
	// Wake starts it again, if it is suspended.
	Wake = Method[PaneRef, Pane]{Name: "pane.wake", Route: ToPane, Retry: Safe}
)
