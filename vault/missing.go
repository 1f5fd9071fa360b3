package vault

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/vault/internal/index"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

// dropMissing takes out of the index what a whole survey did not find, and
// erases what was forgotten or deleted on purpose.
func (v *Vault) dropMissing(ctx context.Context, snapshot *index.Snapshot, survey *tree.Survey) error {
	marks := v.currentMarks()
	deleted := slices.Clone(survey.Deleted)
	var gone, erased []string
	for path, f := range snapshot.Files() {
		if survey.Entries[path] != nil {
			continue
		}
		root := v.rootOf(path)
		if root == nil {
			if _, err := os.Stat(f.Stored); errors.Is(err, fs.ErrNotExist) {
				gone = append(gone, path)
			}
			continue
		}
		found, _ := root.Find(path)
		_, isErasureDue := marks.Erasures[sessionKey(root.Agent.Name, f.Session)]
		switch {
		case found == nil && isErasureDue: // Another machine has deleted it.
			erased = append(erased, path)
		case found == nil:
			gone = append(gone, path)
			// It may have no copy, which would have told the survey.
			if was := formerEntry(root, f); !f.Kept && was.WasDeleted() {
				deleted = append(deleted, was)
			}
		case marks.ignores(found):
			erased = append(erased, path)
			_ = v.copies.Remove(path) // There is one only after a crash, or if the marks could not be read.
		case !isLive(found): // A file that has changed since the walk may be one that the walk came too early for.
			gone = append(gone, path)
		}
	}
	erased = append(erased, v.eraseDeleted(ctx, deleted)...)
	if len(gone)+len(erased) == 0 {
		return nil
	}
	return v.index.Write(ctx, func(w *index.Writer) {
		for _, path := range gone {
			w.Delete(w.File(path))
		}
		for _, path := range erased {
			w.Erase(w.File(path))
		}
	})
}

func formerEntry(root *tree.Root, f *index.File) *tree.Entry {
	e := &tree.Entry{Root: root, Path: f.Path, Stamp: f.Stamp}
	e.Session = f.Session
	e.Subagent = f.Subagent
	return e
}

// eraseDeleted removes the copies of deleted transcripts, and notes an erasure
// for each session that has no other. It returns the paths to erase from the index.
func (v *Vault) eraseDeleted(ctx context.Context, deleted []*tree.Entry) (paths []string) {
	if len(deleted) == 0 {
		return nil
	}
	// The first walk may have missed a transcript that was being moved.
	present := tree.Walk(v.roots, func(string) {}).Entries
	remaining := map[string][]*tree.Entry{}
	for _, e := range present {
		if key := sessionKey(e.Root.Agent.Name, e.Session); !e.Subagent {
			remaining[key] = append(remaining[key], e)
		}
	}
	var ended []*tree.Entry
	for _, e := range deleted {
		if isBack := present[e.Path] != nil; isBack {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(remaining[sessionKey(e.Root.Agent.Name, e.Session)]),
			func(other *tree.Entry) bool { return other.Path == tree.Original(e.Path) })
		if !e.Subagent && len(others) == 0 {
			ended = append(ended, e)
			continue
		}
		if e.Kept {
			_ = os.Remove(e.Stored) // If this fails, the next sweep tries again.
		}
		if moved := slices.ContainsFunc(others, func(other *tree.Entry) bool { return other.Name() == e.Name() }); !moved {
			paths = append(paths, e.Path)
		}
	}
	if len(ended) == 0 {
		return paths
	}
	err := v.editMarks(ctx, func(m *marks) {
		for _, e := range ended {
			m.noteErasure(api.Erasure{Agent: e.Root.Agent.Name, Session: e.Session, Gone: true})
		}
	})
	for _, e := range ended {
		paths = append(paths, e.Path)
		// After a failure, the copy that stays makes the next sweep try again.
		if err == nil {
			_ = v.copies.Remove(e.Path)
		}
	}
	return paths
}
