package tree

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/sys/database"
)

// MaxShared is the largest file that is read whole, of those that an agent's sessions share.
const MaxShared = 512 << 20

// stampSlack allows for a file's time that is rounded down.
const stampSlack = 2 * time.Second

const (
	// releaseTimeout ends the wait for a session that is not being deleted, but is simply open.
	releaseTimeout = 3 * time.Second
	releaseRetry   = 20 * time.Millisecond
)

// listedMode marks a copy whose session was seen in its agent's database, which
// alone makes a missing row mean something. A transcript from another machine never
// had one. The mark is the copy's mode, so that it comes and goes with the copy.
const listedMode fs.FileMode = 0o400

// WasDeleted reports whether the agent's own command removed a transcript that
// has just gone missing. Without a copy, its stamp need only have the time.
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
	if len(e.Root.Databases) == 0 || e.Session == "" {
		return false
	}
	// A folder that is gone may be moved, or a link to a disk that is unmounted.
	if _, err := os.Stat(filepath.Dir(e.Path)); err != nil {
		return false
	}
	if e.Kept && e.Stamp.Mode != listedMode {
		return false
	}
	e.awaitRelease()
	for _, db := range e.Root.Databases {
		files := e.Root.Matching(db.File)
		isStillIn := func(file string) bool { return !e.isDroppedFrom(file, db.Dropped) }
		if len(files) == 0 || slices.ContainsFunc(files, isStillIn) {
			return false
		}
	}
	return !e.mayHaveTitle()
}

// awaitRelease lets a delete command finish, since the evidence is judged only
// once. It removes the transcript before the rows, and holds the session meanwhile.
func (e *Entry) awaitRelease() {
	deadline := time.Now().Add(releaseTimeout)
	for e.Root.HasOpen(e.Session) && time.Now().Before(deadline) {
		time.Sleep(releaseRetry)
	}
}

func (e *Entry) isDroppedFrom(file, query string) (dropped bool) {
	// A database that was put back from a backup has forgotten what came later.
	if !e.isOlderThan(file) && !e.isOlderThan(file+"-wal") {
		return false
	}
	db, err := database.Open(file, "ro")
	if err != nil {
		return false
	}
	defer db.Close()
	used := max(e.Began().Unix(), time.Unix(0, e.Stamp.ModTime).Unix())
	err = db.QueryRowContext(context.Background(), query, e.Session, used).Scan(&dropped)
	return err == nil && dropped
}

// isOlderThan ignores an empty file, which a mere reader of a database makes.
func (e *Entry) isOlderThan(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Size() > 0 && info.ModTime().Add(stampSlack).After(time.Unix(0, e.Stamp.ModTime))
}

// MarkListed gives listedMode to the copies whose sessions are in their agents' databases now.
func (inv *Inventory) MarkListed(ctx context.Context) {
	listed := map[*Root]map[string]bool{}
	for _, copied := range inv.spare {
		if copied.Mode == listedMode {
			continue
		}
		root := copied.of.Root
		if listed[root] == nil {
			listed[root] = root.listedSessions(ctx)
		}
		if listed[root][copied.of.Session] {
			_ = os.Chmod(copied.path, listedMode) // A copy without the mark only stays longer.
		}
	}
}

func (r *Root) listedSessions(ctx context.Context) map[string]bool {
	ids := map[string]bool{}
	for _, db := range r.Databases {
		if db.Sessions == "" {
			continue
		}
		for _, file := range r.Matching(db.File) {
			_ = addSessions(ctx, ids, file, db.Sessions) // What cannot be read lists nothing.
		}
	}
	return ids
}

func addSessions(ctx context.Context, ids map[string]bool, file, query string) error {
	db, err := database.Open(file, "ro")
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var id string
		if err := rows.Scan(&id); err != nil {
			return err
		}
		ids[id] = true
	}
	return rows.Err()
}

func (e *Entry) mayHaveTitle() bool {
	if e.Root.Titles == "" {
		return false
	}
	titles, err := bounded.ReadFile(filepath.Join(e.Root.Dir, e.Root.Titles), MaxShared)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	return bytes.Contains(titles, []byte(`"`+e.Session+`"`))
}
