package api

// ListBranches returns the `current` branch in `cwd`, and the `names` of all branches. The local ones
// come before the remote ones, and each group has the latest commit first. It ignores `file`.
var ListBranches = Method[ProjectRef, Branches]{Name: "project.branches", Retry: Safe}

// Branches are those of one repository.
type Branches struct {
	// Current is what the folder has checked out.
	Current string `json:"current"`
	// Names has the local branches and then the remotes', each with the latest commit first.
	Names []string `json:"names"`
}
