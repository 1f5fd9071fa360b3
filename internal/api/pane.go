package api

import (
	"encoding/json"
	"time"
)

// State is what a pane is doing.
type State string

// The states of a pane.
const (
	StateStarting  State = "starting"
	StateIdle      State = "idle"
	StateWorking   State = "working"
	StateQuestion  State = "question"
	StateDone      State = "done"
	StateError     State = "error"
	StateExited    State = "exited"
	StateSuspended State = "suspended"
)

// States returns every state.
func States() []State {
	return []State{StateStarting, StateIdle, StateWorking, StateQuestion, StateDone, StateError, StateExited, StateSuspended}
}

// WantsAttention reports whether a change to s is news for a person.
func (s State) WantsAttention() bool {
	return s == StateQuestion || s == StateDone || s == StateError
}

// NullString is a string that is null in JSON when it is empty.
type NullString string

// MarshalJSON writes the empty string as null.
func (s NullString) MarshalJSON() ([]byte, error) {
	if s == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(s))
}

// QuestionKind is what a dialog is about.
type QuestionKind string

// The kinds of question.
const (
	KindPermission QuestionKind = "permission"
	KindQuestion   QuestionKind = "question"
	KindTrust      QuestionKind = "trust"
	KindAuth       QuestionKind = "auth"
	KindDialog     QuestionKind = "dialog"
)

// Effect is what choosing an option does. It is empty for a plain choice.
type Effect = NullString

// The effects of an option.
const (
	EffectAllow  Effect = "allow"
	EffectAlways Effect = "always"
	EffectDeny   Effect = "deny"
	EffectText   Effect = "text" // takes a free answer
)

// Question is a dialog that waits for a person.
type Question struct {
	ID      string       `json:"id"`
	Kind    QuestionKind `json:"kind"`
	Tool    NullString   `json:"tool"`
	Text    string       `json:"text"`
	Options []Option     `json:"options"`
	// Detail is the diff, file content or plan that Text is about.
	Detail string `json:"detail,omitempty"`
	// Notes is what else the agent's dialog shows, such as a warning or a reason.
	Notes string `json:"notes,omitempty"`
	// Multiple is set when several options may be chosen.
	Multiple bool `json:"multiple,omitempty"`
}

// Option is one answer to a question.
type Option struct {
	Label       string `json:"label"`
	Effect      Effect `json:"effect"`
	Description string `json:"description,omitempty"`
}

// FailureKind is why a turn failed.
type FailureKind string

// The kinds of failure.
const (
	FailureAuth      FailureKind = "auth"
	FailureRateLimit FailureKind = "rate_limit"
	FailureOther     FailureKind = "other"
)

// Failure describes a failed turn.
type Failure struct {
	Kind FailureKind `json:"kind"`
	Text string      `json:"text"`
}

// ContextUse is how much of its model's context a conversation takes, in tokens.
type ContextUse struct {
	Used   int `json:"used"`
	Window int `json:"window"`
}

// Pane describes a pane. Its text comes from agents and people, unfiltered.
type Pane struct {
	ID             string     `json:"id"` // "p3", or "HOST:p3" on another machine
	Name           string     `json:"name"`
	Host           NullString `json:"host"`
	Agent          NullString `json:"agent"`
	State          State      `json:"state"`
	Unseen         bool       `json:"unseen"`
	Since          time.Time  `json:"since"`
	Question       *Question  `json:"question"`
	Error          *Failure   `json:"error"`
	LastMessage    NullString `json:"lastMessage"`
	Background     int        `json:"background"`
	Queued         int        `json:"queued"`
	Scheduled      int        `json:"scheduled"` // those of the queued prompts that wait for their time
	HeldBy         NullString `json:"heldBy"`
	SessionID      NullString `json:"sessionId"`
	Model          NullString `json:"model"`
	PermissionMode NullString `json:"permissionMode"`
	Cwd            string     `json:"cwd"`
	Branch         NullString `json:"branch"`
	PID            *int       `json:"pid"`
	ExitCode       *int       `json:"exitCode"`
	Cols           int        `json:"cols"`
	Rows           int        `json:"rows"`
	StaleSince     *time.Time `json:"staleSince"`

	Title      NullString `json:"title"`
	Tool       NullString `json:"tool"`   // the running tool and what it works on
	Tokens     *int       `json:"tokens"` // the context in use, where the agent reports it
	Quiet      bool       `json:"quiet"`  // working, with no sign of life for a while
	CutOff     bool       `json:"cutOff"` // its last turn was ended by a stop or a reboot
	Transcript NullString `json:"transcript"`
	Effort     NullString `json:"effort"`
	Profile    NullString `json:"profile"`
	Command    []string   `json:"command"` // null for an agent and for the default shell
	Project    string     `json:"project"` // the repository's main folder, or else Cwd
	Added      *int       `json:"added"`   // lines changed since the last commit
	Removed    *int       `json:"removed"`
	Worktree   NullString `json:"worktree"` // set if hailmux created it
	WaitsFor   NullString `json:"waitsFor"` // why it takes no prompt until a person acts, and what to do

	Context *ContextUse `json:"context"` // null until the agent has told both numbers
	CostUSD *float64    `json:"costUsd"` // the session's, if the agent reports one
	Switch  *Switch     `json:"switch"`  // a change of model or effort that is not made yet

	// Attempt is the same for agents that began with one prompt, each in a worktree.
	Attempt NullString `json:"attempt"`

	Work *WorkStatus `json:"work"` // null outside a repository, and until git has been asked

	// Notification is the last from its program, or a bell, until somebody has seen the pane.
	Notification NullString `json:"notification"`

	Activity     *Activity  `json:"activity"`     // null for an agent
	Unfinished   bool       `json:"unfinished"`   // it has a turn to continue
	Limited      bool       `json:"limited"`      // a usage limit ended its last turn
	LimitedUntil *time.Time `json:"limitedUntil"` // when its usage limit ends, if that is known
	ContinuesAt  *time.Time `json:"continuesAt"`  // when it goes on with nobody asking
	Subagents    []Subagent `json:"subagents"`
	Parent       NullString `json:"parent"` // the pane that opened it
	Popup        bool       `json:"popup"`  // it lies over its parent, and is in no tab until that closes

	// SuspendedFrom is the state in which a suspended agent rested. It is null after a stop or a reboot that ended it.
	SuspendedFrom NullString `json:"suspendedFrom"`

	HandedTo     NullString `json:"handedTo"`     // the pane that has taken over its work, until its agent runs again
	HandoffError NullString `json:"handoffError"` // why its work was not handed off at its usage limit

	Setup *Setup `json:"setup"` // null unless its program waits for its worktree's set-up

	Inbox []Item `json:"inbox"` // what in it waits for a person
}

