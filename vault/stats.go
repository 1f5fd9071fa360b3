package vault

import (
	"cmp"
	"context"
	"fmt"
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
	keyOf := map[string]func(*session, index.Usage) string{
		"day":     func(_ *session, u index.Usage) string { return time.Unix(u.Time, 0).Format(time.DateOnly) },
		"project": func(s *session, _ index.Usage) string { return string(s.Cwd) },
		"model":   func(_ *session, u index.Usage) string { return u.Model },
		"agent":   func(s *session, _ index.Usage) string { return s.Agent },
	}[by]
	if keyOf == nil {
		return Stats{}, api.Errorf(api.CodeUsage, "cannot group by %q; use day, project, model or agent", by)
	}
	sessions, usage, err := v.usage(ctx)
	q, stats, groups := search.Parse(query), Stats{By: by, Groups: []Group{}}, map[string]Tally{}
	for _, s := range sessions {
		if !q.Admits(&s.Session) {
			continue
		}
		own := map[string]agent.Tokens{}
		for _, u := range usage[s] {
			if key := keyOf(s, u); u.Time >= q.Since.Unix() {
				own[key] = own[key].Plus(u.Tokens)
			}
		}
		if len(own) == 0 {
			own[keyOf(s, index.Usage{Time: s.UpdatedAt.Unix(), Model: string(s.Model)})] = agent.Tokens{}
		}
		stats.Total.Sessions++
		for key, tokens := range own {
			groups[key] = Tally{groups[key].Sessions + 1, groups[key].Tokens.Plus(tokens)}
			stats.Total.Tokens = stats.Total.Tokens.Plus(tokens)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		stats.Groups = append(stats.Groups, Group{api.NullString(key), groups[key]})
	}
	return stats, err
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
	usage, counted := map[*session][]index.Usage{}, map[int64]bool{}
	for _, s := range slices.Backward(sessions) {
		for _, f := range s.files {
			for _, u := range byFile[f.ID] {
				if !counted[u.Record] {
					counted[u.Record], usage[s] = true, append(usage[s], u)
				}
			}
		}
	}
	return sessions, usage, nil
}

// Health describes the index and the kept copies.
type Health struct {
	Sessions   int   `json:"sessions"`
	Files      int   `json:"files"`
	IndexBytes int64 `json:"indexBytes"`
	Copies     int   `json:"copies"`
	CopyBytes  int64 `json:"copyBytes"`
	// Skipped is what was left out, by cause.
	Skipped []Skipped `json:"skipped"`
	// Problem is a fault that a person has to mend, with its remedy.
	Problem api.NullString `json:"problem"`
}

// Skipped counts what was left out for one cause: Lines in so many Files, or
// whole files if Lines is 0.
type Skipped struct {
	Cause   string `json:"cause"`
	Lines   int    `json:"lines"`
	Files   int    `json:"files"`
	Example string `json:"example"`
}

func (h Health) String() string {
	return fmt.Sprintf("%s in %s; the index takes %.1f MB, and kept copies %.1f MB",
		plural(h.Sessions, "session"), plural(h.Files, "file"), float64(h.IndexBytes)/1e6, float64(h.CopyBytes)/1e6)
}

func (s Skipped) String() string {
	what := plural(s.Files, "file")
	if s.Lines > 0 {
		what = plural(s.Lines, "line") + " in " + what
	}
	return fmt.Sprintf("%s (%s), such as %s", what, s.Cause, s.Example)
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Health reports on the vault as of its last sync.
func (v *Vault) Health(ctx context.Context) (Health, error) {
	c, _, err := v.look(ctx)
	if err != nil {
		return Health{}, err
	}
	shelf := v.copies.Shelf()
	h := Health{Sessions: len(c.sessions), IndexBytes: v.index.Size(), Copies: shelf.Len(), CopyBytes: shelf.Size, Skipped: []Skipped{}}
	if err := v.currentMarks().err; err != nil {
		h.Problem = api.NullString(err.Error())
	}
	causes := map[string]Skipped{}
	count := func(cause, path string, lines int) {
		was := causes[cause]
		causes[cause] = Skipped{cause, was.Lines + lines, was.Files + 1, min(cmp.Or(was.Example, path), path)}
	}
	for cause, paths := range v.survey(SyncOptions{}).Skipped {
		for _, path := range paths {
			count(cause, path, 0)
		}
	}
	for path, f := range c.snapshot.Files {
		if v.rootOf(path) == nil {
			continue
		}
		h.Files++
		for _, skip := range f.Skipped {
			count(skip.Cause, f.Stored, skip.Lines)
		}
		if f.Failure != "" {
			count(f.Failure, f.Stored, 0)
		} else if len(f.Said) > 0 && !safeID(f.Session) {
			count("unusable session id", f.Stored, 0)
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(causes)) {
		h.Skipped = append(h.Skipped, causes[cause])
	}
	return h, nil
}
