package api

import (
	"time"
)

// Calls on what has changed in a pane's checkout, wherever that pane runs.
var (
	// PaneChanges returns the changed `files`, and the `snapshot` that they count up to. It takes a
	// `turn`, or what to count from in `since`, where `auto` is the default of `hailmux changes`. With
	// neither, changes count from the last commit, or in a worktree from the base.
	PaneChanges = Method[ChangesParams, Changes]{Name: "pane.changes", Route: ToPane, Retry: Safe, Bulky: true}
	// PaneDiff returns the `lines` of the diff of one file that `pane.changes` has listed. With `limit` it
	// returns only that many, and `cut` is true if there are more.
	PaneDiff = Method[DiffParams, Patch]{Name: "pane.diff", Route: ToPane, Retry: Safe, Bulky: true}
	// ChangedTurns lists the pane's turns that changed files or still run, oldest first. Each has `turn`,
	// `prompt`, `startedAt`, `running`, `late`, `sharedWith`, `broughtInCommits` and `undone`.
	ChangedTurns = Method[PaneRef, []ChangedTurn]{Name: "changes.turns", Route: ToPane, Retry: Safe}
	// Undo puts back the files that a turn changed. It returns the `turn` and those `files`. Of these, the
	// `merged` have kept their later edits, and the `forced` have had them set aside. The paths in `left`
	// could not be put back.
	Undo = Method[UndoParams, Restored]{Name: "changes.undo", Route: ToPane}
	// Revert puts back one `hunk` of a file, counted from 0. It keeps later edits to the file, or fails
	// with `conflict`. It returns the same as `changes.undo`.
	Revert = Method[RevertParams, Restored]{Name: "changes.revert", Route: ToPane}
	// Redo reverses the pane's last undo or revert that has not been reversed yet. It returns the same as
	// `changes.undo`.
	Redo = Method[RedoParams, Restored]{Name: "changes.redo", Route: ToPane}
)

// CodeNoRepository is the calls' error for a pane outside any repository.
const CodeNoRepository = "no_repository"

// CodeConflict says that two changes to a file cannot be merged, and that nothing was changed.
const CodeConflict = "conflict"

// Since says what changes count from. They count up to the files as they are now.
type Since string

// What changes can count from.
const (
	SinceSession Since = "session" // the start of the pane's first turn
	SinceReview  Since = "review"  // the last [Reviewed], or with none the same as SinceAuto
	SinceHead    Since = "head"    // the last commit
	SinceBase    Since = "base"    // where the branch forked, or with no base the last commit
	// SinceAuto is SinceBase in a worktree, and otherwise SinceSession. Before the first turn that is SinceHead.
	SinceAuto Since = "auto"
)

// LastTurn stands for the id of the pane's latest turn, which may still run.
const LastTurn = "last"

// ChangesParams picks changes by a Turn or by Since. With neither, they count
// from the last commit, or in a worktree from where its branch forked.
type ChangesParams struct {
	Pane  string `json:"pane"`
	Turn  string `json:"turn,omitempty"`
	Since Since  `json:"since,omitempty"`
	// Patch asks for [Changes.Patch].
	Patch bool `json:"patch,omitempty"`
}

// Changes is how two states of a checkout's files differ.
type Changes struct {
	Top     string        `json:"top"`
	Branch  string        `json:"branch"`
	Added   int           `json:"added"`
	Removed int           `json:"removed"`
	Files   []ChangedFile `json:"files"`
	// Omitted counts the files that are not listed, because no snapshot holds them. Skipped names the first of them.
	Omitted int      `json:"omitted"`
	Skipped []string `json:"skipped,omitempty"`
	// Turn is set if these are one turn's changes. Otherwise Since is what they do count from.
	Turn  *ChangedTurn `json:"turn"`
	Since Since        `json:"since,omitempty"`
	// Snapshot names the later state, for [Reviewed].
	Snapshot string `json:"snapshot"`
	// Partial is set if the session's first snapshot came late or has expired, so that they count from a later moment.
	Partial bool `json:"partial,omitempty"`
	// Patch is all the changes as git writes them.
	Patch []byte `json:"patch,omitempty"`
}

