package vault

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
)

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
	c, _, err := v.lookup(ctx)
	if err != nil {
		return Health{}, err
	}
	survey := v.survey(SyncOptions{})
	inventory := v.copies.Inventory(survey)
	h := Health{
		Sessions:   len(c.sessions),
		IndexBytes: v.index.Size(),
		Copies:     inventory.Len(),
		CopyBytes:  inventory.Size,
		Skipped:    []Skipped{},
		Problem:    api.NullString(v.lackOfRoom(inventory, survey)),
	}
	if err := v.currentMarks().err; err != nil {
		h.Problem = api.NullString(err.Error())
	}
	causes := map[string]Skipped{}
	count := func(cause, path string, lines int) {
		skipped := causes[cause]
		skipped.Cause = cause
		skipped.Lines += lines
		skipped.Files++
		if skipped.Example == "" || path < skipped.Example { // The same one is named each time.
			skipped.Example = path
		}
		causes[cause] = skipped
	}
	for cause, paths := range survey.Skipped {
		for _, path := range paths {
			count(cause, path, 0)
		}
	}
	for path, f := range c.snapshot.Files() {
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
	for _, f := range c.strays {
		if f.Subagent && f.Failure == "" {
			count("subagent of no session", f.Stored, 0)
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(causes)) {
		h.Skipped = append(h.Skipped, causes[cause])
	}
	return h, nil
}
