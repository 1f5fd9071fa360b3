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
	ID             string     `json:"id"`             // its id, such as "p3", or "HOST:p3" on another machine
	Name           string     `json:"name"`           // its name
	Host           NullString `json:"host"`           // the host that it runs on, or null for this machine
	Agent          NullString `json:"agent"`          // its agent, or null for a shell or a command
	State          State      `json:"state"`          // what it is doing
	Unseen         bool       `json:"unseen"`         // true if it has news that nobody has looked at
	Since          time.Time  `json:"since"`          // when it entered that state
	Question       *Question  `json:"question"`       // the question that it waits at, or null
	Error          *Failure   `json:"error"`          // why its last turn failed, or null
	LastMessage    NullString `json:"lastMessage"`    // the agent's last message, or null
	Background     int        `json:"background"`     // the number of its jobs in the background
	Queued         int        `json:"queued"`         // the number of its queued prompts
	Scheduled      int        `json:"scheduled"`      // how many of those wait for their time
	HeldBy         NullString `json:"heldBy"`         // what holds its queue, or null
	SessionID      NullString `json:"sessionId"`      // the agent's session, or null
	Model          NullString `json:"model"`          // the agent's model, or null
	PermissionMode NullString `json:"permissionMode"` // the agent's permission mode, or null
	Cwd            string     `json:"cwd"`            // its folder
	Branch         NullString `json:"branch"`         // the git branch there, or null
	PID            *int       `json:"pid"`            // the id of its process, or null
	ExitCode       *int       `json:"exitCode"`       // its exit code, which is 128+N for signal N, or null
	Cols           int        `json:"cols"`           // its width
	Rows           int        `json:"rows"`           // its height
	StaleSince     *time.Time `json:"staleSince"`     // since when its host has been out of reach, or null

	Title      NullString `json:"title"`      // the title that the agent reported, or null
	Tool       NullString `json:"tool"`       // the running tool and what it works on, or null
	Tokens     *int       `json:"tokens"`     // the tokens of context in use, or null unless the agent reports them
	Quiet      bool       `json:"quiet"`      // true if it works, but has shown no sign of life for a while
	CutOff     bool       `json:"cutOff"`     // true if a stop or a reboot ended its last turn
	Transcript NullString `json:"transcript"` // the path of the agent's transcript, or null
	Effort     NullString `json:"effort"`     // the effort that it was started with or that was chosen since, or null
	Profile    NullString `json:"profile"`    // the profile that it was started with, or null
	Command    []string   `json:"command"`    // the words of its command, or null for an agent and for the default shell
	Project    string     `json:"project"`    // the main folder of its repository, or else its own folder
	Added      *int       `json:"added"`      // how many lines its checkout has added, or null
	Removed    *int       `json:"removed"`    // how many lines its checkout has removed, or null
	Worktree   NullString `json:"worktree"`   // the worktree that hailmux made for it, or null
	WaitsFor   NullString `json:"waitsFor"`   // why it takes no prompt until a person acts, and what to do, or null

	Context *ContextUse `json:"context"` // the tokens that are `used` and the size of the `window`, or null until the agent has told both
	CostUSD *float64    `json:"costUsd"` // what the agent says that its session has cost, or null
	Switch  *Switch     `json:"switch"`  // the `model`, `effort` and `heldBy` of a switch that is not made yet, or null

	Attempt NullString `json:"attempt"` // a text that is the same for all attempts at one prompt in a project, or null

	Work *WorkStatus `json:"work"` // how its checkout stands, or null outside a repository and until git has been asked

	Notification NullString `json:"notification"` // the last notification or bell from its program, or null once somebody has seen the pane

	Activity     *Activity  `json:"activity"`     // what its shell or command is doing, or null for an agent
	Unfinished   bool       `json:"unfinished"`   // true if it has a turn to continue
	Limited      bool       `json:"limited"`      // true if a usage limit ended its last turn
	LimitedUntil *time.Time `json:"limitedUntil"` // when that limit ends, or null
	ContinuesAt  *time.Time `json:"continuesAt"`  // when it will go on by itself, or null
	Subagents    []Subagent `json:"subagents"`    // the work behind its agent, each with `name`, `kind`, `state`, `tool` and `dueAt`
	Parent       NullString `json:"parent"`       // the id of the pane that opened it, or null
	// Popup is true if it was opened as a popup over its `parent`. It is in no tab while that pane is
	// open.
	Popup bool `json:"popup"`

	// SuspendedFrom is `idle`, `done` or `error` if its agent was suspended in that state. Otherwise it is
	// null, also after a stop or a reboot.
	SuspendedFrom NullString `json:"suspendedFrom"`

	HandedTo     NullString `json:"handedTo"`     // the pane that has taken over its work, or null once its own agent runs again
	HandoffError NullString `json:"handoffError"` // why its work was not handed off at its usage limit, or null

	// Setup is null unless its program waits for its worktree's set-up. Then its `error` says why that has
	// stopped, or is null while it runs.
	Setup *Setup `json:"setup"`

	Inbox []Item `json:"inbox"` // its items in the inbox, the snoozed ones too
}

