package api

import "slices"

// Calls that land the work in a pane's checkout.
var (
	// PlanLanding says what a merge would do, and changes nothing. It returns `branch`, `base`, `ahead`,
	// `behind`, the count of `uncommitted` files, `conflicts`, and other `obstacles`, each with a `code`
	// and a `message`. It also says whether the merge would be `empty`, and gives a `message` for its
	// commits, `hasCheck`, the `remote`, and why the worktree would be `kept`.
	PlanLanding = Method[PaneRef, LandingPlan]{Name: "land.plan", Route: ToPane, Retry: Safe}
	// Commit commits all changes, and returns what `commit --json` prints.
	Commit = Method[CommitParams, Committed]{Name: "land.commit", Route: ToPane}
	// Sync merges the base's new commits into the pane's branch, and returns what `sync --json` prints.
	Sync = Method[SyncParams, Synced]{Name: "land.sync", Route: ToPane}
	// Merge merges the pane's branch into its base, and returns what `merge --json` prints.
	Merge = Method[MergeParams, Merged]{Name: "land.merge", Route: ToPane}
	// AskAgent has the agent clear what a landing has failed on, and returns the turn. The `code` is
	// `conflict`, `markers`, `hook_failed`, `check_failed` or `unfinished`.
	AskAgent = Method[AskParams, Turn]{Name: "land.ask", Route: ToPane}
)

// Calls on the pull request of a pane's branch.
var (
	// OpenPR pushes the branch, opens a pull request unless one is open, and returns the pull request.
	OpenPR = Method[PRParams, PullRequest]{Name: "pr.open", Route: ToPane}
	// RefreshPR returns the pull request as gh has it now. It fails if hailmux knows of none for the
	// branch.
	RefreshPR = Method[PaneRef, PullRequest]{Name: "pr.refresh", Route: ToPane, Retry: Safe}
	// SendPRCheck gives the failed checks and their logs to the agent, and returns the turn. A repeat gets
	// the same turn.
	SendPRCheck = Method[PaneRef, Turn]{Name: "pr.send", Route: ToPane, Retry: Safe}
)

// The codes of what stands in the way of landing, besides [CodeConflict] and [CodeCheckFailed].
const (
	CodeHookFailed  = "hook_failed"
	CodeMarkers     = "markers" // a file still holds conflict markers
	CodeUncommitted = "uncommitted"
	CodeUnfinished  = "unfinished" // a merge or a rebase in the pane's checkout has stopped half way
	CodeInTheWay    = "in_the_way" // somebody's work would be written over
	CodeNoBase      = "no_base"
	CodeBusy        = "busy" // a turn runs
)

// AgentCanClear reports whether [AskAgent] takes a failure with that code.
func AgentCanClear(code string) bool {
	return slices.Contains([]string{CodeConflict, CodeMarkers, CodeHookFailed, CodeUnfinished, CodeCheckFailed}, code)
}

// LandingPlan is what a merge would do now. Each list names at most [MaxWorkFiles].
type LandingPlan struct {
	Branch NullString `json:"branch"`
	Base   NullString `json:"base"`
	Ahead  int        `json:"ahead"`
	Behind int        `json:"behind"`
	// Uncommitted counts files.
	Uncommitted int      `json:"uncommitted"`
	Conflicts   []string `json:"conflicts"`
	// Empty is set if the base has all the work already.
	Empty bool `json:"empty"`
	// Message sums up the branch's commits.
	Message NullString `json:"message"`
	// HasCheck is set if the project has a check, trusted or not.
	HasCheck bool `json:"hasCheck"`
	// Remote is where a pull request's branch would be pushed.
	Remote NullString `json:"remote"`
	// Kept says why the worktree would stay after a merge that is to close it.
	Kept NullString `json:"kept"`
	// Obstacles are what else would refuse a merge.
	Obstacles []Error `json:"obstacles"`
}

// CommitParams commits all changes.
type CommitParams struct {
	Pane    string `json:"pane"`
	Message string `json:"message"`
}

// Committed is the result of [Commit].
type Committed struct {
	Commit NullString `json:"commit"` // null if there was nothing to commit
}

// SyncParams merges the base's new commits into the pane's branch.
type SyncParams struct {
	Pane string `json:"pane"`
	// KeepConflicts leaves a merge that conflicts unfinished, for a person to resolve.
	KeepConflicts bool `json:"keepConflicts,omitempty"`
}

// Synced is the result of [Sync].
type Synced struct {
	Base      string   `json:"base"`
	Commits   int      `json:"commits"`   // how many were new
	Conflicts []string `json:"conflicts"` // the files that are left to resolve
}

// MergeParams merges the pane's branch into its base.
type MergeParams struct {
	Pane   string `json:"pane"`
	Squash bool   `json:"squash,omitempty"`
	// Message is for files that are not committed, and for a squash. If neither needs it, it is for a merge commit.
	Message string `json:"message,omitempty"`
	NoCheck bool   `json:"noCheck,omitempty"`
	// Close then closes the worktree's panes and removes it.
	Close bool `json:"close,omitempty"`
}

// Merged is the result of [Merge].
type Merged struct {
	Branch string     `json:"branch"`
	Base   string     `json:"base"`
	Commit NullString `json:"commit"` // the base's new one; null if there was nothing to merge
	Closed []string   `json:"closed"` // panes
	// Kept says why the worktree stays, although it was to go.
	Kept NullString `json:"kept"`
}

// AskParams names a failure by its code.
type AskParams struct {
	Pane string `json:"pane"`
	Code string `json:"code"`
}

// PRParams opens a pull request.
type PRParams struct {
	Pane  string `json:"pane"`
	Draft bool   `json:"draft,omitempty"`
	// Message is for files that are not committed, and for a new request's title and text.
	Message string `json:"message,omitempty"`
}

// PRState is what has become of a pull request.
type PRState string

// The states of a pull request.
const (
	PROpen   PRState = "open"
	PRDraft  PRState = "draft"
	PRMerged PRState = "merged"
	PRClosed PRState = "closed"
)

// What the checks of a pull request come to.
const (
	ChecksPending NullString = "pending"
	ChecksPassed  NullString = "passed"
	ChecksFailed  NullString = "failed" // one has, even if others still run
)

// PullRequest is what gh last said of a branch's request.
type PullRequest struct {
	URL    string     `json:"url"`
	Number int        `json:"number"`
	State  PRState    `json:"state"`
	Checks NullString `json:"checks"` // null if it has none
	Failed []string   `json:"failed"` // the names of those that failed
}

// IsOpen reports whether it can still change. It may be nil.
func (pr *PullRequest) IsOpen() bool { return pr != nil && (pr.State == PROpen || pr.State == PRDraft) }

// HasFailed reports whether it is open and a check has failed. It may be nil.
func (pr *PullRequest) HasFailed() bool { return pr.IsOpen() && pr.Checks == ChecksFailed }
