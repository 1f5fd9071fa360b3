// Package watch hears of changes to files from the kernel, with no polling.
//
// A kernel's watch stays on a file when its name goes to another. So a [Watcher]
// is never corrected: after a change, its owner closes it, names the paths to a
// new one, and then looks at them. [Follow] is that loop.
//
//	watch.go          paths as watches
//	follow.go         the loop
//	kernel_linux.go   inotify
//	kernel_darwin.go  kqueue, with one descriptor for a folder and none for its entries
package watch

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// maxLinks ends a loop of symbolic links.
const maxLinks = 40

// Op is what has happened to a path.
type Op int

// The kinds of change.
const (
	Moved   Op = iota // the path, or anything below it, may now name something else or nothing
	Written           // the file has other content
	Created           // a folder has a new entry of this name
)

// Change is one thing that has happened. If the kernel has lost events, it is
// Moved with the path "/".
type Change struct {
	Path string
	Op   Op
}

// interest is what the kernel is asked to report of a file.
type interest int

const (
	itself  interest = iota // it is removed or renamed; a link is not followed
	entries                 // that, and a folder's entries come and go
	content                 // all that, and writes
)

// event is what the kernel reports.
type event struct {
	watch int    // lostEvents, or what add returned
	op    Op     // of the entry, if the kernel names one
	entry string // "" unless [NamesEntries]
	gone  bool   // the watched file itself was removed or renamed
}

const lostEvents = -1

// Watcher is a set of watches. It is safe for concurrent use.
type Watcher struct {
	changed func(Change)

	mu        sync.Mutex
	kernel    *kernel // nil once it is closed, or if the system has refused one
	listeners map[int][]func(event)
	err       error
}

// New returns a watcher that calls changed, which must not block, from any goroutine.
func New(changed func(Change)) *Watcher {
	w := &Watcher{changed: changed, listeners: map[int][]func(event){}}
	w.kernel, w.err = openKernel()
	if w.err == nil {
		go w.kernel.read(w.dispatch)
	}
	return w
}

// Err says why some changes will go unheard, or is nil.
func (w *Watcher) Err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

// Close drops every watch.
func (w *Watcher) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.kernel != nil {
		w.kernel.close()
		w.kernel = nil
	}
}

// Path reports when an absolute path comes to name something else: it appears or
// goes, or a folder or a link on the way to it is moved or replaced.
func (w *Watcher) Path(path string) {
	moved := func() { w.changed(Change{Path: path, Op: Moved}) }
	dir := "/"
	rest := steps(path)
	for links := 0; len(rest) > 0 && links < maxLinks; {
		next := filepath.Join(dir, rest[0])
		rest = rest[1:]
		w.add(next, itself, func(e event) {
			if e.gone {
				moved()
			}
		})
		if target, err := os.Readlink(next); err == nil {
			links++
			rest = append(steps(target), rest...)
			if filepath.IsAbs(target) {
				dir = "/"
			}
			continue
		}
		found, err := os.Lstat(next)
		if err != nil || len(rest) == 0 {
			w.watchEntry(next, found, moved)
			return
		}
		dir = next
	}
}

// watchEntry calls moved when a name is no longer what was found, which may be
// nothing. Only its folder tells of that for a socket, or for a file that is open.
func (w *Watcher) watchEntry(path string, found os.FileInfo, moved func()) {
	check := func(event) {
		now, _ := os.Lstat(path)
		stillMissing := now == nil && found == nil
		if !stillMissing && !os.SameFile(now, found) {
			moved()
		}
	}
	w.add(filepath.Dir(path), entries, check)
	check(event{}) // It may have changed just before the watch began.
}

func steps(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

// Content reports writes to the file that is at path now, or changes to the
// entries of that folder. See [NamesEntries] for how much is known of those.
func (w *Watcher) Content(path string) {
	w.add(path, content, func(e event) {
		w.changed(Change{Path: filepath.Join(path, e.entry), Op: e.op})
	})
}

func (w *Watcher) add(path string, wanted interest, listener func(event)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.kernel == nil {
		return
	}
	watch, err := w.kernel.add(path, wanted)
	if err == nil {
		w.listeners[watch] = append(w.listeners[watch], listener)
	} else if isShortage(err) {
		w.err = err
	}
}

// isShortage tells the system's limits from a path that is missing or not ours to read.
func isShortage(err error) bool {
	errno, _ := errors.AsType[syscall.Errno](err)
	return errno == syscall.ENOSPC || errno == syscall.EMFILE || errno == syscall.ENFILE || errno == syscall.ENOMEM
}

func (w *Watcher) dispatch(e event) {
	w.mu.Lock()
	listeners := w.listeners[e.watch]
	closed := w.kernel == nil
	w.mu.Unlock()
	if closed {
		return
	}
	if e.watch == lostEvents {
		w.changed(Change{Path: "/", Op: Moved})
	}
	for _, listener := range listeners {
		listener(e)
	}
}
