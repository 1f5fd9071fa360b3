package vault

import (
	"cmp"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/vault/internal/index"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

// maxAncestors bounds a chain of bases or owners, which a damaged file could close into a loop.
const maxAncestors = 1000

// A file is an indexed transcript, with the root that it lies in.
type file struct {
	*index.File
	root *tree.Root
}

// A piece is a file up to an offset.
type piece struct {
	file
	end int64
}

// A session is one conversation, which may span several files.
type session struct {
	api.Session
	// files is the session's own, oldest first, then its subagents'.
	files []file
	// chain is the conversation as it stands. It may begin in other sessions' files.
	chain []piece
	// revision is that of the first catalog that had it as it is.
	revision int
	// letters is those of its title, which the first search works out.
	letters func() []byte
}

func sessionKey(agent, id string) string { return agent + "/" + id }

func (s *session) key() string { return sessionKey(s.Agent, s.ID) }

// A name is the id of a session or of a part. An id is unique only for its agent.
type name struct{ agent, id string }

func (s *session) name() name { return name{s.Agent, s.ID} }

func (f file) name(id string) name { return name{f.root.Agent.Name, id} }

// groupSessions makes sessions of files, which come oldest first. Strays are the files that belong to none.
func groupSessions(files []file, ephemeral map[string]bool) (sessions []*session, strays []file) {
	byID := map[name]*session{}
	parts := map[name]file{}
	owners := map[name]string{} // by a subagent's id
	for _, f := range files {
		id := f.name(f.Session)
		parts[f.name(f.Part)] = f
		if f.Subagent {
			owners[id] = f.Owner
			continue
		}
		if !f.holdsConversation() {
			strays = append(strays, f)
			continue
		}
		s := byID[id]
		if s == nil {
			s = &session{}
			byID[id] = s
			sessions = append(sessions, s)
		}
		s.files = append(s.files, f)
	}
	for _, s := range sessions {
		s.trace(parts)
		s.describe()
	}
	for _, f := range files {
		if !f.Subagent {
			continue
		}
		s := cmp.Or(owningSession(f, byID, owners), byID[f.name(f.Session)])
		switch {
		case s != nil:
			s.files = append(s.files, f)
		case f.holdsConversation() && !ephemeral[sessionKey(f.root.Agent.Name, f.Owner)]:
			// Its session was never saved, or is gone. It has an id, so it can be one itself.
			s = sessionOf(f)
			byID[f.name(f.Session)] = s
			sessions = append(sessions, s)
		default:
			strays = append(strays, f)
		}
	}
	return sessions, strays
}

// sessionOf returns the session that one file makes by itself.
func sessionOf(f file) *session {
	s := &session{files: []file{f}, chain: []piece{{f, f.Offset}}}
	s.describe()
	return s
}

func (f file) holdsConversation() bool {
	return safeID(f.Session) && (len(f.Said) > 0 || f.Base != "" || f.Prompt != "")
}

// owningSession returns the session that a subagent works for, perhaps through other subagents.
func owningSession(f file, byID map[name]*session, owners map[name]string) *session {
	owner := f.Owner
	for range maxAncestors {
		if owner == "" {
			break
		}
		if s := byID[f.name(owner)]; s != nil {
			return s
		}
		owner = owners[f.name(owner)]
	}
	return nil
}

// safeID reports whether an id can stand in a command line or a path as itself.
func safeID(id string) bool {
	const maxLength = 128
	for i, r := range id {
		alphanumeric := (r >= 'a' && r <= 'z') || (r >= 'A' && r <= 'Z') || (r >= '0' && r <= '9')
		innerMark := i > 0 && (r == '-' || r == '_' || r == '.')
		if !alphanumeric && !innerMark {
			return false
		}
	}
	return id != "" && len(id) <= maxLength
}

// trace finds the chain. Where files can build on others, it is the newest file
// and what that builds on. Otherwise it is one file after another.
func (s *session) trace(parts map[name]file) {
	newest := s.files[len(s.files)-1]
	if newest.Part == "" {
		for i, f := range s.files {
			repeatedByNext := i+1 < len(s.files) && s.files[i+1].Started == f.Started
			if !repeatedByNext {
				s.chain = append(s.chain, piece{f, f.Offset})
			}
		}
		return
	}
	s.chain = []piece{{newest, newest.Offset}}
	f := newest
	for f.Base != "" && len(s.chain) < maxAncestors {
		base, ok := parts[f.name(f.Base)]
		if !ok || slices.ContainsFunc(s.chain, func(p piece) bool { return p.File == base.File }) {
			break
		}
		s.chain = append(s.chain, piece{base, min(f.BaseEnd, base.Offset)})
		f = base
	}
	slices.Reverse(s.chain)
}

func (s *session) last() file { return s.chain[len(s.chain)-1].file }

// describe fills in the facts: the latest title, branch and model, and the first request and folder.
func (s *session) describe() {
	last := s.last()
	s.Agent = last.root.Agent.Name
	s.ID = last.Session
	s.Path = last.Stored
	s.Kept = last.Kept
	if last.Kept {
		s.Path = tree.Original(last.Path)
	}
	var title, prompt string
	promptRank := 0
	for _, p := range s.chain {
		title = cmp.Or(p.Title, title)
		if p.PromptRank > promptRank {
			prompt = p.Prompt
			promptRank = p.PromptRank
		}
		s.Branch = cmp.Or(api.NullString(p.Branch), s.Branch)
		s.Model = cmp.Or(api.NullString(p.Model), s.Model)
	}
	s.Title = api.NullString(cmp.Or(title, prompt))
	started := s.files[0].Started
	updated := last.Updated
	for _, f := range s.files {
		s.Cwd = cmp.Or(s.Cwd, api.NullString(f.Cwd))
		updated = max(updated, f.Updated)
	}
	if last.Updated == 0 { // Its messages have no times.
		updated = last.Stamp.ModTime / int64(time.Millisecond)
	}
	s.StartedAt = time.UnixMilli(cmp.Or(started, updated)).UTC()
	s.UpdatedAt = time.UnixMilli(updated).UTC()
}

// passes reports whether a query's filters admit the session.
func (s *session) passes(q *search.Parsed) bool {
	return q.Admits(&s.Session) && q.AdmitsChanges(s.hasChanged)
}

// hasChanged reports whether the session, or a subagent of it, has edited a file whose path matches.
func (s *session) hasChanged(matches func(path string) bool) bool {
	return slices.ContainsFunc(s.files, func(f file) bool {
		return slices.ContainsFunc(f.Changed, func(c index.Changed) bool { return matches(c.Path) })
	})
}

// public returns the session with the facts that are worked out on demand.
func (s *session) public() api.Session {
	public := s.Session
	for _, p := range s.chain {
		for _, span := range p.Live(p.end) {
			public.Messages += len(p.SaidIn(span))
		}
	}
	return public
}
