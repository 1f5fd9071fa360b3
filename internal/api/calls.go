package api

import "time"

// Calls on panes.
var (
	Open     = Method[Spec, Opened]{Name: "pane.open"}
	List     = Method[Nothing, []Pane]{Name: "pane.list", Retry: Safe, Bulky: true}
	Get      = Method[PaneRef, Pane]{Name: "pane.get", Route: ToPane, Retry: Safe, Bulky: true}
	Keys     = Method[KeysParams, Nothing]{Name: "pane.keys", Route: InputToPane}
	Read     = Method[ReadParams, string]{Name: "pane.read", Route: ToPane, Retry: Safe, Bulky: true}
	Life     = Method[PaneRef, time.Time]{Name: "pane.life", Route: ToPane, Retry: Safe} // its agent's last sign of progress
	Rename   = Method[RenameParams, Nothing]{Name: "pane.rename", Route: ToPane}
	Seen     = Method[PaneRef, Nothing]{Name: "pane.seen", Route: ToPane, Retry: Safe}
	Restart  = Method[RestartParams, Pane]{Name: "pane.restart", Route: ToPane}
	Close    = Method[CloseParams, Nothing]{Name: "pane.close", Route: ToPane}
	Reopen   = Method[Nothing, Reopened]{Name: "pane.reopen"}
	Worktree = Method[PaneRef, WorktreeLoss]{Name: "pane.worktree", Route: ToPane, Retry: Safe}
	Work     = Method[PaneRef, PaneWork]{Name: "pane.work", Route: ToPane, Retry: Safe}

	// Watch sends every pane's description at once, and again after changes.
	Watch = Feed[Nothing, []Pane]{Name: "pane.watch", Bulky: true}
	// Follow sends a pane's screen as a snapshot, then its output and resizes.
	Follow = Feed[PaneRef, Update]{Name: "pane.follow", Route: StreamFromPane, Bulky: true}
	// Output sends the exact output of a pane that was opened with Tap.
	Output = Feed[PaneRef, []byte]{Name: "pane.output", Route: StreamFromPane}
	// Write passes a person's input, already encoded, from another machine.
	Write = Method[WriteParams, Nothing]{Name: "pane.write", Route: InputToPane}
	// Show says how a terminal on another machine shows a pane.
	Show = Method[ShowParams, Nothing]{Name: "pane.show", Route: ToPane}

	Events = Feed[EventsParams, Event]{Name: "events", Bulky: true}
)

// Calls from inside a pane.
var (
	Hook = Method[HookParams, HookResult]{Name: "agent.hook"}
	// Decision keeps a hook waiting with its request, and returns what it should print.
	Decision = Method[DecisionParams, string]{Name: "agent.decision"}
	Enter    = Method[EnterParams, Nothing]{Name: "agent.enter"}
)

// Calls on the server.
var (
	Status  = Method[Nothing, ServerStatus]{Name: "server.status", Retry: Safe}
	Calls   = Method[Nothing, []string]{Name: "server.calls", Retry: Safe}
	Usage   = Method[Nothing, ServerUsage]{Name: "server.usage", Retry: Safe}
	Upgrade = Method[UpgradeParams, Nothing]{Name: "server.restart"}
	Stop    = Method[StopParams, Nothing]{Name: "server.stop"}
	Hosts   = Method[Nothing, []Host]{Name: "hosts.list", Retry: Safe}
)

// Nothing stands for absent parameters or an empty result.
type Nothing struct{}

// PaneRef names a pane by its id or name, with "HOST:" before it if it is remote.
type PaneRef struct {
	Pane string `json:"pane"`
}

// Opened is the result of [Open].
type Opened struct {
	Pane     Pane     `json:"pane"`
	Turn     string   `json:"turn,omitempty"` // of the first prompt
	Existing bool     `json:"existing"`       // the session to resume was open already
	Warnings []string `json:"warnings,omitempty"`
}

// Reopened is a pane that has come back.
type Reopened struct {
	Pane
	Warnings []string `json:"warnings,omitempty"`
}

// KeysParams presses keys by tmux's names, or types them as text.
type KeysParams struct {
	Pane    string   `json:"pane"`
	Keys    []string `json:"keys"`
	Literal bool     `json:"literal,omitempty"`
}

// ReadParams asks for a pane's screen as text.
type ReadParams struct {
	Pane       string `json:"pane"`
	Scrollback bool   `json:"scrollback,omitempty"`
	ANSI       bool   `json:"ansi,omitempty"`
}

// RenameParams gives a pane a name.
type RenameParams struct {
	Pane string `json:"pane"`
	Name string `json:"name"`
}

// RestartParams renews a pane's process. An agent keeps its session.
type RestartParams struct {
	Pane   string `json:"pane"`
	Model  string `json:"model,omitempty"`
	Effort string `json:"effort,omitempty"`
	// CurrentEnv starts it with the caller's environment, and not with the one that it had.
	CurrentEnv bool `json:"currentEnv,omitempty"`
}

