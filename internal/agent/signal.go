package agent

import (
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
)

// Signals translates what an agent reports into terms that name no agent. Each
// function is optional, and pure unless it says so. Package hookstore weighs the
// results against each other. Callers use the methods of [Agent] below.
type Signals struct {
	// HookEvents names the hooks to wire for each launch, as the agent spells them.
	HookEvents []string

	Hook   func(payload []byte) (Hook, error)
	Report func(Sequence) (Report, bool)
	Title  func(title string) Title
	Screen func(Screen) Sight
	// Resumed, if set, reports whether a screen shows that an earlier session has been taken up.
	// Until one has, the input box of a resumed agent is only [Sight.Loading].
	Resumed func(Screen) bool
	// ReadsShades is set if Screen needs [Row.Shades].
	ReadsShades bool
	// AmendHook adds what a definition cannot read of a payload.
	AmendHook func(h *Hook, payload gjson.Result)
	// Progress reads the state of an OSC 9;4 sequence, such as "3".
	Progress func(state string) Activity
	// NoPromptHook is set if no hook has the text of a prompt.
	NoPromptHook bool
	Reads        Reads
	// TaskReport reads a status sequence that has an id.
	TaskReport func(Sequence) (TaskReport, bool)
	// Mark reads a line of a transcript for [Agent.ReadExchanges].
	Mark func(line string) Mark
	// Aside reports whether a transcript is that of a side chat. Unlike those
	// above it reads a file, since a side chat's hooks look like any others.
	Aside func(transcript string) bool

	// Decision is what a waiting hook prints to allow or deny its request. It
	// is for hooks that are [Hook.Decidable].
	Decision func(allow bool) string
	// Context is what the hook of a prompt prints to give the model a text along with it.
	Context func(text string) string
	// Session finds the conversation of a running agent that fires no hooks,
	// in its files. The transcript is "" while it cannot be told.
	Session func(home string, pid int) (id, transcript string)
	// Subagent finds the transcript of a subagent that a [Mark] has named, or returns "".
	Subagent func(parentTranscript, id string, turnBegan time.Time) string
}

// ReadHook reads one hook's payload. An event of no interest is [HookAlive].
func (a *Agent) ReadHook(payload []byte) (Hook, error) {
	if a.Signals.Hook == nil {
		return Hook{}, fmt.Errorf("hailmux reads no hooks of %s", a.Name)
	}
	if err := checkPayload(payload); err != nil {
		return Hook{}, err
	}
	h, err := a.Signals.Hook(payload)
	if err := h.checkNames(); err != nil {
		return Hook{}, err
	}
	if a.Signals.Aside != nil && h.Transcript != "" {
		h.Aside = a.Signals.Aside(h.Transcript)
	}
	return h, err
}

// ReadReport reads a status sequence. It returns false for one that another
// program sent, or that is not about the whole pane.
func (a *Agent) ReadReport(s Sequence) (Report, bool) {
	if a.Signals.Report == nil {
		return Report{}, false
	}
	return a.Signals.Report(s)
}

// ReadTitle reads the window title.
func (a *Agent) ReadTitle(title string) Title {
	if a.Signals.Title == nil {
		return Title{}
	}
	return a.Signals.Title(title)
}

// ReadScreen reads the live part of the screen: a dialog or the input box. An
// agent with no reader never shows a box, so nothing is typed into it unasked.
func (a *Agent) ReadScreen(s Screen) Sight {
	if a.Signals.Screen == nil {
		return s.Tidy().Unread()
	}
	sight := a.Signals.Screen(s)
	if sight.Dialog != nil {
		a.Wording.SetEffects(sight.Dialog)
	}
	return sight
}

// HookEvent is what a hook means.
type HookEvent string

// The meanings of hooks.
const (
	HookAlive         HookEvent = "alive"          // a sign of life and no more
	HookSession       HookEvent = "session"        // a conversation began or was resumed
	HookSessionEnded  HookEvent = "session-ended"  // the conversation is over; the process may go on
	HookPrompt        HookEvent = "prompt"         // a prompt was taken, to run now or after this turn
	HookResponse      HookEvent = "response"       // the model answered; with a Failure, it may be tried again
	HookTool          HookEvent = "tool"           // a tool is about to run, or to ask
	HookAsk           HookEvent = "ask"            // a dialog is about to wait for a person
	HookWaiting       HookEvent = "waiting"        // a dialog does wait; the hook may not say for what
	HookToolEnded     HookEvent = "tool-ended"     // the tool ran or failed
	HookSubagent      HookEvent = "subagent"       // a subagent began
	HookSubagentEnded HookEvent = "subagent-ended" // a subagent ended
	HookCompact       HookEvent = "compact"        // the conversation is being summarised
	HookCompacted     HookEvent = "compacted"      // a summary that a person asked for is finished
	HookStop          HookEvent = "stop"           // the turn ended with an answer
	HookFailed        HookEvent = "failed"         // the turn failed
	HookInterrupted   HookEvent = "interrupted"    // the turn was cut off
	HookMeter         HookEvent = "meter"          // the cost and the window, which say nothing of the state
)

