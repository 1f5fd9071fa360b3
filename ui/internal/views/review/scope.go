package review

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
)

// A scope is which of a pane's changes are on show.
type scope int

const (
	oneTurn scope = iota
	sinceReview
	uncommitted
	everything
	scopeCount
)

// A listing is the files of a scope, or why there are none.
type listing struct {
	api.Changes
	failure error
	scope   scope
	turns   []api.ChangedTurn // only in the turn scope
	turn    int               // the index of the one on show
}

func hasBase(pane api.Pane) bool {
	return pane.Worktree != "" || pane.Work != nil && pane.Work.Base != ""
}

func (r *review) scopeName(s scope) string {
	switch {
	case s == oneTurn:
		return "One turn"
	case s == sinceReview:
		return "Since review"
	case s == uncommitted:
		return "Uncommitted"
	case hasBase(r.pane):
		return "Branch"
	}
	return "Session"
}

func (r *review) setScope(s scope) tea.Cmd {
	r.scope = s
	r.turnID = ""
	return r.loadListing()
}

// stepTurn goes to an earlier or a later turn. From another scope, it goes to the latest.
func (r *review) stepTurn(by int) tea.Cmd {
	if r.scope != oneTurn || r.listing == nil || r.listing.scope != oneTurn {
		return r.setScope(oneTurn)
	}
	turns := r.listing.turns
	next := turnIndex(turns, r.turnID) + by
	if next < 0 || next >= len(turns) {
		return nil
	}
	r.turnID = turns[next].ID
	return r.loadListing()
}

// turnIndex takes a turn that is not listed for the latest.
func turnIndex(turns []api.ChangedTurn, id string) int {
	if i := slices.IndexFunc(turns, func(turn api.ChangedTurn) bool { return turn.ID == id }); i >= 0 {
		return i
	}
	return len(turns) - 1
}

func (r *review) loadListing() tea.Cmd {
	pane := r.pane
	turnID := r.turnID
	l := &listing{scope: r.scope}
	read := func(life context.Context) (api.Changes, error) { return l.read(life, r.ctx.Caller, pane, turnID) }
	return views.Start(r.ctx, r, &r.listingJob, read, func(changes api.Changes, err error) tea.Cmd {
		l.Changes = changes
		l.failure = err
		if len(l.turns) > 0 {
			r.turnID = l.turns[l.turn].ID // A later turn must not take the place of the one being read.
		}
		return r.show(l, r.comments)
	})
}

// read runs away from Update. In the turn scope it fills in the turns.
func (l *listing) read(life context.Context, server api.Caller, pane api.Pane, turnID string) (api.Changes, error) {
	params := api.ChangesParams{Pane: pane.ID}
	switch {
	case l.scope == oneTurn:
		turns, err := api.ChangedTurns.Call(life, server, api.PaneRef{Pane: pane.ID})
		if len(turns) == 0 {
			return api.Changes{}, err
		}
		l.turns = turns
		l.turn = turnIndex(turns, turnID)
		params.Turn = turns[l.turn].ID
	case l.scope == sinceReview:
		params.Since = api.SinceReview
	case l.scope == uncommitted:
		params.Since = api.SinceHead
	case hasBase(pane):
		params.Since = api.SinceBase
	default:
		params.Since = api.SinceAuto
	}
	return api.PaneChanges.Call(life, server, params)
}

// shownTurn returns the turn whose changes are on show, or nil in another scope.
func (r *review) shownTurn() *api.ChangedTurn {
	if r.listing == nil || len(r.listing.turns) == 0 {
		return nil
	}
	return &r.listing.turns[r.listing.turn]
}
