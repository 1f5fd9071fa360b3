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
	// hostWait is how long a script's search waits for the hosts before it goes on without them.
	hostWait = 3 * time.Second
	// hostSearchTimeout is how long a host may work on a search.
	hostSearchTimeout = 30 * time.Second
	// answerLife is how long a host's answer serves a view before it is asked for again.
	answerLife = 5 * time.Second
)

// hostAnswers remembers what the hosts said, so that a view can be given local
// results at once, and the rest when it asks again.
type hostAnswers struct {
	onArrival func()

	mu      sync.Mutex
	answers map[string]*hostAnswer // by the key of the search
}

// hostSearch is one query for one host.
type hostSearch struct {
	host  string
	query api.Query
}

func (q hostSearch) key() string { return fmt.Sprintf("%q %+v", q.host, q.query) }

type hostAnswer struct {
	asked   time.Time
	done    chan struct{}
	results *api.SearchResults // the latest, which may be those of an earlier asking
}

// askHosts sends a search to the other machines, and returns a function that
// adds to the local results what they have answered by then.
func (s *Service) askHosts(ctx context.Context, p api.SearchParams) (add func(*api.SearchResults)) {
	inCommand := s.follower == nil
	switch {
	case p.Scope == api.ScopeLocal:
	case s.Hosts != nil:
		return s.remote.ask(ctx, s.Hosts(), p.Query)
	case inCommand && s.Server != nil && len(s.Config().Hosts) > 0:
		return func(local *api.SearchResults) { mergeResults(local, s.askThroughServer(ctx, p.Query), p.Limit) }
	}
	return func(*api.SearchResults) {}
}

// askThroughServer is for a command, which has no links of its own.
func (s *Service) askThroughServer(ctx context.Context, query api.Query) *api.SearchResults {
	ctx, cancel := context.WithTimeout(ctx, 2*hostWait)
	defer cancel()
	results, err := api.HistorySearch.Call(ctx, s.Server, api.SearchParams{Query: query, Scope: api.ScopeHosts})
	if err != nil {
		results.Warnings = []string{"other machines were not searched: " + err.Error()}
	}
	return &results
}

func (h *hostAnswers) ask(ctx context.Context, hosts map[string]api.Caller, query api.Query) (add func(*api.SearchResults)) {
	deadline := time.Now().Add(hostWait)
	// Queries that mean the same to a host must have the same key.
	query.Since = query.Since.UTC()
	query.Hurry = false
	answers := map[string]*hostAnswer{}
	for name, caller := range hosts {
		answers[name] = h.start(hostSearch{host: name, query: query}, caller)
	}
	return func(local *api.SearchResults) {
		ctx, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		for _, name := range slices.Sorted(maps.Keys(answers)) {
			if !query.Typing {
				select {
				case <-answers[name].done:
				case <-ctx.Done():
				}
			}
			mergeResults(local, h.resultsSoFar(name, answers[name]), query.Limit)
		}
	}
}

func (h *hostAnswers) resultsSoFar(host string, answer *hostAnswer) *api.SearchResults {
	h.mu.Lock()
	defer h.mu.Unlock()
	if answer.results == nil {
		return &api.SearchResults{Pending: []string{host}}
	}
	return answer.results
}

// start asks a host, unless it was asked the same a moment ago.
func (h *hostAnswers) start(q hostSearch, caller api.Caller) *hostAnswer {
	h.mu.Lock()
	defer h.mu.Unlock()
	earlier := h.answers[q.key()]
	if earlier != nil && time.Since(earlier.asked) < answerLife {
		return earlier
	}
	maps.DeleteFunc(h.answers, func(_ string, a *hostAnswer) bool { return time.Since(a.asked) > hostSearchTimeout })
	answer := &hostAnswer{asked: time.Now(), done: make(chan struct{})}
	if earlier != nil {
		answer.results = earlier.results
	}
	// Only a view asks again. A script wants a fresh answer each time.
	if q.query.Typing {
		if h.answers == nil {
			h.answers = map[string]*hostAnswer{}
		}
		h.answers[q.key()] = answer
	}
	go h.fetch(q, caller, answer)
	return answer
}

// fetch outlives the call that started it, since its answer may be for the next one.
func (h *hostAnswers) fetch(q hostSearch, caller api.Caller, answer *hostAnswer) {
	results := searchHost(q, caller)
	h.mu.Lock()
	isNews := !reflect.DeepEqual(answer.results, results)
	answer.results = results
	if later := h.answers[q.key()]; later != nil && later.results == nil {
		later.results = results
	}
	h.mu.Unlock()
	close(answer.done)
	if isNews && q.query.Typing && h.onArrival != nil {
		h.onArrival()
	}
}

func searchHost(q hostSearch, caller api.Caller) *api.SearchResults {
	ctx, cancel := context.WithTimeout(context.Background(), hostSearchTimeout)
	defer cancel()
	found, err := api.HistorySearch.Call(ctx, caller, api.SearchParams{Query: q.query, Scope: api.ScopeLocal})
	if err != nil {
		warning := plain.Line(fmt.Sprintf("%s was not searched: %v", q.host, err))
		return &api.SearchResults{Warnings: []string{warning}}
	}
	for i := range found.Sessions {
		localise(&found.Sessions[i], q.host, q.query.Text)
	}
	for i, near := range found.Closest {
		localise(&found.Closest[i], q.host, search.AsMatched(near))
	}
	return &api.SearchResults{Page: found.Page}
}

// localise labels a host's session, and trusts none of its text or ranges. It marks the words of a query.
func localise(s *api.Session, host, query string) {
	s.Host = api.NullString(host)
	if s.Pane != "" {
		s.Pane = s.Host + ":" + s.Pane
	}
	s.Title = api.NullString(plain.Line(string(s.Title)))
	s.Snippet = api.NullString(plain.Line(string(s.Snippet)))
	s.Matches = search.Highlight(query, string(s.Snippet))
}

// mergeResults adds another machine's page, which followed the same cursor.
func mergeResults(results, other *api.SearchResults, limit int) {
	results.Pending = append(results.Pending, other.Pending...)
	results.Warnings = append(results.Warnings, other.Warnings...)
	vault.Merge(&results.Page, other.Page, limit)
}
