// Package script reads the directives that steer the simulated agent and the
// scripted models. The directives of a prompt run from left to right:
//
//	(none)        answers "echo: PROMPT"
//	[say TEXT]    answers TEXT
//	[slow N]      streams words for N seconds, then "slow done"
//	[wait N]      says nothing for N seconds
//	[long N]      answers "line 1" to "line N"
//	[think]       reasons first
//	[recall]      answers "first prompt: " and the session's first prompt
//	[fail CODE]   fails with that HTTP status
//	[limit N]     meets a usage limit, which fails every prompt for N seconds
//	[run CMD]     asks to run CMD, then answers "ran: OUTPUT"
//	[write FILE]  asks to write FILE, then answers "wrote FILE"
//	[ask]         asks "Which colour?" (Red, Blue), then answers "answer: CHOICE"
//
// Only the scripted models know these:
//
//	[ask multi]   lets several colours be picked
//	[ask form]    also asks "Which size?" (S, L); the choices are joined by "; "
//	[bg CMD]      asks to run CMD in the background, then answers "started"
//	[sub N]       has a subagent work for N seconds, then answers "sub done"
//	[flow N]      starts a workflow whose one helper works for N seconds, then answers "launched"
//	[cron WHEN]   schedules "[say tick]", by default for every minute, then answers "scheduled"
//	[json OBJECT] is the structured output, if a schema asks for one
package script

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/text/lazy"
)

// Verb is what a step does.
type Verb string

// The verbs of the directives.
const (
	Say        Verb = "say"
	Slow       Verb = "slow"
	Wait       Verb = "wait"
	Long       Verb = "long"
	Think      Verb = "think"
	Recall     Verb = "recall"
	Fail       Verb = "fail"
	Limit      Verb = "limit"
	Run        Verb = "run"
	Write      Verb = "write"
	Ask        Verb = "ask"
	Background Verb = "bg"
	Subagent   Verb = "sub"
	Workflow   Verb = "flow"
	Cron       Verb = "cron"
	JSON       Verb = "json"
)

// The question of [Ask], and the content that [Write] writes.
const (
	Question = "Which colour?"
	Header   = "Colour"
	Content  = "written by the script\n"
)

// Colours are the options of [Ask].
func Colours() []string { return []string{"Red", "Blue"} }

const (
	slowWordInterval = 100 * time.Millisecond
	slowWordsPerLine = 5
	// maxNumber keeps an argument from asking for endless output.
	maxNumber = 1e6
)

// Step is one directive.
type Step struct {
	Verb Verb
	Arg  string

	// The rest is for scripts that are written in Go, as the demo's are.
	Content string        // what Write writes, in place of the usual line
	Output  string        // what a tool has printed in a past session
	Pace    time.Duration // Say streams its words this far apart
	Routine bool          // a tool runs unasked
	Silent  bool          // no answer follows a tool
}

var directive = lazy.Regexp(`\[(say|slow|wait|long|think|recall|fail|limit|run|write|ask|bg|sub|flow|cron|json)(?:\s+((?:[^\[\]]|\[[^\[\]]*\])*))?\]`)

// Steered reports whether the prompt holds a directive.
func Steered(prompt string) bool { return directive().MatchString(unquoted(prompt)) }

// unquoted leaves out the lines that a prompt quotes, which a model takes for data.
func unquoted(prompt string) string {
	isQuoted := func(line string) bool { return strings.HasPrefix(line, "> ") }
	return strings.Join(slices.DeleteFunc(strings.Split(prompt, "\n"), isQuoted), "\n")
}

// Parse returns a prompt's steps. If none of them answers, an echo is added.
func Parse(prompt string) []Step {
	var steps []Step
	for _, match := range directive().FindAllStringSubmatch(unquoted(prompt), -1) {
		steps = append(steps, Step{Verb: Verb(match[1]), Arg: strings.TrimSpace(match[2])})
	}
	if !slices.ContainsFunc(steps, Step.answers) {
		steps = append(steps, Step{Verb: Say, Arg: "echo: " + prompt})
	}
	return steps
}

// answers reports whether the step ends in an answer or a failure.
func (s Step) answers() bool {
	return s.Verb != Wait && s.Verb != Think && s.Verb != JSON && s.Verb != Limit
}

// IsTool reports whether the step calls a tool.
func (s Step) IsTool() bool {
	return slices.Contains([]Verb{Run, Write, Ask, Background, Subagent, Workflow, Cron}, s.Verb)
}

// number is the step's argument, or fallback if that is not a number in range.
func (s Step) number(fallback float64) float64 {
	if n, err := strconv.ParseFloat(s.Arg, 64); err == nil && n >= 0 && n <= maxNumber {
		return n
	}
	return fallback
}

// Duration is the step's argument in seconds.
func (s Step) Duration() time.Duration { return time.Duration(s.number(1) * float64(time.Second)) }

// Status is the HTTP status of [Fail].
func (s Step) Status() int { return min(max(int(s.number(500)), 400), 599) }

// Speech returns the pieces of what the step says and the pause between them.
// first is the session's first prompt.
func (s Step) Speech(first string) (pieces []string, pause time.Duration) {
	switch s.Verb {
	case Say:
		if s.Pace > 0 {
			return strings.SplitAfter(s.Arg, " "), s.Pace
		}
		return []string{s.Arg}, 0
	case Recall:
		return []string{"first prompt: " + first}, 0
	case Long:
		lines := make([]string, int(s.number(1)))
		for i := range lines {
			lines[i] = fmt.Sprint("line ", i+1)
		}
		return []string{strings.Join(lines, "\n")}, 0
	case Slow:
		return slowWords(int(s.Duration() / slowWordInterval)), slowWordInterval
	}
	return nil, 0
}

func slowWords(count int) []string {
	var words []string
	for n := 1; n <= count; n++ {
		separator := " "
		if n%slowWordsPerLine == 0 {
			separator = "\n"
		}
		words = append(words, fmt.Sprintf("word%d%s", n, separator))
	}
	return append(words, "slow done")
}

// After returns the step that answers once this step's tool has given output.
func (s Step) After(output string) Step {
	var answer string
	switch s.Verb {
	case Run:
		answer = "ran: " + output
	case Write:
		answer = "wrote " + s.Arg
	case Ask:
		answer = "answer: " + output
	case Background:
		answer = "started"
	case Subagent:
		answer = "sub done"
	case Workflow:
		answer = "launched"
	case Cron:
		answer = "scheduled"
	}
	return Step{Verb: Say, Arg: strings.TrimSpace(answer)}
}
