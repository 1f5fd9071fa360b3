package vault

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/vault/internal/index"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

// A target is a session that is to be erased, with all of its transcripts.
type target struct {
	api.Session
	transcripts []*tree.Entry
	// fork is another session whose conversation begins in this one's files, or nil.
	fork *session
}

// findTarget also finds a session that history ignores, by its whole id.
func (v *Vault) findTarget(ctx context.Context, ref Ref) (*target, error) {
	c, _, err := v.lookup(ctx)
	if err != nil {
		return nil, err
	}
	s, err := v.resolve(ctx, ref)
	var ignored []*tree.Entry
	if isWholeID := err == nil && s.ID == ref.ID; !isWholeID && safeID(ref.ID) {
		ignored = v.transcriptsOf(ref, nil)
	}
	var t target
	switch {
	case len(ignored) > 0 && areOfOneAgent(ignored):
		t.Session = api.Session{Agent: ignored[0].Root.Agent.Name, ID: ref.ID}
		t.transcripts = ignored
	case err != nil:
		return nil, err
	default:
		t.Session = s.public()
		t.transcripts = v.transcriptsOf(Ref{Agent: s.Agent, ID: s.ID}, s.files)
	}
	for _, other := range c.sessions {
		if other.Agent == t.Agent && other.ID != t.ID && slices.ContainsFunc(other.files, t.isBaseOf) {
			t.fork = other
		}
	}
	return &t, nil
}

func (t *target) isBaseOf(f file) bool {
	return !f.Subagent && f.Base != "" && slices.ContainsFunc(t.transcripts, func(e *tree.Entry) bool { return e.Part == f.Base })
}

func areOfOneAgent(transcripts []*tree.Entry) bool {
	return !slices.ContainsFunc(transcripts, func(e *tree.Entry) bool { return e.Root.Agent != transcripts[0].Root.Agent })
}

// transcriptsOf returns the transcripts and sole copies that are among known, or
// whose paths name a session. Ref has its whole id.
func (v *Vault) transcriptsOf(ref Ref, known []file) (found []*tree.Entry) {
	survey := tree.Walk(v.roots, func(string) {})
	v.copies.Adopt(survey, v.roots)
	for _, path := range slices.Sorted(maps.Keys(survey.Entries)) {
		e := survey.Entries[path]
		isNamed := e.Session == ref.ID && (ref.Agent == "" || ref.Agent == e.Root.Agent.Name)
		if isNamed || slices.ContainsFunc(known, func(f file) bool { return f.Path == path }) {
			found = append(found, e)
		}
	}
	return found
}

func (t *target) refuseForFork() error {
	const forkTitleWidth = 60
	return api.Errorf(api.CodeRefused, "a fork, %q, builds on session %s, and would lose its beginning; delete the fork first; `hailmux history delete %s` does that",
		plain.Fit(string(t.fork.Title), forkTitleWidth), t.ID, t.fork.ID)
}

// Forget erases a session from the index, with its kept copies. The agent's
// files stay, and are ignored until the session gets another prompt.
// [Vault.FinishErasing] must follow.
func (v *Vault) Forget(ctx context.Context, ref Ref) error {
	t, err := v.findTarget(ctx, ref)
	if err != nil {
		return err
	}
	if t.Kept && t.fork != nil {
		return t.refuseForFork()
	}
	err = v.editMarks(ctx, func(m *marks) {
		m.noteErasure(api.Erasure{Agent: t.Agent, Session: t.ID, Gone: t.Kept})
		m.forget(t.transcripts)
	})
	if err != nil {
		return err
	}
	return v.erase(ctx, t.transcripts)
}

// Withhold keeps a session out of the index and the copies for good, and erases
// what they have of it. It need not have a transcript yet. A session that began
// before since is not the caller's own, and stays.
func (v *Vault) Withhold(ctx context.Context, agent, id string, since time.Time) error {
	if !safeID(id) {
		return nil // History has no use for such a session.
	}
	key := sessionKey(agent, id)
	ref := Ref{Agent: agent, ID: id}
	if !v.currentMarks().Ephemeral[key] {
		since = since.Truncate(time.Millisecond) // as transcripts do
		isOlder := func(e *tree.Entry) bool { return e.Began().Before(since) }
		if slices.ContainsFunc(v.transcriptsOf(ref, nil), isOlder) {
			return nil
		}
		if err := v.editMarks(ctx, func(m *marks) { setMark(&m.Ephemeral, key, true) }); err != nil {
			return err
		}
	}
	if err := v.erase(ctx, v.transcriptsOf(ref, nil)); err != nil {
		return err
	}
	if err := v.withholdSubagents(ctx); err != nil {
		return err
	}
	return v.scrub(ctx)
}

