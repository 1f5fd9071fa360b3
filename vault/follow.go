package vault

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hailmux/hailmux/vault/internal/index"
)

// Nearly every change is a line that a live session has gained, or a new session
// that stands by itself. That leaves the other files grouped as they were, so the
// next catalog makes only that session anew, and looks at no other.

// maxFollowed is how many changed files are worth following one by one.
const maxFollowed = 64

// A lineage is what the catalogs share that follow from one grouping of the files.
type lineage struct {
	// sessions is as they were then: see [catalog.named].
	sessions map[name]*session
	// sharers has, by path, the sessions that read a file which bears another id.
	sharers map[string][]name
	// mentioned has the sessions and parts that a subagent is or works for, or that a file builds on.
	mentioned map[name]bool
}

func newLineage(files []file, sessions []*session) *lineage {
	l := &lineage{sessions: make(map[name]*session, len(sessions)), sharers: map[string][]name{}, mentioned: map[name]bool{}}
	for _, s := range sessions {
		l.sessions[s.name()] = s
		if len(s.files) == 1 && len(s.chain) == 1 {
			continue
		}
		for _, f := range s.allFiles() {
			if f.Session != s.ID {
				l.sharers[f.Path] = append(l.sharers[f.Path], s.name())
			}
		}
	}
	for _, f := range files {
		if f.Subagent {
			l.mentioned[f.name(f.Owner)] = true
			l.mentioned[f.name(f.Session)] = true
		}
		if f.Base != "" {
			l.mentioned[f.name(f.Base)] = true
		}
	}
	return l
}

// named returns nil if there is no such session.
func (c *catalog) named(n name) *session { return cmp.Or(c.renewed[n], c.lineage.sessions[n]) }

// grouping is all of a file that decides which session it belongs to, and where.
type grouping struct {
	session, owner, part, base string
	started                    int64
	subagent, isConversation   bool
}

func groupingOf(f *index.File) grouping {
	return grouping{f.Session, f.Owner, f.Part, f.Base, f.Started, f.Subagent, file{File: f}.holdsConversation()}
}

// follow fills a new catalog from the last one. It returns false if the files have to be grouped anew. It needs v.mu.
func (v *Vault) follow(c *catalog, marks *marks) bool {
	last := v.catalog
	if last == nil {
		return false
	}
	changed, follows := c.snapshot.ChangedSince(last.snapshot)
	if !follows || len(changed) > maxFollowed {
		return false
	}
	// A session is made anew from all its files, so none of those may have moved to another.
	hasMoved := func(now *index.File) bool {
		was := last.snapshot.File(now.Path)
		return was != nil && groupingOf(was) != groupingOf(now) && !last.isApart(was)
	}
	if slices.ContainsFunc(changed, hasMoved) {
		return false
	}
	c.lineage = last.lineage
	c.sessions = slices.Clone(last.sessions)
	c.strays = slices.Clone(last.strays)
	c.renewed = maps.Clone(last.renewed)
	for _, now := range changed {
		f := file{now, v.rootOf(now.Path)}
		if f.root == nil {
			continue
		}
		var fresh []*session
		switch was := last.snapshot.File(f.Path); {
		case was != nil && groupingOf(was) == groupingOf(now):
			fresh = c.readersAfter(f)
		case c.standsAlone(f):
			fresh = c.add(f)
		default:
			return false
		}
		for _, s := range fresh {
			v.finish(s, marks)
			c.put(s)
		}
	}
	return true
}

// readersAfter returns the sessions that read a changed file, made anew.
func (c *catalog) readersAfter(f file) (fresh []*session) {
	if i := slices.IndexFunc(c.strays, f.hasPathOf); i >= 0 {
		c.strays[i] = f
	}
	for _, n := range append([]name{f.name(f.Session)}, c.lineage.sharers[f.Path]...) {
		if s := c.named(n); s != nil {
			fresh = append(fresh, s.in(c.snapshot))
		}
	}
	return fresh
}

// isApart reports whether a file is a stray that no session reads.
func (c *catalog) isApart(f *index.File) bool {
	isStray := slices.ContainsFunc(c.strays, file{File: f}.hasPathOf)
	return isStray && !f.Subagent && len(c.lineage.sharers[f.Path]) == 0
}

// standsAlone reports whether a file, which is new or was apart, has nothing to do with any other.
func (c *catalog) standsAlone(f file) bool {
	needsOthers := f.Subagent || f.Base != ""
	isNeeded := c.lineage.mentioned[f.name(f.Session)] || c.isBase(f.name(f.Part))
	return !needsOthers && !isNeeded && c.named(f.name(f.Session)) == nil
}

func (c *catalog) isBase(part name) bool { return part.id != "" && c.lineage.mentioned[part] }

// add returns the session of a file that stands alone, or else notes it as a stray.
func (c *catalog) add(f file) []*session {
	sessions, strays := groupSessions([]file{f}, nil)
	c.strays = append(slices.DeleteFunc(c.strays, f.hasPathOf), strays...)
	return sessions
}

func (f file) hasPathOf(other file) bool { return f.Path == other.Path }

// put gives a session its place, instead of any earlier state of it.
func (c *catalog) put(s *session) {
	if was := c.named(s.name()); was != nil {
		at, _ := slices.BinarySearchFunc(c.sessions, was, newestFirst)
		c.sessions = slices.Delete(c.sessions, at, at+1)
	}
	at, _ := slices.BinarySearchFunc(c.sessions, s, newestFirst)
	c.sessions = slices.Insert(c.sessions, at, s)
	c.renewed[s.name()] = s
}

// allFiles returns the session's own files, and those that it builds on.
func (s *session) allFiles() []file {
	files := slices.Clone(s.files)
	for _, p := range s.chain {
		if !slices.Contains(s.files, p.file) {
			files = append(files, p.file)
		}
	}
	return files
}

// in groups the session's files once more, as a later snapshot has them.
func (s *session) in(snapshot *index.Snapshot) *session {
	files := s.allFiles()
	for i := range files {
		files[i].File = snapshot.File(files[i].Path)
	}
	slices.SortFunc(files, oldestFirst)
	sessions, _ := groupSessions(files, nil)
	return sessions[slices.IndexFunc(sessions, func(other *session) bool { return other.ID == s.ID })]
}
