package dialogs

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/sync/errgroup"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

// Closing is a pane that may be closed, with what runs in it. Work is nil if that is not known.
type Closing struct {
	Pane api.Pane
	Work *api.PaneWork
}

// CloseTab asks before it closes the panes of a tab, and says what each is doing.
func CloseTab(ctx *views.Context, name string, panes []Closing) views.View {
	reason := "That closes " + plain.Count(len(panes), "pane") + "."
	if slices.ContainsFunc(panes, func(c Closing) bool { return c.Pane.Worktree != "" }) {
		reason += " Worktrees are kept."
	}
	dialog := newConfirm(ctx, "Close the tab "+name+"?", reason, choice{"y", "Close it", just(closeAll(ctx, panes))})
	dialog.footnote = func(width int) []string {
		var busy, resting []string
		for _, c := range panes {
			why := whyBusy(&c.Pane, c.Work)
			line := chrome.Name(&c.Pane) + ": " + cmp.Or(why, atRest)
			if why == "" {
				resting = append(resting, prose.Text(ctx.Styles.Muted, line, width)...)
			} else {
				busy = append(busy, prose.Text(ctx.Styles.Warning, line, width)...)
			}
		}
		return append(busy, resting...)
	}
	return dialog
}

func closeAll(ctx *views.Context, panes []Closing) tea.Cmd {
	toast := "Closed " + plain.Count(len(panes), "pane") + ". " + ctx.Chord(actions.Reopen) + " reopens one at a time."
	return func() tea.Msg {
		var closing errgroup.Group
		for _, c := range panes {
			closing.Go(func() error {
				_, err := api.Close.Call(ctx.Life, ctx.Caller, api.CloseParams{Pane: c.Pane.ID})
				if api.CodeOf(err) == api.CodeNotFound { // It has closed by itself.
					return nil
				}
				return err
			})
		}
		if err := closing.Wait(); err != nil {
			return views.Failure(err)
		}
		return views.ToastMsg{Text: toast}
	}
}