// withholdSubagents erases the subagents of ephemeral sessions. Only their
// records tell whose some of them are, so they have been indexed first.
func (v *Vault) withholdSubagents(ctx context.Context) error {
	for len(v.currentMarks().Ephemeral) > 0 {
		snapshot, _, err := v.index.Lookup()
		if err != nil {
			return err
		}
		ephemeral := v.currentMarks().Ephemeral
		var subagents []*tree.Entry
		for path, f := range snapshot.Files() {
			if !f.Subagent {
				continue
			}
			if root := v.rootOf(path); root != nil && ephemeral[sessionKey(root.Agent.Name, f.Owner)] {
				subagents = append(subagents, formerEntry(root, f))
			}
		}
		if len(subagents) == 0 {
			break
		}
		err = v.editMarks(ctx, func(m *marks) {
			for _, e := range subagents {
				setMark(&m.Forgotten, e.Name(), math.MaxInt64)
				setMark(&m.Ephemeral, sessionKey(e.Root.Agent.Name, e.Session), e.Session != "")
			}
		})
		if err != nil {
			return err
		}
		if err := v.erase(ctx, subagents); err != nil {
			return err
		}
	}
	return nil
}

// erase removes the copies of transcripts, and takes them out of the index.
// They must be marked first, which tells a process that is at them to stop.
func (v *Vault) erase(ctx context.Context, transcripts []*tree.Entry) (err error) {
	if len(transcripts) == 0 {
		return nil
	}
	for _, e := range transcripts {
		err = errors.Join(err, v.copies.Remove(e.Path))
	}
	drop := func() error {
		return v.index.Write(ctx, func(w *index.Writer) {
			for _, e := range transcripts {
				if f := w.File(e.Path); f.ID != 0 {
					w.Erase(f)
				}
			}
		})
	}
	return errors.Join(err, v.withRebuild(ctx, drop, drop))
}

func (v *Vault) scrub(ctx context.Context) error {
	scrub := func() error { return v.index.Scrub(ctx) }
	return v.withRebuild(ctx, scrub, scrub)
}

// A dueErasure stays in the marks until each machine that shares them has carried it out.
type dueErasure struct {
	api.Erasure
	DoneBy []string `json:"doneBy,omitempty"`
}

func (m *marks) noteErasure(e api.Erasure) {
	if e.Session == "" {
		return
	}
	key := sessionKey(e.Agent, e.Session)
	setMark(&m.Archived, key, false)
	if m.Erasures == nil {
		m.Erasures = map[string]dueErasure{}
	}
	m.Erasures[key] = dueErasure{Erasure: e}
}

// FinishErasing leaves no byte in the index of what was erased, and has the
// sessions erased from the rest of hailmux on this machine by elsewhere. All is
// the machines that share the data folder. What fails, or what a crash cuts
// short, is done by the next call. With nothing to do, it is cheap.
func (v *Vault) FinishErasing(ctx context.Context, this string, all []string, elsewhere func([]api.Erasure) error) error {
	scrubErr := v.scrub(ctx)
	var due []api.Erasure
	for _, e := range v.currentMarks().Erasures {
		if !slices.Contains(e.DoneBy, this) {
			due = append(due, e.Erasure)
		}
	}
	if len(due) == 0 {
		return scrubErr
	}
	if err := elsewhere(due); err != nil {
		return errors.Join(scrubErr, err)
	}
	err := v.editMarks(ctx, func(m *marks) {
		for _, done := range due {
			key := sessionKey(done.Agent, done.Session)
			if e := m.Erasures[key]; e.Erasure == done {
				e.DoneBy = append(e.DoneBy, this)
				m.Erasures[key] = e
			}
		}
		maps.DeleteFunc(m.Erasures, func(_ string, e dueErasure) bool { return e.isDoneBy(all) })
	})
	return errors.Join(scrubErr, err)
}

func (e dueErasure) isDoneBy(machines []string) bool {
	return !slices.ContainsFunc(machines, func(name string) bool { return !slices.Contains(e.DoneBy, name) })
}
