package land

import (
	"context"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/views/dialogs"
)

// choice is one thing to do with the work.
type choice struct {
	label string
	// do runs away from Update, and returns a toast. Meanwhile the dialog says doing.
	do    func(context.Context) (string, error)
	doing string
	// open, if set, leads to another dialog instead.
	open func() tea.Cmd

	asksAgent    bool
	needsMessage bool
	staysOpen    bool
	// isLastResort keeps the cursor from starting on it.
	isLastResort bool
}

// choices are those that can work now, the likeliest first.
func (d *dialog) choices() (choices []choice) {
	if d.plan == nil {
		return nil
	}
	add := func(isOffered bool, c choice) {
		if isOffered {
			choices = append(choices, c)
		}
	}
	plan := d.plan
	isFree := !d.hasObstacle(api.CodeBusy)
	isSettled := isFree && !d.hasObstacle(api.CodeUnfinished)
	hasWork := plan.Base != "" && !plan.Empty
	hasConflicts := len(plan.Conflicts) > 0

	add(isFree && d.isResolved(), d.commit("Commit the resolved merge"))
	if ask, found := d.askAgent(); found && isFree && d.pane.Agent != "" {
		choices = append(choices, ask)
	}
	add(d.canMerge(), d.merge("Merge", false))
	add(d.canMerge(), d.merge("Squash into one commit", true))
	add(isFree && plan.Empty && plan.Kept == "" && len(d.neighbours()) == 0, d.cleanUp())
	add(isSettled && hasWork && hasConflicts, d.update("Update from "+d.base()+", and resolve the conflicts myself"))
	add(isSettled && hasWork && plan.Remote != "", d.push())
	add(isSettled && plan.Behind > 0 && !hasConflicts, d.update("Update from "+d.base()))
	add(isSettled && plan.Uncommitted > 0, d.commit("Only commit"))
	add(d.pane.Worktree != "" && !plan.Empty, choice{label: "Discard", open: d.discard, isLastResort: true})
	return choices
}

func (d *dialog) base() string { return plain.Fit(string(d.plan.Base), maxNameWidth) }

func (d *dialog) hasObstacle(code string) bool {
	return slices.ContainsFunc(d.plan.Obstacles, func(e api.Error) bool { return e.Code == code })
}

// isResolved reports whether a merge from the base lacks only its commit.
func (d *dialog) isResolved() bool {
	return d.work().InProgress == "merge" && len(d.work().Unresolved) == 0
}

func asksAgent(c choice) bool { return c.asksAgent }

func (d *dialog) canMerge() bool {
	return d.plan != nil && len(d.plan.Obstacles) == 0 && len(d.plan.Conflicts) == 0 && !d.plan.Empty
}

func (d *dialog) takesMessage() bool {
	return d.canMerge() || slices.ContainsFunc(d.choices(), func(c choice) bool { return c.needsMessage })
}

// askAgent returns the choice that gives the worst trouble to the agent, if there is one that it can clear.
func (d *dialog) askAgent() (c choice, found bool) {
	server := d.ctx.Caller
	pane := d.ref()
	code, task := d.worstTrouble()
	send := func(ctx context.Context) (api.Turn, error) {
		return api.AskAgent.Call(ctx, server, api.AskParams{Pane: pane.Pane, Code: code})
	}
	if code == "" {
		if !d.work().PR.HasFailed() {
			return choice{}, false
		}
		task = "fix the pull request's checks"
		send = func(ctx context.Context) (api.Turn, error) { return api.SendPRCheck.Call(ctx, server, pane) }
	}

	name := chrome.Name(&d.pane)
	do := func(ctx context.Context) (string, error) {
		turn, err := send(ctx)
		if turn.State.Ended() { // A failed run goes to the agent only once.
			return name + " has had this failure already.", err
		}
		return "Gave it to " + name + ".", err
	}
	return choice{label: "Ask the agent to " + task, doing: "Asking the agent", do: do, asksAgent: true}, true
}

// worstTrouble returns the error code of the worst trouble in the checkout, and what
// the agent would be asked to do about it. The code is "" if there is none.
func (d *dialog) worstTrouble() (code, task string) {
	switch {
	case api.CodeOf(d.failure) == api.CodeHookFailed:
		return api.CodeHookFailed, "fix what the hook found"
	case d.hasObstacle(api.CodeUnfinished):
		return api.CodeUnfinished, "finish it"
	case len(d.plan.Conflicts) > 0:
		return api.CodeConflict, "resolve the conflicts"
	case d.hasObstacle(api.CodeMarkers):
		return api.CodeMarkers, "remove the markers"
	case chrome.CheckOf(&d.pane).HasFailed():
		return api.CodeCheckFailed, "fix the check"
	}
	return "", ""
}

