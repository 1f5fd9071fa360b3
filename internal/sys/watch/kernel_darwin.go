package watch

import (
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sys/unix"
)

// NamesEntries is set if [Watcher.Content] of a folder says which entry has
// changed, and reports writes to its files too. Here the folder is reported as
// Moved when an entry comes or goes, and each watch costs a descriptor.
const NamesEntries = false

const goneNotes = unix.NOTE_DELETE | unix.NOTE_RENAME | unix.NOTE_REVOKE

type kernel struct {
	queue int
	done  chan struct{} // closed once close has used the queue for the last time

	mu      sync.Mutex
	opened  map[request]int
	folders map[int]bool // by descriptor
}

type request struct {
	path   string
	wanted interest
}

func openKernel() (*kernel, error) {
	queue, err := unix.Kqueue() // No child inherits it.
	if err != nil {
		return nil, fmt.Errorf("the system has no file watchers left: %w", err)
	}
	closing := unix.Kevent_t{Filter: unix.EVFILT_USER, Flags: unix.EV_ADD}
	if _, err := unix.Kevent(queue, []unix.Kevent_t{closing}, nil, nil); err != nil {
		_ = unix.Close(queue)
		return nil, fmt.Errorf("the system has no file watchers left: %w", err)
	}
	return &kernel{queue: queue, done: make(chan struct{}), opened: map[request]int{}, folders: map[int]bool{}}, nil
}

func (k *kernel) add(path string, wanted interest) (int, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if fd, found := k.opened[request{path, wanted}]; found {
		return fd, nil
	}
	flags := unix.O_EVTONLY | unix.O_NONBLOCK | unix.O_CLOEXEC
	notes := uint32(goneNotes)
	if wanted == itself {
		flags |= unix.O_SYMLINK
	} else {
		notes |= unix.NOTE_WRITE | unix.NOTE_EXTEND
	}
	fd, err := unix.Open(path, flags, 0)
	if err != nil {
		return 0, fmt.Errorf("the system has no file watches left: %w", err)
	}
	change := unix.Kevent_t{Ident: uint64(fd), Filter: unix.EVFILT_VNODE, Flags: unix.EV_ADD | unix.EV_CLEAR, Fflags: notes}
	if _, err := unix.Kevent(k.queue, []unix.Kevent_t{change}, nil, nil); err != nil {
		_ = unix.Close(fd)
		return 0, fmt.Errorf("the system has no file watches left: %w", err)
	}
	var stat unix.Stat_t
	_ = unix.Fstat(fd, &stat)
	k.opened[request{path, wanted}] = fd
	k.folders[fd] = stat.Mode&unix.S_IFMT == unix.S_IFDIR
	return fd, nil
}

// close leaves the queue to read, since its number must not be used again under that call.
func (k *kernel) close() {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, fd := range k.opened {
		_ = unix.Close(fd)
	}
	_, _ = unix.Kevent(k.queue, []unix.Kevent_t{{Filter: unix.EVFILT_USER, Fflags: unix.NOTE_TRIGGER}}, nil, nil)
	close(k.done)
}

// read reports events until close. It blocks in kevent, since one kqueue does not nest well in another.
func (k *kernel) read(report func(event)) {
	defer func() {
		<-k.done
		_ = unix.Close(k.queue)
	}()
	heard := make([]unix.Kevent_t, 16)
	for {
		n, err := unix.Kevent(k.queue, nil, heard, nil)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil {
			return
		}
		for _, note := range heard[:n] {
			if note.Filter == unix.EVFILT_USER {
				return
			}
			report(k.translate(note))
		}
	}
}

func (k *kernel) translate(note unix.Kevent_t) event {
	k.mu.Lock()
	defer k.mu.Unlock()
	e := event{watch: int(note.Ident), gone: note.Fflags&goneNotes != 0}
	if !e.gone && !k.folders[e.watch] {
		e.op = Written
	}
	return e
}
