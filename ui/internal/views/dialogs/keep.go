package dialogs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

// discard is an attempt that would go, as the person sees it.
type discard struct {
	pane api.Pane
	work api.PaneWork
	loss api.WorktreeLoss
	// obstacle says why it stays as it is.
	obstacle error
}

// Keep asks whether to close the other attempts and remove their worktrees. It
// first finds out what that would lose, as a job of the owner.
func Keep(ctx *views.Context, owner views.View, job *views.Job, kept api.Pane, others []api.Pane) tea.Cmd {
	all := ctx.Panes
	survey := func(life context.Context) (discards []discard, _ error) {
		for _, pane := range others {
			discards = append(discards, surveyDiscard(life, ctx.Caller, pane, all))
		}
		return discards, nil
	}
	return views.Start(ctx, owner, job, survey, func(discards []discard, _ error) tea.Cmd {
		canGo := func(d discard) bool { return d.obstacle == nil }
		if len(discards) > 0 && !slices.ContainsFunc(discards, canGo) {
			ctx.Fail(fmt.Errorf("no other attempt can be removed: %w", discards[0].obstacle))
			return nil
		}
		name := chrome.Name(&kept)
		accept := func() tea.Cmd {
			if _, open := ctx.Pane(kept.ID); !open { // With the others gone too, no attempt would be left.
				ctx.Toast(name + " has closed meanwhile, so the others stay.")
				return nil
			}
			ctx.Jump(kept.ID)
			return discardAll(ctx, name, discards)
		}
		reason := "The other attempts are closed and their worktrees are removed. This cannot be undone."
		text := func(width int) []string { return discardLines(ctx.Styles, discards, width) }
		ctx.Open(newCarefulConfirm(ctx, "Keep only "+name+"?", reason, text, choice{"y", "Keep it and remove the others", accept}))
		return nil
	})
}

func surveyDiscard(ctx context.Context, server api.Caller, pane api.Pane, all []api.Pane) discard {
	d := discard{pane: pane}
	if others := views.Neighbours(pane, all); len(others) > 0 {
		d.obstacle = fmt.Errorf("%s also works in its worktree", chrome.Name(&others[0]))
		return d
	}
	ref := api.PaneRef{Pane: pane.ID}
	d.work, d.obstacle = api.Work.Call(ctx, server, ref)
	if d.obstacle != nil {
		return d
	}
	d.loss, d.obstacle = api.Worktree.Call(ctx, server, ref)
	if d.loss.Obstacle != "" {
		d.obstacle = errors.New(views.Reword(all, pane.Host, d.loss.Obstacle))
	}
	return d
}

func discardLines(s *widget.Styles, discards []discard, width int) (lines []string) {
	add := func(text []string) { lines = append(lines, widget.Indent(text, s.Glyphs.Bullet+" ", "  ")...) }
	for _, d := range discards {
		lines = append(lines, s.Bold.Render(s.Cut(chrome.Name(&d.pane), width)))
		if d.obstacle != nil {
			add(prose.Text(s.Muted, "It stays as it is: "+d.obstacle.Error(), width-2))
			continue
		}
		if busy := whyBusy(&d.pane, &d.work); busy != "" {
			add(prose.Text(s.Warning, busy, width-2))
		}
		for _, lost := range d.loss.Lost {
			add(prose.Text(s.Warning, "You lose "+lost, width-2))
		}
		if len(d.loss.Lost) == 0 {
			add(prose.Text(s.Good, "No file is lost.", width-2))
		}
		if d.loss.Kept != "" {
			add(prose.Text(s.Muted, d.loss.Kept+".", width-2))
		}
	}
	return lines
}

// discardAll is a command that goes on after a failure, and then names each attempt that stays.
func discardAll(ctx *views.Context, kept string, discards []discard) tea.Cmd {
	return func() tea.Msg {
		// A detach must not leave the job half done.
		life := context.WithoutCancel(ctx.Life)
		var failures []string
		for _, d := range discards {
			err := d.obstacle
			if err == nil {
				err = removeAsSeen(life, ctx.Caller, d.pane.ID, d.loss.Lost)
			}
			if err != nil {
				failures = append(failures, chrome.Name(&d.pane)+" was not removed: "+err.Error())
			}
		}
		if len(failures) > 0 {
			return views.Failure(errors.New(strings.Join(failures, "; ")))
		}
		return views.ToastMsg{Text: "Kept " + kept + ", and removed " + plain.Count(len(discards), "other attempt") + "."}
	}
}
