package history

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/vault"
)

const (
	// hostPatience is how long a script's search waits for the hosts.
	hostPatience = 3 * time.Second
	hostTimeout  = 30 * time.Second
	// answerLife is how long a host's answer serves a view before it is asked for again.
	answerLife = 5 * time.Second
)

// hostAnswers remembers what the hosts said, so that a view can be given local
// results at once, and the rest when it asks again.
type hostAnswers struct {
	arrived func()

	mu      sync.Mutex
	answers map[string]*answer // by question
}

type question struct {
	host  string
	query api.Query
}

func (q question) key() string { return fmt.Sprintf("%q %+v", q.host, q.query) }

type answer struct {
	asked   time.Time
	done    chan struct{}
	results *api.SearchResults // the latest, which may be those of an earlier asking
}

// askHosts sends a search to the other machines, and returns a function that
// adds to the local results what they have answered by then.
func (s *Service) askHosts(ctx context.Context, p api.SearchParams) (merge func(*api.SearchResults)) {
	switch {
	case p.Scope == api.ScopeLocal:
	case s.Hosts != nil:
		return s.remote.ask(ctx, s.Hosts(), p.Query)
	case s.follower == nil && s.Server != nil && len(s.Config().Hosts) > 0:
		return func(local *api.SearchResults) {
			ctx, cancel := context.WithTimeout(ctx, 2*hostPatience)
			defer cancel()
			far, err := api.HistorySearch.Call(ctx, s.Server, api.SearchParams{Query: p.Query, Scope: api.ScopeHosts})
			if err != nil {
				far.Warnings = []string{"other machines were not searched: " + err.Error()}
			}
			mergeResults(local, &far, p.Limit)
		}
	}
	return func(*api.SearchResults) {}
}

func (h *hostAnswers) ask(ctx context.Context, hosts map[string]api.Caller, query api.Query) func(*api.SearchResults) {
	deadline := time.Now().Add(hostPatience)
	query.Since, query.Hurry = query.Since.UTC(), false
	asked := map[string]*answer{}
	for name, caller := range hosts {
		asked[name] = h.start(question{name, query}, caller)
	}
	return func(local *api.SearchResults) {
		ctx, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		for _, name := range slices.Sorted(maps.Keys(asked)) {
			if !query.Typing {
				select {
				case <-asked[name].done:
				case <-ctx.Done():
				}
			}
			h.mu.Lock()
			far := asked[name].results
			h.mu.Unlock()
			if far == nil {
				far = &api.SearchResults{Pending: []string{name}}
			}
			mergeResults(local, far, query.Limit)
		}
	}
}

func (h *hostAnswers) start(q question, caller api.Caller) *answer {
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.answers, func(key string, a *answer) bool { return key != q.key() && time.Since(a.asked) > hostTimeout })
	next := &answer{asked: time.Now(), done: make(chan struct{})}
	if earlier := h.answers[q.key()]; earlier != nil {
		if time.Since(earlier.asked) < answerLife {
			return earlier
		}
		next.results = earlier.results
	}
	if h.answers == nil {
		h.answers = map[string]*answer{}
	}
	if q.query.Typing {
		h.answers[q.key()] = next
	}
	go h.fetch(q, caller, next)
	return next
}

// fetch outlives the call that started it: its answer is for the next one.
func (h *hostAnswers) fetch(q question, caller api.Caller, a *answer) {
	ctx, cancel := context.WithTimeout(context.Background(), hostTimeout)
	defer cancel()
	far, err := api.HistorySearch.Call(ctx, caller, api.SearchParams{Query: q.query, Scope: api.ScopeLocal})
	results := &api.SearchResults{Page: far.Page}
	if err != nil {
		results = &api.SearchResults{Warnings: []string{plain.Line(fmt.Sprintf("%s was not searched: %v", q.host, err))}}
	}
	for i := range results.Sessions {
		adopt(&results.Sessions[i], q)
	}
	h.mu.Lock()
	news := !reflect.DeepEqual(a.results, results)
	a.results = results
	if later := h.answers[q.key()]; later != nil && later.results == nil {
		later.results = results
	}
	h.mu.Unlock()
	close(a.done)
	if news && q.query.Typing && h.arrived != nil {
		h.arrived()
	}
}

// adopt labels a host's session, and trusts none of its text or ranges.
func adopt(s *api.Session, q question) {
	s.Host = api.NullString(q.host)
	if s.Pane != "" {
		s.Pane = s.Host + ":" + s.Pane
	}
	s.Title, s.Snippet = api.NullString(plain.Line(string(s.Title))), api.NullString(plain.Line(string(s.Snippet)))
	s.Matches = search.Highlight(q.query.Text, string(s.Snippet))
}

// merge adds another machine's page, which followed the same cursor.
func mergeResults(r, other *api.SearchResults, limit int) {
	r.Pending, r.Warnings = append(r.Pending, other.Pending...), append(r.Warnings, other.Warnings...)
	vault.Merge(&r.Page, other.Page, limit)
}
