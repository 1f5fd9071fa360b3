package agent

import (
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

// Sequence is an OSC 7501 status sequence, with its title and its message decoded.
type Sequence struct {
	State, App, Kind, ID, Title, Message string
}

// IsFrom reports whether the sequence may be a program's. One that clears a report names no program.
func (s Sequence) IsFrom(app string) bool { return s.App == app || s.State == "clear" }

// Reports and titles are stored in the state folder, so their JSON tags are part of its format.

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

var (
	authFailure = lazy.Regexp(`(?i)\b401\b|unauthori[sz]ed|/login|not logged in|(sign|log) in again|authenticat|api key|token.* (expired|revoked)`)
	rateFailure = lazy.Regexp(`(?i)\b429\b|too many requests|(rate|usage).limit|hit your .*limit|limit reached|quota`)
)

// NewFailure tells the kind of a failure by its wording.
func NewFailure(text string) *api.Failure {
	kind := api.FailureOther
	switch {
	case rateFailure().MatchString(text):
		kind = api.FailureRateLimit
	case authFailure().MatchString(text):
		kind = api.FailureAuth
	}
	return &api.Failure{Kind: kind, Text: text}
}

// ReadCommonReport reads the state and kind of a status sequence.
func ReadCommonReport(s Sequence) (Report, bool) {
	switch s.State {
	case "idle", "working", "done":
		return Report{State: api.State(s.State), Text: s.Message}, true
	case "clear":
		return Report{State: api.StateStarting}, true
	case "error":
		return Report{State: api.StateError, Failure: NewFailure(s.Message)}, true
	case "blocked":
		kind := api.QuestionKind(s.Kind)
		if kind != api.KindPermission && kind != api.KindQuestion && kind != api.KindAuth {
			kind = api.KindDialog
		}
		return Report{State: api.StateQuestion, Kind: kind, Text: s.Message}, true
	}
	return Report{}, false
}

// CutSpinner splits a title that begins with a braille spinner.
func CutSpinner(title string) (rest string, spinning bool) {
	first, rest, _ := strings.Cut(title, " ")
	if r := []rune(first); len(r) == 1 && r[0] > '\u2800' && r[0] <= '\u28ff' {
		return rest, true
	}
	return title, false
}
