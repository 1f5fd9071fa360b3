// Package actions is the one table of what a person can do after the prefix
// key. The key map, the commands view, the help, the config's validation and
// the docs all read it. It is pure data; preset.go has tmux's keys, and
// keymap.go applies a user's bindings.
package actions

import "strings"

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

	SuspendAgent    ID = "suspend-agent"
	PreviousWaiting ID = "previous-waiting"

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
	PickPane   ID = "pick-pane"
	Browse     ID = "browse"

	SplitRight ID = "split-right"
	SplitDown  ID = "split-down"
	Zoom       ID = "zoom"
	Rename     ID = "rename"
	Close      ID = "close"
	Reopen     ID = "reopen"

	CopyMode   ID = "copy-mode"
	PageUp     ID = "page-up"
	Search     ID = "search"
	Paste      ID = "paste"
	PickCopy   ID = "pick-copy"
	ForgetCopy ID = "forget-copy"

	ResizeLeft   ID = "resize-left"
	ResizeRight  ID = "resize-right"
	ResizeUp     ID = "resize-up"
	ResizeDown   ID = "resize-down"
	NudgeLeft    ID = "nudge-left"
	NudgeRight   ID = "nudge-right"
	NudgeUp      ID = "nudge-up"
	NudgeDown    ID = "nudge-down"
	SwapPrevious ID = "swap-previous"
	SwapNext     ID = "swap-next"
	Rotate       ID = "rotate"
	RotateBack   ID = "rotate-back"
	NextLayout   ID = "next-layout"
	SetLayout    ID = "set-layout"
	Tile         ID = "tile"
	Sidebar      ID = "sidebar"

	NewTab      ID = "new-tab"
	GoToTab     ID = "go-to-tab"
	NextTab     ID = "next-tab"
	PreviousTab ID = "previous-tab"
	FirstTab    ID = "first-tab"
	LastTab     ID = "last-tab"
	PickTab     ID = "pick-tab"
	BreakOut    ID = "break-out"
	MoveTab     ID = "move-tab"
	CloseTab    ID = "close-tab"
	MoveToTab   ID = "move-to-tab"
	RenameTab   ID = "rename-tab"
	Up          ID = "up"

	Commands ID = "commands"
	Theme    ID = "theme"
	Help     ID = "help"
	Messages ID = "messages"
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

	Direct []string // keys that need no prefix
	// MovedFrom is its key in hailmux's own preset, if another preset has taken that.
	MovedFrom string
}

// ownPrefix begins the id of a user's own command, as it does that command's heading in the config.
const ownPrefix = "commands."

// Own returns the row for a user's own command.
func Own(name string, keys, direct []string) Action {
	return Action{ID: ID(ownPrefix + name), Keys: keys, Direct: direct, Help: name}
}

// OwnName returns the name of the user's own command, if the id is that of one.
func (id ID) OwnName() (name string, isOwn bool) { return strings.CutPrefix(string(id), ownPrefix) }

// HasKeyForEach reports whether each of the action's keys does something else, by its place in the list.
func (a Action) HasKeyForEach() bool { return a.ID == GoToTab || a.ID == SetLayout }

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
	add(PreviousWaiting, "go back to a waiting pane", "alt+p")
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
	add(Queue, "show or drop queued prompts", "q")
	add(Continue, "continue an interrupted turn", "G")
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
	add(SendFailure, "send a failure to an agent", "f")
	add(Rerun, "rerun an interrupted command", "e")

	group = "Copy and paste"
	add(CopyMode, "scroll back and copy", "[")
	add(PageUp, "scroll back a page", "pgup")
	add(Search, "search the scrollback", "/")
	add(Paste, "paste the last copy", "]")
	add(PickCopy, "paste an earlier copy", "#")
	add(ForgetCopy, "forget the last copy")

	group = "Focus"
	add(FocusLeft, "focus the pane on the left", "left")
	add(FocusRight, "focus the pane on the right", "right")
	add(FocusUp, "focus the pane above", "up")
	add(FocusDown, "focus the pane below", "down")
	add(FocusNext, "focus the next pane", "o")
	add(FocusLast, "focus the last used pane", ";")
	add(PickPane, "focus a pane by its number", "Q")
	add(Browse, "browse or filter the panes", "w")

	group = "General"
	add(Commands, "find any action or pane", "space", ":")
	add(Theme, "pick a theme", "t")
	add(Help, "show every key", "?")
	add(Messages, "show the recent messages", "~")
	add(Redraw, "paint the screen again", "r")
	add(Suspend, "suspend to the shell", "ctrl+z")
	add(Detach, "detach; panes keep running", "d")

	group = "Tabs"
	add(NewTab, "open a shell in a new tab", "c")
	add(GoToTab, "go to that tab", "1", "2", "3", "4", "5", "6", "7", "8", "9")
	add(FirstTab, "go to the first tab", "0")
	add(NextTab, "go to the next tab", "tab")
	add(PreviousTab, "go to the previous tab", "shift+tab")
	add(LastTab, "go to the last used tab", "l")
	add(PickTab, "go to a tab by its name", "'")
	add(MoveToTab, "move the pane to a tab", "m")
	add(BreakOut, "move the pane to a new tab", "!")
	add(RenameTab, "rename the tab", ".")
	add(MoveTab, "move the tab in the bar")
	add(CloseTab, "close the tab and its panes", "&")
	add(Up, "open or save a project's tabs", "U")

	group = "Layout"
	// On a Mac, Mission Control takes Ctrl and an arrow, and Terminal drops Shift from two of them.
	addRepeating(ResizeLeft, "move the border left", "shift+left", "H", "ctrl+left")
	addRepeating(ResizeRight, "move the border right", "shift+right", "L", "ctrl+right")
	addRepeating(ResizeUp, "move the border up", "shift+up", "K", "ctrl+up")
	addRepeating(ResizeDown, "move the border down", "shift+down", "J", "ctrl+down")
	addRepeating(NudgeLeft, "nudge the border left")
	addRepeating(NudgeRight, "nudge the border right")
	addRepeating(NudgeUp, "nudge the border up")
	addRepeating(NudgeDown, "nudge the border down")
	add(SwapPrevious, "swap with the previous pane", "{")
	add(SwapNext, "swap with the next pane", "}")
	add(Rotate, "rotate the panes", "ctrl+o")
	add(RotateBack, "rotate them the other way", "alt+o")
	add(NextLayout, "try the next arrangement")
	add(SetLayout, "use that arrangement", "alt+1", "alt+2", "alt+3", "alt+4", "alt+5", "alt+6", "alt+7")
	add(Tile, "tile the tab again", "=")
	add(Sidebar, "fold or unfold the sidebar", "b")
	return table
}
