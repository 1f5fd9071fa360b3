package digest

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/vault/internal/index"
)

const (
	// maxChanged is how many changed files are noted of one transcript.
	maxChanged = 10_000
	// maxAwaited is how many edits may wait for their results. An older one counts as made.
	maxAwaited = 1000
)

// addEdits notes the files that a call changes, and takes that back if the call fails.
func (f *fold) addEdits(m *agent.Message) {
	c := &f.Carry
	for _, path := range m.EditedPaths() {
		if len(path) > maxFact || len(m.CallID) > maxFact {
			continue
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(f.Cwd, path)
		}
		path = strings.Clone(filepath.Clean(path))
		f.countEdit(path, 1)
		c.Awaited = append(c.Awaited, index.AwaitedEdit{Call: strings.Clone(m.CallID), Path: path})
	}
	c.Awaited = c.Awaited[max(len(c.Awaited)-maxAwaited, 0):]
	if m.Kind != api.MessageToolResult {
		return
	}
	var others []index.AwaitedEdit
	for _, edit := range c.Awaited {
		if edit.Call != m.CallID {
			others = append(others, edit)
		} else if m.Failed {
			f.countEdit(edit.Path, -1)
		}
	}
	c.Awaited = others
}

func (f *fold) countEdit(path string, by int) {
	i, found := slices.BinarySearchFunc(f.Changed, path, func(c index.Changed, path string) int { return strings.Compare(c.Path, path) })
	switch {
	case found && f.Changed[i].Edits+by == 0:
		f.Changed = slices.Delete(f.Changed, i, i+1)
	case found:
		f.Changed[i].Edits += by
	case by > 0 && len(f.Changed) < maxChanged:
		f.Changed = slices.Insert(f.Changed, i, index.Changed{Path: path, Edits: by})
	}
}
