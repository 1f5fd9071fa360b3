package vault

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search/words"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/vault/internal/digest"
	"github.com/hailmux/hailmux/vault/internal/index"
	"github.com/hailmux/hailmux/vault/internal/packed"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

// A catalog is the sessions that the indexed files make up. It is a pure
// function of them, so it cannot depend on the order in which they changed.
type catalog struct {
	snapshot *index.Snapshot
	revision int
	sessions []*session // newest first
	strays   []file     // the files that belong to no session
	lineage  *lineage
	renewed  map[name]*session // those that have come or changed since the lineage began
	// The rest is worked out for the first search.
	chunks func() map[int64]*chunk
	titles func() [][]byte // the letters of each session's title
}

func newCatalog(snapshot *index.Snapshot, revision int) *catalog {
	c := &catalog{snapshot: snapshot, revision: revision}
	c.chunks = sync.OnceValue(c.mapChunks)
	c.titles = sync.OnceValue(c.titleLetters)
	return c
}

// part returns a catalog for searching only some sessions.
func (c *catalog) part(sessions []*session) *catalog {
	part := newCatalog(c.snapshot, c.revision)
	part.sessions = sessions
	return part
}

// A chunk is an indexed span of a file, with its place in the catalog.
type chunk struct {
	file    *file
	span    index.Span
	session int // an index of the catalog's sessions
	order   int // among the session's chunks
}

// lookup returns the catalog, and the spots that may hold each term.
func (v *Vault) lookup(ctx context.Context, terms ...words.Term) (*catalog, [][]index.Spot, error) {
	return v.lookupAfter(ctx, 0, terms...)
}

