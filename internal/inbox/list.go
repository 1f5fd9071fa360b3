package inbox

import (
	"cmp"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// All lists the panes' items: the most pressing kind first, and the oldest of
// each kind. The snoozed ones come last.
func All(panes []api.Pane, now time.Time) []api.Item {
	items := []api.Item{}
	for i := range panes {
		items = append(items, panes[i].Inbox...)
	}
	kinds := api.ItemKinds()
	rank := func(item api.Item) int {
		if item.IsSnoozed(now) {
			return len(kinds)
		}
		return slices.Index(kinds, item.Kind)
	}
	slices.SortStableFunc(items, func(a, b api.Item) int { return cmp.Or(rank(a)-rank(b), a.Since.Compare(b.Since)) })
	return items
}

// Waiting is [All] without the snoozed items.
func Waiting(panes []api.Pane, now time.Time) []api.Item {
	return slices.DeleteFunc(All(panes, now), func(item api.Item) bool { return item.IsSnoozed(now) })
}

// Interrupted lists the agents whose turn a restart has ended and who can go on, unless a person has put that off.
func Interrupted(panes []api.Pane, now time.Time) (ids []string) {
	isInterrupted := func(item api.Item) bool { return item.Kind == api.ItemInterrupted && !item.IsSnoozed(now) }
	for i := range panes {
		if p := &panes[i]; p.Unfinished && p.StaleSince == nil && slices.ContainsFunc(p.Inbox, isInterrupted) {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

// Of returns the items that follow from a description alone, for a pane with no ledger.
func Of(p *api.Pane) []api.Item {
	inTurn := p.State == api.StateWorking || p.State == api.StateQuestion
	facts := Facts{Pane: p, Before: p, Now: p.Since, Looking: !p.Unseen, InTurn: inTurn}
	ledger, _ := Ledger{}.Follow(facts)
	return ledger.Items(facts)
}
