package agent

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/hailmux/hailmux/internal/text/lazy"
)

// Keys says how an agent takes input. Keys go by tmux's names. All agents share
// those of a dialog: Up and Down move, Space ticks and Enter takes.
type Keys struct {
	// WhyNoPrompts is set if a dialog could pass for the input box; see [Agent.WhyNoPrompts].
	WhyNoPrompts string
	// BoxHides is set if no input box need show during a turn, as in an agent that only prints lines.
	BoxHides bool
	// MayNotBracket is set if the agent may take a paste for keys. Its terminal's mode then tells.
	MayNotBracket bool
	// Submit sends the text in the input box.
	Submit string
	// SubmitPrompt, if set, sends a prompt in place of Submit. Unlike Submit it
	// chooses nothing in a dialog, but it does not run a command.
	SubmitPrompt string
	// Steer gives the text in the input box to the running turn. It must approve
	// nothing if a dialog opens first. Without it, hailmux cannot steer the agent.
	Steer string
	// SteerBoundBy, if set, is part of the argument that binds Steer. A process without that has no such key.
	SteerBoundBy string
	// Interrupt ends a turn. Without it, hailmux cannot interrupt the agent.
	Interrupt string
	// InterruptPause comes between the keys of an Interrupt that has several.
	InterruptPause time.Duration
	// ClearLine deletes the text before the caret, and then joins the line
	// above. It is harmless in an empty box and in a dialog.
	ClearLine string
	// LettersChoose is set if a letter can pick an option, as a digit does.
	LettersChoose bool
	// AsksAside is set if the model's questions wait, folded, above the input box.
	AsksAside bool
	// Unfold makes a folded dialog take an answer.
	Unfold string
	// Restore is set if Unfold works by putting a draft aside, and brings it back.
	Restore string
	// Type opens the field of a free answer, by the label of an option that needs that.
	Type map[string]string
	// Picker has the keys of its list of models.
	Picker PickerKeys
	// Warmup is how long after its box first shows a dialog may still cover it.
	Warmup time.Duration
	// Deaf is how long a new dialog may ignore keys.
	Deaf time.Duration
	// PasteSettle is how long after a paste shows it may still swallow Submit.
	PasteSettle time.Duration
	// MaxPrompt is the most characters that it takes, or 0.
	MaxPrompt int
	// Quit lists the commands that end the agent's process.
	Quit []string
	// Tidy lists the commands that only shorten or clear the conversation.
	Tidy []string
	// Task, if set, matches the commands that give the model work, and may
	// leave the input box well before that shows.
	Task func(name, argument string) bool
	// PasteNotes are the first words of the notes, in square brackets, that the
	// input box shows in place of a long paste or an image's path.
	PasteNotes []string
	// PasteImage returns the paste that attaches the image at a path. Without it, hailmux attaches none.
	PasteImage func(path string) string
	// Pastes is optional; see [Agent.Pastes].
	Pastes func(text string, command bool) []string
	// Escape, if set, keeps text in a prompt from naming a file or a skill, which the agent would load unasked.
	Escape func(text string) string
	// LoadsMentions is set if it reads the file that a word such as @name names, with no permission check.
	LoadsMentions bool
	// Rebound, if set, applies the user's own key bindings; see [Agent.KeysIn].
	Rebound func(keys Keys, home, cwd string, args []string) Keys
}

// KeysIn returns the keys of the agent as it runs in that folder, with that
// environment and those arguments. A key that the user has unbound is "", and a
// chord is several names with spaces between them.
func (a *Agent) KeysIn(cwd string, env, args []string) Keys {
	if a.Keys.Rebound == nil {
		return a.Keys
	}
	return a.Keys.Rebound(a.Keys, a.Home(env), cwd, args)
}

// For returns the keys of a process with that command line. It has no key that steers unless
// its arguments bind one. An empty command line is one that is not known, and changes nothing.
func (k Keys) For(argv []string) Keys {
	if line := strings.Join(argv, ""); line != "" && !strings.Contains(line, k.SteerBoundBy) {
		k.Steer = ""
	}
	return k
}

// Pastes returns the pastes that put text into the agent's empty input box,
// ready to submit. Unless command is set, they disarm whatever would make it one.
func (a *Agent) Pastes(text string, command bool) []string {
	if a.Keys.Pastes == nil {
		return []string{text}
	}
	return a.Keys.Pastes(text, command)
}

// Quits reports whether the command ends the agent's process.
func (k Keys) Quits(command string) bool {
	return slices.Contains(k.Quit, strings.TrimSpace(command))
}

// IsHarmless reports whether the command is sure to change no rights and to run nothing.
func (k Keys) IsHarmless(command string) bool {
	words := strings.Fields(command)
	return k.Quits(command) || len(words) > 0 && slices.Contains(k.Tidy, words[0])
}

// GivesTask reports whether the command is sure to give the model work.
func (k Keys) GivesTask(command string) bool {
	words := strings.Fields(command)
	return k.Task != nil && len(words) > 0 && k.Task(words[0], strings.Join(words[1:], " "))
}

var bracketed = lazy.Regexp(`\[[^\[\]]*\]`)

// SplitAtNotes returns the text around the paste notes in a draft.
func (k Keys) SplitAtNotes(draft string) []string {
	var parts []string
	start := 0
	for _, span := range bracketed().FindAllStringIndex(draft, -1) {
		if HasAnyPrefix(draft[span[0]+1:], k.PasteNotes...) {
			parts = append(parts, draft[start:span[0]])
			start = span[1]
		}
	}
	return append(parts, draft[start:])
}

// Disarm returns text with a blank before it if its first visible character is one of sigils.
func Disarm(text, sigils, blank string) string {
	if strings.IndexAny(TrimInvisible(text), sigils) == 0 {
		return blank + text
	}
	return text
}

// WithFinalSpace ends a prompt's last word, since a final backslash, @name or $name would take the Enter for itself.
func WithFinalSpace(text string) string { return strings.TrimSuffix(text, " ") + " " }

// TrimInvisible returns text from its first visible character on.
func TrimInvisible(text string) string {
	return strings.TrimLeftFunc(text, func(r rune) bool {
		return unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Mn, unicode.Other_Default_Ignorable_Code_Point)
	})
}

// SolidBlank looks like a space, and is not trimmed like one.
const SolidBlank = "\u2800"