// givenMessage is empty if git's own, or the summary of the commits, will do.
func (d *dialog) givenMessage() string {
	if d.isEdited || d.plan.Uncommitted > 0 {
		return d.message.Value()
	}
	return ""
}

func (d *dialog) merge(label string, squash bool) choice {
	server := d.ctx.Caller
	panes := d.ctx.Panes
	host := d.pane.Host
	params := api.MergeParams{
		Pane:    d.pane.ID,
		Squash:  squash,
		Message: d.givenMessage(),
		NoCheck: d.skipCheck,
		Close:   d.closes && d.plan.Kept == "",
	}
	do := func(ctx context.Context) (string, error) {
		merged, err := api.Merge.Call(ctx, server, params)
		toast := fmt.Sprintf("Merged %s into %s.", merged.Branch, merged.Base)
		if merged.Commit == "" {
			toast = fmt.Sprintf("%s has all of %s.", merged.Base, merged.Branch)
		}
		if merged.Kept != "" {
			toast += " The worktree stays: " + views.Reword(panes, host, string(merged.Kept)) + "."
		} else if params.Close {
			toast += " The worktree is removed."
		}
		return toast, err
	}
	return choice{label: label, doing: "Merging", do: do, needsMessage: d.plan.Uncommitted > 0}
}

// cleanUp uses no force, so it is refused if it would lose anything by now.
func (d *dialog) cleanUp() choice {
	server := d.ctx.Caller
	params := api.CloseParams{Pane: d.pane.ID, RemoveWorktree: true}
	do := func(ctx context.Context) (string, error) {
		_, err := api.Close.Call(ctx, server, params)
		return "Closed the pane and removed its worktree.", err
	}
	return choice{label: "Close the pane and remove its worktree", doing: "Closing", do: do}
}

// update commits first, since a merge cannot keep its conflicts apart from other edits.
func (d *dialog) update(label string) choice {
	server := d.ctx.Caller
	hasConflicts := len(d.plan.Conflicts) > 0
	commits := hasConflicts && d.plan.Uncommitted > 0
	commit := d.commit("")
	params := api.SyncParams{Pane: d.pane.ID, KeepConflicts: hasConflicts}
	do := func(ctx context.Context) (string, error) {
		if commits {
			if _, err := commit.do(ctx); err != nil {
				return "", err
			}
		}
		synced, err := api.Sync.Call(ctx, server, params)
		if len(synced.Conflicts) > 0 {
			return "Resolve and git add " + someOf(synced.Conflicts) + ", then land again.", err
		}
		return "Updated from " + synced.Base + ".", err
	}
	return choice{label: label, doing: "Updating", do: do, needsMessage: commits, staysOpen: !hasConflicts}
}

func (d *dialog) commit(label string) choice {
	server := d.ctx.Caller
	params := api.CommitParams{Pane: d.pane.ID, Message: d.message.Value()}
	do := func(ctx context.Context) (string, error) {
		_, err := api.Commit.Call(ctx, server, params)
		return "Committed.", err
	}
	return choice{label: label, doing: "Committing", do: do, needsMessage: true, staysOpen: true}
}

func (d *dialog) push() choice {
	server := d.ctx.Caller
	params := api.PRParams{Pane: d.pane.ID, Message: d.givenMessage()}
	label := "Push and open a pull request"
	if pr := d.work().PR; pr.IsOpen() {
		label = fmt.Sprint("Push to pull request #", pr.Number)
	}
	do := func(ctx context.Context) (string, error) {
		pr, err := api.OpenPR.Call(ctx, server, params)
		return "Pushed to " + pr.URL, err
	}
	return choice{label: label, doing: "Pushing", do: do, needsMessage: d.plan.Uncommitted > 0}
}

// discard leads to the dialog that closes a pane, which lists what would be lost.
func (d *dialog) discard() tea.Cmd {
	return views.Ask(d.ctx, d, &d.preparing, api.Work, d.ref(), func(work api.PaneWork, err error) tea.Cmd {
		if err != nil {
			d.failure = err
			return nil
		}
		return dialogs.Close(d.ctx, d.pane, &work)
	})
}
