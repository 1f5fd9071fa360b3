package api

// Each of these fails as the call that it is named after would, and changes nothing.
// The interface makes them so that a refusal comes before a confirmation. They are
// calls of their own, since an older host would ignore a parameter and do the real thing.
var (
	CanRestart = Method[PaneRef, Nothing]{Name: "pane.canRestart", Route: ToPane, Retry: Safe}
	CanUndo    = Method[UndoParams, Nothing]{Name: "changes.canUndo", Route: ToPane, Retry: Safe}
	CanRevert  = Method[RevertParams, Nothing]{Name: "changes.canRevert", Route: ToPane, Retry: Safe}
	// CanHandOff looks only at the conversation, and not at who would take it.
	CanHandOff = Method[HandoffParams, Nothing]{Name: "pane.canHandoff", Route: InputToPane, Retry: Safe}
)
