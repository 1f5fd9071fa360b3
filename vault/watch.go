package vault

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

const (
	// changeBatchTime gathers the writes of one moment into one change.
	changeBatchTime = 100 * time.Millisecond
	// maxWatchedAge limits the watches on macOS to folders that changed this recently.
	maxWatchedAge = 48 * time.Hour
)

// A Watcher reports changes in the folders that a sync has told it of. It is
// only a way to hear sooner: where events are lost, or the system has no
// watches left, the next whole sync finds the same changes. A nil Watcher
// watches nothing.
type Watcher struct {
	events *fsnotify.Watcher
	roots  []*tree.Root
}

// Watch calls changed with the transcripts that were written to, or with nil
// if anything may have changed. Pass the watcher to [Vault.Sync] to start it.
func (v *Vault) Watch(changed func(files []string)) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{events, v.roots}
	go w.listen(changed)
	return w, nil
}

// Close stops watching.
func (w *Watcher) Close() error {
	if w == nil {
		return nil
	}
	return w.events.Close()
}

// watchRoots watches for trees that appear later, at the nearest folder that exists.
func (w *Watcher) watchRoots() {
	if w == nil {
		return
	}
	for _, root := range w.roots {
		for dir := root.Dir; ; dir = filepath.Dir(dir) {
			err := w.events.Add(dir)
			if !os.IsNotExist(err) || dir == filepath.Dir(dir) {
				break
			}
		}
	}
}

// add watches a folder that a sync is about to list.
func (w *Watcher) add(folder string) {
	if w == nil {
		return
	}
	// kqueue holds a descriptor for each file in a watched folder.
	if runtime.GOOS == "darwin" {
		if info, err := os.Stat(folder); err != nil || time.Since(info.ModTime()) > maxWatchedAge {
			return
		}
	}
	_ = w.events.Add(folder) // Without the watch, the next whole sync still finds the changes.
}

func (w *Watcher) listen(changed func([]string)) {
	var files []string
	var sweep bool
	var due <-chan time.Time
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			if written, needsSweep := w.classify(event); needsSweep {
				sweep = true
			} else if written && !slices.Contains(files, event.Name) {
				files = append(files, event.Name)
			}
		case _, open := <-w.events.Errors:
			if !open {
				return
			}
			sweep = true // Events were lost.
		case <-due:
			if sweep {
				files = nil
			}
			changed(files)
			files = nil
			sweep = false
			due = nil
		}
		if due == nil && (sweep || files != nil) {
			due = time.After(changeBatchTime)
		}
	}
}

// classify tells a write to one transcript from a change that needs a sweep, and
// both from the agents' other files.
func (w *Watcher) classify(event fsnotify.Event) (written, needsSweep bool) {
	path := filepath.Clean(event.Name)
	moved := event.Has(fsnotify.Remove | fsnotify.Rename)
	for _, root := range w.roots {
		switch {
		case search.Within(root.Dir, path): // It is the root, or a folder above it.
			needsSweep = needsSweep || moved || event.Has(fsnotify.Create)
		case root.Titles != "" && path == filepath.Join(root.Dir, root.Titles):
			written = true
		case root.TreeOf(path) == "":
			continue
		case strings.Contains(filepath.Base(path), ".jsonl"):
			written = true
			needsSweep = needsSweep || moved
		case moved:
			needsSweep = true
		case event.Has(fsnotify.Create):
			info, err := os.Stat(path)
			needsSweep = needsSweep || (err == nil && info.IsDir())
		}
	}
	return written, needsSweep
}