// Hook is one hook's payload. Fields that it did not carry are zero.
type Hook struct {
	Name  string // the agent's own name for the event
	Event HookEvent

	Session    string
	Transcript string
	Model      string
	Effort     string
	Mode       string // the permission mode, as the agent's flag spells it
	Turn       string // the agent's own id for the turn
	Subagent   string // set when a subagent fired the hook
	// Chosen is a model that a person has just picked, as the agent's flag takes it.
	Chosen string
	// Folder is the session's own, from an agent whose hooks tell that.
	Folder string

	// Text is the prompt, or the turn's answer.
	Text string
	// Own marks what the agent did by itself: a prompt that it wrote, or a
	// session that replaces the one before.
	Own bool
	// Tool is the tool that the hook is about.
	Tool Tool
	// Asks holds a dialog's questions in the order in which it puts them,
	// or those that a prompt replies to.
	Asks []Ask
	// Unsure marks a hook that may mislead: an ask that is also sent when
	// nobody is asked, or a stop that a failure or a dialog may follow.
	Unsure bool
	// Verdict marks an end that only says how the stop before it turned out.
	Verdict bool
	// Decidable marks a request that the agent lets this hook allow or deny,
	// and whose dialog it shows all the same while the hook waits.
	Decidable bool
	// Aside marks a hook from a side chat, which is not the pane's conversation.
	Aside   bool
	Failure *api.Failure
	// Running is what goes on after a stop, if the agent says.
	Running *Running
	// Spawns names the subagent that Tool is about to start.
	Spawns string
	// Started is a task that has just begun, and Ended has the ids of those that are over.
	Started *Task
	Ended   []string
	// Tokens is the size of the conversation, and Window the most that its model takes.
	Tokens int
	Window int
	// Recount marks a hook at which the transcript may have a newer size than any hook has told.
	Recount bool
	// Shrunk marks the end of a compaction, after which no earlier size holds.
	Shrunk bool
	// CostUSD is what the session has cost, by the agent's own account.
	CostUSD *float64
}

// The types below that have JSON tags are stored in the state folder, so those
// names are part of its format.

// Tool is one call of a tool.
type Tool struct {
	ID      string `json:"ID"`
	Name    string `json:"Name"`
	Summary string `json:"Summary"` // the command or the file, on one line
	// Job marks a call that is a background job if the turn ends before it
	// does, though nothing will say so.
	Job bool `json:"Job"`
}

// Ask is one question as a hook words it: whole, where the screen may cut it.
type Ask struct {
	Kind    api.QuestionKind `json:"Kind"`
	Text    string           `json:"Text"`
	Detail  string           `json:"Detail"` // a diff, a file's content or a plan
	Options []api.Option     `json:"Options"`
	Multi   bool             `json:"Multi"` // several options may be picked
	// Async marks a question that the agent does not wait for.
	Async bool `json:"Async"`
}

// Sequence is an OSC 7501 status sequence, with its title and its message decoded.
type Sequence struct {
	State, App, Kind, ID, Title, Message string
}

// Report is what a status sequence says of the pane.
type Report struct {
	// State is idle, working, question, done or error, or starting once the
	// agent has withdrawn its report.
	State   api.State        `json:"State"`
	Kind    api.QuestionKind `json:"Kind"`
	Text    string           `json:"Text"`
	Failure *api.Failure     `json:"Failure"`
	// Jobs is the number of background jobs that the report counts.
	Jobs int `json:"Jobs"`
	// Whole is true if the agent reports no end while a subagent works.
	Whole bool `json:"Whole"`
	// Firm is true if the agent reports no work between a denial and the turn's end.
	Firm bool `json:"Firm"`
}

// Activity is what a title or a screen shows the agent to be doing.
type Activity string

// The activities. The zero value says nothing.
const (
	Busy    Activity = "busy"
	Asking  Activity = "asking"
	Engaged Activity = "engaged" // busy or asking
	Resting Activity = "resting" // not busy, though a dialog may be open
)

// Title is what the window title says.
type Title struct {
	Topic    string   `json:"Topic"`
	Activity Activity `json:"Activity"`
	// Fresh marks the title of a conversation that has no topic yet.
	Fresh bool `json:"Fresh"`
	// Own marks a title that only this agent would set.
	Own bool `json:"Own"`
	// Sure is set if work that it shows is always a turn, and never the agent's start.
	Sure bool `json:"Sure,omitempty"`
	// ByProgress is set if a progress sequence gave the activity.
	ByProgress bool `json:"ByProgress,omitempty"`
}

