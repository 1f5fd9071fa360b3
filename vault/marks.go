package vault

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/hailmux/hailmux/internal/sys/versioned"
	"github.com/hailmux/hailmux/vault/internal/index"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

// marksVersion 1 had only Archived, Scripted and Forgotten, and reads as if the rest were empty.
const marksVersion = 2

// marks is what people have said about sessions. It is kept apart from the
// index, so that it outlives a rebuild.
type marks struct {
	// Archived and Scripted are by AGENT/ID.
	Archived map[string]bool `json:"archived"`
	Scripted map[string]bool `json:"scripted"`
	// Forgotten has the modification time up to which a transcript is ignored, by its name.
	Forgotten map[string]int64 `json:"forgotten"`
	// ForgottenSizes has how long some of those were. They stay ignored until a
	// prompt follows, since an agent also writes when it opens or quits a session.
	ForgottenSizes map[string]int64 `json:"forgottenSizes,omitempty"`
	// Ephemeral has the sessions that are ignored for good, by AGENT/ID.
	Ephemeral map[string]bool `json:"ephemeral,omitempty"`
	// Erasures are those that the rest of hailmux has yet to carry out, by AGENT/ID.
	Erasures map[string]dueErasure `json:"erasures,omitempty"`

	err    error // why the file could not be read; it is then never overwritten
	stored bool  // they were read from a file
}

// MarksPath is the file that [Vault.MendMarks] puts back.
func (v *Vault) MarksPath() string { return filepath.Join(v.options.Data, "marks.json") }

func marksFile(path string) versioned.File { return versioned.File{Path: path, Version: marksVersion} }

// loadMarks returns those that were known before if their file is gone, so that
// deleting a folder brings no forgotten session back.
func loadMarks(path string, known *marks) *marks {
	m := &marks{}
	err := marksFile(path).Read(m)
	switch {
	case err == nil:
		m.stored = true
	case !errors.Is(err, fs.ErrNotExist):
		m.err = fmt.Errorf("cannot read the archive marks (%w); repair or remove that file", err)
	case known != nil && known.stored:
		return known.clone()
	}
	return m
}

func (m *marks) clone() *marks {
	copied := &marks{stored: m.stored}
	data, _ := json.Marshal(m) // They came from JSON, so they fit there.
	_ = json.Unmarshal(data, copied)
	return copied
}

func (v *Vault) currentMarks() *marks {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.refreshMarks()
}

// refreshMarks reads the marks again if their file has changed. It needs v.mu.
func (v *Vault) refreshMarks() *marks {
	known := v.marks.value
	if v.marks.refresh(v.MarksPath(), func(path string) *marks { return loadMarks(path, known) }) {
		v.catalog = nil
	}
	return v.marks.value
}

// MendMarks reads the marks, and if their file was deleted writes it again.
func (v *Vault) MendMarks(ctx context.Context) error {
	known := v.currentMarks()
	if _, err := os.Stat(v.MarksPath()); !known.stored || !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return v.editMarks(ctx, func(*marks) {})
}

// ignores reports whether a transcript is ephemeral, or was forgotten and has not gone on since.
func (m *marks) ignores(e *tree.Entry) bool {
	if len(m.Ephemeral) > 0 && m.Ephemeral[sessionKey(e.Root.Agent.Name, e.Session)] {
		return true
	}
	if len(m.Forgotten) == 0 {
		return false
	}
	until, ok := m.Forgotten[e.Name()]
	if !ok || e.Stamp.ModTime <= until {
		return ok
	}
	if e.Root.AreRetold() {
		return !e.HasPromptSince(time.Unix(0, until))
	}
	size := m.ForgottenSizes[e.Name()]
	hasGrown := size > 0 && e.Stored == e.Path && e.Stamp.Size >= size
	return hasGrown && !e.HasPromptAfter(size)
}

// forget has the agent's files among some transcripts ignored, as they are now.
func (m *marks) forget(transcripts []*tree.Entry) {
	for _, e := range transcripts {
		if e.Kept || e.Stamp.ModTime < m.Forgotten[e.Name()] {
			continue
		}
		setMark(&m.Forgotten, e.Name(), e.Stamp.ModTime)
		if e.Stored == e.Path {
			setMark(&m.ForgottenSizes, e.Name(), e.Stamp.Size)
		}
	}
}

// editMarks changes the stored marks, under a lock that other processes share.
func (v *Vault) editMarks(ctx context.Context, change func(*marks)) error {
	unlock, err := index.Lock(ctx, v.MarksPath()+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	m := loadMarks(v.MarksPath(), v.currentMarks())
	if m.err != nil {
		return m.err
	}
	change(m)
	return marksFile(v.MarksPath()).Write(m)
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
	return v.editMarks(ctx, func(m *marks) { setMark(&m.Scripted, sessionKey(agent, id), true) })
}
