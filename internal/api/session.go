package api

import "time"

// Session describes a conversation with an agent. Title and Snippet are one
// line each and free of control codes; other text is as the transcript has it.
type Session struct {
	Agent     string     `json:"agent"`
	ID        string     `json:"id"`
	Host      NullString `json:"host"`
	Title     NullString `json:"title"`
	Cwd       NullString `json:"cwd"`
	Branch    NullString `json:"branch"`
	Model     NullString `json:"model"`
	StartedAt time.Time  `json:"startedAt"`
	UpdatedAt time.Time  `json:"updatedAt"`
	// Messages counts the prompts and answers of the conversation as it stands.
	Messages int    `json:"messages"`
	Path     string `json:"path"`
	// Kept is set when the agent's file is gone and the session is read from a copy.
	Kept     bool       `json:"kept"`
	Scripted bool       `json:"scripted"`
	Archived bool       `json:"archived"`
	Pane     NullString `json:"pane"`

	// The rest is set by a search. Matches are places in Snippet, and At is
	// where Snippet stands in the conversation.
	Snippet NullString `json:"snippet"`
	Matches []Range    `json:"matches,omitempty"`
	At      Position   `json:"at,omitempty"`
	// Score is higher for a better match. It says nothing across queries.
	Score int `json:"score,omitempty"`
}

// Ref returns the reference that names the session in a call.
func (s Session) Ref() SessionRef {
	return SessionRef{Host: string(s.Host), Agent: s.Agent, ID: s.ID}
}

// Range is a stretch of a string, in bytes.
type Range struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Position is a place in a conversation. Only the vault can read it.
type Position string

// Query picks sessions. With no words in Text it lists them, newest first.
type Query struct {
	// Text is words, "phrases" and prefixes*, all of which must match, and
	// filters, which replace the fields below: agent:, project:, branch:,
	// model:, file:, session:, since:, before:, is:archived and is:scripted.
	Text string `json:"text,omitempty"`
	// Typing says that Text is still being typed, so its last word is a prefix.
	Typing bool `json:"typing,omitempty"`
	// Hurry asks for the first results within a frame: see [Page.Partial].
	Hurry bool `json:"hurry,omitempty"`

	Agent string `json:"agent,omitempty"`
	Cwd   string `json:"cwd,omitempty"` // that folder and below
	// Also is more folders that count as Cwd does, such as a project's worktrees.
	Also  []string  `json:"also,omitempty"`
	Since time.Time `json:"since,omitzero"`
	// Archived adds the archived sessions, and SkipScripted leaves out those
	// that a script began.
	Archived     bool `json:"archived,omitempty"`
	SkipScripted bool `json:"skipScripted,omitempty"`

	Limit  int    `json:"limit,omitempty"` // 0 for all
	Cursor string `json:"cursor,omitempty"`
}

// Page is the sessions that a query picked, and the cursor for the rest.
type Page struct {
	Sessions []Session  `json:"sessions"`
	Next     NullString `json:"next"`
	// Closest is the sessions that come nearest to a query that none matches.
	Closest []Session `json:"closest"`
	// Partial is set if a hurried search ran out of time. Asking again without
	// Hurry may give more sessions and snippets, and move those up whose words
	// stand close together in what tools wrote.
	Partial bool `json:"partial,omitempty"`
}

// EmptyPage returns a page whose lists are empty in JSON, and not null.
func EmptyPage() Page { return Page{Sessions: []Session{}, Closest: []Session{}} }

// Listed returns the sessions to show: those that match, or else the closest.
func (p Page) Listed() []Session {
	if len(p.Sessions) > 0 {
		return p.Sessions
	}
	return p.Closest
}

// IndexProgress says how many bytes of transcripts are indexed.
type IndexProgress struct {
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
}

// MessageKind says who or what a message comes from.
type MessageKind string

// The kinds of message.
const (
	MessagePrompt     MessageKind = "prompt"     // typed by a person
	MessageCommand    MessageKind = "command"    // a typed / or ! command
	MessageAnswer     MessageKind = "answer"     // the agent's words
	MessageThinking   MessageKind = "thinking"   // its reasoning
	MessageToolCall   MessageKind = "toolCall"   // a tool's input
	MessageToolResult MessageKind = "toolResult" // a tool's output
	MessageNotice     MessageKind = "notice"     // a compaction, an interrupt or a failure
)

// Message is one piece of a conversation. Its text is as the transcript has it.
type Message struct {
	// At is the position of its record, which may hold several messages.
	At     Position    `json:"at"`
	Kind   MessageKind `json:"kind"`
	Time   time.Time   `json:"time,omitzero"`
	Text   string      `json:"text"`
	Tool   string      `json:"tool,omitempty"`
	CallID string      `json:"callId,omitempty"`
	Failed bool        `json:"failed,omitempty"`
	// Edits are the changes that a tool call asks for; its result says whether they
	// were made. If they stand in a script or a command, Script is the rest of that.
	Edits  []Edit `json:"edits,omitempty"`
	Script string `json:"script,omitempty"`
	// Number counts the prompts of the conversation as it stands, from 1. Any other message has none.
	Number int `json:"number,omitempty"`
	// Cut is how many bytes of Text were left out of a page.
	Cut      int  `json:"cut,omitempty"`
	Rewound  bool `json:"rewound,omitempty"`
	Subagent bool `json:"subagent,omitempty"`
}

// Edit is a change to one file. A line's Number is 0 where the call does not tell it.
type Edit struct {
	Path    string      `json:"path"`
	MovedTo string      `json:"movedTo,omitempty"`
	Deleted bool        `json:"deleted,omitempty"`
	Lines   []PatchLine `json:"lines"`
}

// Window picks a page of a conversation: about Before messages that precede a
// position, and After messages from it on. A page never splits a record.
type Window struct {
	// At is a position, [PositionStart], or empty for the end.
	At     Position `json:"at,omitempty"`
	Before int      `json:"before,omitempty"`
	After  int      `json:"after,omitempty"`
	// All adds rewound branches and subagents.
	All bool `json:"all,omitempty"`
	// Find first moves At to the next record that matches a query, as it is
	// being typed, or to the one before with Backward.
	Find     string `json:"find,omitempty"`
	Backward bool   `json:"backward,omitempty"`
	// Tokens asks for [Excerpt.Turns].
	Tokens bool `json:"tokens,omitempty"`
}

// PositionStart is the position of a conversation's first message.
const PositionStart Position = "start"

// Excerpt is a page of a conversation.
type Excerpt struct {
	Session  Session   `json:"session"`
	Messages []Message `json:"messages"`
	// Focus is the index of the first message at or after the window's position.
	Focus int `json:"focus"`
	// Found is false, and the page empty, if Find matched nothing.
	Found bool `json:"found"`
	// All is set if it was asked for, or if the position needed it. Pass it on
	// when reading further.
	All bool `json:"all"`
	// Reading Before from First, or After from End, continues the page. End
	// stays good while the session grows.
	First      Position `json:"first"`
	End        Position `json:"end"`
	MoreBefore bool     `json:"moreBefore"`
	MoreAfter  bool     `json:"moreAfter"`
	// Turns has the whole of each turn that the page touches, if the window asked for it.
	Turns []TurnTokens `json:"turns,omitempty"`
}

// TurnTokens is what the requests from one prompt to the next have used together.
type TurnTokens struct {
	// First and Last are the positions of the prompt and of the turn's last message.
	First Position `json:"first"`
	Last  Position `json:"last"`
	// Input includes Cached, the tokens that were read from a cache.
	Input  int64 `json:"input"`
	Cached int64 `json:"cached"`
	Output int64 `json:"output"`
}