// CloseParams ends a pane. The call returns when its processes are gone.
type CloseParams struct {
	Pane           string `json:"pane"`
	RemoveWorktree bool   `json:"removeWorktree,omitempty"`
	// Force removes the worktree even if work is lost. A person must have confirmed it.
	Force bool `json:"force,omitempty"`
	// Kill skips the grace that processes get to end by themselves.
	Kill bool `json:"kill,omitempty"`
}

// PaneWork is what ending a pane's processes would cut short, apart from what its state says.
type PaneWork struct {
	// Programs names its command, or the jobs of its shell.
	Programs []string `json:"programs"`
	// Draft is set if its agent's input box holds text.
	Draft bool `json:"draft"`
}

// WorktreeLoss says what removing a pane's worktree would lose, a line each.
type WorktreeLoss struct {
	Path string   `json:"path"`
	Lost []string `json:"lost"`
	// Kept says where its unmerged commits would stay, if it has any.
	Kept string `json:"kept,omitempty"`
	// Obstacle says why it cannot be removed even by force, if that is so.
	Obstacle string `json:"obstacle,omitempty"`
}

// Update is one step of a followed screen: reset to a blank terminal if Reset
// is set, take the size if there is one, then write Data. Pane comes with the
// first update and whenever the description changes.
type Update struct {
	Reset bool   `json:"reset,omitempty"`
	Cols  int    `json:"cols,omitempty"`
	Rows  int    `json:"rows,omitempty"`
	Data  []byte `json:"data,omitempty"`
	Pane  *Pane  `json:"pane,omitempty"`
}

// WriteParams is input for a pane's program.
type WriteParams struct {
	Pane string `json:"pane"`
	Data []byte `json:"data"`
}

// ShowParams wakes a pane, sizes it, and marks it seen if it has the focus.
type ShowParams struct {
	Pane    string `json:"pane"`
	Cols    int    `json:"cols"`
	Rows    int    `json:"rows"`
	Focused bool   `json:"focused,omitempty"`
}

// EventsParams picks events. With neither Since nor Snapshot, it is all that are kept.
type EventsParams struct {
	Since    *int64 `json:"since,omitempty"` // events after this one
	Snapshot bool   `json:"snapshot,omitempty"`
	Follow   bool   `json:"follow,omitempty"`
}

// HookParams is one hook payload from an agent.
type HookParams struct {
	Pane    string    `json:"pane"`
	Agent   string    `json:"agent"`
	Time    time.Time `json:"time"`
	Payload string    `json:"payload"`
	// Dropped says why the payload could not be brought, if it could not.
	Dropped string `json:"dropped,omitempty"`
	// Installed is set if the hook stands in the agent's own settings, and not in a launch's wiring.
	Installed bool `json:"installed,omitempty"`
	// Ancestors are the hook's process and those above it, nearest first.
	Ancestors []Process `json:"ancestors"`
}

// HookResult says what a hook should do next.
type HookResult struct {
	// Waits is set if its request can be answered through it; see [Decision].
	Waits bool `json:"waits,omitempty"`
	// Output is what it should print.
	Output string `json:"output,omitempty"`
}

// DecisionParams names a hook that was delivered.
type DecisionParams struct {
	Pane string    `json:"pane"`
	Time time.Time `json:"time"`
}

// Process is a process that a hook ran under.
type Process struct {
	PID     int `json:"pid"`
	Session int `json:"session"`
	// Agent is set if its command line is that of an agent.
	Agent string `json:"agent,omitempty"`
	// Interactive is set if that command line opens the agent's interface.
	Interactive bool `json:"interactive,omitempty"`
}

// EnterParams says that the calling process is about to become an interactive
// agent, typed into a pane's shell.
type EnterParams struct {
	Pane  string   `json:"pane"`
	Agent string   `json:"agent"`
	Args  []string `json:"args"`
	Cwd   string   `json:"cwd"`
}

// ServerStatus describes the server.
type ServerStatus struct {
	Running   bool       `json:"running"`
	PID       *int       `json:"pid"`
	KeeperPID *int       `json:"keeperPid"`
	Version   NullString `json:"version"`
	Socket    string     `json:"socket"`
	Panes     int        `json:"panes"`
	// Warnings are troubles that a person should know of, such as a full disk.
	Warnings []string `json:"warnings"`
	// BadPayloads counts the hook payloads that could not be read.
	BadPayloads int `json:"badPayloads"`
}

// ServerUsage is what the server holds after a garbage collection.
type ServerUsage struct {
	Goroutines int    `json:"goroutines"`
	HeapBytes  uint64 `json:"heapBytes"`
}

// UpgradeParams names the binary that takes over.
type UpgradeParams struct {
	Binary string `json:"binary"`
}

// StopParams ends the server and its panes.
type StopParams struct {
	Force bool `json:"force,omitempty"`
}

// Host describes the link to another machine.
type Host struct {
	Name      string     `json:"name"`
	SSH       string     `json:"ssh"`
	Connected bool       `json:"connected"`
	Since     *time.Time `json:"since"`
	Version   NullString `json:"version"`
	Problem   NullString `json:"problem"` // with its remedy
}
