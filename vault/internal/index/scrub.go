package index

import (
	"context"
	"database/sql"
	"errors"
)

// A deleted file's words stay in their segments, and its rows in free pages and
// in the write-ahead log. The database's user_version says whether any of that
// belongs to a file that was erased. It is 0 in an index that was never scrubbed.
const (
	markScrubbed   = `PRAGMA user_version = 1;`
	markUnscrubbed = `PRAGMA user_version = 0;`
)

// Erase is [Writer.Delete] for a file of which the next [Index.Scrub] must leave no byte.
func (w *Writer) Erase(f *File) {
	w.Delete(f)
	w.exec(markUnscrubbed)
}

// Scrub rewrites the database if anything was erased since it last did.
func (x *Index) Scrub(ctx context.Context) error {
	// An older hailmux may have run since this index was made.
	if err := x.removeEarlier(); err != nil {
		return err
	}
	if due, err := x.needsScrub(); !due {
		return err
	}
	unlock, err := x.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if due, err := x.needsScrub(); !due { // The last holder of the lock may have done it.
		return err
	}
	if err := x.transact((*Writer).dropDeadWords); err != nil {
		return err
	}
	db, err := open(x.path)
	if err != nil {
		return err
	}
	if err = Vacuum(ctx, db); err == nil {
		_, err = db.ExecContext(ctx, markScrubbed)
	}
	return errors.Join(err, db.Close())
}

func (x *Index) needsScrub() (due bool, err error) {
	_, err = x.view(func(tx *sql.Tx) error {
		return tx.QueryRow(`SELECT user_version = 0 FROM pragma_user_version`).Scan(&due)
	})
	return due, err
}

func (w *Writer) dropDeadWords() {
	for _, s := range w.segments() {
		if s.dead > 0 {
			w.merge([]segment{s})
		}
	}
}

// Vacuum writes every page of a database anew, and empties its log. SQLite's
// secure_delete would be cheaper, but misses the copies that moving a row leaves in a page.
func Vacuum(ctx context.Context, db *sql.DB) error {
	if _, err := db.ExecContext(ctx, `VACUUM`); err != nil {
		return err
	}
	var busy bool
	if err := db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, new(int), new(int)); err != nil {
		return err
	}
	if busy {
		return errors.New("another process keeps reading it")
	}
	return nil
}