// QueuedNow counts the queued prompts that do not wait for a time.
func (p *Pane) QueuedNow() int { return p.Queued - p.Scheduled }

// Spec says what to run in a new pane: an agent, a command, or else the user's shell.
type Spec struct {
	Agent   string   `json:"agent,omitempty"`
	Args    []string `json:"args,omitempty"` // for the agent, as they are
	Command []string `json:"command,omitempty"`

	Name string   `json:"name,omitempty"`
	Host string   `json:"host,omitempty"`
	Cwd  string   `json:"cwd,omitempty"` // default: the user's home
	Env  []string `json:"env,omitempty"` // default: the caller's
	Cols int      `json:"cols,omitempty"`
	Rows int      `json:"rows,omitempty"`

	Model     string `json:"model,omitempty"`
	Effort    string `json:"effort,omitempty"`
	Prompt    string `json:"prompt,omitempty"`
	Profile   string `json:"profile,omitempty"`
	Worktree  string `json:"worktree,omitempty"` // a branch
	Trust     bool   `json:"trust,omitempty"`
	SafeTools bool   `json:"safeTools,omitempty"`
	Record    string `json:"record,omitempty"` // a folder

	Resume string `json:"resume,omitempty"` // a session's id
	Fork   bool   `json:"fork,omitempty"`
	// CurrentEnv resumes the session with Env, and not with the environment that it had.
	CurrentEnv bool `json:"currentEnv,omitempty"`

	// With none of these, the pane joins a tab of its project that has room for it.
	// Tab is a tab to try first, by its id. NewTab asks for a tab of its own.
	Tab    int  `json:"tab,omitempty"`
	NewTab bool `json:"newTab,omitempty"`
	// Beside is the id of a pane to split, downwards if Below is set.
	Beside string `json:"beside,omitempty"`
	Below  bool   `json:"below,omitempty"`

	// Owner is a process on the server's machine whose end closes the pane.
	Owner int `json:"owner,omitempty"`
	// Ephemeral panes cannot be reopened, and leave no text in history or in the event log.
	Ephemeral bool `json:"ephemeral,omitempty"`
	// Tap keeps the pane's output from its first byte for one [Output] call.
	Tap bool `json:"tap,omitempty"`

	// FailOn and OKOn are texts by which the output of a shell or a command says that it has failed, or is well.
	FailOn string `json:"failOn,omitempty"`
	OKOn   string `json:"okOn,omitempty"`

	// TabName is the tab to join, which is made if it is missing. Of several with
	// that name it is the one of the pane's project. With NewTab it is always made.
	TabName string `json:"tabName,omitempty"`
	// Split is [SplitRight] or [SplitDown]. Without Beside it splits the last pane of
	// the tab that is named, or else the caller's pane, or else one of the project.
	Split string `json:"split,omitempty"`
	// Size is the percentage of the split pane that the new one gets. It implies a split.
	Size int `json:"size,omitempty"`
	// ShownTab is the id of the tab that a person is looking at. It is tried first if it has the pane's project.
	ShownTab int `json:"shownTab,omitempty"`

	// For is the pane that Command is run for. The command gets its id as HAILMUX_PANE,
	// and its own pane closes when it succeeds. With Popup it lies over that pane, in no tab.
	For   string `json:"for,omitempty"`
	Popup bool   `json:"popup,omitempty"`

	Images []Image `json:"images,omitempty"` // for the prompt

	// Base is where the worktree's branch starts, which must then be new.
	Base string `json:"base,omitempty"`
	// NoSetup leaves out the worktree's set-up. With NoWait the call does not wait for that, and the pane stays if it fails.
	NoSetup bool `json:"noSetup,omitempty"`
	NoWait  bool `json:"noWait,omitempty"`
}
