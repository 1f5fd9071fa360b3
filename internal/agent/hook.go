package agent

import "github.com/hailmux/hailmux/internal/api"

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

// Tools and asks are stored in the state folder, so their JSON tags are part of its format.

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
