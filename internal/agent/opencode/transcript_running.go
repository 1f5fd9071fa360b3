package opencode

import (
	"database/sql"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// maxLogScan is how far back the log is searched for a process's session.
const maxLogScan = 4 << 20

// findSession is [agent.Signals.Session]. Every opencode appends to one log,
// whose lines name a run and a session but no process. The line at which a
// process stands in that file is its own, and so tells its run.
func findSession(home string, pid int) (id, transcript string) {
	log := logIn(home)
	for _, process := range proc.Family(pid) {
		offsets := proc.Offsets(process.PID, log)
		slices.Sort(offsets)
		for _, offset := range slices.Backward(offsets) {
			if id := lastSessionOfRun(home, log, offset); id != "" {
				return id, filepath.Join(home, databaseFile, id)
			}
		}
	}
	return finder().Find(home, pid)
}

func finder() agent.SessionFinder {
	return agent.SessionFinder{Command: "opencode", Written: writtenSessions}
}

// candidates are needed only where the log cannot tell.
func candidates(home string, pid int) []agent.FolderSession {
	standsInLog := func(process proc.ID) bool { return len(proc.Offsets(process.PID, logIn(home))) > 0 }
	if slices.ContainsFunc(proc.Family(pid), standsInLog) {
		return nil
	}
	return finder().Candidates(home, pid)
}

func logIn(home string) string { return filepath.Join(home, "log", "opencode.log") }

// lastSessionOfRun returns the session, other than a subagent's, that was last
// worked on by the run whose line ends at an offset.
func lastSessionOfRun(home, log string, offset int64) (id string) {
	file, size, err := bounded.Open(log)
	if err != nil {
		return ""
	}
	defer file.Close()
	if offset > size { // The log has been cut since.
		return ""
	}
	run := ""
	var others []string
	_ = new(jsonl.Scanner).Backward(file, max(offset-maxLogScan, 0), offset, func(line jsonl.Line) bool {
		if run == "" {
			run = strings.Clone(logField(line.View(), "run"))
		}
		named := logField(line.View(), "session.id")
		if named == "" || logField(line.View(), "run") != run || slices.Contains(others, named) {
			return run != ""
		}
		named = strings.Clone(named)
		if s, err := readSession(filepath.Join(home, databaseFile, named)); err == nil && s.parent == "" {
			id = named
		}
		others = append(others, named)
		return id == ""
	})
	return id
}

// logField returns a value that stands before any quoted text in a line, since that may be anybody's.
func logField(line, name string) string {
	line, _, _ = strings.Cut(line, `"`)
	_, value, _ := strings.Cut(line, " "+name+"=")
	value, _, _ = strings.Cut(value, " ")
	return value
}

// writtenSessions gives no beginnings. A session begins at its first prompt, which says nothing of whose it is.
func writtenSessions(home, folder string, since time.Time) (sessions []agent.FolderSession) {
	const query = `SELECT id, time_updated FROM session WHERE directory = ? AND parent_id IS NULL AND time_updated >= ?`
	file := filepath.Join(home, databaseFile)
	_ = eachRow(file, func(rows *sql.Rows) error { // What cannot be read has no sessions.
		var id string
		var written int64
		if err := rows.Scan(&id, &written); err != nil {
			return err
		}
		sessions = append(sessions, agent.FolderSession{ID: id, Transcript: filepath.Join(file, id), Written: time.UnixMilli(written)})
		return nil
	}, query, folder, since.UnixMilli())
	return sessions
}
