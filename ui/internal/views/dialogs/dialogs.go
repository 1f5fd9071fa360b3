// Package dialogs holds the small views: asking for a name (ask.go), confirming
// (confirm.go, question.go) a close or a restart (close.go, closetab.go, restart.go), a pane's queue (queue.go),
// deleting a session (session.go), one prompt to several panes (prompt.go, extras.go),
// trusting a project's commands (trust.go), opening and saving its panes (up.go), keeping one attempt (keep.go),
// switching a model (model.go), and a key that was only guessed (guess.go).
package dialogs

import (
	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

const dialogWidth = 64

// clickedItem returns the item that msg clicks, of a list that starts on a line of the page.
func clickedItem(msg tea.Msg, list *widget.List, firstLine int) (index int, found bool) {
	click, ok := msg.(tea.MouseClickMsg)
	if !ok {
		return 0, false
	}
	return list.ItemAt(click.Y - firstLine)
}

// call is a command that makes a call, and shows its error or else a toast.
func call[P, R any](ctx *views.Context, method api.Method[P, R], params P, toast string) tea.Cmd {
	return func() tea.Msg {
		if _, err := method.Call(ctx.Life, ctx.Caller, params); err != nil {
			return views.Failure(err)
		}
		if toast == "" {
			return nil
		}
		return views.ToastMsg{Text: toast}
	}
}
