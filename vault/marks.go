package vault

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/hailmux/hailmux/internal/sys/versioned"
	"github.com/hailmux/hailmux/vault/internal/index"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

const marksVersion = 1

// marks is what people have said about sessions. It is kept apart from the
// index, so that it outlives a rebuild.
type marks struct {
	// Archived and Scripted are by AGENT/ID.
	Archived map[string]bool `json:"archived"`
	Scripted map[string]bool `json:"scripted"`
	// Forgotten has the modification time up to which a transcript is ignored, by its name.
	Forgotten map[string]int64 `json:"forgotten"`

	err error // why the file could not be read; it is then never overwritten
}

func (v *Vault) marksPath() string { return filepath.Join(v.options.Data, "marks.json") }

func marksFile(path string) versioned.File { return versioned.File{Path: path, Version: marksVersion} }

func loadMarks(path string) *marks {
	m := &marks{}
	err := marksFile(path).Read(m)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		m.err = fmt.Errorf("cannot read the archive marks (%w); repair or remove that file", err)
	}
	return m
}

func (v *Vault) currentMarks() *marks {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.marks.refresh(v.marksPath(), loadMarks) {
		v.catalog = nil
	}
	return v.marks.value
}

// ignores reports whether a transcript was forgotten, and has not been written to since.
func (m *marks) ignores(e *tree.Entry) bool {
	if len(m.Forgotten) == 0 {
		return false
	}
	until, ok := m.Forgotten[e.Name()]
	return ok && e.Stamp.ModTime <= until
}

// editMarks changes the stored marks, under a lock that other processes share.
func (v *Vault) editMarks(ctx context.Context, change func(*marks)) error {
	unlock, err := index.Lock(ctx, v.marksPath()+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	m := loadMarks(v.marksPath())
	if m.err != nil {
		return m.err
	}
	change(m)
	return marksFile(v.marksPath()).Write(m)
}

// setMark stores a value in a map that may be nil. The zero value deletes.
func setMark[T comparable](m *map[string]T, key string, value T) {
	if *m == nil {
		*m = map[string]T{}
	}
	var zero T
	if value == zero {
		delete(*m, key)
	} else {
		(*m)[key] = value
	}
}

// Archive hides a session from queries that do not ask for archived ones, or shows it again.
func (v *Vault) Archive(ctx context.Context, ref Ref, archived bool) error {
	s, err := v.resolve(ctx, ref)
	if err != nil {
		return err
	}
	return v.editMarks(ctx, func(m *marks) { setMark(&m.Archived, s.key(), archived) })
}

// MarkScripted records that a script began a session, which need not have a transcript yet.
func (v *Vault) MarkScripted(ctx context.Context, agent, id string) error {
	return v.editMarks(ctx, func(m *marks) { setMark(&m.Scripted, agent+"/"+id, true) })
}

// Forget drops a session from the index, with its kept copies. The agent's
// files stay, and are ignored until the agent writes to them again.
func (v *Vault) Forget(ctx context.Context, ref Ref) error {
	s, err := v.resolve(ctx, ref)
	if err != nil {
		return err
	}
	unlock, err := v.lockCopies(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	err = v.editMarks(ctx, func(m *marks) {
		setMark(&m.Archived, s.key(), false)
		for _, f := range s.files {
			if e, _ := f.root.Find(f.Path); e != nil {
				setMark(&m.Forgotten, e.Name(), e.Stamp.ModTime)
			}
		}
	})
	if err != nil {
		return err
	}
	var paths []string
	for _, f := range s.files {
		paths = append(paths, f.Path)
		err = errors.Join(err, v.copies.Remove(f.Path))
	}
	return errors.Join(err, v.drop(ctx, paths))
}
