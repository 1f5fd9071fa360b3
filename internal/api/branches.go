package api

// ListBranches lists what a new worktree can have as its [Spec.Base].
var ListBranches = Method[ProjectRef, Branches]{Name: "project.branches", Retry: Safe}

// Branches are those of one repository.
type Branches struct {
	// Current is what the folder has checked out.
	Current string `json:"current"`
	// Names has the local branches and then the remotes', each with the latest commit first.
	Names []string `json:"names"`
}
