package agent

import (
	"cmp"
	"fmt"
	"time"

	"github.com/tidwall/gjson"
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
	if err := cmp.Or(h.checkNames(), err); err != nil {
		return Hook{}, err
	}
	if a.Signals.Aside != nil && h.Transcript != "" {
		h.Aside = a.Signals.Aside(h.Transcript)
	}
	return h, nil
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
