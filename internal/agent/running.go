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
)

// A SessionFinder is for an agent that neither holds its transcript open nor
// says which it writes. Alone in its folder, a process has the session that was
// written last. Beside others, only the one that it started with can be told.
type SessionFinder struct {
	// Command is the name of the agent's executable.
	Command string
	// Written lists a folder's sessions that have been written since a time.
	Written func(home, folder string, since time.Time) []FolderSession
}

// A FolderSession is a session that a process in its folder may have.
type FolderSession struct {
	ID, Transcript string
	Began, Written time.Time
}

// running is one agent's process, without those that it has started.
type running struct {
	started time.Time
	args    []string
}

// Find is [Signals.Session].
func (f SessionFinder) Find(home string, pid int) (id, transcript string) {
	family := proc.Family(pid)
	at := slices.IndexFunc(family, func(p proc.ID) bool { return f.isAgent(p.PID) })
	if at < 0 {
		return "", ""
	}
	own := family[at]
	folder := proc.Cwd(own.PID)
	var rivals []running
	for _, other := range proc.Find(func(pid int) bool { return proc.Cwd(pid) == folder && f.isAgent(pid) }) {
		if other != own && !f.isRelaunched(other.PID) {
			rivals = append(rivals, describeRunning(other))
		}
	}
	self := describeRunning(own)
	since := self.started
	if len(rivals) > 0 {
		since = since.Add(-startupTime) // A rival's first session may be older.
	}
	session := self.choose(f.Written(home, folder, since), rivals)
	return session.ID, session.Transcript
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
	sessions = slices.Clone(sessions)
	if len(rivals) == 0 {
		if len(sessions) == 0 {
			return FolderSession{}
		}
		return slices.MaxFunc(sessions, func(a, b FolderSession) int { return a.Written.Compare(b.Written) })
	}
	if at := slices.IndexFunc(sessions, r.names); at >= 0 {
		return sessions[at]
	}
	// What is left are the processes and the sessions that only their times can pair.
	rivals = slices.DeleteFunc(slices.Clone(rivals), func(rival running) bool {
		before := len(sessions)
		sessions = slices.DeleteFunc(sessions, rival.names)
		return len(sessions) < before
	})
	slices.SortFunc(sessions, func(a, b FolderSession) int { return a.Began.Compare(b.Began) })
	first := slices.IndexFunc(sessions, r.mayHaveBegun)
	isContested := func(rival running) bool { return slices.IndexFunc(sessions, rival.mayHaveBegun) == first }
	if first < 0 || slices.ContainsFunc(rivals, isContested) {
		return FolderSession{}
	}
	return sessions[first]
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