// lookupAfter leaves out the spots of the chunks up to some ID.
func (v *Vault) lookupAfter(ctx context.Context, chunk int64, terms ...words.Term) (c *catalog, spots [][]index.Spot, err error) {
	var snapshot *index.Snapshot
	err = v.query(ctx, func() (err error) {
		snapshot, spots, err = v.index.LookupAfter(chunk, terms...)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	return v.catalogOf(snapshot), spots, nil
}

// Revision returns a number that changes whenever a query's answer may have.
func (v *Vault) Revision(ctx context.Context) (int, error) {
	c, _, err := v.lookup(ctx)
	if err != nil {
		return 0, err
	}
	return c.revision, nil
}

// catalogOf returns the catalog of a snapshot. It builds one only if something has changed.
func (v *Vault) catalogOf(snapshot *index.Snapshot) *catalog {
	v.mu.Lock()
	defer v.mu.Unlock()
	marks := v.refreshMarks()
	v.refreshTitles()
	if v.catalog != nil && v.catalog.snapshot == snapshot {
		return v.catalog
	}
	v.built++
	c := newCatalog(snapshot, v.built)
	if followed := v.follow(c, marks); !followed {
		v.group(c, marks)
	}
	v.catalog = c
	return c
}

// group fills a catalog from all its files, and so begins a lineage. It needs v.mu.
func (v *Vault) group(c *catalog, marks *marks) {
	files := v.filesOf(c.snapshot)
	c.sessions, c.strays = groupSessions(files, marks.Ephemeral)
	for _, s := range c.sessions {
		v.finish(s, marks)
	}
	slices.SortFunc(c.sessions, newestFirst)
	c.lineage = newLineage(files, c.sessions)
	c.renewed = map[name]*session{}
}

// finish adds to a new session what its files do not say. It needs v.mu.
func (v *Vault) finish(s *session, marks *marks) {
	s.revision = v.built
	s.Archived = marks.Archived[s.key()]
	s.Scripted = marks.Scripted[s.key()] || s.last().Subagent
	titles := v.titles[slices.Index(v.roots, s.last().root)].value
	if title := titles[s.ID]; title != "" {
		s.Title = api.NullString(title)
	}
	s.letters = sync.OnceValue(func() []byte { return words.Letters(string(s.Title)) })
}

// refreshTitles reads the files in which some agents keep their sessions' titles. It needs v.mu.
func (v *Vault) refreshTitles() {
	for i, root := range v.roots {
		if root.Titles == "" {
			continue
		}
		load := func(path string) map[string]string { return loadTitles(root, path) }
		if changed := v.titles[i].refresh(filepath.Join(root.Dir, root.Titles), load); changed {
			v.catalog = nil
		}
	}
}

// filesOf returns the indexed files that lie in this vault's roots, oldest first.
func (v *Vault) filesOf(snapshot *index.Snapshot) []file {
	var files []file
	for path, f := range snapshot.Files() {
		if root := v.rootOf(path); root != nil {
			files = append(files, file{f, root})
		}
	}
	slices.SortFunc(files, oldestFirst)
	return files
}

func oldestFirst(a, b file) int {
	if order := cmp.Or(cmp.Compare(a.Started, b.Started), cmp.Compare(a.Updated, b.Updated)); order != 0 {
		return order
	}
	return strings.Compare(a.Path, b.Path)
}

func newestFirst(a, b *session) int { return compare(&a.Session, &b.Session) }

// loadTitles returns the titles in a file, by session id.
func loadTitles(root *tree.Root, path string) map[string]string {
	titles := map[string]string{}
	f, err := packed.Open(path)
	if err != nil {
		return titles
	}
	defer f.Close()
	// After an error, the titles read so far still count.
	_ = new(jsonl.Scanner).Forward(f, 0, f.Bound(), func(line jsonl.Line) bool {
		if line.Fault() == "" {
			id, title := root.ParseTitle(string(line.Bytes))
			titles[id] = plain.Fit(title, digest.TitleWidth)
		}
		return true
	})
	return titles
}

func (c *catalog) mapChunks() map[int64]*chunk {
	chunks := make(map[int64]*chunk, 2*len(c.sessions))
	for i, s := range c.sessions {
		for j := range s.files {
			for _, each := range s.files[j].Chunks {
				chunks[each.ID] = &chunk{file: &s.files[j], span: each.Span, session: i, order: len(chunks)}
			}
		}
	}
	return chunks
}

func (c *catalog) titleLetters() [][]byte {
	titles := make([][]byte, len(c.sessions))
	for i, s := range c.sessions {
		titles[i] = s.letters()
	}
	return titles
}

// Ref names a session by its id or a unique prefix of it, and perhaps its agent.
type Ref struct{ Agent, ID string }

// resolve returns the one session that ref names. A whole id wins over longer ones that begin with it.
func (v *Vault) resolve(ctx context.Context, ref Ref) (*session, error) {
	if ref.ID == "" {
		return nil, api.Errorf(api.CodeUsage, "no session id was given; find one with `hailmux history list`")
	}
	c, _, err := v.lookup(ctx)
	if err != nil {
		return nil, err
	}
	// A view names its session in full, and asks for it after each new line.
	if s := c.named(name{ref.Agent, ref.ID}); s != nil {
		return s, nil
	}
	var matches, exact []*session
	for _, s := range c.sessions {
		if strings.HasPrefix(s.ID, ref.ID) && (ref.Agent == "" || ref.Agent == s.Agent) {
			matches = append(matches, s)
			if s.ID == ref.ID {
				exact = append(exact, s)
			}
		}
	}
	if exact != nil {
		matches = exact
	}
	switch len(matches) {
	case 0:
		return nil, api.Errorf(api.CodeNotFound, "there is no session %q; find one with `hailmux history list`", ref.ID)
	case 1:
		return matches[0], nil
	}
	var names []string
	for _, s := range matches[:min(len(matches), 5)] {
		names = append(names, s.key())
	}
	return nil, api.Errorf(api.CodeAmbiguous, "%d sessions begin with %q, such as %s; give more of the id", len(matches), ref.ID, strings.Join(names, ", "))
}
