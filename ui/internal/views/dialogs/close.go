package dialogs

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

const atRest = "It is at rest."

// Close closes a pane. It asks first if the pane is busy or has a worktree. With
// tmux's keys it always asks, or the y that follows from habit would reach the next pane.
func Close(ctx *views.Context, pane api.Pane, work *api.PaneWork) tea.Cmd {
	name := chrome.Name(&pane)
	title := "Close " + name + "?"
	reason := whyBusy(&pane, work)
	toast := "Closed " + name + ". " + ctx.Chord(actions.Reopen) + " reopens it."
	closePane := views.Do(ctx, api.Close, api.CloseParams{Pane: pane.ID}, toast)
	switch {
	case pane.Worktree != "":
		return confirmWorktreeClose(ctx, pane, title, reason, closePane)
	case reason != "" || ctx.Config.Keys.LikeTmux():
		ctx.Open(newConfirm(ctx, title, cmp.Or(reason, atRest), choice{"y", "Close it", just(closePane)}))
		return nil
	}
	return closePane
}

// confirmWorktreeClose offers to remove the worktree too, and finds out meanwhile
// what that would lose. If it would be refused, the offer gives way to the reason.
func confirmWorktreeClose(ctx *views.Context, pane api.Pane, title, reason string, closePane tea.Cmd) tea.Cmd {
	w := &worktreeClose{ctx: ctx, pane: pane.ID}
	path := plain.Line(ctx.Tilde(string(pane.Worktree)))
	reason = strings.TrimSpace(reason + " It has a worktree of its own: " + path)
	dialog := newConfirm(ctx, title, reason,
		choice{"y", "Close it and keep the worktree", just(closePane)},
		choice{"r", "Close it and remove the worktree", w.remove},
	)
	dialog.footnote = w.footnote
	ctx.Open(dialog)
	return views.Ask(ctx, dialog, &w.checking, api.Worktree, api.PaneRef{Pane: pane.ID}, func(loss api.WorktreeLoss, err error) tea.Cmd {
		w.lost = loss.Lost
		w.kept = loss.Kept
		w.obstacle = ctx.Reword(pane.Host, strings.ReplaceAll(loss.Obstacle, loss.Path, "this worktree"))
		if err != nil {
			w.obstacle = err.Error()
		}
		if w.obstacle != "" {
			dialog.offer(slices.Delete(dialog.choices, 1, 2)...)
		}
		return nil
	})
}

// worktreeClose is the closing of a pane that has a worktree.
type worktreeClose struct {
	ctx      *views.Context
	pane     string
	checking views.Job
	lost     []string // what removal would destroy, as the person has seen it
	kept     string
	obstacle string // why it cannot be removed
}

const removedToast = "Closed the pane and removed its worktree."

// remove uses force only for a loss that the person has seen and then confirmed
// on its own. Without force, the server refuses to lose anything.
func (w *worktreeClose) remove() tea.Cmd {
	seen := w.lost
	if len(seen) == 0 {
		return views.Do(w.ctx, api.Close, api.CloseParams{Pane: w.pane, RemoveWorktree: true}, removedToast)
	}
	force := func() tea.Msg {
		if err := removeAsSeen(w.ctx.Life, w.ctx.Caller, w.pane, seen); err != nil {
			return views.Failure(err)
		}
		return views.ToastMsg{Text: removedToast}
	}
	question := Question{
		Title:   "Really remove the worktree?",
		Reason:  "This cannot be undone.",
		Yes:     "Remove it",
		Detail:  w.footnote,
		IsRisky: true,
	}
	w.ctx.Open(Confirm(w.ctx, question, just(force)))
	return nil
}

// removeAsSeen closes a pane and removes its worktree, if that still loses just what the person has seen.
func removeAsSeen(ctx context.Context, server api.Caller, pane string, seen []string) error {
	now, err := api.Worktree.Call(ctx, server, api.PaneRef{Pane: pane})
	if err != nil {
		return err
	}
	if !slices.Equal(now.Lost, seen) {
		return errors.New("the worktree has changed since you looked, so it and its pane stay; try again")
	}
	_, err = api.Close.Call(ctx, server, api.CloseParams{Pane: pane, RemoveWorktree: true, Force: len(seen) > 0})
	return err
}

func (w *worktreeClose) footnote(width int) []string {
	s := w.ctx.Styles
	switch {
	case w.checking.Busy():
		return prose.Text(s.Muted, "Checking for unsaved work"+s.Glyphs.Ellipsis, width)
	case w.obstacle != "":
		return prose.Text(s.Warning, "It cannot be removed: "+sentence(w.obstacle), width)
	}
	lines := w.lostLines(width)
	if w.kept != "" {
		lines = append(lines, prose.Text(s.Muted, w.kept+".", width)...)
	}
	return lines
}

func (w *worktreeClose) lostLines(width int) []string {
	s := w.ctx.Styles
	if len(w.lost) == 0 {
		return prose.Text(s.Good, "Removing it loses nothing.", width)
	}
	lines := []string{s.Warning.Bold(true).Render("If you remove it, this would be lost:")}
	bullet := s.Warning.Render(s.Glyphs.Bullet + " ")
	for _, lost := range w.lost {
		text := prose.Text(s.Warning, lost, width-2)
		lines = append(lines, widget.Indent(text, bullet, "  ")...)
	}
	return lines
}
