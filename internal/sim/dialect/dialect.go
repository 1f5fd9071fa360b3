// Package dialect is the table that says how one agent looks and what it
// reports, so that package sim can imitate it.
//
//	dialect.go  the table, and the events of a conversation
//	session.go  the session that a table acts on: hooks, transcript, terminal
//	look.go     the screen and its dialogs
//	call.go     calls of tools
//	common.go   the flags and the transcript files that several agents share
//	json.go     building JSON objects
package dialect

import (
	"io"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
)

// Dialect is the table of one agent.
type Dialect struct {
	Version string
	// Model is the one that it uses unless its command line names another.
	Model string
	// ReadArgs reads the command line, and the hooks that are wired, into the session.
	ReadArgs func(*Session, agent.Program, agent.Args)
	// Answer returns what a subcommand prints, or "" for one that is not imitated. It may be nil.
	Answer func(agent.Program, agent.Args) string
	// Serve imitates a subcommand that answers requests, and reports whether the arguments name one. It may be nil.
	Serve func(s *Session, args agent.Args, requests io.Reader, answers io.Writer) bool
	// Open begins the session or finds the one to resume. It sets the session's
	// ID, Transcript and Lines.
	Open func(*Session) error
	// On sends the hooks, status sequences and transcript records of each kind of
	// event, in the agent's own order. A kind that is left out sends nothing.
	On      map[Kind]func(*Session, Event)
	Look    Look
	Dialogs Dialogs
}

// Kind says what happened in a conversation.
type Kind int

// The kinds of event, roughly in order.
const (
	TrustAsked  Kind = iota // the trust dialog shows
	TrustGiven              // it was accepted
	Ready                   // the input box shows, at the start or in a new session
	Queued                  // Text was submitted during a turn
	Prompted                // a turn begins with Text
	Said                    // the model said Text
	Calling                 // the model wants to make Call
	Asking                  // Call's dialog shows
	Allowed                 // it was answered, and the tool runs
	Returned                // the tool has given Call.Output
	Finished                // the turn ended with the answer Text
	Failed                  // the turn failed with Status
	Limited                 // the turn met a usage limit, which lasts Until
	Interrupted             // the turn was cut off; at a dialog, Call is set
	Closing                 // the session ends for a Reason
)

// Event is one thing that happened in a conversation.
type Event struct {
	Kind   Kind
	Text   string
	Call   *Call
	Status int // of HTTP
	Until  time.Time
	Reason Reason
	// WasQueued marks a prompt that was submitted during an earlier turn.
	WasQueued bool
	// MoreQueued marks the end of a turn that another follows at once.
	MoreQueued bool
}

// Reason says why a session ends, in the words of most agents' hooks.
type Reason string

// The reasons.
const (
	Quit      Reason = "prompt_input_exit"
	Cleared   Reason = "clear"
	Signalled Reason = "other"
)

// The statuses of a failed turn that agents tell apart. Taking them from net/http
// would link all of it into hailmux, at a cost of megabytes in every process.
const (
	StatusUnauthorized    = 401
	StatusTooManyRequests = 429
)
