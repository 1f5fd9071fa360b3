package dialogs

import (
	"cmp"
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
)

// A Question asks whether to do one thing.
type Question struct {
	Title, Reason string
	Yes           string                   // the label of that choice
	Detail        func(width int) []string // if set, it goes below the choices
	IsRisky       bool                     // the cursor starts on Cancel
	Key           string                   // chooses Yes; by default y

	// Check, if set, runs before the question is shown. Its refusal takes the question's
	// place, unless Instead is set and returns another question for it.
	Check   Check
	Instead func(refusal error) views.View
}

// A Check fails as the real call would, and changes nothing. It runs away from Update.
type Check func(context.Context) error

// CheckBy returns the check that is one call. It passes on a host whose hailmux lacks the call.
func CheckBy[P any](ctx *views.Context, method api.Method[P, api.Nothing], params P) Check {
	return func(life context.Context) error {
		_, err := method.Call(life, ctx.Caller, params)
		if api.CodeOf(err) == api.CodeUnknownCall {
			return nil
		}
		return err
	}
}

// Confirm returns a view that runs something once the person has agreed to it.
func Confirm(ctx *views.Context, q Question, run func() tea.Cmd) views.View {
	c := newConfirm(ctx, q.Title, q.Reason, choice{cmp.Or(q.Key, "y"), q.Yes, run})
	c.footnote = q.Detail
	c.check = q.Check
	c.instead = q.Instead
	if q.IsRisky {
		c.startOnCancel()
	}
	return c
}

// sentence ends a message with a full stop. It adds no capital, since the message may begin with a name.
func sentence(message string) string { return strings.TrimSuffix(plain.Text(message), ".") + "." }
