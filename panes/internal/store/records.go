package store

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/activity"
)

// The documents, beside one for each pane under the pane's id. The json tags in
// this file are their format; the Go names are free to change.
const (
	WorkspaceName = "desk"   // holds a [Workspace]
	ClosedName    = "closed" // holds a list of [Pane], oldest first
)

const (
	// Version is that of every document.
	Version = 2
	// OldVersion is the first release's. It has no appended edits, and a pane holds its turns itself.
	OldVersion = 1
)

// Pane is what is stored of a pane. Its slices and pointers are replaced, never changed in place.
type Pane struct {
	ID      string  `json:"id"`
	Name    string  `json:"name"`
	Launch  Launch  `json:"recipe"`
	Session Session `json:"session,omitzero"`
	// EarlierSessions are those that it held before.
	EarlierSessions []string `json:"earlier,omitempty"`
	Cols            int      `json:"cols"`
	Rows            int      `json:"rows"`
	Ephemeral       bool     `json:"ephemeral,omitempty"`
	Owner           proc.ID  `json:"owner,omitzero"`
	// FitsPlace is false from when a program has chosen the size until a terminal here
	// shows the pane. So it is for a pane of the first release, whose size may have been chosen.
	FitsPlace bool `json:"fitsPlace,omitempty"`
	// Parent is the pane whose process opened this one.
	Parent string `json:"parent,omitempty"`
	// For is the pane that its command is run for, and Popup is set if it was opened over that one.
	For   string `json:"for,omitempty"`
	Popup bool   `json:"popup,omitempty"`
	// Above is set if an agent opened it. It has that agent's pane last, after those that were above that one.
	Above []string `json:"above,omitempty"`

	Handoff Handoff `json:"handoff,omitzero"`
	Setup   *Setup  `json:"setup,omitempty"`
	Source  Source  `json:"source,omitzero"`

	Process    proc.ID     `json:"process,omitzero"`
	Started    time.Time   `json:"started,omitzero"`
	ShellAgent *ShellAgent `json:"guest,omitempty"`
	// Left is what was still in the session of Process when that exited.
	Left []proc.ID `json:"left,omitempty"`
	// Settled is set once an exit is known not to be part of the machine shutting down.
	Settled bool `json:"settled,omitempty"`
	// Suspended is set from when a resting agent is suspended until it has woken.
	Suspended bool `json:"suspended,omitempty"`

	State  api.State    `json:"state,omitempty"` // as last announced
	Unseen bool         `json:"unseen,omitempty"`
	Modes  []byte       `json:"modes,omitempty"` // the terminal's, which change more often than its screen is stored
	Inbox  inbox.Ledger `json:"inbox,omitzero"`
	// HookMarks tell a hook that comes twice.
	HookMarks    []int64         `json:"hooks,omitempty"`
	Conversation json.RawMessage `json:"talk,omitempty"`
	Activity     activity.Record `json:"activity,omitzero"`
	Cost         Cost            `json:"cost,omitzero"`
}

// Cost is what an agent last said that a session has cost. It may say so
// before any hook has made that session the pane's.
type Cost struct {
	Session string  `json:"session"`
	USD     float64 `json:"usd"`
}

// Launch is how to start a pane's process again.
type Launch struct {
	Agent     string   `json:"agent,omitempty"`
	Args      []string `json:"args,omitempty"` // without a first prompt
	Command   []string `json:"command,omitempty"`
	Model     string   `json:"model,omitempty"`
	Effort    string   `json:"effort,omitempty"`
	Profile   string   `json:"profile,omitempty"`
	SafeTools bool     `json:"safeTools,omitempty"`
	Cwd       string   `json:"cwd"`
	Worktree  string   `json:"worktree,omitempty"`
	// Attempt is a short hash of the first prompt of an agent in a worktree.
	Attempt string `json:"attempt,omitempty"`
	// ThenShell is set for an agent that was started from a shell, and gives way to one again.
	ThenShell bool `json:"thenShell,omitempty"`
	// ShellEnv is the environment of that shell. Without it, that is the agent's.
	ShellEnv *launch.Environment `json:"shellEnv,omitempty"`
	Wrapper  launch.Wrapper      `json:"wrapper,omitzero"`
	// Scripted is set for a session that a run began.
	Scripted bool              `json:"scripted,omitempty"`
	Patterns activity.Patterns `json:"patterns,omitzero"`

	launch.Environment
}

// IsShell reports whether it starts the user's shell.
func (l Launch) IsShell() bool { return l.Agent == "" && len(l.Command) == 0 }

// Session is the conversation that a pane's agent holds.
type Session struct {
	ID string `json:"id,omitempty"`
	// Written is set once the agent has a transcript of it. Before, it cannot be resumed.
	Written bool `json:"written,omitempty"`
	// ForkOf is what to fork again while this one is not written.
	ForkOf string `json:"forkOf,omitempty"`
	// Cut stands in place of ForkOf for a fork that ends before one of the prompts.
	Cut Cut `json:"cut,omitzero"`
	// Fresh is set while a fork that was written ahead of its process has had no turn.
	Fresh bool `json:"fresh,omitempty"`

	// Last is what the session had last, which counts over the launch's.
	Last agent.SessionSettings `json:"last,omitzero"`
	// Wanted is a model or an effort that it has yet to switch to.
	Wanted agent.SessionSettings `json:"wanted,omitzero"`
	// ReadAt is when its transcript last added to that.
	ReadAt time.Time `json:"readAt,omitzero"`
	// Restoring is set while the agent has yet to report that it keeps the permission checks that Last has.
	Restoring bool `json:"restoring,omitempty"`
	// OwesPlanMode is set while the agent has yet to show the plan mode that Last has.
	OwesPlanMode bool `json:"owesPlanMode,omitempty"`
	// Process is the agent's own, beneath any wrapper, once a hook has told.
	Process proc.ID `json:"process,omitzero"`
}

