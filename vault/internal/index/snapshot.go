package index

import (
	"database/sql"
	"iter"
	"maps"
	"weak"
)

// maxRecent is how many changed files a snapshot holds apart from the others.
const maxRecent = 128

// Snapshot is the files at one moment. It never changes.
type Snapshot struct {
	// LastChunk is the highest ID that any chunk has had.
	LastChunk int64
	// Both are by path. The next snapshot shares settled, so that a new line in one file does not copy all the others.
	settled, recent map[string]*File
	change          int64 // the number of the last transaction that it includes
	// changed is the files that it has loaded since the snapshot before it.
	changed []*File
	// previous is set unless a file has been deleted since that.
	previous weak.Pointer[Snapshot]
}

// File returns nil for a path that is not indexed.
func (s *Snapshot) File(path string) *File {
	if f := s.recent[path]; f != nil {
		return f
	}
	return s.settled[path]
}

// Files returns all of them by path, in no order.
func (s *Snapshot) Files() iter.Seq2[string, *File] {
	return func(yield func(string, *File) bool) {
		for path, f := range s.recent {
			if !yield(path, f) {
				return
			}
		}
		for path, f := range s.settled {
			if s.recent[path] == nil && !yield(path, f) {
				return
			}
		}
	}
}

// ChangedSince returns the files that were added or changed since another
// snapshot, if that is the one before and no file was deleted.
func (s *Snapshot) ChangedSince(earlier *Snapshot) (changed []*File, follows bool) {
	return s.changed, s.previous.Value() == earlier
}

// next returns the snapshot of a transaction. It loads only the files that have changed.
func (s *Snapshot) next(tx *sql.Tx) (*Snapshot, error) {
	next := &Snapshot{settled: s.settled}
	var lastDeletion int64
	if err := tx.QueryRow(`SELECT change, chunk, deletion FROM counters`).Scan(&next.change, &next.LastChunk, &lastDeletion); err != nil {
		return nil, err
	}
	if next.change == s.change {
		return s, nil
	}
	var err error
	if next.changed, err = filesChangedAfter(tx, s.change); err != nil {
		return nil, err
	}
	next.recent = make(map[string]*File, len(s.recent)+len(next.changed))
	maps.Copy(next.recent, s.recent)
	for _, f := range next.changed {
		next.recent[f.Path] = f
	}
	if isFirst := s.change == 0; !isFirst && lastDeletion > s.change {
		next.settle()
		return next, dropDeleted(tx, next.settled)
	}
	next.previous = weak.Make(s)
	if len(next.recent) > maxRecent {
		next.settle()
	}
	return next, nil
}

// settle gives a new snapshot a map of its own, with all its files.
func (s *Snapshot) settle() {
	all := s.recent
	if len(s.settled) > 0 {
		all = maps.Clone(s.settled)
		maps.Copy(all, s.recent)
	}
	s.settled = all
	s.recent = nil
}

func filesChangedAfter(tx *sql.Tx, change int64) (files []*File, err error) {
	err = eachRow(tx, `SELECT id, path, about FROM files WHERE change > ?`, func(rows *sql.Rows) error {
		var f File
		var about sql.RawBytes
		if err := rows.Scan(&f.ID, &f.Path, &about); err != nil {
			return errDamaged
		}
		files = append(files, &f)
		return f.load(about)
	}, change)
	return files, err
}

// dropDeleted removes the files that the database no longer has.
func dropDeleted(tx *sql.Tx, files map[string]*File) error {
	ids, err := queryIDs(tx, `SELECT id FROM files`)
	present := make(map[int64]bool, len(ids))
	for _, id := range ids {
		present[id] = true
	}
	maps.DeleteFunc(files, func(_ string, f *File) bool { return !present[f.ID] })
	return err
}
