package dialogs

import (
	"cmp"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
)

// DeleteSession asks before it runs remove. Enter alone cancels.
func DeleteSession(ctx *views.Context, session api.Session, files int, remove func() tea.Cmd) {
	title := plain.Fit(cmp.Or(string(session.Title), session.ID), 2*dialogWidth)
	where := "from hailmux"
	if session.Host != "" {
		where += " on " + plain.Line(string(session.Host))
	}
	if files > 0 {
		where += ", with " + plain.Count(files, "file") + " of the agent's own"
	}
	reason := fmt.Sprintf(`"%s" is erased %s. This cannot be undone.`, title, where)
	question := Question{Title: "Delete this session?", Reason: reason, Yes: "Delete it", IsRisky: true}
	ctx.Open(Confirm(ctx, question, remove))
}
