package vault

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/internal/sys/watch"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

const (
	// changeBatchTime gathers the writes of one moment into one change.
	changeBatchTime = 100 * time.Millisecond
	// maxNewest is how many folders, and how many transcripts, are watched where each costs a descriptor.
	maxNewest = 48
)

// A Watcher reports changes in the folders that the last whole sync has found.
// It is only a way to hear sooner: where events are lost, or the system has no
// watches left, the next whole sync finds the same changes. A nil Watcher
// watches nothing.
type Watcher struct {
	roots   []*tree.Root
	changed func(files []string)
	// newestOnly is for a system whose watch on a folder says nothing of the files in it.
	newestOnly bool

	mu      sync.Mutex
	watches *watch.Watcher // nil before the first sync
	closed  bool
	stores  map[string]tree.Stamp // the files of stores, as they were last seen
	// These wait for the end of changeBatchTime.
	files []string
	sweep bool
}

// Watch calls changed with the transcripts that were written to, or with nil if anything
// may have changed. [Watcher.Start] starts it, and so does a whole [Vault.Sync] that is given it.
func (v *Vault) Watch(changed func(files []string)) *Watcher {
	return &Watcher{roots: v.roots, changed: changed, newestOnly: !watch.NamesEntries, stores: map[string]tree.Stamp{}}
}

// Start watches what a whole sync would, but reads no transcript and no store.
// It reports whether any agent has a folder of transcripts, or a store.
func (w *Watcher) Start() (found bool) {
	watches := w.renew()
	var plain []*tree.Root
	for _, root := range w.roots {
		if store := root.StoreFiles(); store != nil {
			w.restamp(store) // From now on, only a write counts.
			found = found || truepath.Exists(store[0])
		} else {
			plain = append(plain, root)
		}
	}
	if w.newestOnly {
		return len(w.walkNewest(watches, plain).Entries) > 0 || found
	}
	tree.EachFolder(plain, func(folder string) {
		found = true
		watches.Content(folder)
	})
	return found
}

// Close stops watching.
func (w *Watcher) Close() {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	if w.watches != nil {
		w.watches.Close()
	}
}

// renew drops every watch, and makes those on the roots again. It returns the watcher for the folders below them.
func (w *Watcher) renew() *watch.Watcher {
	watches := watch.New(w.note)
	w.mu.Lock()
	if w.watches != nil {
		w.watches.Close()
	}
	w.watches = watches
	if w.closed {
		watches.Close()
	}
	w.mu.Unlock()
	for _, root := range w.roots {
		for _, name := range root.Trees {
			watches.Path(filepath.Join(root.Dir, name))
		}
		files := root.StoreFiles()
		if root.Titles != "" {
			files = append(files, filepath.Join(root.Dir, root.Titles))
		}
		for _, file := range files {
			watches.Path(file)
			watches.Content(file)
		}
	}
	return watches
}

// walk is [tree.Walk], and watches what that finds in place of what it found before.
func (w *Watcher) walk(roots []*tree.Root) *tree.Survey {
	switch {
	case w == nil:
		return tree.Walk(roots, func(string) {})
	case w.newestOnly:
		return w.walkNewest(w.renew(), roots)
	}
	return tree.Walk(roots, w.renew().Content)
}

func (w *Watcher) walkNewest(watches *watch.Watcher, roots []*tree.Root) *tree.Survey {
	var folders, files []stampedPath
	survey := tree.Walk(roots, func(folder string) { folders = append(folders, stampedPath{folder, stampAt(folder)}) })
	for _, e := range survey.Entries {
		if e.Root.Store == nil {
			files = append(files, stampedPath{e.Stored, e.Stamp})
		}
	}
	w.watchNewest(watches, folders, watch.Moved)
	w.watchNewest(watches, files, watch.Written)
	return survey
}

type stampedPath struct {
	path string
	tree.Stamp
}

func stampAt(path string) tree.Stamp {
	info, err := os.Stat(path)
	if err != nil {
		return tree.Stamp{}
	}
	return tree.StampOf(info)
}

// watchNewest watches the paths that changed last. One that has changed again
// since it was found is reported with op.
func (w *Watcher) watchNewest(watches *watch.Watcher, found []stampedPath, op watch.Op) {
	slices.SortFunc(found, func(a, b stampedPath) int { return cmp.Compare(b.ModTime, a.ModTime) })
	for _, f := range found[:min(len(found), maxNewest)] {
		watches.Content(f.path)
		if stampAt(f.path) != f.Stamp {
			w.note(watch.Change{Path: f.path, Op: op})
		}
	}
}

// note adds a change to the batch, and starts one if need be.
func (w *Watcher) note(change watch.Change) {
	var written, needsSweep bool
	switch store := w.storeOf(change.Path); {
	case store == nil:
		written, needsSweep = w.classify(change)
	case change.Op == watch.Written:
		change.Path = store[0]
		written = w.restamp(store)
	default:
		needsSweep = true // The file's own watch has to be made again.
	}
	if !written && !needsSweep {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.sweep && w.files == nil {
		time.AfterFunc(changeBatchTime, w.report)
	}
	if needsSweep {
		w.sweep = true
	} else if !slices.Contains(w.files, change.Path) {
		w.files = append(w.files, change.Path)
	}
}

// storeOf returns the files of the store that a path is one of, or nil.
func (w *Watcher) storeOf(path string) []string {
	for _, root := range w.roots {
		if files := root.StoreFiles(); slices.Contains(files, path) {
			return files
		}
	}
	return nil
}

// restamp notes how a store's files are now, and reports whether they have changed.
// That tells a write from a mere reader's touch, to which a sync would add one more.
func (w *Watcher) restamp(store []string) (changed bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, file := range store {
		stamp := stampAt(file)
		// A file's time is coarse, so a write may leave a recent one as it was.
		isRecent := time.Since(time.Unix(0, stamp.ModTime)).Abs() < changeBatchTime
		changed = changed || stamp != w.stores[file] || isRecent
		w.stores[file] = stamp
	}
	return changed
}

func (w *Watcher) report() {
	w.mu.Lock()
	files := w.files
	if w.sweep {
		files = nil
	}
	w.files = nil
	w.sweep = false
	w.mu.Unlock()
	w.changed(files)
}

// classify tells a write to one transcript from a change that needs a sweep, and
// both from the agents' other files.
func (w *Watcher) classify(change watch.Change) (written, needsSweep bool) {
	path := change.Path
	moved := change.Op == watch.Moved
	for _, root := range w.roots {
		isTitles := root.Titles != "" && path == filepath.Join(root.Dir, root.Titles)
		switch {
		case truepath.Within(root.Dir, path): // It is the root, or a folder above it.
			needsSweep = needsSweep || moved
		case !isTitles && root.TreeOf(path) == "":
			continue
		case moved:
			needsSweep = true
		case isTitles || strings.Contains(filepath.Base(path), ".jsonl"):
			written = true
		case change.Op == watch.Created:
			needsSweep = needsSweep || stampAt(path).Mode.IsDir()
		}
	}
	return written, needsSweep
}
