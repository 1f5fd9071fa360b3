package api

// Calls on past sessions.
var (
	// HistorySearch finds sessions, or lists them if `text` has no words. It returns `sessions`,
	// `closest`, `next`, `progress`, `pending` and `warnings`.
	HistorySearch = Method[SearchParams, SearchResults]{Name: "history.search", Retry: Safe, Bulky: true}
	// HistoryRead returns a stretch of a conversation, with its `edits`. With `tokens`, its `turns` have
	// `input`, `cached` and `output`, and the positions `first` and `last`.
	HistoryRead = Method[ExcerptParams, Excerpt]{Name: "history.read", Retry: Safe, Bulky: true}
	// HistoryExport sends a whole conversation as text, piece by piece.
	HistoryExport = Feed[ExportParams, string]{Name: "history.export", Bulky: true}
	// HistoryArchive hides a session, or shows it again.
	HistoryArchive = Method[ArchiveParams, Nothing]{Name: "history.archive", Retry: Safe}
	// HistoryForget erases a session's text from all that hailmux stores. Any `warnings` name the sessions
	// that still quote it.
	HistoryForget = Method[SessionRef, Forgotten]{Name: "history.forget"}
	// HistoryDelete forgets a session and removes the agent's files of it, but only if `confirmed` is
	// true. Either way it returns the `session`, those `files`, and `warnings`.
	HistoryDelete = Method[DeleteParams, Deletion]{Name: "history.delete"}
	// HistoryScripted marks a session as begun by a script. It takes the agent and the whole id, and may
	// come before the transcript exists.
	HistoryScripted = Method[SessionRef, Nothing]{Name: "history.scripted", Retry: Safe}
	// HistoryResume continues or forks a session in a new pane, and returns the same as `pane.open`.
	// `spec` has the parameters of that call. It fails with `folder_gone` if it needs a `cwd` there.
	HistoryResume = Method[ResumeParams, Opened]{Name: "history.resume"}
	// HistoryChanges sends the index's progress whenever a search could give another answer: something was
	// indexed or marked, or a host has replied.
	HistoryChanges = Feed[Nothing, IndexProgress]{Name: "history.changes"}
)

// CodeFolderGone says that a session's folder no longer exists.
const CodeFolderGone = "folder_gone"

// SessionRef names a session by its id, or a unique prefix of it.
type SessionRef struct {
	Host  string `json:"host,omitempty"`
	Agent string `json:"agent,omitempty"`
	ID    string `json:"id"`
}

// SearchParams is a query and the machines to ask. While the query is marked
// as Typing, the call waits for neither the disk nor a host, and [HistoryChanges]
// says when there is more.
type SearchParams struct {
	Query
	Scope Scope `json:"scope,omitempty"`
}

// Scope says which machines to ask. The default is all of them.
type Scope string

// The narrower scopes.
const (
	ScopeLocal Scope = "local"
	ScopeHosts Scope = "hosts"
)

// SearchResults is a page of sessions from every machine that has answered.
type SearchResults struct {
	Page
	// Progress has Done below Total while the index is being built.
	Progress IndexProgress `json:"progress"`
	// Pending names the hosts that have not answered yet.
	Pending  []string `json:"pending,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// ExcerptParams picks a page of a session.
type ExcerptParams struct {
	SessionRef
	Window
}

// ExportParams picks a session and a format: "markdown" (the default), "text" or "json".
type ExportParams struct {
	SessionRef
	Format string `json:"format,omitempty"`
	All    bool   `json:"all,omitempty"`
}

// ArchiveParams hides a session, or shows it again.
type ArchiveParams struct {
	SessionRef
	Archived bool `json:"archived"`
}

// DeleteParams picks a session. Confirmed says that a person has agreed to lose it.
type DeleteParams struct {
	SessionRef
	Confirmed bool `json:"confirmed,omitempty"`
}

// Deletion is a session, and the agent's files and folders that go with it.
type Deletion struct {
	Session  Session  `json:"session"`
	Files    []string `json:"files"`
	Warnings []string `json:"warnings,omitempty"`
}

// Forgotten names the sessions that still quote one that was forgotten.
type Forgotten struct {
	Warnings []string `json:"warnings,omitempty"`
}

// ResumeParams continues a session.
type ResumeParams struct {
	SessionRef
	// Spec is for the new pane. Its Fork and placement count, and its Cwd
	// replaces the session's folder. Agent and Resume are filled in.
	Spec Spec `json:"spec"`
}
