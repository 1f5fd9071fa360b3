package dialect

import (
	"fmt"
	"strings"

	"github.com/hailmux/hailmux/internal/sim/script"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// Ink is the parameters of an SGR sequence. All are legible on dark and light.
type Ink string

// Inks that every dialect uses.
const (
	Bold  Ink = "1"
	Faint Ink = "2"
	Grey  Ink = "38;5;245"
	Green Ink = "38;5;71"
	Red   Ink = "38;5;167"
)

// On returns text in this ink.
func (i Ink) On(text string) string { return "\x1b[" + string(i) + "m" + text + "\x1b[m" }

// Rows that are drawn across the whole screen.
const (
	Rule   = "─"
	Dashes = "╌"
)

// Look is how an agent draws its screen, and takes its keys.
type Look struct {
	Modes  string // the terminal modes that it sets beyond the common ones
	Probes bool   // it asks whether the terminal takes status sequences
	Accent Ink
	Logo   [3]string
	// Pointer leads a prompt, the input box and the highlighted option.
	Pointer string
	Bullet  string
	// Interrupted and Failure are the lines that end such a turn.
	Interrupted string
	Failure     func(status int) string
	// Spinner is the row above the box in a turn.
	Spinner func(frame, seconds int) string
	// Above and Below frame the box.
	Above       []string
	Below       func(working bool) []string
	Placeholder string
	// Refills is true if Esc before any answer puts the prompt back in the box.
	Refills bool
}

// Dialog is a question with options.
type Dialog struct {
	Head    []string
	Options []Option
	Hint    string // the last row
	Indent  string // before the pointer
	Bare    bool   // the options have no numbers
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

// Colours returns the options of the script's question, then one for a typed answer.
func Colours(other string) []Option {
	var options []Option
	for _, colour := range script.Colours() {
		options = append(options, Option{Label: colour, Answer: colour})
	}
	return append(options, Option{Label: other, Typed: true})
}

// Subject is the command that a call runs or the first lines that it writes,
// safe to show, each row after indent.
func (c *Call) Subject(indent string) []string {
	if c.Verb == script.Run {
		return strings.Split(indent+strings.ReplaceAll(plain.Text(c.Arg), "\n", "\n"+indent), "\n")
	}
	lines := strings.Split(strings.TrimSpace(plain.Text(c.Content)), "\n")
	lines = lines[:min(len(lines), 6)]
	for i, line := range lines {
		lines[i] = indent + Grey.On(fmt.Sprintf("%2d ", i+1)) + Green.On(line)
	}
	return lines
}
