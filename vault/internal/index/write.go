package index

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"

	"github.com/hailmux/hailmux/internal/sys/filelock"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// Lock takes the lock file at path, waiting as long as ctx allows.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := home.MakePrivate(filepath.Dir(path)); err != nil {
		return nil, err
	}
	lock, err := filelock.Wait(ctx, path)
	if err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// lock makes the caller the writer. Whoever waits holds the turnstile, so a
// long build cannot take the lock again before a short write has had it.
func (x *Index) lock(ctx context.Context) (unlock func(), err error) {
	leave, err := Lock(ctx, x.path+".next")
	if err != nil {
		return nil, err
	}
	defer leave()
	return Lock(ctx, x.path+".lock")
}

// Discard throws a damaged index away, unless another process already has.
func (x *Index) Discard(ctx context.Context) error {
	unlock, err := x.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	x.mu.Lock()
	defer x.mu.Unlock()
	if info, err := os.Stat(x.path); err == nil && os.SameFile(info, x.opened) {
		if err := os.Remove(x.path); err != nil {
			return err
		}
	}
	_ = x.close() // Its file is gone.
	return nil
}

// create makes an empty database beside its place and moves it there, so that
// a reader never finds one without tables.
func (x *Index) create() error {
	if err := x.removeEarlier(); err != nil {
		return err
	}
	fresh := x.path + ".new"
	for _, stale := range []string{x.path + "-wal", x.path + "-shm", fresh + "-wal", fresh + "-journal"} {
		if err := os.RemoveAll(stale); err != nil {
			return err
		}
	}
	if err := os.WriteFile(fresh, nil, 0o600); err != nil {
		return err
	}
	db, err := open(fresh)
	if err != nil {
		return err
	}
	_, err = db.Exec("PRAGMA synchronous=OFF;" + schema)
	if err = errors.Join(err, db.Close()); err != nil {
		return err
	}
	return os.Rename(fresh, x.path)
}

func (x *Index) begin() (*sql.Tx, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	db, err := x.connect()
	if db == nil && err == nil {
		if err = x.create(); err == nil {
			db, err = x.connect()
		}
	}
	if db == nil {
		return nil, errors.Join(errors.New("cannot create "+x.path), err)
	}
	return db.Begin()
}

// Write runs change as one transaction. A file's offset is committed with its
// words, so a build that is killed continues where it was.
func (x *Index) Write(ctx context.Context, change func(*Writer)) error {
	unlock, err := x.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return x.transact(change)
}

// transact needs the writer's lock.
func (x *Index) transact(change func(*Writer)) error {
	tx, err := x.begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // fails only after a commit
	w := &Writer{
		tx:        tx,
		turnstile: x.path + ".next",
		prepared:  map[string]*sql.Stmt{},
		saved:     map[string]*savedFile{},
	}
	w.err = tx.QueryRow(`SELECT change + 1, chunk FROM counters`).Scan(&w.change, &w.chunk)
	if w.err == nil {
		change(w)
	}
	w.storeHeld()
	w.tidy()
	for _, saved := range w.saved {
		w.store(saved.File, saved.usage)
	}
	w.exec(`UPDATE counters SET change = ?, chunk = ?`, w.change, w.chunk)
	if w.err != nil {
		return w.err
	}
	return tx.Commit()
}

// Writer changes the index. After an error it does nothing, and [Index.Write] returns that error.
type Writer struct {
	tx        *sql.Tx
	prepared  map[string]*sql.Stmt
	change    int64 // the number of this transaction
	chunk     int64 // the last chunk ID given out
	err       error
	held      *Held
	turnstile string // the lock that a waiting writer holds
	// saved waits for the end of the transaction, since a file takes many steps.
	saved map[string]*savedFile
}

type savedFile struct {
	*File
	usage []Usage
}

// Awaited reports whether another writer is waiting for this one to finish.
func (w *Writer) Awaited() bool {
	return filelock.Held(w.turnstile)
}

func (w *Writer) statement(query string) *sql.Stmt {
	if w.err == nil && w.prepared[query] == nil {
		w.prepared[query], w.err = w.tx.Prepare(query)
	}
	return w.prepared[query]
}

func (w *Writer) exec(query string, args ...any) (result sql.Result) {
	statement := w.statement(query)
	if w.err == nil {
		result, w.err = statement.Exec(args...)
	}
	return result
}

// File returns what is stored for a path, which has no ID if that is nothing.
func (w *Writer) File(path string) *File {
	if saved := w.saved[path]; saved != nil {
		return saved.File
	}
	f := &File{Path: path}
	statement := w.statement(`SELECT id, about FROM files WHERE path = ?`)
	if w.err != nil {
		return f
	}
	var about []byte
	err := statement.QueryRow(path).Scan(&f.ID, &about)
	if errors.Is(err, sql.ErrNoRows) {
		return f
	}
	if err == nil {
		err = f.load(about)
	}
	if err != nil {
		w.err = err
		return &File{Path: path}
	}
	return f
}

// load fills in a file from its row.
func (f *File) load(about []byte) error {
	if err := decode(about, f.fields); err != nil {
		return err
	}
	if f.Carry.Sealed < 0 || f.Carry.Sealed > len(f.Chunks) {
		return errDamaged
	}
	return nil
}

// Save stores a file, and adds to its responses.
func (w *Writer) Save(f *File, usage []Usage) {
	if earlier := w.saved[f.Path]; earlier != nil {
		usage = append(earlier.usage, usage...)
	}
	w.saved[f.Path] = &savedFile{f, usage}
}

func (w *Writer) store(f *File, usage []Usage) {
	// A REPLACE would write every page of the row again.
	const upsert = `INSERT INTO files VALUES (nullif(?, 0), ?, ?, ?) ON CONFLICT (path) DO UPDATE SET change = excluded.change, about = excluded.about`
	result := w.exec(upsert, f.ID, f.Path, w.change, encodeWithRoom(f.fields))
	if w.err == nil && f.ID == 0 {
		f.ID, w.err = result.LastInsertId()
	}
	if len(usage) > 0 {
		w.exec(`INSERT INTO usage VALUES (?, ?)`, f.ID, encode(usageFields(&usage)))
	}
}

// Delete drops all that is stored of a file.
func (w *Writer) Delete(f *File) {
	delete(w.saved, f.Path)
	w.DeleteChunks(f.Chunks)
	if f.ID != 0 {
		w.exec(`DELETE FROM usage WHERE file = ?`, f.ID)
		w.exec(`DELETE FROM files WHERE id = ?`, f.ID)
		w.exec(`UPDATE counters SET deletion = ?`, w.change)
	}
}
