package history

import (
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/vault"
)

// Calls on past sessions.
var (
	// Search finds sessions, or lists them if the query has no words.
	Search = api.Method[SearchParams, Results]{Name: "history.search"}
	// Read returns a page of a conversation.
	Read = api.Method[ReadParams, vault.Excerpt]{Name: "history.read"}
	// Export sends a whole conversation as a document, piece by piece.
	Export = api.Feed[ExportParams, string]{Name: "history.export"}
	// Archive hides a session, or shows it again.
	Archive = api.Method[ArchiveParams, api.Nothing]{Name: "history.archive"}
	// Forget drops a session's index entry and kept copy.
	Forget = api.Method[Ref, api.Nothing]{Name: "history.forget"}
	// Scripted records that a script began a session. It takes the agent and
	// the whole id, and may come before the transcript exists.
	Scripted = api.Method[Ref, api.Nothing]{Name: "history.scripted"}
	// Resume continues or forks a session in a pane. It fails with
	// [CodeFolderGone] if it needs to be told a folder.
	Resume = api.Method[ResumeParams, api.Opened]{Name: "history.resume"}
	// Changes sends the index's progress whenever asking again could give
	// another answer: something was indexed or marked, or a host has replied.
	Changes = api.Feed[api.Nothing, vault.Progress]{Name: "history.changes"}
)

// CodeFolderGone says that a session's folder no longer exists.
const CodeFolderGone = "folder_gone"

// Ref names a session by its id, or a unique prefix of it.
type Ref struct {
	Host  string `json:"host,omitempty"`
	Agent string `json:"agent,omitempty"`
	ID    string `json:"id"`
}

// RefTo names a session that a search returned.
func RefTo(s vault.Session) Ref { return Ref{Host: string(s.Host), Agent: s.Agent, ID: s.ID} }

// SearchParams is a query and the machines to ask. While the query is marked
// as Typing, the call waits for neither the disk nor a host, and [Changes]
// says when there is more.
type SearchParams struct {
	vault.Query
	Scope Scope `json:"scope,omitempty"`
}

// Scope says which machines to ask. The default is all of them.
type Scope string

// The narrower scopes.
const (
	ScopeLocal Scope = "local"
	ScopeHosts Scope = "hosts"
)

// Results is a page of sessions from every machine that has answered.
type Results struct {
	vault.Page
	// Progress has Done below Total while the index is being built.
	Progress vault.Progress `json:"progress"`
	// Pending names the hosts that have not answered yet.
	Pending  []string `json:"pending,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// ReadParams picks a page of a session.
type ReadParams struct {
	Ref
	vault.Window
}

// ExportParams picks a session and a format: "markdown" (the default), "text" or "json".
type ExportParams struct {
	Ref
	Format string `json:"format,omitempty"`
	All    bool   `json:"all,omitempty"`
}

// ArchiveParams hides a session, or shows it again.
type ArchiveParams struct {
	Ref
	Archived bool `json:"archived"`
}

// ResumeParams continues a session.
type ResumeParams struct {
	Ref
	// Spec is for the new pane. Its Fork and placement count, and its Cwd
	// replaces the session's folder. Agent and Resume are filled in.
	Spec api.Spec `json:"spec"`
}
