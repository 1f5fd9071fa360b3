package vault

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/hailmux/hailmux/vault/internal/index"
)

// Nearly every change is a line that a live session has gained. That leaves the files
// grouped as they were, so the next catalog makes only that session anew, and looks at no other.

// maxFollowed is how many changed files are worth following one by one.
const maxFollowed = 64

// A lineage is what the catalogs share that follow from one grouping of the files.
// Its sessions are as they were then: see [catalog.current].
type lineage struct {
	// readers is the sessions that read each file, by its path.
	readers func() map[string][]*session
	named   func() map[name]*session
}

func newLineage(sessions []*session) *lineage {
	mapReaders := func() map[string][]*session {
		readers := make(map[string][]*session, len(sessions))
		for _, s := range sessions {
			for _, f := range s.allFiles() {
				readers[f.Path] = append(readers[f.Path], s)
			}
		}
		return readers
	}
	mapNames := func() map[name]*session {
		named := make(map[name]*session, len(sessions))
		for _, s := range sessions {
			named[s.name()] = s
		}
		return named
	}
	return &lineage{readers: sync.OnceValue(mapReaders), named: sync.OnceValue(mapNames)}
}

// current returns a session of the catalog's lineage as it is now.
func (c *catalog) current(s *session) *session { return cmp.Or(c.renewed[s.name()], s) }

// grouping is all of a file that decides which session it belongs to, and where.
type grouping struct {
	session, owner, part, base string
	started                    int64
	subagent, isConversation   bool
}

func groupingOf(f *index.File) grouping {
	return grouping{f.Session, f.Owner, f.Part, f.Base, f.Started, f.Subagent, file{File: f}.holdsConversation()}
}

// changesTo returns the files that differ in a later snapshot, or false if all have to be grouped anew.
func (c *catalog) changesTo(next *index.Snapshot) (changed []*index.File, ok bool) {
	if c == nil {
		return nil, false
	}
	changed, follows := next.ChangedSince(c.snapshot)
	movesInGrouping := func(now *index.File) bool { return groupingOf(c.snapshot.File(now.Path)) != groupingOf(now) }
	return changed, follows && len(changed) <= maxFollowed && !slices.ContainsFunc(changed, movesInGrouping)
}

// follow fills a new catalog from the one before it. Finish is given each session that is made anew.
func (c *catalog) follow(earlier *catalog, changed []*index.File, finish func(*session)) {
	c.lineage = earlier.lineage
	c.sessions = slices.Clone(earlier.sessions)
	c.strays = earlier.strays
	c.renewed = maps.Clone(earlier.renewed)
	for _, f := range changed {
		readers := c.lineage.readers()[f.Path]
		if len(readers) == 0 {
			c.strays = filesIn(c.snapshot, c.strays)
		}
		for _, s := range readers {
			was := c.current(s)
			now := was.in(c.snapshot)
			finish(now)
			c.replace(was, now)
		}
	}
}

func (c *catalog) replace(was, now *session) {
	from, _ := slices.BinarySearchFunc(c.sessions, was, newestFirst)
	c.sessions = slices.Delete(c.sessions, from, from+1)
	to, _ := slices.BinarySearchFunc(c.sessions, now, newestFirst)
	c.sessions = slices.Insert(c.sessions, to, now)
	c.renewed[now.name()] = now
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
	files := filesIn(snapshot, s.allFiles())
	slices.SortFunc(files, oldestFirst)
	sessions, _ := groupSessions(files, nil)
	return sessions[slices.IndexFunc(sessions, func(other *session) bool { return other.ID == s.ID })]
}

// filesIn returns some files as a later snapshot has them.
func filesIn(snapshot *index.Snapshot, files []file) []file {
	files = slices.Clone(files)
	for i := range files {
		files[i].File = snapshot.File(files[i].Path)
	}
	return files
}
