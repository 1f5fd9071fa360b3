package api

// Calls on the worktrees that hailmux made, with or without a pane.
var (
	// WorktreeList returns the worktrees of every project, as `worktree list --json` prints them. `cwd` is
	// a folder of one more project to look in.
	WorktreeList = Method[WorktreeListParams, []WorktreeEntry]{Name: "worktree.list", Retry: Safe}
	// WorktreeRemove removes a worktree in which no pane works. `branch` may also be its path, and `cwd`
	// is a folder of its project. With `force`, it is removed even if work is lost.
	WorktreeRemove = Method[WorktreeRemoveParams, Nothing]{Name: "worktree.remove"}
)

// WorkStatus is how a pane's checkout stands to its base branch, which is the one
// that its work is to be merged into. What git cannot tell is nil.
type WorkStatus struct {
	Base   NullString `json:"base"`
	Ahead  *int       `json:"ahead"`  // commits that the base lacks
	Behind *int       `json:"behind"` // commits that only the base has
	// Merged is true if the branch has commits of its own, and the base has all that they change.
	Merged *bool `json:"merged"`
	// Conflicts are the files in which its commits would conflict with the base's.
	Conflicts []string `json:"conflicts"`
	// InProgress is the git command that has stopped half way: rebase, merge, cherry-pick, revert or am.
	InProgress NullString `json:"inProgress"`
	// Unresolved are the files that have conflicts now.
	Unresolved []string  `json:"unresolved"`
	Overlaps   []Overlap `json:"overlaps"`
	// Check is nil until a check has run.
	Check *CheckStatus `json:"check"`
	// PR is nil unless hailmux has opened or found a pull request for the branch.
	PR *PullRequest `json:"pr"`
}

// MaxWorkFiles is how many files each list in a [WorkStatus] names at most.
const MaxWorkFiles = 100

// Overlap names the files that another pane changes too.
type Overlap struct {
	Pane  string   `json:"pane"`
	Files []string `json:"files"`
}

// Unfinished says in a few words what git has left half done, or is empty. The status may be nil.
func (w *WorkStatus) Unfinished() string {
	switch {
	case w == nil:
		return ""
	case w.InProgress != "":
		return string(w.InProgress) + " unfinished"
	case len(w.Unresolved) > 0:
		return "conflicts unresolved"
	}
	return ""
}

// WorktreeState is what has become of a worktree.
type WorktreeState string

// The states of a worktree.
const (
	WorktreeOK       WorktreeState = "ok"
	WorktreeLocked   WorktreeState = "locked"
	WorktreeMissing  WorktreeState = "missing"  // its folder was deleted, or moved without git
	WorktreeUnlinked WorktreeState = "unlinked" // its repository is no longer where it was
	WorktreeRemoving WorktreeState = "removing" // its removal is under way, or was cut short
)

// WorktreeEntry describes a worktree. What git cannot tell is nil.
type WorktreeEntry struct {
	Project string        `json:"project"`
	Branch  NullString    `json:"branch"`
	Path    string        `json:"path"`
	Panes   []string      `json:"panes"`
	Ahead   *int          `json:"ahead"`
	Dirty   *bool         `json:"dirty"` // it has changed or untracked files
	State   WorktreeState `json:"state"`
}

// WorktreeListParams asks for the worktrees of every project.
type WorktreeListParams struct {
	// Cwd is a folder of one more project to look in, which may have moved.
	Cwd  string `json:"cwd,omitempty"`
	Host string `json:"host,omitempty"`
}

// WorktreeRemoveParams removes a worktree in which no pane works.
type WorktreeRemoveParams struct {
	Branch string `json:"branch"` // or the worktree's absolute path
	// Force removes it even if work is lost. A person must have confirmed it.
	Force bool `json:"force,omitempty"`
	// Cwd keeps the search for the branch to the repository around it, if there is one.
	Cwd  string `json:"cwd,omitempty"`
	Host string `json:"host,omitempty"`
}
