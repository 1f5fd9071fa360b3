package api

import "time"

// Calls on prompts, turns and questions.
var (
	// Send queues a prompt, and returns its turn. A repeat with the same `key` gets the first turn. Each
	// of the `images` has its `data` in base64, and a `name` for messages. A pane with no agent gets the
	// text and Enter at once.
	Send = Method[SendParams, Turn]{Name: "turn.send", Route: ToPane, Retry: SafeWithKey}
	// Result returns a turn, by default the latest. With `wait` it returns when the turn has ended, is
	// held, or meets a question. `untilTaken` ends the wait once the agent has the prompt, and
	// `pastQuestions` goes on waiting at a question.
	Result = Method[ResultParams, Turn]{Name: "turn.result", Route: ToPane, Retry: WaitingIfAsked, Bulky: true}
	// Queue returns the queued turns, after an `action` if there is one. `resume` releases the queue, and
	// `clear` empties it. `cancel` drops one `turn`. So does `withdraw`, which does not fail if it is too
	// late.
	Queue = Method[QueueParams, []Turn]{Name: "turn.queue", Route: ToPane, Retry: Safe, Bulky: true}
	// Interrupt stops the running turn, and returns once it has ended.
	Interrupt = Method[PaneRef, Nothing]{Name: "turn.interrupt", Route: InputToPane}
	// Answer answers the open question, and returns once it has closed. Give an `effect` of `allow` or
	// `deny`, or `options` counted from 1, or a free `text`. With `question`, it answers only the one with
	// that id.
	Answer = Method[AnswerParams, Nothing]{Name: "question.answer", Route: InputToPane}
	// Wait waits until the pane is in one of the states in `for`, or has exited. Without `for`, it waits
	// until the agent has stopped. It returns `state`, `heldBy`, `question` and `error`.
	Wait = Method[WaitParams, Waited]{Name: "pane.wait", Route: ToPane, Retry: Waiting}
)

// CodeNoQuestion says that the question is gone or was replaced, and nothing was answered.
const CodeNoQuestion = "no_question"

// CodeUnconfirmed says that hailmux did not see the effect of a key, and did not press it again.
const CodeUnconfirmed = "unconfirmed"

// TurnState is how far a turn has come.
type TurnState string

// The states of a turn. Those from TurnDone on are outcomes.
const (
	TurnQueued      TurnState = "queued"
	TurnSending     TurnState = "sending" // typed, and not yet confirmed by the agent
	TurnRunning     TurnState = "running"
	TurnDone        TurnState = "done"
	TurnFailed      TurnState = "error"
	TurnInterrupted TurnState = "interrupted"
	TurnExited      TurnState = "exited"
	TurnCancelled   TurnState = "cancelled" // taken out of the queue
)

// Ended reports whether s is an outcome.
func (s TurnState) Ended() bool { return s != TurnQueued && s != TurnSending && s != TurnRunning }

// What can hold a queue.
const (
	HeldByQuestion  = "question"
	HeldByDraft     = "draft"
	HeldByScreen    = "screen"  // the agent does not show its input box
	HeldByDisk      = "disk"    // the prompt cannot be saved
	HeldByMode      = "mode"    // the agent skips permission checks that it was to keep
	HeldByLanding   = "landing" // a commit, a sync, a merge or a push is under way in its checkout
	HeldByTime      = "time"    // it is scheduled, and holds no other prompt
	HeldByError     = "error"
	HeldByInterrupt = "interrupt"
	HeldByExit      = "exit"

	HeldByMaxWorking = "max_working" // as many agents work as the config allows
)

// Turn is one prompt and the agent's work on it.
type Turn struct {
	ID     string     `json:"turn"` // unique within its pane
	State  TurnState  `json:"state"`
	Prompt NullString `json:"prompt"` // its first 500 bytes
	// Response is every assistant message of the turn, a blank line between them.
	Response NullString `json:"response"`
	Error    *Failure   `json:"error"`
	// Question is the dialog that keeps the turn from going on.
	Question *Question  `json:"question"`
	HeldBy   NullString `json:"heldBy"`
	// CutOff marks a turn that a restart, a stop or a reboot interrupted.
	CutOff    bool       `json:"cutOff"`
	SessionID NullString `json:"sessionId"`
	StartedAt *time.Time `json:"startedAt"`
	EndedAt   *time.Time `json:"endedAt"`
	// Steer marks a prompt that is for the running turn.
	Steer  bool       `json:"steer"`
	Images int        `json:"images"`
	SendAt *time.Time `json:"sendAt"`
}

// SendParams is a prompt for a pane.
type SendParams struct {
	Pane string `json:"pane"`
	Text string `json:"text"`
	// Command lets a leading / or ! mean what it does to the agent.
	Command bool `json:"command,omitempty"`
	// Steer gives the text to the running turn. With none, it is a plain prompt.
	Steer  bool    `json:"steer,omitempty"`
	Images []Image `json:"images,omitempty"`
	// At keeps the prompt out of the queue's way until then.
	At time.Time `json:"at,omitzero"`
	// Key makes the call safe to repeat: a second with the same key returns the first's turn.
	Key string `json:"key,omitempty"`
}

// ResultParams names a turn; with no Turn, the latest.
type ResultParams struct {
	Pane string `json:"pane"`
	Turn string `json:"turn,omitempty"`
	// Wait returns only when the turn has ended, meets a question, or is held
	// by an error, an interrupt or an exit.
	Wait bool `json:"wait,omitempty"`
	// UntilTaken ends the wait as soon as the agent has taken the prompt.
	UntilTaken bool `json:"untilTaken,omitempty"`
	// PastQuestions leaves questions to somebody else and goes on waiting.
	PastQuestions bool `json:"pastQuestions,omitempty"`
}

// The actions on a queue.
const (
	QueueResume = "resume"
	QueueClear  = "clear"
	// QueueWithdraw takes out the one prompt that is named, unless it has been typed.
	QueueWithdraw = "withdraw"
	// QueueCancel is QueueWithdraw, but fails if it is too late for that.
	QueueCancel = "cancel"
)

// QueueParams lists a queue, after an action if there is one.
type QueueParams struct {
	Pane   string `json:"pane"`
	Action string `json:"action,omitempty"`
	Turn   string `json:"turn,omitempty"`
}

// AnswerParams is an answer: an Effect, Options, or Text alone.
type AnswerParams struct {
	Pane string `json:"pane"`
	// Question binds the answer to the question that was seen. Empty means the one open now.
	Question string `json:"question,omitempty"`
	// Effect is EffectAllow or EffectDeny.
	Effect Effect `json:"effect,omitempty"`
	// Options count from 1.
	Options []int `json:"options,omitempty"`
	// Text is a free answer, or the instruction that follows a denial.
	Text string `json:"text,omitempty"`
	// Always permits an option with EffectAlways, and makes EffectAllow choose it.
	Always bool `json:"always,omitempty"`
}

// WaitParams says what to wait for.
type WaitParams struct {
	Pane string  `json:"pane"`
	For  []State `json:"for,omitempty"`
}

// Waited is where a wait ended.
type Waited struct {
	State    State      `json:"state"`
	HeldBy   NullString `json:"heldBy"`
	Question *Question  `json:"question"`
	Error    *Failure   `json:"error"`
}
