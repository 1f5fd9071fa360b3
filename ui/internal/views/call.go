package views

import (
	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
)

// Call returns a command that makes a call, and outlasts the view that started it. The
// person is shown its error, or else what toast says of its result, unless that is "".
// Toast runs away from Update.
func Call[P, R any](ctx *Context, method api.Method[P, R], params P, toast func(R) string) tea.Cmd {
	return func() tea.Msg {
		result, err := method.Call(ctx.Life, ctx.Caller, params)
		if err != nil {
			return Failure(err)
		}
		if text := toast(result); text != "" {
			return ToastMsg{Text: text}
		}
		return nil
	}
}

// Do is [Call] for a toast that does not depend on the result.
func Do[P, R any](ctx *Context, method api.Method[P, R], params P, toast string) tea.Cmd {
	return Call(ctx, method, params, func(R) string { return toast })
}