// Parent is the session that it was forked from, or "".
func (s Session) Parent() string { return cmp.Or(s.ForkOf, s.Cut.Of) }

// HasBegun reports whether it has had a turn of its own.
func (s Session) HasBegun() bool { return s.Written && !s.Fresh }

// Cut is a place in a session, as its agent names it.
type Cut struct {
	Of string `json:"of"`
	At string `json:"at"`
}

// ShellAgent is an agent that was started from a pane's shell.
type ShellAgent struct {
	Agent   string   `json:"agent"`
	Args    []string `json:"args,omitempty"`
	Cwd     string   `json:"cwd"`
	Process proc.ID  `json:"process"`

	Wrapper launch.Wrapper `json:"wrapper,omitzero"`
	// Moved is set once its session has left the folder that it was started in.
	Moved bool `json:"moved,omitempty"`
	// Starter is the process whose environment this is: the wrapper's, or else the agent's.
	Starter proc.ID `json:"starter,omitzero"`
	launch.Environment
}

// Agent names the agent in the pane, however it was started, or is "".
func (p Pane) Agent() string {
	if p.ShellAgent != nil {
		return p.ShellAgent.Agent
	}
	return p.Launch.Agent
}

// IsSuspended reports whether its agent was suspended at rest, and not by a stop or a reboot. Its screen is then kept.
func (p Pane) IsSuspended() bool { return p.Suspended && p.State == api.StateSuspended }

// HoldsShellAgent reports whether a is the agent that runs in the pane's shell.
func (p Pane) HoldsShellAgent(a *ShellAgent) bool {
	return a != nil && p.ShellAgent != nil && p.ShellAgent.Process == a.Process
}

// AgentProcess is the process of that agent, or zero.
func (p Pane) AgentProcess() proc.ID {
	if p.ShellAgent != nil {
		return p.ShellAgent.Process
	}
	if p.Launch.Agent != "" && p.Setup == nil {
		return p.Process
	}
	return proc.ID{}
}

// Lasting returns what of a pane outlives its process and its id.
func (p Pane) Lasting() Pane {
	lasting := Pane{
		Name: p.Name, Source: p.Source, Parent: p.Parent, For: p.For, Above: p.Above, Launch: p.NextLaunch(),
		Session: p.Session, EarlierSessions: p.EarlierSessions, Cols: p.Cols, Rows: p.Rows, FitsPlace: p.FitsPlace,
	}
	if p.Setup != nil {
		lasting.Setup = &Setup{}
	}
	return lasting
}

// NextLaunch brings back what runs now, also an agent that was started from the shell.
func (p Pane) NextLaunch() Launch {
	next := p.Launch
	if a := p.ShellAgent; a != nil && next.IsShell() {
		next.Agent = a.Agent
		next.Args = a.Args
		next.Cwd = a.Cwd
		next.ThenShell = true
		next.Wrapper = a.Wrapper
		if a.IsMarked() {
			next.ShellEnv = new(p.Launch.Environment)
			next.Environment = a.Environment
		}
	}
	return next
}

// Folder is the pane's own, or the one that an agent in its shell has moved to.
func (p Pane) Folder() string {
	if p.ShellAgent != nil && p.ShellAgent.Moved {
		return p.ShellAgent.Cwd
	}
	return p.Launch.Cwd
}

// Model is the model to ask for when the agent starts again.
func (p Pane) Model() string { return cmp.Or(p.Session.Last.Model, p.Launch.Model) }

// Effort is the effort to ask for when the agent starts again.
func (p Pane) Effort() string { return cmp.Or(p.Session.Last.Effort, p.Launch.Effort) }

// Remembered is how the pane's session runs, for a resume.
func (p Pane) Remembered() launch.Remembered {
	l := p.NextLaunch()
	last := p.Session.Last
	last.Model = p.Model()
	last.Effort = p.Effort()
	return launch.Remembered{
		Args: l.Args, Profile: l.Profile, SafeTools: l.SafeTools, Cwd: l.Cwd, Last: last,
		Wrapper: l.Wrapper, Scripted: l.Scripted, Environment: l.Environment,
	}
}

// HasHeld reports whether the pane holds a session, or did before.
func (p Pane) HasHeld(session string) bool {
	return p.Session.ID == session || slices.Contains(p.EarlierSessions, session)
}

// Workspace is what is stored of all panes together.
type Workspace struct {
	Layout layout.Layout `json:"layout"`
	LastID int           `json:"lastId"`
	// Remote are other hosts' panes, so that they keep their places until the link is back.
	Remote []api.Pane `json:"remote,omitempty"`
	// HandedOver is set while every stored screen is complete.
	HandedOver  bool         `json:"handedOver,omitempty"`
	RecentExits *RecentExits `json:"wave,omitempty"`
}

// RecentExits are shells that have just exited, with the layout from before.
// During a shutdown, panes die just before the server. So if the server goes
// next, the next start restores these.
type RecentExits struct {
	Layout layout.Layout `json:"layout"`
	Shells []Pane        `json:"shells"`
}

// Has reports whether a pane is among them.
func (r *RecentExits) Has(id string) bool {
	return slices.ContainsFunc(r.Shells, func(shell Pane) bool { return shell.ID == id })
}

// AppendLast returns a copy of list with item added, and at most the last n left.
func AppendLast[T any](list []T, item T, n int) []T {
	return slices.Concat(list[max(0, len(list)-n+1):], []T{item})
}
