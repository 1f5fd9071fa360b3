package vault

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/vault/internal/index"
)

// Stats is the tokens that transcripts state, with subagents counted under
// their sessions, and a response that forks repeat counted once.
type Stats struct {
	By     string  `json:"by"`
	Groups []Group `json:"groups"`
	Total  Tally   `json:"total"`
}

// Group is the tally of one day, project, model or agent.
type Group struct {
	Key api.NullString `json:"key"`
	Tally
}

// Tally counts sessions and their tokens.
type Tally struct {
	Sessions int          `json:"sessions"`
	Tokens   agent.Tokens `json:"tokens"`
}

// Stats adds up the sessions that pass a query's filters, by "day", "project",
// "model" or "agent". Since also leaves out their earlier responses.
func (v *Vault) Stats(ctx context.Context, query api.Query, by string) (Stats, error) {
	keyOf := groupKey(by)
	if keyOf == nil {
		return Stats{}, api.Errorf(api.CodeUsage, "cannot group by %q; use day, project, model or agent", by)
	}
	sessions, usage, err := v.usage(ctx)
	if err != nil {
		return Stats{}, err
	}
	q := search.Parse(query)
	stats := Stats{By: by, Groups: []Group{}}
	groups := map[string]Tally{}
	for _, s := range sessions {
		if !q.Admits(&s.Session) {
			continue
		}
		own := map[string]agent.Tokens{}
		for _, u := range usage[s] {
			if u.Time >= q.Since.Unix() {
				key := keyOf(s, u)
				own[key] = own[key].Plus(u.Tokens)
			}
		}
		if len(own) == 0 { // A session with no tokens is still counted in a group.
			own[keyOf(s, index.Usage{Time: s.UpdatedAt.Unix(), Model: string(s.Model)})] = agent.Tokens{}
		}
		stats.Total.Sessions++
		for key, tokens := range own {
			tally := groups[key]
			tally.Sessions++
			tally.Tokens = tally.Tokens.Plus(tokens)
			groups[key] = tally
			stats.Total.Tokens = stats.Total.Tokens.Plus(tokens)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		stats.Groups = append(stats.Groups, Group{api.NullString(key), groups[key]})
	}
	return stats, nil
}

// groupKey returns the function that names a response's group, or nil for an unknown grouping.
func groupKey(by string) func(*session, index.Usage) string {
	switch by {
	case "day":
		return func(_ *session, u index.Usage) string { return time.Unix(u.Time, 0).Format(time.DateOnly) }
	case "project":
		return func(s *session, _ index.Usage) string { return string(s.Cwd) }
	case "model":
		return func(_ *session, u index.Usage) string { return u.Model }
	case "agent":
		return func(s *session, _ index.Usage) string { return s.Agent }
	default:
		return nil
	}
}

// usage returns the sessions, and gives each response to the one that ended first of those that hold it.
func (v *Vault) usage(ctx context.Context) ([]*session, map[*session][]index.Usage, error) {
	var snapshot *index.Snapshot
	var byFile map[int64]map[int64]index.Usage
	err := v.query(ctx, func() (err error) {
		byFile = map[int64]map[int64]index.Usage{}
		snapshot, err = v.index.Usage(func(file int64, u index.Usage) {
			if byFile[file] == nil {
				byFile[file] = map[int64]index.Usage{}
			}
			byFile[file][u.Response] = u
		})
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	sessions := v.catalogOf(snapshot).sessions
	usage := map[*session][]index.Usage{}
	counted := map[int64]bool{}
	for _, s := range slices.Backward(sessions) {
		for _, f := range s.files {
			for _, u := range byFile[f.ID] {
				if !counted[u.Record] {
					counted[u.Record] = true
					usage[s] = append(usage[s], u)
				}
			}
		}
	}
	return sessions, usage, nil
}
