package tree

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	_ "modernc.org/sqlite" // This registers the driver.
)

// stampSlack allows for a record of a deletion whose time is rounded down.
const stampSlack = 2 * time.Second

// WasDeleted reports whether the agent's own command removed a transcript that
// has just gone missing. Its stamp need only have the time.
func (e *Entry) WasDeleted() bool {
	if _, err := e.Root.Find(e.Path); !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	return e.agentRecordsDeletion() || e.agentDroppedSession()
}

// agentRecordsDeletion reports whether the agent says that it deleted the transcript after its last write.
func (e *Entry) agentRecordsDeletion() bool {
	if e.Root.DeletedAt == nil {
		return false
	}
	at := e.Root.DeletedAt(e.Root.Dir, filepath.Base(Original(e.Path)))
	return at.Add(stampSlack).After(time.Unix(0, e.Stamp.ModTime))
}

// agentDroppedSession reports whether the session has left the agent's
// databases and its list of titles. What cannot be read is no evidence.
func (e *Entry) agentDroppedSession() bool {
	// A folder that is gone may be moved, or on a disk that is unmounted.
	if e.Root.DeletedQuery == "" || e.Session == "" || !exists(filepath.Dir(e.Path)) {
		return false
	}
	databases, _ := fs.Glob(os.DirFS(e.Root.Dir), e.Root.Traces(e.Session).Database)
	for _, name := range databases {
		if !e.isDroppedFrom(filepath.Join(e.Root.Dir, name)) {
			return false
		}
	}
	return len(databases) > 0 && !e.mayHaveTitle()
}

func (e *Entry) isDroppedFrom(database string) (dropped bool) {
	address := url.URL{Scheme: "file", Path: database, RawQuery: "mode=ro&_pragma=busy_timeout(1000)"}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return false
	}
	defer db.Close()
	used := max(e.Began().Unix(), time.Unix(0, e.Stamp.ModTime).Unix())
	err = db.QueryRowContext(context.Background(), e.Root.DeletedQuery, e.Session, used).Scan(&dropped)
	return err == nil && dropped
}

func (e *Entry) mayHaveTitle() bool {
	titles, err := os.ReadFile(filepath.Join(e.Root.Dir, e.Root.Titles))
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	return bytes.Contains(titles, []byte(`"`+e.Session+`"`))
}
