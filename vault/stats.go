package vault

import (
	"cmp"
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
	c, usage, err := v.usage(ctx)
	if err != nil {
		return Stats{}, err
	}
	q := search.Parse(query)
	stats := Stats{By: by, Groups: []Group{}}
	groups := map[string]Tally{}
	count := func(s *session, sessions int) {
		if !s.passes(&q) {
			return
		}
		own := map[string]agent.Tokens{}
		for _, f := range s.files {
			for _, u := range usage[f.ID] {
				if u.Time >= q.Since.Unix() {
					key := keyOf(s, u)
					own[key] = own[key].Plus(u.Tokens)
				}
			}
		}
		if len(own) == 0 && sessions > 0 { // A session with no tokens is still counted in a group.
			own[keyOf(s, index.Usage{Time: s.UpdatedAt.Unix(), Model: string(s.Model)})] = agent.Tokens{}
		}
		stats.Total.Sessions += sessions
		for key, tokens := range own {
			tally := groups[key]
			tally.Sessions += sessions
			tally.Tokens = tally.Tokens.Plus(tokens)
			groups[key] = tally
			stats.Total.Tokens = stats.Total.Tokens.Plus(tokens)
		}
	}
	for _, s := range c.sessions {
		count(s, 1)
	}
	for _, f := range c.strays { // They are no sessions, but their tokens were used.
		count(sessionOf(f), 0)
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

// usage returns the catalog, and by file the responses that are no copies.
func (v *Vault) usage(ctx context.Context) (*catalog, map[int64][]index.Usage, error) {
	var snapshot *index.Snapshot
	var byFile map[int64]map[int64]index.Usage
	err := v.query(ctx, func() (err error) {
		byFile = map[int64]map[int64]index.Usage{}
		snapshot, err = v.index.Usage(func(file int64, u index.Usage) {
			if byFile[file] == nil {
				byFile[file] = map[int64]index.Usage{}
			}
			if earlier, ok := byFile[file][u.Response]; ok {
				u = earlier.CorrectedBy(u)
			}
			byFile[file][u.Response] = u
		})
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	return v.catalogOf(snapshot), withoutCopies(v.filesOf(snapshot), byFile), nil
}

// withoutCopies gives each response to the first of the files that hold it.
//
// Where files have headers, a response may be known only by the total that it
// reached, which another can reach by chance. So there it is a copy only of one
// in the same family of forks, which was made before the file began.
func withoutCopies(files []file, responses map[int64]map[int64]index.Usage) map[int64][]index.Usage {
	type key struct {
		family name
		record int64
	}
	type holder struct {
		file
		at int // in the file's own responses
	}
	origins := map[name]string{}
	for _, f := range files {
		origins[f.name(cmp.Or(f.Part, f.Session))] = f.Origin
	}
	own := map[int64][]index.Usage{}
	holders := map[key]holder{}
	for _, f := range files {
		family := familyOf(f, origins)
		for _, u := range responses[f.ID] {
			first, isHeld := holders[key{family, u.Record}]
			if !isHeld {
				holders[key{family, u.Record}] = holder{f, len(own[f.ID])}
				own[f.ID] = append(own[f.ID], u)
				continue
			}
			original := &own[first.ID][first.at]
			isCopy := f.Origin == "" || f.Session == first.Session || original.Time <= f.Started/1000
			if isCopy {
				if u.Sum() > original.Sum() { // The first file has only a part of the response.
					original.Tokens = u.Tokens
				}
				continue
			}
			if u.Time < original.Time { // More files can have copied this one.
				holders[key{family, u.Record}] = holder{f, len(own[f.ID])}
			}
			own[f.ID] = append(own[f.ID], u)
		}
	}
	return own
}

// familyOf returns the oldest thread whose records a file may have copies of.
func familyOf(f file, origins map[name]string) name {
	family := f.name(f.Origin)
	for range maxAncestors {
		older := origins[family]
		if older == "" || older == family.id {
			break
		}
		family.id = older
	}
	return family
}