// ChangedTurn is a turn that has snapshots.
type ChangedTurn struct {
	ID        string     `json:"turn"`
	Prompt    NullString `json:"prompt"` // its first 500 bytes
	StartedAt time.Time  `json:"startedAt"`
	Running   bool       `json:"running"` // so its changes count up to now
	// Late is set if a snapshot was taken so late that the diff may lack some of
	// the turn's edits, or hold some that came after it.
	Late bool `json:"late"`
	// SharedWith are the ids of the panes whose turns ran in the checkout at the same time. The diff has their edits too.
	SharedWith []string `json:"sharedWith"`
	// BroughtInCommits is set if the turn merged, pulled, rebased onto or checked out other commits. The diff has their changes too.
	BroughtInCommits bool `json:"broughtInCommits"`
	Undone           bool `json:"undone"`
}

// ChangedFile is one changed file.
type ChangedFile struct {
	Path    string `json:"path"` // from the top of the checkout
	From    string `json:"from,omitempty"`
	Status  string `json:"status"` // git's letter: A, M, D, R, T, or ? for one that is new and untracked
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Binary  bool   `json:"binary"`
	// Before and After are its two versions. The same pair always has the same [Patch].
	Before FileVersion `json:"before,omitzero"`
	After  FileVersion `json:"after,omitzero"`
	// Viewed is set if this very change was marked with [Viewed].
	Viewed bool `json:"viewed"`
}

// FileVersion is a file's content and mode as git names them. It is zero where there is no file.
type FileVersion struct {
	Mode string `json:"mode"` // 100644, 100755, 120000 for a symlink, or 160000 for a submodule
	// ID with no Mode stands for a file that no snapshot holds.
	ID string `json:"id"`
	// Committed is set if it is as a commit has it, and not as it lay in the checkout.
	Committed bool `json:"committed,omitempty"`
}

// DiffParams names one of the files that [PaneChanges] listed.
type DiffParams struct {
	Pane string      `json:"pane"`
	File ChangedFile `json:"file"`
	// Limit, if set, cuts the patch after that many lines.
	Limit int `json:"limit,omitempty"`
}

// Patch is the diff of one file.
type Patch struct {
	Lines []PatchLine `json:"lines"`
	Cut   bool        `json:"cut"` // the diff goes on past the limit
}

// PatchLine is one line of a patch.
type PatchLine struct {
	Kind   string `json:"kind"`   // "+", "-", " ", or "@" for the heading of a hunk
	Number int    `json:"number"` // in the old file for "-", otherwise in the new one
	Text   string `json:"text"`
	Cut    bool   `json:"cut,omitempty"` // the line goes on past the limit
}

// UndoParams names a turn; with no Turn, the last that changed files and is not undone.
type UndoParams struct {
	Pane string `json:"pane"`
	Turn string `json:"turn,omitempty"`
	// Force also puts back a file whose later edits cannot be kept, and a turn that is
	// late or shared. [Redo] brings all of it back.
	Force bool `json:"force,omitempty"`
}

// RedoParams names the pane.
type RedoParams struct {
	Pane string `json:"pane"`
	// Force sets aside the later edits that cannot be kept. The next [Redo] then reverses this one.
	Force bool `json:"force,omitempty"`
}

// RevertParams names a hunk of a file that [PaneChanges] listed.
type RevertParams struct {
	Pane string      `json:"pane"`
	File ChangedFile `json:"file"`
	// Hunk counts the "@" lines of the file's [Patch] from 0.
	Hunk int `json:"hunk"`
}

// Restored says which files were written or removed.
type Restored struct {
	Turn  NullString `json:"turn"` // null for a hunk
	Files []string   `json:"files"`
	// Merged are those of the files that had changed since, and keep those edits.
	Merged []string `json:"merged"`
	// Forced are those whose later edits were set aside.
	Forced []string `json:"forced"`
	// Left are paths that the turn changed and that cannot be put back, since no snapshot holds them.
	Left []string `json:"left"`
}