// Sight is what a screen shows. At most one of Dialog and Box is set, unless
// the dialog is folded.
type Sight struct {
	Dialog *Dialog `json:"Dialog,omitempty"`
	Box    *Box    `json:"Box,omitempty"`
	// Picker is set if the dialog is the agent's list of models.
	Picker *Picker `json:"Picker,omitempty"`
	// Activity is Busy while a spinner or its hint shows, and Resting where
	// the screen shows that nothing runs.
	Activity Activity `json:"Activity,omitempty"`
	// Interrupted and Failure are set when the last thing above the box says
	// that the turn ended so.
	Interrupted bool         `json:"Interrupted,omitempty"`
	Failure     *api.Failure `json:"Failure,omitempty"`
	// Done is set when that says that the turn ran to its end.
	Done bool `json:"Done,omitempty"`
	// WaitsForLimit is true while the agent says that it will go on by itself when its usage limit ends.
	WaitsForLimit bool `json:"WaitsForLimit,omitempty"`
	// Loading is true while the box is drawn but the agent is still starting.
	Loading bool `json:"Loading,omitempty"`
	// Sure is as in [Title].
	Sure bool `json:"Sure,omitempty"`
	// Boxless is set if the reader knows no input box, so that none is waited for.
	Boxless bool `json:"Boxless,omitempty"`
	// Mode is the permission mode, where the screen names it.
	Mode string `json:"Mode,omitempty"`
	// Jobs counts background jobs, as shown beside an empty box at rest.
	Jobs int `json:"Jobs,omitempty"`
	// Unread is the end of the text of a screen with neither dialog nor box.
	Unread string `json:"Unread,omitempty"`
	// Expectant is true if such a screen seems to wait for a person.
	Expectant bool `json:"Expectant,omitempty"`
	// Progress changes with the conversation, but not with spinners and clocks.
	Progress uint32 `json:"Progress,omitempty"`
}

// Box is the agent's input box.
type Box struct {
	// Draft is the text in it, a line for each row, without any placeholder.
	// The agent may show a long paste as a short note.
	Draft string `json:"Draft"`
	// AtStart is true when the caret stands before all of the text. A
	// suggestion or stray output looks so, and a draft seldom does.
	AtStart bool `json:"AtStart,omitempty"`
	// Stashed is true when the agent says that it has put a draft aside.
	Stashed bool `json:"Stashed,omitempty"`
	// Scrolled is true when the start of the text may be out of sight.
	Scrolled bool `json:"Scrolled,omitempty"`
	// Clipped is true when the end of the text may be out of sight.
	Clipped bool `json:"Clipped,omitempty"`
	// FoldsLines is true when a paste of just a few lines becomes a note, so
	// that pasting a prompt in pieces would cut it up.
	FoldsLines bool `json:"FoldsLines,omitempty"`
	// Unbracketed is true when a paste would arrive as keys, and its line breaks as Enter.
	Unbracketed bool `json:"Unbracketed,omitempty"`
	// Editing is the mode of a box with vi keys, if the screen names it.
	Editing Editing `json:"Editing,omitempty"`
}

// Editing is a mode of an input box with vi keys.
type Editing string

// The modes of such a box. An agent may name only the first.
const (
	Inserting  Editing = "insert"
	Commanding Editing = "normal"
)

// Dialog is a dialog that is on the screen now.
type Dialog struct {
	Kind api.QuestionKind `json:"Kind"`
	// Text is what stands above the options, as far as it fits.
	Text    string   `json:"Text"`
	Choices []Choice `json:"Choices"`
	// Highlighted is the index of the choice that Enter takes, or -1.
	Highlighted int `json:"Highlighted"`
	// Multi is true when choices are ticked, and then submitted together.
	Multi bool `json:"Multi"`
	// Folded is true when the dialog takes no answer as it stands: it must be
	// opened by a key, or the draft in the box must go first.
	Folded bool `json:"Folded"`
	// Across is true when the choices stand in one row, and Left and Right move the pointer.
	Across bool `json:"Across,omitempty"`
	// NoDigits is true when a digit is not known to choose the option that it stands before.
	NoDigits bool `json:"NoDigits,omitempty"`
	// TickKey ticks a choice in place of Space. SubmitKey sends the ticks where no choice
	// does. TypeKey opens the field of a free answer, and closes it where there are ticks.
	TickKey   string `json:"TickKey,omitempty"`
	SubmitKey string `json:"SubmitKey,omitempty"`
	TypeKey   string `json:"TypeKey,omitempty"`
	// Aside is true for a question beside which the turn goes on. Esc only
	// folds it, so nothing but the end of the turn denies it.
	Aside bool `json:"Aside,omitempty"`
	// Cut is true when the agent has hidden the end of Text for lack of room.
	// How much it hides can change as the pointer moves.
	Cut bool `json:"Cut,omitempty"`
	// Receipts counts the notes above the dialog with which the agent
	// acknowledges earlier answers. It tells apart dialogs that look the same.
	Receipts int `json:"Receipts,omitempty"`
}

// Choice is one row of a dialog. The one where an answer is typed has the
// effect text.
type Choice struct {
	api.Option
	// Number is the digit shown before it, or 0.
	Number int `json:"Number"`
	// Keys, if set, choose it wherever the pointer is.
	Keys string `json:"Keys,omitempty"`
	// Checked is its tick in a dialog that takes several.
	Checked bool `json:"Checked"`
	// Submit marks a row that answers nothing itself, but sends the ticks of
	// such a dialog or the answers of a form.
	Submit bool `json:"Submit"`
	// Field marks a row of a form. The pointer passes it, but it answers nothing.
	Field bool `json:"Field,omitempty"`
}
