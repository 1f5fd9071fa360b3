package api

// Calls on a person's review of a pane's changes. What they note is stored with the pane.
var (
	// Comments lists the comments that have not been sent, oldest first. Each has `id`, `path`, `lines`,
	// `version` and `text`.
	Comments = Method[PaneRef, []Comment]{Name: "review.comments", Route: ToPane, Retry: Safe, Bulky: true}
	// SaveComment adds a comment that has no `id`, or else replaces the `text` of that one. A comment with
	// no text is deleted. It returns the same as `review.comments`.
	SaveComment = Method[CommentParams, []Comment]{Name: "review.comment", Route: ToPane}
	// SendComments gives all the comments to the agent as one prompt, drops them, and returns the turn.
	SendComments = Method[PaneRef, Turn]{Name: "review.send", Route: ToPane}
	// Viewed sets a file's `viewed` mark, or takes it away. The mark lasts until either version of the
	// file changes.
	Viewed = Method[ViewedParams, Nothing]{Name: "review.viewed", Route: ToPane, Retry: Safe}
	// Reviewed sets the `snapshot` that the changes since the review count from. By default that is the
	// files as they are now.
	Reviewed = Method[ReviewedParams, Nothing]{Name: "review.done", Route: ToPane, Retry: Safe}
)

// Comment is a remark on some lines of a patch. The json tags are a file format too.
type Comment struct {
	ID   string `json:"id"`
	Path string `json:"path"`
	// Lines are the lines of the [Patch] that it is about, as they were then. With none, it is about the file.
	Lines []PatchLine `json:"lines"`
	// Version is the id of the file's [ChangedFile.After] then. In any other, the lines may have moved.
	Version string `json:"version"`
	Text    string `json:"text"`
}

// CommentParams is a comment on a pane's changes.
type CommentParams struct {
	Pane    string  `json:"pane"`
	Comment Comment `json:"comment"`
}

// ViewedParams names one of the files that [PaneChanges] listed.
type ViewedParams struct {
	Pane   string      `json:"pane"`
	File   ChangedFile `json:"file"`
	Viewed bool        `json:"viewed"`
}

// ReviewedParams gives the [Changes.Snapshot] that was reviewed; with none, the files as they are now.
type ReviewedParams struct {
	Pane     string `json:"pane"`
	Snapshot string `json:"snapshot,omitempty"`
}
