package agent

import (
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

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
