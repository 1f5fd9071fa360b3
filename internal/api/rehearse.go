package api

// Each of these fails as the call that it is named after would, and changes nothing.
// The interface makes them so that a refusal comes before a confirmation. They are
// calls of their own, since an older host would ignore a parameter and do the real thing.
var (
	// CanRestart fails as `pane.restart` would, and changes nothing.
	CanRestart = Method[PaneRef, Nothing]{Name: "pane.canRestart", Route: ToPane, Retry: Safe}
	// CanUndo fails as `changes.undo` would, and changes nothing.
	CanUndo = Method[UndoParams, Nothing]{Name: "changes.canUndo", Route: ToPane, Retry: Safe}
	// CanRevert fails as `changes.revert` would, and changes nothing.
	CanRevert = Method[RevertParams, Nothing]{Name: "changes.canRevert", Route: ToPane, Retry: Safe}
	// CanHandOff fails if the conversation could not be handed to any target, and changes nothing.
	CanHandOff = Method[HandoffParams, Nothing]{Name: "pane.canHandoff", Route: InputToPane, Retry: Safe}
)
