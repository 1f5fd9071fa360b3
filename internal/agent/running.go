package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/sys/proc"
)

const (
	// startupTime is the longest that an agent takes to begin its first session.
	startupTime = time.Minute
	// clockSlack allows for a process's start and a file's time, which are both rounded.
	clockSlack = 20 * time.Millisecond
	// twinWait is how long it may take for a prompt that was sent to two agents to be in both transcripts.
	twinWait = time.Second
)

// A SessionFinder is for an agent that neither holds its transcript open nor
// says which it writes. Alone in its folder, a process has the session that was
// written last. Beside others, it has the one that it started with, until a
// prompt shows otherwise.
type SessionFinder struct {
	// Command is the name of the agent's executable.
	Command string
	// Written lists a folder's sessions that have been written since a time.
	Written func(home, folder string, since time.Time) []FolderSession
}

// A FolderSession is a session that a process in its folder may have.
type FolderSession struct {
	ID, Transcript string
	// Began is zero if it is not known.
	Began, Written time.Time
}

// running is one agent's process, without those that it has started.
type running struct {
	started time.Time
	args    []string
}

// Find is [Signals.Session].
func (f SessionFinder) Find(home string, pid int) (id, transcript string) {
	self, rivals, sessions := f.survey(home, pid)
	session := self.choose(sessions, rivals)
	return session.ID, session.Transcript
}

// Candidates is [Transcripts.Candidates].
func (f SessionFinder) Candidates(home string, pid int) []FolderSession {
	_, rivals, sessions := f.survey(home, pid)
	if len(rivals) == 0 {
		return nil
	}
	sessions, _ = withoutNamed(sessions, rivals)
	return sessions
}

// survey finds the agent at or below a process, the others in its folder, and the sessions there.
func (f SessionFinder) survey(home string, pid int) (self running, rivals []running, sessions []FolderSession) {
	family := proc.Family(pid)
	at := slices.IndexFunc(family, func(p proc.ID) bool { return f.isAgent(p.PID) })
	if at < 0 {
		return self, nil, nil
	}
	own := family[at]
	folder := proc.Cwd(own.PID)
	for _, other := range proc.Find(func(pid int) bool { return proc.Cwd(pid) == folder && f.isAgent(pid) }) {
		if other != own && !f.isRelaunched(other.PID) {
			rivals = append(rivals, describeRunning(other))
		}
	}
	self = describeRunning(own)
	since := self.started
	if len(rivals) > 0 {
		since = since.Add(-startupTime) // A rival's first session may be older.
	}
	return self, rivals, f.Written(home, folder, since)
}

// FindPrompted returns the one session, of those that a process may have, that
// has had a prompt of that process's since a time. The transcript is "" if none or several have.
func (a *Agent) FindPrompted(home string, pid int, since time.Time, isOwn func(prompt string, at time.Time) bool) (id, transcript string) {
	if a.Transcripts.Candidates == nil {
		return "", ""
	}
	var found []FolderSession
	var promptedAt time.Time
	for _, session := range a.Transcripts.Candidates(home, pid) {
		if session.Written.Before(since.Add(-clockSlack)) {
			continue
		}
		exchanges, _ := a.ReadExchanges(session.Transcript, since) // What cannot be read has no prompt.
		if at := timeOfPrompt(exchanges, isOwn); !at.IsZero() {
			found = append(found, session)
			promptedAt = at
		}
	}
	if len(found) != 1 || time.Since(promptedAt) < twinWait {
		return "", ""
	}
	return found[0].ID, found[0].Transcript
}

func timeOfPrompt(exchanges []Exchange, matches func(prompt string, at time.Time) bool) time.Time {
	for _, e := range exchanges {
		for i, prompt := range e.Prompts {
			if matches(prompt, e.PromptedAt[i]) {
				return e.PromptedAt[i]
			}
		}
	}
	return time.Time{}
}

func describeRunning(process proc.ID) running {
	return running{started: process.StartTime().Add(-clockSlack), args: proc.Args(process.PID)}
}

func (f SessionFinder) isAgent(pid int) bool {
	only := Registry{{Program: Program{Commands: []string{f.Command}}}}
	found, _ := only.Recognise(proc.Args(pid))
	return found != nil
}

// isRelaunched reports whether a process is the child that an agent runs itself in.
func (f SessionFinder) isRelaunched(pid int) bool {
	info, err := proc.Lookup(pid)
	return err == nil && f.isAgent(info.Parent)
}

// choose returns the session of a process, or the zero value if that cannot be told.
func (r running) choose(sessions []FolderSession, rivals []running) FolderSession {
	if len(sessions) == 0 {
		return FolderSession{}
	}
	if len(rivals) == 0 {
		return slices.MaxFunc(sessions, func(a, b FolderSession) int { return a.Written.Compare(b.Written) })
	}

	sessions, rivals = withoutNamed(sessions, rivals)
	slices.SortFunc(sessions, func(a, b FolderSession) int { return a.Began.Compare(b.Began) })
	first, found := r.firstSession(sessions, rivals)
	if !found {
		return FolderSession{}
	}
	// A session that began after this one fell silent may be where the process has gone.
	if newest := sessions[len(sessions)-1]; newest.Began.After(first.Written) {
		return FolderSession{}
	}
	return first
}

// firstSession returns the session that the process started with, of those that are sorted by their beginnings.
func (r running) firstSession(sessions []FolderSession, rivals []running) (first FolderSession, found bool) {
	if named := slices.IndexFunc(sessions, r.names); named >= 0 {
		return sessions[named], true
	}
	own := slices.IndexFunc(sessions, r.mayHaveBegun)
	hasSameClaim := func(rival running) bool { return slices.IndexFunc(sessions, rival.mayHaveBegun) == own }
	if own < 0 || slices.ContainsFunc(rivals, hasSameClaim) {
		return FolderSession{}, false
	}
	return sessions[own], true
}

// withoutNamed leaves out the processes whose arguments name a session, and those sessions.
func withoutNamed(sessions []FolderSession, processes []running) (free []FolderSession, unnamed []running) {
	free = slices.Clone(sessions)
	for _, process := range processes {
		if !slices.ContainsFunc(sessions, process.names) {
			unnamed = append(unnamed, process)
		}
		free = slices.DeleteFunc(free, process.names)
	}
	return free, unnamed
}

func (r running) names(s FolderSession) bool {
	return slices.ContainsFunc(r.args, func(arg string) bool {
		return arg == s.ID || strings.HasSuffix(arg, "="+s.ID) || filepath.Clean(arg) == s.Transcript
	})
}

func (r running) mayHaveBegun(s FolderSession) bool {
	return !s.Began.Before(r.started) && s.Began.Sub(r.started) < startupTime
}

// WrittenIn returns the JSON Lines files of a folder that have been written
// since a time, as sessions that have yet to be given their ids and beginnings.
func WrittenIn(folder string, since time.Time) (sessions []FolderSession) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && strings.HasSuffix(entry.Name(), ".jsonl") && !info.ModTime().Before(since) {
			sessions = append(sessions, FolderSession{Transcript: filepath.Join(folder, entry.Name()), Written: info.ModTime()})
		}
	}
	return sessions
}
