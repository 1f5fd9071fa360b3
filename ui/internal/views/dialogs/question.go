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

// A Check fails as the thing itself would, and changes nothing. It runs away from Update.
type Check func(context.Context) error

// CheckBy returns the check that is one call. A host that is too old for it has nothing to say.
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
		c.list.Move(1)
	}
	return c
}

// Init starts the check. An answer that is typed ahead of it counts, since the thing itself checks the same.
func (c *confirm) Init() tea.Cmd {
	if c.check == nil {
		return nil
	}
	work := func(life context.Context) (api.Nothing, error) { return api.Nothing{}, c.check(life) }
	return views.Start(c.ctx, c, &c.checking, work, func(_ api.Nothing, refusal error) tea.Cmd {
		if refusal != nil {
			c.refuse(refusal)
		}
		return nil
	})
}

// refuse leaves the dialog open, so that an answer on its way reaches nothing else.
func (c *confirm) refuse(refusal error) {
	if c.instead != nil {
		if other := c.instead(refusal); other != nil {
			c.ctx.Close(c)
			c.ctx.Open(other)
			return
		}
	}
	c.title = "Cannot " + strings.ToLower(c.title[:1]) + strings.TrimSuffix(c.title[1:], "?")
	c.reason = sentence(refusal.Error())
	c.footnote = nil
	c.offer(choice{"n", "Go back", just(nil)})
}

func (c *confirm) offer(choices ...choice) {
	c.choices = choices
	c.list.SetCount(len(choices))
}

func (c *confirm) Close() { c.checking.Stop() }

// sentence makes one of a message. A capital would change a name that it begins with.
func sentence(message string) string { return strings.TrimSuffix(plain.Text(message), ".") + "." }
