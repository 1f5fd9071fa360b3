package api

import "cmp"

// SwitchModel changes the model or the effort of the pane's session, and none of the user's defaults.
// Later prompts wait for the switch. The call returns once the switch is made or has to wait, with
// `model`, `effort`, `restarted`, `switch` and `question`, as `model --json` prints them.
var SwitchModel = Method[SwitchParams, Switched]{Name: "pane.model", Route: ToPane, Retry: WaitingIfAsked}

// SwitchParams names a model, an effort or both. What it leaves out stays.
type SwitchParams struct {
	Pane   string `json:"pane"`
	Model  string `json:"model,omitempty"`
	Effort string `json:"effort,omitempty"`
	// Wait has the call outlast all that the switch waits for, except a question.
	Wait bool `json:"wait,omitempty"`
}

// What a switch can wait for, beside [HeldByQuestion], [HeldByDraft] and [HeldByScreen].
const (
	HeldByTurn  = "turn"
	HeldByStart = "start"
)

// Switch is a change of model or effort that is not made yet.
type Switch struct {
	Model  NullString `json:"model"`
	Effort NullString `json:"effort"`
	HeldBy NullString `json:"heldBy"` // null while it is being made
}

// Switched is how a switch has fared.
type Switched struct {
	// Model and Effort are what the session has now.
	Model  NullString `json:"model"`
	Effort NullString `json:"effort"`
	// Restarted is set if the agent had to resume its session in a new process.
	Restarted bool `json:"restarted"`
	// Switch is null once it is made.
	Switch   *Switch   `json:"switch"`
	Question *Question `json:"question"` // the one that it waits behind
}

// Words names a model and an effort, of which either may be missing.
func (s Switch) Words() string {
	switch {
	case s.Effort == "":
		return string(s.Model)
	case s.Model == "":
		return string(s.Effort) + " effort"
	}
	return string(s.Model) + " with " + string(s.Effort) + " effort"
}

// Words says what has become of the switch, as it follows a pane's name.
func (s Switched) Words() string {
	if s.Switch == nil {
		now := cmp.Or(Switch{Model: s.Model, Effort: s.Effort}.Words(), "its default model")
		if s.Restarted {
			return "has resumed its session on " + now
		}
		return "uses " + now
	}
	when := map[NullString]string{
		HeldByTurn:     " when its turn ends",
		HeldByStart:    " once it has started",
		HeldByQuestion: " once its question is answered and its turn is over",
		HeldByDraft:    " once its draft is sent or cleared",
		HeldByScreen:   " once it shows its input box",
	}
	return "switches to " + s.Switch.Words() + when[s.Switch.HeldBy]
}
