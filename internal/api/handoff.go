package api

// Handoff continues a conversation in another agent, in a new pane. If the
// conversation has been handed off there already, it returns that pane. It fails
// with [CodeFolderGone] if it needs to be told a folder.
var Handoff = Method[HandoffParams, Opened]{Name: "pane.handoff", Route: InputToPane, Retry: Safe}

// HandoffParams names a conversation, by its pane or else by its session, and who goes on with it.
type HandoffParams struct {
	Pane string `json:"pane,omitempty"`
	SessionRef
	// Target is a profile, or else an agent.
	Target string `json:"target"`
	// Prompt says what to do next. Without it, the agent goes on with what is unfinished.
	Prompt string `json:"prompt,omitempty"`

	// These are as in a [Spec]. The folder and the tab are the conversation's own by default.
	Name      string `json:"name,omitempty"`
	Cwd       string `json:"cwd,omitempty"`
	Tab       int    `json:"tab,omitempty"`
	Trust     bool   `json:"trust,omitempty"`
	SafeTools bool   `json:"safeTools,omitempty"`
}

// ShowCommand is the command that prints a session. A handoff's brief has it, and so a search for it finds those that took over.
func ShowCommand(session string) string { return "hailmux history show " + session }