// QueuedNow counts the queued prompts that do not wait for a time.
func (p *Pane) QueuedNow() int { return p.Queued - p.Scheduled }

// Spec says what to run in a new pane: an agent, a command, or else the user's shell.
type Spec struct {
	Agent   string   `json:"agent,omitempty"`   // the agent to start
	Args    []string `json:"args,omitempty"`    // arguments that go to the agent as they are
	Command []string `json:"command,omitempty"` // a command to run in place of an agent. With neither, the pane runs the user's shell

	Name string   `json:"name,omitempty"` // the pane's name
	Host string   `json:"host,omitempty"` // the host to run on
	Cwd  string   `json:"cwd,omitempty"`  // the folder to run in, by default the user's home
	Env  []string `json:"env,omitempty"`  // its environment as a list of KEY=VALUE, by default the caller's
	Cols int      `json:"cols,omitempty"` // its width until a terminal shows it
	Rows int      `json:"rows,omitempty"` // its height until a terminal shows it

	Model     string `json:"model,omitempty"`     // the agent's model
	Effort    string `json:"effort,omitempty"`    // the agent's reasoning effort
	Prompt    string `json:"prompt,omitempty"`    // a first prompt
	Profile   string `json:"profile,omitempty"`   // a profile from the config
	Worktree  string `json:"worktree,omitempty"`  // a branch, for which the pane gets a git worktree of its own
	Trust     bool   `json:"trust,omitempty"`     // accept the agent's folder-trust dialog
	SafeTools bool   `json:"safeTools,omitempty"` // keep the agent's permission checks on, or refuse to start
	Record    string `json:"record,omitempty"`    // a folder in which to record its output and hooks

	Resume     string `json:"resume,omitempty"`     // the id of a session to continue
	Fork       bool   `json:"fork,omitempty"`       // continue in a new session, and leave that one as it is
	CurrentEnv bool   `json:"currentEnv,omitempty"` // continue the session with `env`, and not with the environment that it had

	// Tab is the id of a tab to try first. With no place given, the pane joins a tab of its project that
	// has room.
	Tab    int    `json:"tab,omitempty"`
	NewTab bool   `json:"newTab,omitempty"` // give it a tab of its own
	Beside string `json:"beside,omitempty"` // the id of a pane to split
	Below  bool   `json:"below,omitempty"`  // split that pane downwards

	Owner     int  `json:"owner,omitempty"`     // the pid of a process on the server's machine, whose end closes the pane
	Ephemeral bool `json:"ephemeral,omitempty"` // leave no pane to reopen, and no text in history or in the event log
	Tap       bool `json:"tap,omitempty"`       // keep its output from the first byte, for one call of `pane.output`

	FailOn string `json:"failOn,omitempty"` // text in the output of a shell or a command that says that it has failed
	OKOn   string `json:"okOn,omitempty"`   // text in that output that says that it is well

	// TabName is the tab to join, which is made if it is missing or `newTab` is set. If several have that
	// name, it is the one of the pane's project.
	TabName string `json:"tabName,omitempty"`
	// Split is `right` or `down`. Without `beside`, it splits the last pane of the named tab, or else the
	// caller's pane, or else one of the project.
	Split string `json:"split,omitempty"`
	// Size is the percentage of the split pane that the new one gets. It implies a split.
	Size int `json:"size,omitempty"`
	// ShownTab is the id of the tab that a person is looking at, which is tried first if it has the pane's
	// project.
	ShownTab int `json:"shownTab,omitempty"`

	// For is the pane that the command is run for. The command gets that id as HAILMUX_PANE, and its own
	// pane closes when it succeeds.
	For   string `json:"for,omitempty"`
	Popup bool   `json:"popup,omitempty"` // show it over that pane, and in no tab

	Images []Image `json:"images,omitempty"` // images for the first prompt

	Base    string `json:"base,omitempty"`    // where the worktree's branch starts, which must then be new
	NoSetup bool   `json:"noSetup,omitempty"` // leave out the worktree's set-up
	// NoWait returns before the set-up has ended, and keeps the pane if that fails. By default the call
	// waits, and a failure closes the pane.
	NoWait bool `json:"noWait,omitempty"`
}
