package hookstore

import (
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// Status is what is known about an agent. What it has not reported is zero.
// The values that its pointers lead to are never changed, so it can be shared.
// It is stored, as is an [Edge], so the json tags are a file format.
type Status struct {
	State api.State `json:"State"`
	Since time.Time `json:"Since"`
	// Question is set in the state question, and Failure in the state error.
	Question *api.Question `json:"Question"`
	Failure  *api.Failure  `json:"Failure"`
	ExitCode *int          `json:"ExitCode"`

	Session    string `json:"Session"`
	Transcript string `json:"Transcript"`
	Model      string `json:"Model"`
	Mode       string `json:"Mode"` // the permission mode
	Title      string `json:"Title"`
	// Tool and ToolInput name the tool that runs now, such as Bash and npm test.
	Tool        string `json:"Tool"`
	ToolInput   string `json:"ToolInput"`
	LastMessage string `json:"LastMessage"`
	// Background counts the jobs that outlived their turn.
	Background int `json:"Background"`
	// Tokens is the size of the conversation, and Window the most that its model takes.
	Tokens int `json:"Tokens"`
	Window int `json:"Window,omitempty"`

	// Life is the time of the last sign of life. Quiet is true when a working
	// agent has given none for too long.
	Life  time.Time `json:"Life"`
	Quiet bool      `json:"Quiet"`

	// InTurn is true from a TurnStarted edge to its TurnEnded.
	InTurn bool `json:"InTurn"`
	// Ready is true when the agent is between turns and shows its input box
	// with no dialog. Draft is the text in that box.
	Ready bool   `json:"Ready"`
	Draft string `json:"Draft"`
}

// EdgeKind says what an [Edge] marks.
type EdgeKind string

// The kinds of edge. Turns never overlap: each TurnStarted is followed by
// exactly one TurnEnded, before the next.
const (
	// PromptTaken says that the agent has begun on a prompt, which is in Text.
	// It comes after the TurnStarted of its turn, and its time is its hook's,
	// which may be that of a turn that has ended.
	PromptTaken EdgeKind = "prompt"
	// TurnStarted has the prompt in Text, if that is known. A command such as
	// /compact, and a turn that the agent began by itself, have none.
	TurnStarted EdgeKind = "turn.started"
	// TurnEnded has an Outcome, and the last message in Text. A turn lasts
	// until its subagents have ended.
	TurnEnded EdgeKind = "turn.ended"
)

// Outcome is how a turn ended.
type Outcome string

// The outcomes of a turn.
const (
	Done        Outcome = "done"
	Failed      Outcome = "error"
	Interrupted Outcome = "interrupted"
	Exited      Outcome = "exited"
)

// Edge is something that happened once, where a [Status] is how things stand.
type Edge struct {
	Kind    EdgeKind     `json:"Kind"`
	At      time.Time    `json:"At"`
	Text    string       `json:"Text"`
	Outcome Outcome      `json:"Outcome"`
	Failure *api.Failure `json:"Failure"`
	// Turn is the agent's own id for the turn of a prompt or an end, if it gave one.
	Turn string `json:"Turn,omitempty"`
	// Guessed marks an interrupt that neither a hook nor a key of hailmux's vouches for.
	Guessed bool `json:"Guessed,omitempty"`
	// Presumed marks an interrupt or a failure that no hook ties to the turn. That
	// may have finished first, and the agent have gone on to other work.
	Presumed bool `json:"Presumed,omitempty"`
}
