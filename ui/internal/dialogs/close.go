package dialogs

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/actions"
	"github.com/hailmux/hailmux/internal/plain"
	"github.com/hailmux/hailmux/internal/wire"
	"github.com/hailmux/hailmux/ui/internal/chrome"
	"github.com/hailmux/hailmux/ui/internal/view"
)

// Close closes a pane. It asks first if the pane is busy or has a worktree.
func Close(ctx *view.Context, pane wire.Pane) tea.Cmd {
	name, reason := chrome.Name(&pane), busy(&pane)
	toast := "Closed " + name + ". " + ctx.Chord(actions.Reopen) + " reopens it."
	keep := func() tea.Cmd { return call(ctx, wire.Close, wire.CloseParams{Pane: pane.ID}, toast) }
	title := "Close " + name + "?"
	switch {
	case pane.Worktree != "":
		w := &worktreeClose{pane: pane.ID}
		reason = strings.TrimSpace(reason + " It has a worktree of its own: " + plain.Line(ctx.Tilde(string(pane.Worktree))))
		w.confirm = newConfirm(ctx, title, reason, choice{"y", "Close it and keep the worktree", keep}, choice{"r", "Close it and remove the worktree", w.remove})
		w.self = w
		ctx.Open(w)
	case reason != "":
		ctx.Open(newConfirm(ctx, title, reason, choice{"y", "Close it", keep}))
	default:
		return keep()
	}
	return nil
}

// worktreeClose adds what removal would lose, below the choices so that they
// stay where they are when it arrives.
type worktreeClose struct {
	*confirm
	pane string
	loss *lossFound
}

type lossFound struct {
	pane string
	lost []string
	err  error
}

func (w *worktreeClose) Init() tea.Cmd {
	return func() tea.Msg { return w.findLoss() }
}

func (w *worktreeClose) findLoss() *lossFound {
	loss, err := wire.Worktree.Call(w.ctx.Life, w.ctx.Caller, wire.PaneRef{Pane: w.pane})
	return &lossFound{w.pane, loss.Lost, err}
}

func (w *worktreeClose) Update(msg tea.Msg) tea.Cmd {
	if loss, ok := msg.(*lossFound); ok && loss.pane == w.pane {
		w.loss = loss
	}
	return w.confirm.Update(msg)
}

// remove uses force only for a loss that the person has seen and then confirmed
// on its own. Without force, the server refuses to lose anything.
func (w *worktreeClose) remove() tea.Cmd {
	const toast = "Closed the pane and removed its worktree."
	params := wire.CloseParams{Pane: w.pane, RemoveWorktree: true}
	if w.loss == nil || len(w.loss.lost) == 0 {
		return call(w.ctx, wire.Close, params, toast)
	}
	seen := w.loss.lost
	force := func() tea.Msg {
		if now := w.findLoss(); now.err != nil || !slices.Equal(now.lost, seen) {
			return view.Failure(errors.New("the worktree has changed since you looked, so nothing was closed or removed; try again"))
		}
		params.Force = true
		return call(w.ctx, wire.Close, params, toast)()
	}
	sure := &worktreeClose{pane: w.pane, loss: w.loss}
	sure.confirm = newConfirm(w.ctx, "Lose this work?", "This cannot be undone.", choice{"y", "Remove the worktree and lose it", func() tea.Cmd { return force }})
	sure.self = sure
	sure.list.Move(1)
	w.ctx.Open(sure)
	return nil
}

func (w *worktreeClose) Draw(width, height int) view.Page {
	s, page := w.ctx.Styles, w.confirm.Draw(width, height)
	var lines []string
	switch {
	case w.loss == nil:
		lines = []string{s.Muted.Render("Checking for unsaved work")}
	case w.loss.err != nil:
		lines = []string{s.Bad.Render(plain.Line(w.loss.err.Error()))}
	case len(w.loss.lost) == 0:
		lines = []string{s.Good.Render("Removing it loses nothing.")}
	default:
		lines = []string{s.Warning.Bold(true).Render("Removing it would lose:")}
		room := max(height-len(page.Lines)-3, 0)
		for _, lost := range w.loss.lost[:min(len(w.loss.lost), room)] {
			lines = append(lines, s.Warning.Render(s.Glyphs.Bullet+" "+plain.Line(lost)))
		}
		if more := len(w.loss.lost) - room; more > 0 {
			lines = append(lines, s.Warning.Render(fmt.Sprintf("and %d more", more)))
		}
	}
	for _, line := range append(lines, "") {
		page.Lines = append(page.Lines, "  "+line)
	}
	return page
}
