package opencode

import (
	"context"
	"database/sql"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/sys/database"
)

// All sessions are rows of one SQLite file, which holds credentials too. So it
// is opened read-only, and no table is read but session, message, part and
// migration. The path of a transcript is opencode.db/ID, though no such file exists.

const (
	databaseFile = "opencode.db"
	// usualMessageSize turns a count into an estimate of bytes, which would cost a look at every row.
	usualMessageSize = 4 << 10
)

// transcripts says where opencode's transcripts are, and how to read them.
func transcripts() agent.Transcripts {
	return agent.Transcripts{
		Trees:      []string{databaseFile},
		Identify:   identify,
		Store:      &agent.Store{Companions: []string{"-wal"}, List: listSessions, Find: findStored, Retell: retell},
		Parse:      agent.ParseRetold,
		Beside:     readTitle,
		Candidates: candidates,
		Traces:     traces,
		Databases: []agent.Database{{
			File: databaseFile,
			// A database that was made after the session's last use is no evidence.
			Dropped: `SELECT NOT EXISTS (SELECT 1 FROM session WHERE id = ?1)
				AND EXISTS (SELECT 1 FROM migration WHERE time_completed / 1000 <= ?2)`,
		}},
	}
}

func identify(file string) (agent.Source, bool) {
	id, ok := strings.CutPrefix(file, databaseFile+"/")
	return agent.Source{Session: id}, ok && !strings.Contains(id, "/")
}

func traces(session string) agent.Traces {
	return agent.Traces{Files: []string{"storage/session_diff/" + session + ".json"}, Command: []string{"session", "delete", session}}
}

// findTranscript is [agent.Resuming.Transcript].
func findTranscript(home, session string) string {
	path := filepath.Join(home, databaseFile, session)
	if _, err := findStored(path); err != nil {
		return ""
	}
	return path
}

// eachRow runs a query. Visit scans each row.
func eachRow(file string, visit func(*sql.Rows) error, query string, args ...any) error {
	// The file must not be opened but through SQLite, since closing it would drop this process's locks on it.
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return &fs.PathError{Op: "open", Path: file, Err: bounded.ErrNotRegular}
	}
	db, err := database.Open(file, "ro")
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.QueryContext(context.Background(), query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// storedQuery looks only at each session's last messages, since earlier ones no longer change.
// A session's own time does not move while a tool runs.
const storedQuery = `
	SELECT s.id,
		(SELECT count(*) FROM message WHERE session_id = s.id),
		max(s.time_updated, coalesce((
			SELECT max(max(m.time_updated, coalesce(p.time_updated, 0)))
			FROM (SELECT id, time_updated FROM message WHERE session_id = s.id ORDER BY time_created DESC, id DESC LIMIT 3) m
			LEFT JOIN part p ON p.message_id = m.id), 0))
	FROM session s`

func listSessions(file string) ([]agent.Stored, error) { return queryStored(file, storedQuery) }

func findStored(path string) (agent.Stored, error) {
	found, err := queryStored(filepath.Dir(path), storedQuery+` WHERE s.id = ?`, filepath.Base(path))
	switch {
	case err != nil:
		return agent.Stored{}, err
	case len(found) == 0:
		return agent.Stored{}, fs.ErrNotExist
	}
	return found[0], nil
}

func queryStored(file, query string, args ...any) (all []agent.Stored, err error) {
	err = eachRow(file, func(rows *sql.Rows) error {
		var id string
		var messages, changed int64
		if err := rows.Scan(&id, &messages, &changed); err != nil {
			return err
		}
		all = append(all, agent.Stored{Name: id, Changed: time.UnixMilli(changed), Size: (messages + 1) * usualMessageSize})
		return nil
	}, query, args...)
	return all, err
}

// A session is a row of that table.
type session struct {
	parent, folder, title string
	// revert is JSON that names the first message of those that were undone.
	revert  string
	created int64
}

func readSession(path string) (s session, err error) {
	const query = `SELECT coalesce(parent_id, ''), directory, title, coalesce(revert, ''), time_created FROM session WHERE id = ?`
	found := false
	err = eachRow(filepath.Dir(path), func(rows *sql.Rows) error {
		found = true
		return rows.Scan(&s.parent, &s.folder, &s.title, &s.revert, &s.created)
	}, query, filepath.Base(path))
	if err == nil && !found {
		err = fs.ErrNotExist
	}
	return s, err
}

// readTitle stands apart from the lines, since a title changes and they must not.
func readTitle(path string) agent.Record {
	s, _ := readSession(path) // What cannot be read has no title.
	if agent.HasAnyPrefix(s.title, "New session - ", "Child session - ") {
		return agent.Record{}
	}
	return agent.Record{Title: s.title, TitleRank: agent.TitleCustom}
}
