package history

import (
	"cmp"
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/ui/internal/views"
)

const (
	// lookahead is how many sessions are asked for beyond those on show. Each costs
	// a read of its transcript, so a key pays for little more than it shows.
	lookahead = 3
	// firstPage is asked for before the size is known, and fills a tall terminal.
	firstPage = 64
)

// found is the answer to a search.
type found struct {
	api.SearchResults
	query   string
	rows    map[rowKey][]string // as they were drawn
	widened bool                // the project had nothing, so these are from all projects
	inexact bool                // nothing matched, so Sessions is the closest
}

// searchAnew follows a change of the query. It settles for the first rows of a
// slow search, so that the list keeps up with the keys.
func (h *history) searchAnew() tea.Cmd {
	h.limit = cmp.Or(h.list.Shown(), firstPage) + lookahead
	h.current = false
	h.earlyAction = nil
	query := h.buildQuery()
	query.Hurry = true
	return h.start(query)
}

// search asks for the whole answer to the query.
func (h *history) search() tea.Cmd { return h.start(h.buildQuery()) }

// refresh searches again without cancelling, so that a busy index cannot starve a search.
func (h *history) refresh() tea.Cmd {
	h.indexChanged = h.searching.Busy()
	if h.indexChanged {
		return nil
	}
	return h.search()
}

// searchAhead asks for more sessions as the cursor nears the last.
func (h *history) searchAhead() tea.Cmd {
	needed := max(h.list.Index+1, h.list.Shown()) + lookahead
	if !h.current || h.found.Next == "" || needed <= h.limit {
		return nil
	}
	h.limit = 2 * needed
	return h.search()
}

func (h *history) buildQuery() api.Query {
	query := api.Query{
		Text:         h.field.Value(),
		Typing:       true,
		Agent:        h.agent,
		Archived:     h.withHidden,
		SkipScripted: !h.withHidden,
		Limit:        h.limit,
	}
	if !h.everywhere {
		query.Cwd = h.project
		query.Also = h.worktrees
	}
	return query
}

func (h *history) start(query api.Query) tea.Cmd {
	server := h.ctx.Caller
	work := func(ctx context.Context) (found, error) { return searchOrWiden(ctx, server, query) }
	return views.Start(h.ctx, h, &h.searching, work, h.takeResults)
}

// searchOrWiden looks in all projects if the query's own has no match.
func searchOrWiden(ctx context.Context, server api.Caller, query api.Query) (found, error) {
	results, err := api.HistorySearch.Call(ctx, server, api.SearchParams{Query: query})
	if err != nil || len(results.Sessions) > 0 || results.Partial || query.Cwd == "" {
		return found{SearchResults: results}, err
	}
	query.Cwd = ""
	query.Also = nil
	results, err = api.HistorySearch.Call(ctx, server, api.SearchParams{Query: query})
	return found{SearchResults: results, widened: true}, err
}

// takeResults shows results. Unless the query changed, nothing moves under the cursor.
func (h *history) takeResults(f found, err error) tea.Cmd {
	if f.Partial && len(f.Sessions) == 0 {
		return h.search()
	}
	f.inexact = len(f.Closest) > 0
	f.Sessions = f.Listed()
	// The first rows of a slow search are a guess, so the best one replaces them unless the cursor has moved.
	wasGuess := h.found.Partial && h.list.Index == 0
	if !h.current || wasGuess || f.inexact != h.found.inexact {
		h.list.Index = 0
	} else if len(h.found.Sessions) > 0 {
		h.list.Index = keepOrder(f.Sessions, h.found.Sessions[:h.list.Index+1])
	}
	f.query = h.query()
	f.rows = map[rowKey][]string{}
	h.found = f
	h.failure = err
	h.current = true
	h.list.SetCount(len(f.Sessions))

	var next tea.Cmd
	if h.indexChanged || f.Partial {
		next = h.refresh()
	}
	if early := h.earlyAction; early != nil && !f.Partial {
		h.earlyAction = nil
		// A key that came before the results was meant for a match, which a host may still have.
		if !f.inexact {
			return tea.Batch(next, h.act(early))
		}
		if len(f.Pending) > 0 {
			h.earlyAction = early
		}
	}
	return next
}

// wordsToMark returns the query whose matches stand out in a session.
func (f *found) wordsToMark(session api.Session) string {
	if f.inexact {
		return search.AsMatched(session)
	}
	return f.query
}

// keepOrder moves the sessions that were listed down to the cursor to the
// front, in the order that they had, and returns the cursor's new place.
func keepOrder(sessions, upToCursor []api.Session) (cursor int) {
	oldPlaces := make(map[api.SessionRef]int, len(upToCursor))
	for i, s := range upToCursor {
		oldPlaces[s.Ref()] = i
	}
	place := func(s api.Session) int {
		if old, listed := oldPlaces[s.Ref()]; listed {
			return old
		}
		return len(upToCursor)
	}
	slices.SortStableFunc(sessions, func(a, b api.Session) int { return place(a) - place(b) })
	oldCursor := len(upToCursor) - 1
	for cursor < len(sessions) && place(sessions[cursor]) < oldCursor {
		cursor++
	}
	return cursor
}
