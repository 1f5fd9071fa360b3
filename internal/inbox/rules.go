package inbox

import (
	"fmt"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// ownMergeLag is how long after a turn's end git may still report a merge that the agent made in it.
const ownMergeLag = 5 * time.Second

// Facts is how a pane stands.
type Facts struct {
	Pane *api.Pane
	Now  time.Time
	// Before is the pane as it was when the ledger last followed it.
	Before  *api.Pane
	Looking bool // it has the focus in some terminal
	InTurn  bool
	// Turn is the turn that runs, or else the last that has ended. It may be zero.
	Turn api.Turn
	// AtLimitMenu is set while its question is only the menu that an agent opens at a usage limit.
	AtLimitMenu bool
	// OwnsWorktree is set for the one pane that speaks for a worktree with no agent.
	OwnsWorktree bool
	// ExitSettled is set once an exit is known not to be part of a shutdown.
	ExitSettled bool
}

// A cause is what one item is about.
type cause struct {
	kind  api.ItemKind
	about string
}

// These are the causes that have no id of their own.
var (
	agentDied    = cause{api.ItemError, "exit"}
	waitsToStart = cause{api.ItemHeld, "start"}
	setupStopped = cause{api.ItemFailed, "setup"}
)

// causes lists all that the pane shows now.
func (f Facts) causes() (found []cause) {
	if setup := f.Pane.Setup; setup != nil && setup.Error != "" && f.Pane.WaitsFor == "" { // All else follows from that.
		return []cause{setupStopped}
	}
	for _, rule := range []func() (cause, bool){f.question, f.outcome, f.death, f.program, f.hold, f.unmerged} {
		if c, holds := rule(); holds {
			found = append(found, c)
		}
	}
	return found
}

// question leaves the menu of a usage limit to the limit's own item, unless a prompt waits behind it.
func (f Facts) question() (cause, bool) {
	p := f.Pane
	if p.Question == nil || f.AtLimitMenu && p.HeldBy != api.HeldByQuestion {
		return cause{}, false
	}
	return cause{api.ItemQuestion, p.Question.ID}, true
}

// outcome is how an agent's last turn has ended.
func (f Facts) outcome() (cause, bool) {
	p := f.Pane
	kind := api.ItemDone
	switch {
	case p.Agent == "", p.State == api.StateExited:
		return cause{}, false
	case p.Limited:
		kind = api.ItemLimited
	case p.Error != nil && p.Error.Kind == api.FailureRateLimit && f.Turn.State == api.TurnRunning:
		return cause{}, false // Its transcript is about to say whether this is a usage limit.
	case p.Error != nil, p.State == api.StateError:
		kind = api.ItemError
	case f.InTurn:
		return cause{}, false
	case p.CutOff:
		kind = api.ItemInterrupted
	case p.Unfinished: // The agent has been resumed, and the turn that it died in has not.
		kind = api.ItemError
	case p.State != api.StateDone:
		return cause{}, false
	}
	return cause{kind, f.Turn.ID}, true
}

// death is an agent that has exited, and not because somebody told it to.
func (f Facts) death() (cause, bool) {
	p := f.Pane
	failed := p.ExitCode != nil && *p.ExitCode != 0
	return agentDied, p.Agent != "" && p.State == api.StateExited && failed
}

// program is what a pane with no agent has to say.
func (f Facts) program() (cause, bool) {
	activity := f.Pane.Activity
	if activity == nil {
		return cause{}, false
	}
	reportedAt := fmt.Sprint(orZero(activity.ReportedAt).UnixNano())
	reported := api.State(activity.Reported)
	// A quick command may begin and fail between two descriptions, so only the time tells it from the last.
	changedAt := fmt.Sprint(orZero(activity.Since).UnixNano())
	switch {
	case activity.CutOff:
		return cause{api.ItemInterrupted, changedAt}, true
	case activity.Failed:
		return cause{api.ItemFailed, changedAt}, true
	case reported == api.StateError:
		return cause{api.ItemError, reportedAt}, true
	case reported == api.StateQuestion:
		return cause{api.ItemQuestion, reportedAt}, true
	case reported == api.StateDone:
		return cause{api.ItemDone, reportedAt}, true
	case f.Pane.Notification != "": // A look at the pane is all that it asks for.
		return cause{api.ItemDone, "notification"}, true
	}
	return cause{}, false
}

// hold is a queue that only a person can set going. A question has an item of its own.
func (f Facts) hold() (cause, bool) {
	p := f.Pane
	if p.WaitsFor != "" {
		return waitsToStart, true
	}
	endsByItself := p.HeldBy == api.HeldByQuestion || p.HeldBy == api.HeldByLanding || p.HeldBy == api.HeldByMaxWorking || p.ContinuesAt != nil
	return cause{api.ItemHeld, string(p.HeldBy)}, p.Queued > 0 && p.HeldBy != "" && !endsByItself
}

// unmerged is an agent's work that its base lacks, and that no pull request has taken over.
func (f Facts) unmerged() (cause, bool) {
	p := f.Pane
	speaksForWork := p.Agent != "" || f.OwnsWorktree
	if !speaksForWork || f.InTurn || p.Work == nil || p.Work.Base == "" {
		return cause{}, false
	}
	commits := unmergedCommits(p.Work)
	isProposed := p.Work.PR != nil && p.Work.PR.State != api.PRClosed && !p.Work.PR.HasFailed()
	// Outside its own worktree, what is not committed may be the person's.
	uncommitted := p.Worktree != "" && orZero(p.Added)+orZero(p.Removed) > 0
	return cause{api.ItemUnmerged, aboutUnmerged(p, commits)}, commits > 0 && !isProposed || uncommitted
}

func aboutUnmerged(p *api.Pane, commits int) string { return fmt.Sprint(p.Branch, " ", commits) }

func unmergedCommits(work *api.WorkStatus) int {
	if orZero(work.Merged) {
		return 0
	}
	return orZero(work.Ahead)
}

func orZero[T any](known *T) (value T) {
	if known != nil {
		return *known
	}
	return value
}

// outlasts reports whether an entry stays though the pane no longer shows its
// cause. A restart clears a pane's state and what git has said, and deals with nothing.
func (f Facts) outlasts(e Entry) bool {
	p := f.Pane
	switch e.Kind {
	case api.ItemDone, api.ItemError, api.ItemLimited, api.ItemInterrupted:
		_, hasAnother := f.outcome()
		return p.Agent != "" && e.About == f.Turn.ID && !f.InTurn && !hasAnother && !f.isPutAway()
	case api.ItemUnmerged:
		_, hasAnother := f.unmerged()
		wasOnlyUncommitted := e.About == aboutUnmerged(p, 0)
		linesAreUncounted := p.Worktree != "" && p.Added == nil
		isUnknown := p.Work == nil || wasOnlyUncommitted && linesAreUncounted
		return p.Branch != "" && isUnknown && !f.InTurn && !hasAnother
	}
	return false
}

// isPutAway reports whether a person has cleared the conversation, quit the agent, or handed its work off.
func (f Facts) isPutAway() bool {
	p, before := f.Pane, f.Before
	cleared := p.State == api.StateIdle && (before.State == api.StateDone || before.State == api.StateError)
	// An agent that was resumed is idle already, so only its session shows that.
	isInAnotherSession := before.SessionID != "" && p.SessionID != "" && before.SessionID != p.SessionID
	quit := p.State == api.StateExited && f.ExitSettled && p.ExitCode != nil && *p.ExitCode == 0
	return cleared || isInAnotherSession || quit || p.HandedTo != ""
}

// isMergedByPerson reports whether the branch is merged, and the last turn was over by then.
func (f Facts) isMergedByPerson() bool {
	work := f.Pane.Work
	endedAt := f.Turn.EndedAt
	return work != nil && orZero(work.Merged) && endedAt != nil && f.Now.Sub(*endedAt) > ownMergeLag
}

// beginsSilently reports whether no event of the pane's tells of a new item that holds up work.
func (f Facts) beginsSilently(c cause) bool {
	followsFailure := c.about == api.HeldByError || c.about == api.HeldByExit || f.Pane.Limited
	return c == agentDied || c.kind == api.ItemHeld && !followsFailure
}
