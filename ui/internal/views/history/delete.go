package history

import (
	"errors"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/dialogs"
)

// delete first learns what would go, and whether it can, and then asks.
func (h *history) delete(session api.Session) tea.Cmd {
	params := api.DeleteParams{SessionRef: session.Ref()}
	return views.Ask(h.ctx, h, &h.planning, api.HistoryDelete, params, func(plan api.Deletion, err error) tea.Cmd {
		if err != nil {
			h.ctx.Fail(err)
			return nil
		}
		dialogs.DeleteSession(h.ctx, session, len(plan.Files), func() tea.Cmd { return h.deleteConfirmed(session) })
		return nil
	})
}

func (h *history) deleteConfirmed(session api.Session) tea.Cmd {
	params := api.DeleteParams{SessionRef: session.Ref(), Confirmed: true}
	return views.Ask(h.ctx, h, new(views.Job), api.HistoryDelete, params, func(done api.Deletion, err error) tea.Cmd {
		switch {
		case err != nil:
			h.ctx.Fail(err)
		case len(done.Warnings) > 0:
			h.ctx.Fail(errors.New(h.ctx.RewordAll(session.Host, done.Warnings, "; ")))
		default:
			h.ctx.Toast("Deleted.")
		}
		return h.refresh()
	})
}
