// Package index is the SQLite database behind search. It is a cache: it holds
// no text, only where in which transcript each token stands, and is thrown
// away when it is damaged or of another version.
//
//	file.go      what is stored of each transcript, and coding.go, how
//	bulk.go      stepping over images
//	spot.go      where a token stands
//	words.go     storing tokens, and segment.go, how; merge.go keeps segments few
//	prefixes.go  the lists for a word's first letters
//	lookup.go    looking tokens up
//	index.go     opening, and reading a consistent view
//	snapshot.go  the files of such a view
//	write.go     the one writer at a time, across processes
//	damage.go    a database that is damaged, partly deleted or out of room
//	scrub.go     leaving no byte of what was erased
package index

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"github.com/hailmux/hailmux/internal/sys/atomicfile"
)

// version changes with the schema, and with anything that changes what a
// transcript is indexed as. Each version has its own file.
const version = 2

const schema = `
CREATE TABLE counters (change INTEGER, chunk INTEGER, deletion INTEGER);
INSERT INTO counters VALUES (1, 0, 0);
CREATE TABLE files (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE, change INTEGER, about BLOB);
CREATE INDEX files_by_change ON files (change);
CREATE TABLE usage (file INTEGER, responses BLOB);
CREATE INDEX usage_by_file ON usage (file);
CREATE TABLE segments (id INTEGER PRIMARY KEY, first INTEGER, last INTEGER, size INTEGER, chunks INTEGER);
CREATE TABLE blocks (segment INTEGER, last BLOB, sum INTEGER, entries BLOB, UNIQUE (segment, last));
CREATE TABLE dead (chunk INTEGER PRIMARY KEY);
PRAGMA journal_mode=WAL;
` + markScrubbed

// Index is safe for concurrent use. It touches the disk only when it is used,
// and creates nothing until it is written to.
type Index struct {
	path string

	mu       sync.Mutex
	db       *sql.DB
	blocks   *sql.Stmt // blocksBetween, which takes longer to prepare than to run
	opened   fs.FileInfo
	sidecars map[string]fs.FileInfo // by suffix, as the open database has them
	snapshot *Snapshot
}

// New returns the index in a folder.
func New(dir string) *Index {
	return &Index{path: pathIn(dir, version), snapshot: &Snapshot{}}
}

func pathIn(dir string, version int) string {
	return filepath.Join(dir, fmt.Sprintf("index-%d.db", version))
}

// removeEarlier deletes the indexes of earlier versions, whose words no erasure would reach.
func (x *Index) removeEarlier() (err error) {
	for earlier := 1; earlier < version; earlier++ {
		for _, suffix := range append([]string{""}, sidecarSuffixes...) {
			err = errors.Join(err, os.RemoveAll(pathIn(filepath.Dir(x.path), earlier)+suffix))
		}
	}
	return err
}

// Close closes the database, until it is next used.
func (x *Index) Close() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.close()
}

func (x *Index) close() (err error) {
	if x.db != nil {
		err = x.db.Close()
		x.db = nil
		x.blocks = nil
		x.sidecars = nil
		x.snapshot = &Snapshot{}
	}
	return err
}

// Size is the bytes that the index takes on disk.
func (x *Index) Size() (size int64) {
	for _, suffix := range []string{"", "-wal"} {
		if info, err := os.Stat(x.path + suffix); err == nil {
			size += info.Size()
		}
	}
	return size
}

// connect returns the database, or nil if there is none. It notices when
// any of its files has been replaced or deleted.
func (x *Index) connect() (*sql.DB, error) {
	info, err := os.Stat(x.path)
	if x.db != nil && err == nil && os.SameFile(info, x.opened) && x.sidecarsStand() {
		return x.db, nil
	}
	_ = x.close() // Its file is gone.
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	x.opened = info
	x.db, err = open(x.path)
	return x.db, err
}

func open(path string) (*sql.DB, error) {
	const options = "mode=rw&_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=synchronous(NORMAL)&_pragma=journal_size_limit(1048576)"
	return connectTo(path, options)
}

// connectTo touches no file yet.
func connectTo(path, options string) (*sql.DB, error) {
	address := url.URL{Scheme: "file", Path: path, RawQuery: options}
	return sql.Open("sqlite", address.String())
}

// view runs read in one transaction, with the snapshot of that moment. It
// skips read if there is no database.
func (x *Index) view(read func(*sql.Tx) error) (*Snapshot, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	tx, err := x.beginView()
	if atomicfile.IsDiskFull(x.Explain(err)) {
		// SQLite needs room for its files even to read, unless it is told that nobody
		// writes. That holds only for now, so the connection serves this one view.
		_ = x.close()
		defer x.close() //nolint:errcheck // nothing was written
		x.db, _ = connectTo(x.path, "mode=ro&immutable=1")
		tx, err = x.beginView()
	}
	if tx == nil {
		return x.snapshot, err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	return x.snapshot, read(tx)
}

// beginView brings the snapshot up to its transaction, which is nil if there is no database.
func (x *Index) beginView() (*sql.Tx, error) {
	db, err := x.connect()
	if db == nil {
		return nil, err
	}
	if x.blocks == nil {
		x.blocks, err = db.Prepare(blocksBetween)
		if err != nil {
			return nil, err
		}
	}
	tx, err := db.BeginTx(context.Background(), &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	snapshot, err := x.snapshot.next(tx)
	if err != nil {
		_ = tx.Rollback()
		return nil, err
	}
	x.snapshot = snapshot
	x.noteSidecars()
	return tx, nil
}

// Usage returns the files, and visits their responses, each file's in order.
func (x *Index) Usage(visit func(file int64, u Usage)) (*Snapshot, error) {
	return x.view(func(tx *sql.Tx) error {
		return eachRow(tx, `SELECT file, responses FROM usage ORDER BY rowid`, func(rows *sql.Rows) error {
			var file int64
			var responses sql.RawBytes
			var usage []Usage
			if err := rows.Scan(&file, &responses); err != nil {
				return err
			}
			err := decode(responses, usageFields(&usage))
			for _, u := range usage {
				visit(file, u)
			}
			return err
		})
	})
}

func eachRow(tx *sql.Tx, query string, visit func(*sql.Rows) error, args ...any) error {
	rows, err := tx.Query(query, args...)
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

func queryIDs(tx *sql.Tx, query string, args ...any) (ids []int64, err error) {
	err = eachRow(tx, query, func(rows *sql.Rows) error {
		ids = append(ids, 0)
		return rows.Scan(&ids[len(ids)-1])
	}, args...)
	return ids, err
}
