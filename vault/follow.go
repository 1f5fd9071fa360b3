package vault

import (
	"slices"

	"github.com/hailmux/hailmux/vault/internal/index"
)

// Nearly every change is a line that a live session has gained. That leaves the
// files grouped as they were, so the next catalog shares all other sessions with the last.

// maxFollowed is how many changed files are worth following one by one.
const maxFollowed = 64

// A change is one file before and after.
type change struct{ was, now *index.File }

// grouping is all of a file that decides which session it belongs to, and where.
type grouping struct {
	session, owner, part, base string
	started                    int64
	subagent, isConversation   bool
}

func groupingOf(f *index.File) grouping {
	return grouping{f.Session, f.Owner, f.Part, f.Base, f.Started, f.Subagent, file{File: f}.holdsConversation()}
}

// changesTo returns how the files of a later snapshot differ, or false if they have to be grouped anew.
func (c *catalog) changesTo(next *index.Snapshot) (changes []change, ok bool) {
	if c == nil {
		return nil, false
	}
	changed, follows := next.ChangedSince(c.snapshot)
	if !follows || len(changed) > maxFollowed || len(next.Files) != len(c.snapshot.Files) {
		return nil, false
	}
	for _, now := range changed {
		was := c.snapshot.Files[now.Path]
		if was == nil || groupingOf(was) != groupingOf(now) {
			return nil, false
		}
		changes = append(changes, change{was, now})
	}
	return changes, true
}

// sessionsAfter returns the sessions that changes leave as they are, still in order, and the others made anew.
func (c *catalog) sessionsAfter(changes []change) (same, renewed []*session) {
	same = make([]*session, 0, len(c.sessions))
	for _, s := range c.sessions {
		if slices.ContainsFunc(changes, s.reads) {
			renewed = append(renewed, s.after(changes))
		} else {
			same = append(same, s)
		}
	}
	return same, renewed
}

func (s *session) reads(c change) bool {
	return slices.ContainsFunc(s.files, func(f file) bool { return f.File == c.was }) ||
		slices.ContainsFunc(s.chain, func(p piece) bool { return p.File == c.was })
}

// after groups the session's own files once more, with those that it builds on.
func (s *session) after(changes []change) *session {
	files := slices.Clone(s.files)
	for _, p := range s.chain {
		if !slices.Contains(s.files, p.file) {
			files = append(files, p.file)
		}
	}
	files = filesAfter(files, changes)
	slices.SortFunc(files, oldestFirst)
	sessions, _ := groupSessions(files, nil)
	return sessions[slices.IndexFunc(sessions, func(other *session) bool { return other.ID == s.ID })]
}

func filesAfter(files []file, changes []change) []file {
	files = slices.Clone(files)
	for i := range files {
		for _, c := range changes {
			if files[i].File == c.was {
				files[i].File = c.now
			}
		}
	}
	return files
}
