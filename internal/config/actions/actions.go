// Package actions is the one table of what a person can do after the prefix
// key. The key map, the commands view, the help, the config's validation and
// the docs all read it. It is pure data; keymap.go applies a user's bindings.
package actions

// ID is an action's name in the config.
type ID string

// The actions. All says what each does.
const (
	New         ID = "new"
	NextWaiting ID = "next-waiting"
	Inbox       ID = "inbox"
	ContinueAll ID = "continue-all"
	History     ID = "history"
	Changes     ID = "changes"
	Read        ID = "read"
	CopyAnswer  ID = "copy-answer"
	Prompt      ID = "prompt"
	Queue       ID = "queue"
	SwitchModel ID = "switch-model"
	Restart     ID = "restart"
	Continue    ID = "continue"
	Handoff     ID = "handoff"

	SuspendAgent ID = "suspend-agent"

	Check       ID = "check"
	FixCheck    ID = "fix-check"
	SendFailure ID = "send-failure"
	Rerun       ID = "rerun"
	Attempts    ID = "attempts"
	Land        ID = "land"

	FocusLeft  ID = "focus-left"
	FocusRight ID = "focus-right"
	FocusUp    ID = "focus-up"
	FocusDown  ID = "focus-down"
	FocusNext  ID = "focus-next"
	FocusLast  ID = "focus-last"
	Browse     ID = "browse"

	SplitRight ID = "split-right"
	SplitDown  ID = "split-down"
	Zoom       ID = "zoom"
	Rename     ID = "rename"
	Close      ID = "close"
	Reopen     ID = "reopen"
	CopyMode   ID = "copy-mode"
	Search     ID = "search"

	ResizeLeft   ID = "resize-left"
	ResizeRight  ID = "resize-right"
	ResizeUp     ID = "resize-up"
	ResizeDown   ID = "resize-down"
	SwapPrevious ID = "swap-previous"
	SwapNext     ID = "swap-next"
	Tile         ID = "tile"
	Sidebar      ID = "sidebar"

	NewTab      ID = "new-tab"
	GoToTab     ID = "go-to-tab"
	NextTab     ID = "next-tab"
	PreviousTab ID = "previous-tab"
	MoveToTab   ID = "move-to-tab"
	RenameTab   ID = "rename-tab"

	Commands ID = "commands"
	Theme    ID = "theme"
	Help     ID = "help"
	Redraw   ID = "redraw"
	Suspend  ID = "suspend"
	Detach   ID = "detach"
)

// An Action is one row of the table.
type Action struct {
	ID      ID
	Group   string   // its heading in the help
	Keys    []string // what follows the prefix, as bubbletea names keys
	Help    string
	Repeats bool // its key works again without the prefix, for a moment
}

// All returns the table with the default keys, in the order of the help.
func All() []Action {
	var table []Action
	group := ""
	add := func(id ID, help string, keys ...string) {
		table = append(table, Action{ID: id, Group: group, Keys: keys, Help: help})
	}
	addRepeating := func(id ID, help string, keys ...string) {
		table = append(table, Action{ID: id, Group: group, Keys: keys, Help: help, Repeats: true})
	}

	group = "Agents"
	add(New, "start an agent or a shell", "n")
	add(NextWaiting, "go to the next waiting pane", "a")
	add(Inbox, "open the inbox", "i")
	add(ContinueAll, "continue interrupted turns", "I")
	add(History, "search past sessions", "h")
	add(Changes, "review the changes", "g")
	add(Check, "run the project's check", "C")
	add(FixCheck, "have the agent fix the check", "F")
	add(Attempts, "compare attempts at a prompt", "A")
	add(Land, "land the work: merge or push", "M")
	add(Read, "read the conversation", "v")
	add(CopyAnswer, "copy the last answer", "y")
	add(Prompt, "prompt several agents", "s")
	add(Queue, "show the queued prompts, and drop one", "q")
	add(Continue, "go on with a cut-off turn", "G")
	add(Handoff, "hand off to another agent", "O")
	add(SwitchModel, "switch the model or effort", "E")
	add(Restart, "restart in the same session", "R")
	add(SuspendAgent, "suspend or wake the agent", "Z")

	group = "Panes"
	add(SplitRight, "split: a shell to the right", "%", "|")
	add(SplitDown, "split: a shell below", `"`, "-")
	add(Zoom, "zoom in or out", "z")
	add(Rename, "rename the pane", ",")
	add(Close, "close the pane", "x")
	add(Reopen, "reopen the last closed pane", "u")
	add(SendFailure, "send the failure to an agent", "f")
	add(Rerun, "rerun an interrupted command", "e")
	add(CopyMode, "scroll back and copy", "[")
	add(Search, "search the scrollback", "/")

	group = "Focus"
	add(FocusLeft, "focus the pane on the left", "left")
	add(FocusRight, "focus the pane on the right", "right")
	add(FocusUp, "focus the pane above", "up")
	add(FocusDown, "focus the pane below", "down")
	add(FocusNext, "focus the next pane", "o")
	add(FocusLast, "focus the last used pane", ";")
	add(Browse, "browse or filter the panes", "w")

	group = "General"
	add(Commands, "find any action or pane", "space", ":")
	add(Theme, "pick a theme", "t")
	add(Help, "show every key", "?")
	add(Redraw, "paint the screen again", "r")
	add(Suspend, "suspend to the shell", "ctrl+z")
	add(Detach, "detach; panes keep running", "d")

	group = "Tabs"
	add(NewTab, "open a shell in a new tab", "c")
	add(GoToTab, "go to that tab", "1", "2", "3", "4", "5", "6", "7", "8", "9")
	add(NextTab, "go to the next tab", "tab")
	add(PreviousTab, "go to the previous tab", "shift+tab")
	add(MoveToTab, "move the pane to a tab", "m")
	add(RenameTab, "rename the tab", ".")

	group = "Layout"
	// On a Mac, Mission Control takes Ctrl and an arrow, and Terminal drops Shift from two of them.
	addRepeating(ResizeLeft, "move the border left", "shift+left", "H", "ctrl+left")
	addRepeating(ResizeRight, "move the border right", "shift+right", "L", "ctrl+right")
	addRepeating(ResizeUp, "move the border up", "shift+up", "K", "ctrl+up")
	addRepeating(ResizeDown, "move the border down", "shift+down", "J", "ctrl+down")
	add(SwapPrevious, "swap with the previous pane", "{")
	add(SwapNext, "swap with the next pane", "}")
	add(Tile, "tile the tab again", "=")
	add(Sidebar, "fold or unfold the sidebar", "b")
	return table
}
