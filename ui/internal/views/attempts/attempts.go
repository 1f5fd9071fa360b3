// Package attempts shows side by side the agents that were given one prompt in
// worktrees of their own, and keeps one of them. draw.go draws.
package attempts

import (
	"cmp"
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/check"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/views/dialogs"
	"github.com/hailmux/hailmux/ui/internal/views/land"
	"github.com/hailmux/hailmux/ui/internal/views/review"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// firstTurn is the id of the turn that has a pane's first prompt.
const firstTurn = "t1"

type view struct {
	ctx    *views.Context
	origin api.Pane // the pane that it was opened on
	prompt string

	attempts []*attempt
	selected int
	asking   views.Job // for the prompt
	checking views.Job
	keeping  views.Job

	// These are of the last picture.
	first       int // the leftmost attempt on show
	shown       int
	columnWidth int
}

type attempt struct {
	pane    api.Pane
	changes *api.Changes // nil until first read
	check   *api.CheckResult
	failure error
	loading views.Job
}

// New returns the attempts at the prompt that a pane began with.
func New(ctx *views.Context, pane api.Pane) views.View { return &view{ctx: ctx, origin: pane} }

// atSamePrompt returns the attempts at the prompt that a pane began with, oldest first. The pane is among them, if it is one.
func atSamePrompt(pane api.Pane, all []api.Pane) (found []api.Pane) {
	for _, other := range all {
		isSame := pane.Attempt != "" && other.Attempt == pane.Attempt && other.Host == pane.Host && other.Project == pane.Project
		hasOwnWorktree := !slices.ContainsFunc(found, func(p api.Pane) bool { return p.Worktree == other.Worktree })
		if isSame && hasOwnWorktree {
			found = append(found, other)
		}
	}
	return found
}

func (v *view) Init() tea.Cmd {
	load := v.followPanes()
	v.selected = max(slices.IndexFunc(v.attempts, func(a *attempt) bool { return a.pane.ID == v.origin.ID }), 0)
	params := api.ResultParams{Pane: v.origin.ID, Turn: firstTurn}
	return tea.Batch(load, views.Ask(v.ctx, v, &v.asking, api.Result, params, func(turn api.Turn, _ error) tea.Cmd {
		v.prompt = string(turn.Prompt) // A pane that was reopened no longer has it.
		return nil
	}))
}

// followPanes takes the attempts as they are now, and reads again those that may have changed.
func (v *view) followPanes() tea.Cmd {
	var loads []tea.Cmd
	before := v.attempts
	v.attempts = nil
	for _, pane := range atSamePrompt(v.origin, v.ctx.Panes) {
		a := &attempt{}
		if i := slices.IndexFunc(before, func(a *attempt) bool { return a.pane.ID == pane.ID }); i >= 0 {
			a = before[i]
		}
		hasChanged := views.Progress(a.pane) != views.Progress(pane) || chrome.CheckOf(&a.pane) != chrome.CheckOf(&pane)
		a.pane = pane
		if hasChanged {
			loads = append(loads, v.load(a))
		}
		v.attempts = append(v.attempts, a)
	}
	// The cursor stays on its attempt when one before it closes.
	if v.selected < len(before) && slices.Contains(v.attempts, before[v.selected]) {
		v.selected = slices.Index(v.attempts, before[v.selected])
	}
	v.move(0)
	return tea.Batch(loads...)
}

// Close ends the reading. Checks that were asked for are still started.
func (v *view) Close() {
	v.asking.Stop()
	v.keeping.Stop()
	for _, a := range v.attempts {
		a.loading.Stop()
	}
}

func (v *view) load(a *attempt) tea.Cmd {
	pane := a.pane.ID
	server := v.ctx.Caller
	read := func(ctx context.Context) (found attempt, _ error) {
		changed, err := api.PaneChanges.Call(ctx, server, api.ChangesParams{Pane: pane, Since: api.SinceBase})
		if err != nil {
			return found, err
		}
		found.changes = &changed
		found.check, err = api.GetCheck.Call(ctx, server, api.PaneRef{Pane: pane})
		return found, err
	}
	return views.Start(v.ctx, v, &a.loading, read, func(found attempt, err error) tea.Cmd {
		a.changes = found.changes
		a.check = found.check
		a.failure = err
		return nil
	})
}

func (v *view) move(by int) { v.selected = widget.Clamp(v.selected+by, 0, len(v.attempts)-1) }

func (v *view) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case views.ResultMsg:
		return msg.Apply(v)
	case views.PanesMsg:
		return v.followPanes()
	case tea.MouseClickMsg:
		v.click(msg)
		return nil
	}
	key := widget.KeyName(msg)
	if key == "esc" || key == "q" {
		v.ctx.Close(v)
		return nil
	}
	if len(v.attempts) == 0 {
		return nil
	}
	pane := v.attempts[v.selected].pane
	switch key {
	case "left", "h", "shift+tab", "wheelup":
		v.move(-1)
	case "right", "l", "tab", "wheeldown":
		v.move(1)
	case "enter", "g":
		v.review()
	case "c":
		return v.checkAll()
	case "o":
		v.ctx.Open(check.Run(v.ctx, pane))
	case "f", "F":
		return dialogs.IfMeant(v.ctx, msg, "give the failure to the agent", func() tea.Cmd { return check.Fix(v.ctx, pane) })
	case "m", "M":
		v.ctx.Open(land.New(v.ctx, pane))
	case "p":
		v.ctx.Jump(pane.ID)
	case "K":
		return v.keep()
	}
	return nil
}

// click selects an attempt. On the selected one, it opens the review.
func (v *view) click(click tea.MouseClickMsg) {
	if len(v.attempts) == 0 || click.X >= v.shown*v.columnWidth {
		return
	}
	if index := v.first + click.X/v.columnWidth; index == v.selected {
		v.review()
	} else {
		v.move(index - v.selected)
	}
}

func (v *view) review() { v.ctx.Open(review.New(v.ctx, v.attempts[v.selected].pane)) }

// checkAll starts the check of each attempt that has no result for its files.
func (v *view) checkAll() tea.Cmd {
	var due []api.Pane
	for _, a := range v.attempts {
		if c := chrome.CheckOf(&a.pane); c.Stale || c.State != api.CheckPassed && c.State != api.CheckFailed {
			due = append(due, a.pane)
		}
	}
	if len(due) == 0 {
		v.ctx.Toast("Every attempt is checked as it is now.")
		return nil
	}
	server := v.ctx.Caller
	start := func(ctx context.Context) (_ api.Nothing, first error) {
		for _, pane := range due {
			_, err := api.StartCheck.Call(ctx, server, api.PaneRef{Pane: pane.ID})
			first = cmp.Or(first, err)
		}
		return api.Nothing{}, first
	}
	return views.Start(v.ctx, v, &v.checking, start, func(_ api.Nothing, err error) tea.Cmd {
		if api.CodeOf(err) == api.CodeUntrusted {
			return dialogs.Trust(v.ctx, v, &v.checking, due[0], v.checkAll)
		}
		if err != nil {
			v.ctx.Fail(err)
		}
		return nil
	})
}

func (v *view) keep() tea.Cmd {
	var others []api.Pane
	for i, a := range v.attempts {
		if i != v.selected {
			others = append(others, a.pane)
		}
	}
	if len(others) == 0 {
		v.ctx.Toast("This is the only attempt.")
		return nil
	}
	return dialogs.Keep(v.ctx, v, &v.keeping, v.attempts[v.selected].pane, others)
}
