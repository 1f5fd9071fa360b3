package vault

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search/words"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/vault/internal/digest"
	"github.com/hailmux/hailmux/vault/internal/index"
	"github.com/hailmux/hailmux/vault/internal/packed"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

// maxAncestors bounds a chain of bases or owners, which a damaged file could close into a loop.
const maxAncestors = 1000

// A catalog is the sessions that the indexed files make up. It is a pure
// function of them, so it cannot depend on the order in which they changed.
type catalog struct {
	snapshot *index.Snapshot
	revision int
	sessions []*session // newest first
	// The rest is worked out for the first search.
	chunks func() map[int64]*chunk
	titles func() [][]byte // the letters of each session's title
}

type file struct {
	*index.File
	root *tree.Root
}

// A piece is a file up to an offset.
type piece struct {
	file
	end int64
}

type session struct {
	api.Session
	// files is the session's own, oldest first, then its subagents'.
	files []file
	// line is the conversation as it stands. It may begin in other sessions' files.
	line []piece
}

// chunk is a chunk of a file of the session with that index.
type chunk struct {
	file    *file
	span    index.Span
	session int
	order   int // among the session's chunks
}

func (s *session) key() string { return s.Agent + "/" + s.ID }

// look returns the catalog, and the documents that may hold each term.
func (v *Vault) look(ctx context.Context, terms ...words.Term) (c *catalog, docs [][]index.Doc, err error) {
	var snapshot *index.Snapshot
	err = v.query(ctx, func() (err error) {
		snapshot, docs, err = v.index.Lookup(terms...)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	return v.catalogOf(snapshot), docs, nil
}

// Revision returns a number that changes whenever a query's answer may have.
func (v *Vault) Revision(ctx context.Context) (int, error) {
	c, _, err := v.look(ctx)
	if err != nil {
		return 0, err
	}
	return c.revision, nil
}

func (v *Vault) catalogOf(snapshot *index.Snapshot) *catalog {
	marks := v.currentMarks()
	v.mu.Lock()
	defer v.mu.Unlock()
	for i, root := range v.roots {
		if root.Titles != "" && v.titles[i].refresh(filepath.Join(root.Dir, root.Titles), titleLoader(root)) {
			v.catalog = nil
		}
	}
	if v.catalog != nil && v.catalog.snapshot == snapshot {
		return v.catalog
	}
	v.built++
	c := &catalog{snapshot: snapshot, revision: v.built, sessions: v.group(snapshot)}
	for _, s := range c.sessions {
		s.Archived, s.Scripted = marks.Archived[s.key()], marks.Scripted[s.key()]
		if title := v.titles[slices.Index(v.roots, s.last().root)].value[s.ID]; title != "" {
			s.Title = api.NullString(title)
		}
	}
	slices.SortFunc(c.sessions, func(a, b *session) int { return compare(&a.Session, &b.Session) })
	c.chunks, c.titles = sync.OnceValue(c.mapChunks), sync.OnceValue(c.spellTitles)
	v.catalog = c
	return c
}

func titleLoader(root *tree.Root) func(string) map[string]string {
	return func(path string) map[string]string {
		titles := map[string]string{}
		if f, err := packed.Open(path); err == nil {
			defer f.Close()
			_ = new(jsonl.Scanner).Forward(f, 0, f.Bound(), func(line jsonl.Line) bool { // what was read still counts
				if line.Fault() == "" {
					id, title := root.ParseTitle(string(line.Bytes))
					titles[id] = plain.Fit(title, digest.TitleWidth)
				}
				return true
			})
		}
		return titles
	}
}

func (c *catalog) mapChunks() map[int64]*chunk {
	chunks := make(map[int64]*chunk, 2*len(c.snapshot.Files))
	for i, s := range c.sessions {
		for j := range s.files {
			for _, each := range s.files[j].Chunks {
				chunks[each.ID] = &chunk{&s.files[j], each.Span, i, len(chunks)}
			}
		}
	}
	return chunks
}

func (c *catalog) spellTitles() [][]byte {
	titles := make([][]byte, len(c.sessions))
	for i, s := range c.sessions {
		titles[i] = words.Letters(string(s.Title))
	}
	return titles
}

// name is an id or a part, which is unique for its agent.
type name struct{ agent, id string }

func (f file) name(id string) name { return name{f.root.Agent.Name, id} }

func (v *Vault) group(snapshot *index.Snapshot) []*session {
	files := make([]file, 0, len(snapshot.Files))
	for path, f := range snapshot.Files {
		if root := v.rootOf(path); root != nil {
			files = append(files, file{f, root})
		}
	}
	slices.SortFunc(files, func(a, b file) int {
		if order := cmp.Or(cmp.Compare(a.Started, b.Started), cmp.Compare(a.Updated, b.Updated)); order != 0 {
			return order
		}
		return strings.Compare(a.Path, b.Path)
	})
	byID, parts, owners := map[name]*session{}, map[name]file{}, map[name]string{}
	var sessions []*session
	for _, f := range files {
		parts[f.name(f.Part)] = f
		if f.Subagent {
			owners[f.name(f.Session)] = f.Owner
		} else if safeID(f.Session) && (len(f.Said) > 0 || f.Base != "") {
			if byID[f.name(f.Session)] == nil {
				sessions = append(sessions, &session{})
				byID[f.name(f.Session)] = sessions[len(sessions)-1]
			}
			s := byID[f.name(f.Session)]
			s.files = append(s.files, f)
		}
	}
	for _, s := range sessions {
		s.trace(parts)
		s.describe()
	}
	for _, f := range files {
		for owner, n := f.Owner, 0; f.Subagent && owner != "" && n < maxAncestors; owner, n = owners[f.name(owner)], n+1 {
			if s := byID[f.name(owner)]; s != nil {
				s.files = append(s.files, f)
				break
			}
		}
	}
	return sessions
}

// safeID reports whether an id can stand in a command line or a path as itself.
func safeID(id string) bool {
	for i, r := range id {
		if (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && (i == 0 || !strings.ContainsRune("-_.", r)) {
			return false
		}
	}
	return id != "" && len(id) <= 128
}

// trace finds the line: the newest file and what it builds on, if files can
// build on others, and else one file after another, but for repeats.
func (s *session) trace(parts map[name]file) {
	newest := s.files[len(s.files)-1]
	if newest.Part == "" {
		for i, f := range s.files {
			if i+1 == len(s.files) || s.files[i+1].Started != f.Started {
				s.line = append(s.line, piece{f, f.Offset})
			}
		}
		return
	}
	s.line = []piece{{newest, newest.Offset}}
	for f := newest; f.Base != "" && len(s.line) < maxAncestors; {
		base, ok := parts[f.name(f.Base)]
		if !ok || slices.ContainsFunc(s.line, func(p piece) bool { return p.File == base.File }) {
			break
		}
		s.line, f = append(s.line, piece{base, min(f.BaseEnd, base.Offset)}), base
	}
	slices.Reverse(s.line)
}

func (s *session) last() file { return s.line[len(s.line)-1].file }

func (s *session) describe() {
	last := s.last()
	s.Agent, s.ID, s.Path, s.Kept = last.root.Agent.Name, last.Session, last.Stored, last.Kept
	if last.Kept {
		s.Path = last.Path
	}
	var title, prompt string
	for _, p := range s.line {
		title, prompt = cmp.Or(p.Title, title), cmp.Or(prompt, p.Prompt)
		s.Branch, s.Model = cmp.Or(api.NullString(p.Branch), s.Branch), cmp.Or(api.NullString(p.Model), s.Model)
	}
	s.Title = api.NullString(cmp.Or(title, prompt))
	started, updated := s.files[0].Started, last.Updated
	for _, f := range s.files {
		s.Cwd, updated = cmp.Or(s.Cwd, api.NullString(f.Cwd)), max(updated, f.Updated)
	}
	if last.Updated == 0 { // its messages have no times
		updated = last.Stamp.ModTime / int64(time.Millisecond)
	}
	s.StartedAt, s.UpdatedAt = time.UnixMilli(cmp.Or(started, updated)).UTC(), time.UnixMilli(updated).UTC()
}

// public returns the session with the facts that are worked out on demand.
func (s *session) public() api.Session {
	public := s.Session
	for _, p := range s.line {
		for _, span := range p.Live(p.end) {
			public.Messages += len(p.SaidIn(span))
		}
	}
	return public
}

// Ref names a session by its id or a unique prefix of it, and perhaps its agent.
type Ref struct{ Agent, ID string }

func (v *Vault) resolve(ctx context.Context, ref Ref) (*session, error) {
	if ref.ID == "" {
		return nil, api.Errorf(api.CodeUsage, "no session id was given; find one with `hailmux history list`")
	}
	c, _, err := v.look(ctx)
	if err != nil {
		return nil, err
	}
	var begun, whole []*session
	for _, s := range c.sessions {
		if strings.HasPrefix(s.ID, ref.ID) && (ref.Agent == "" || ref.Agent == s.Agent) {
			if begun = append(begun, s); s.ID == ref.ID {
				whole = append(whole, s)
			}
		}
	}
	if whole != nil {
		begun = whole
	}
	switch len(begun) {
	case 0:
		return nil, api.Errorf(api.CodeNotFound, "no session has the id %q; find one with `hailmux history list`", ref.ID)
	case 1:
		return begun[0], nil
	}
	var names []string
	for _, s := range begun[:min(len(begun), 5)] {
		names = append(names, s.key())
	}
	return nil, api.Errorf(api.CodeAmbiguous, "%d sessions begin with %q, such as %s; give more of the id", len(begun), ref.ID, strings.Join(names, ", "))
}
