package dialect

import (
	"fmt"
	"time"

	"github.com/hailmux/hailmux/internal/sim/script"
)

// Ink is the parameters of an SGR sequence.
type Ink string

// The inks that every dialect uses. All are legible on dark and on light.
const (
	Bold  Ink = "1"
	Faint Ink = "2"
	Grey  Ink = "38;5;245"
	Green Ink = "38;5;71"
	Red   Ink = "38;5;167"
)

// On returns text in this ink.
func (i Ink) On(text string) string { return "\x1b[" + string(i) + "m" + text + "\x1b[m" }

// A row that is one of these is drawn across the whole screen.
const (
	Rule   = "─"
	Dashes = "╌"
)

// Look is how an agent draws its screen, and takes its keys.
type Look struct {
	// AlsoSubmit are the keys that send a prompt, as Enter does.
	AlsoSubmit []string
	// Modes are the terminal modes that it sets beyond the common ones.
	Modes string
	// Probes is true if it asks whether the terminal takes status sequences.
	Probes bool
	// Refills is true if Esc before any answer puts the prompt back in the box.
	Refills bool

	Accent Ink
	Logo   [3]string
	// Pointer leads a prompt, the input box and the highlighted option.
	Pointer string
	// Bullet leads what the agent says and does.
	Bullet string
	// Interrupted, Failure and Limit are the rows that end such a turn.
	Interrupted string
	Failure     func(status int) string
	Limit       func(until time.Time) string
	Spinner     Spinner

	// AboveBox and BelowBox are the rows around the input box.
	AboveBox    []string
	BelowBox    func(s *Session, working bool) []string
	Placeholder string
}

// Spinner is the row above the input box during a turn.
type Spinner struct {
	Frames string // a character each
	Label  string
	Hint   string // follows the seconds
}

// SpinnerRow draws one frame of the spinner.
func (l Look) SpinnerRow(frame, seconds int) string {
	frames := []rune(l.Spinner.Frames)
	symbol := string(frames[frame%len(frames)])
	clock := fmt.Sprintf(" (%ds%s)", seconds, l.Spinner.Hint)
	return l.Accent.On(symbol+" "+l.Spinner.Label) + Grey.On(clock)
}

// Line is one entry of the conversation on the screen.
type Line struct {
	Kind Kind // Prompted, Said, Calling, Failed or Interrupted
	Text string
	Done *Call // a call that has returned
}

// Dialogs are the dialogs of an agent.
type Dialogs struct {
	Trust      func(cwd string) Dialog
	Question   func() Dialog
	Permission func(*Call) Dialog
}

// Dialog is a question with options.
type Dialog struct {
	Head       []string
	Options    []Option
	Hint       string // the last row
	Indent     string // before the pointer
	Unnumbered bool
}

// Option is one row of a dialog.
type Option struct {
	Label  string
	Note   string // on a row of its own
	Key    string // picks it at once
	Answer string // the tool's output if it is picked
	Denies bool
	Always bool
	Typed  bool // its answer is typed in its place
}

// Colours returns the options of the script's question, and then one for a typed answer.
func Colours(typedLabel string) []Option {
	var options []Option
	for _, colour := range script.Colours() {
		options = append(options, Option{Label: colour, Answer: colour})
	}
	return append(options, Option{Label: typedLabel, Typed: true})
}
