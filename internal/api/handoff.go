package api

// Handoff continues a conversation in a new pane, with the agent or profile in `target`. Name the
// conversation by its `pane`, or by the `host`, `agent` and `id` of its session. It returns the same
// as `pane.open`, and a repeat gets the same pane. It fails with `folder_gone` if it needs a `cwd`.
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
