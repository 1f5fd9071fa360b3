package api

import "slices"

// Calls on the panes of a project's file, and on the set-up of a worktree.
var (
	// Up opens those of the file's panes that are not open, and returns what `up --json` prints. It can
	// fail with `untrusted` before it opens any. It does not wait for a worktree's set-up.
	Up = Method[ProjectRef, Workspace]{Name: "project.up", Retry: Safe}
	// SaveTabs writes the project's tabs to the file, and returns what `up --save --json` prints.
	SaveTabs = Method[ProjectRef, Workspace]{Name: "project.save", Retry: Safe}
	// FollowSetup sends the lines that the set-up of the pane's worktree prints, as text with no control
	// codes. It ends once the pane's program has started, or fails with `setup_failed`.
	FollowSetup = Feed[PaneRef, string]{Name: "pane.setup", Route: StreamFromPane, Retry: Safe}
)

// CodeSetupFailed says that a worktree's set-up has failed, or was interrupted.
const CodeSetupFailed = "setup_failed"

// Setup is the set-up of a pane's worktree, until the pane's own program has started.
type Setup struct {
	// Error says why it has stopped. It is null while it runs.
	Error NullString `json:"error"`
}

// Workspace is the panes of a project's file.
type Workspace struct {
	File     string          `json:"file"`
	Panes    []WorkspacePane `json:"panes"`
	Warnings []string        `json:"warnings"`
}

// WorkspacePane is what has become of one of them.
type WorkspacePane struct {
	Name   string     `json:"name"` // in the file
	Tab    NullString `json:"tab"`  // in the file
	Pane   NullString `json:"pane"` // its id; null if it could not be opened
	Result string     `json:"result"`
	Error  NullString `json:"error"`
}

// The results for a pane of a project's file.
const (
	UpOpened  = "opened"
	UpStarted = "started" // a stop or a reboot had ended its command, or its set-up had stopped
	UpOpen    = "open"    // it was open already
	UpFailed  = "failed"
	UpSaved   = "saved"
)

// HasFailure reports whether a pane could not be started.
func (w Workspace) HasFailure() bool {
	return slices.ContainsFunc(w.Panes, func(p WorkspacePane) bool { return p.Result == UpFailed })
}

// FirstPane returns the id of the first pane that is open, or "".
func (w Workspace) FirstPane() string {
	for _, p := range w.Panes {
		if p.Pane != "" {
			return string(p.Pane)
		}
	}
	return ""
}
