package api

// Calls on the folder of a pane, wherever that pane runs.
var (
	PaneChanges = Method[PaneRef, Changes]{Name: "pane.changes", Route: ToPane, Retry: Safe}
	PaneDiff    = Method[DiffParams, Patch]{Name: "pane.diff", Route: ToPane, Retry: Safe}
)

// CodeNoRepository is the calls' error for a pane outside any repository.
const CodeNoRepository = "no_repository"

// DiffParams names one of the files that [PaneChanges] listed.
type DiffParams struct {
	Pane string      `json:"pane"`
	File ChangedFile `json:"file"`
}

// Changes is how a folder's repository differs from its last commit. In a
// worktree that hailmux created it is everything since the branch forked.
type Changes struct {
	Top     string        `json:"top"`
	Branch  string        `json:"branch"`
	Added   int           `json:"added"`
	Removed int           `json:"removed"`
	Files   []ChangedFile `json:"files"`
	Omitted int           `json:"omitted"` // untracked files past the limit
}

// ChangedFile is one changed file.
type ChangedFile struct {
	Path    string `json:"path"` // from the top of the checkout
	From    string `json:"from,omitempty"`
	Status  string `json:"status"` // git's letter: A, M, D, R, T, U, or ? for untracked
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Binary  bool   `json:"binary"` // or untracked and too large to read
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
}
