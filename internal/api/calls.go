package api

import "time"

// Calls on panes.
var (
	// Open opens a pane. It returns the `pane`, the `turn` of its first prompt, and any `warnings`.
	// `existing` is true if the session to resume was open already.
	Open = Method[Spec, Opened]{Name: "pane.open"}
	// List returns every pane.
	List = Method[Nothing, []Pane]{Name: "pane.list", Retry: Safe, Bulky: true}
	// Get returns one pane.
	Get = Method[PaneRef, Pane]{Name: "pane.get", Route: ToPane, Retry: Safe, Bulky: true}
	// Keys presses `keys` by tmux's names. With `literal`, it types them as text.
	Keys = Method[KeysParams, Nothing]{Name: "pane.keys", Route: InputToPane}
	// Read returns the text on the pane's screen. `scrollback` adds the lines that have scrolled off, and
	// `ansi` keeps the colours.
	Read = Method[ReadParams, string]{Name: "pane.read", Route: ToPane, Retry: Safe, Bulky: true}
	// Life returns the time of the agent's last sign of progress.
	Life = Method[PaneRef, time.Time]{Name: "pane.life", Route: ToPane, Retry: Safe}
	// Rename gives the pane a name.
	Rename = Method[RenameParams, Nothing]{Name: "pane.rename", Route: ToPane}
	// Seen clears the pane's `unseen` mark, and marks its items in the inbox as read.
	Seen = Method[PaneRef, Nothing]{Name: "pane.seen", Route: ToPane, Retry: Safe}
	// Restart starts the pane's program again, and returns the pane. An agent keeps its session.
	Restart = Method[RestartParams, Pane]{Name: "pane.restart", Route: ToPane}
	// Close ends the pane, and returns when its processes are gone. `removeWorktree` removes its worktree
	// too, and with `force` even if work is lost. `kill` gives the processes no time to end by themselves.
	Close = Method[CloseParams, Nothing]{Name: "pane.close", Route: ToPane}
	// Reopen brings back the pane that was closed last. It returns the pane, with any `warnings` among its
	// fields.
	Reopen = Method[Nothing, Reopened]{Name: "pane.reopen"}
	// Worktree says what removing the pane's worktree would do. It returns the `path`, what would be
	// `lost`, and where unmerged commits would be `kept`. An `obstacle` says why it cannot be removed even
	// by force.
	Worktree = Method[PaneRef, WorktreeLoss]{Name: "pane.worktree", Route: ToPane, Retry: Safe}
	// Work says what closing the pane would end. It returns the `programs` that run, apart from its agent
	// and a shell that waits, and whether the agent has a `draft`.
	Work = Method[PaneRef, PaneWork]{Name: "pane.work", Route: ToPane, Retry: Safe}

	// Watch sends the list of all panes at once, and again after each change.
	Watch = Feed[Nothing, []Pane]{Name: "pane.watch", Bulky: true}
	// Follow sends the pane's screen, and then its output. For each item, clear the terminal if `reset` is
	// set, take `cols` and `rows` if they are there, and write `data`. An item has the `pane` whenever
	// that has changed.
	Follow = Feed[PaneRef, Update]{Name: "pane.follow", Route: StreamFromPane, Bulky: true}
	// Output sends the exact bytes of a pane that was opened with `tap`.
	Output = Feed[PaneRef, []byte]{Name: "pane.output", Route: StreamFromPane}
	// Write gives the bytes in `data` to the pane's program, as a person's input.
	Write = Method[WriteParams, Nothing]{Name: "pane.write", Route: InputToPane}
	// Show says that a terminal on another machine shows the pane. That wakes the pane and gives it that
	// size.
	Show = Method[ShowParams, Nothing]{Name: "pane.show", Route: ToPane}

	// Events sends the events that are kept, or those after the one numbered `since`. With `snapshot` it
	// begins with the panes as they are now. With `follow` it waits for more.
	Events = Feed[EventsParams, Event]{Name: "events", Bulky: true}
)

// Calls from inside a pane.
var (
	// Hook brings one hook's payload to the server. Only hailmux's own processes call it.
	Hook = Method[HookParams, HookResult]{Name: "agent.hook"}
	// Decision keeps a hook waiting with its request, and returns what it should print. Only hailmux's own
	// processes call it.
	Decision = Method[DecisionParams, string]{Name: "agent.decision"}
	// Enter says that an agent was typed into a pane's shell. Only hailmux's own processes call it.
	Enter = Method[EnterParams, Nothing]{Name: "agent.enter"}
)

// Calls on the server.
var (
	// Status returns what `server status --json` prints.
	Status = Method[Nothing, ServerStatus]{Name: "server.status", Retry: Safe}
	// Calls returns the names of all calls.
	Calls = Method[Nothing, []string]{Name: "server.calls", Retry: Safe}
	// Usage returns the server's `goroutines` and `heapBytes`, after a garbage collection.
	Usage = Method[Nothing, ServerUsage]{Name: "server.usage", Retry: Safe}
	// Upgrade replaces the server with the program at the path `binary`, and keeps every pane.
	Upgrade = Method[UpgradeParams, Nothing]{Name: "server.restart"}
	// Stop ends the server and its panes. With `force` it does so even while an agent works, or a pane
	// cannot be saved.
	Stop = Method[StopParams, Nothing]{Name: "server.stop"}
	// Hosts returns the state of the link to each host.
	Hosts = Method[Nothing, []Host]{Name: "hosts.list", Retry: Safe}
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
