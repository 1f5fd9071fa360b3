package dialogs

import (
	"errors"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

// Close closes a pane. It asks first if the pane is busy or has a worktree.
func Close(ctx *views.Context, pane api.Pane) tea.Cmd {
	name, reason := chrome.Name(&pane), busy(&pane)
	toast := "Closed " + name + ". " + ctx.Chord(actions.Reopen) + " reopens it."
	keep := func() tea.Cmd { return call(ctx, api.Close, api.CloseParams{Pane: pane.ID}, toast) }
	title := "Close " + name + "?"
	switch {
	case pane.Worktree != "":
		w := &worktreeClose{ctx: ctx, pane: pane.ID}
		reason = strings.TrimSpace(reason + " It has a worktree of its own: " + plain.Line(ctx.Tilde(string(pane.Worktree))))
		c := newConfirm(ctx, title, reason, choice{"y", "Close it and keep the worktree", keep}, choice{"r", "Close it and remove the worktree", w.remove})
		c.footnote = w.footnote
		ctx.Open(c)
		return views.Ask(ctx, c, &w.checking, api.Worktree, api.PaneRef{Pane: pane.ID}, func(loss api.WorktreeLoss, err error) tea.Cmd {
			w.lost, w.failure = loss.Lost, err
			return nil
		})
	case reason != "":
		ctx.Open(newConfirm(ctx, title, reason, choice{"y", "Close it", keep}))
		return nil
	}
	return keep()
}

// worktreeClose is the closing of a pane that has a worktree.
type worktreeClose struct {
	ctx      *views.Context
	pane     string
	checking views.Job
	lost     []string // what removal would mean, as the person has seen it
	failure  error
}

// remove uses force only for a loss that the person has seen and then confirmed
// on its own. Without force, the server refuses to lose anything.
func (w *worktreeClose) remove() tea.Cmd {
	const toast = "Closed the pane and removed its worktree."
	ctx, seen, params := w.ctx, w.lost, api.CloseParams{Pane: w.pane, RemoveWorktree: true}
	if len(seen) == 0 {
		return call(ctx, api.Close, params, toast)
	}
	force := func() tea.Msg {
		if now, err := api.Worktree.Call(ctx.Life, ctx.Caller, api.PaneRef{Pane: params.Pane}); err != nil || !slices.Equal(now.Lost, seen) {
			return views.Failure(errors.New("the worktree has changed since you looked, so nothing was closed or removed; try again"))
		}
		params.Force = true
		return call(ctx, api.Close, params, toast)()
	}
	sure := newConfirm(ctx, "Really remove the worktree?", "This cannot be undone.", choice{"y", "Remove it", func() tea.Cmd { return force }})
	sure.footnote = w.footnote
	sure.list.Move(1)
	ctx.Open(sure)
	return nil
}

func (w *worktreeClose) footnote(width int) []string {
	s := w.ctx.Styles
	switch {
	case w.checking.Busy():
		return prose.Text(s.Muted, "Checking for unsaved work"+s.Glyphs.Ellipsis, width)
	case w.failure != nil:
		return prose.Text(s.Bad, w.failure.Error(), width)
	case len(w.lost) == 0:
		return prose.Text(s.Good, "Removing it loses nothing.", width)
	}
	lines := []string{s.Warning.Bold(true).Render("If you remove it:")}
	for _, lost := range w.lost {
		lines = append(lines, prose.Indent(prose.Text(s.Warning, lost, width-2), s.Warning.Render(s.Glyphs.Bullet+" "), "  ")...)
	}
	return lines
}
