package watch

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// NamesEntries is set if [Watcher.Content] of a folder says which entry has
// changed, and reports writes to its files too.
const NamesEntries = true

const (
	goneMask    = unix.IN_DELETE_SELF | unix.IN_MOVE_SELF
	createdMask = unix.IN_CREATE | unix.IN_MOVED_TO
	entriesMask = createdMask | unix.IN_DELETE | unix.IN_MOVED_FROM
	writtenMask = unix.IN_MODIFY | unix.IN_ATTRIB
)

var masks = map[interest]uint32{
	itself:  goneMask | unix.IN_DONT_FOLLOW,
	entries: goneMask | entriesMask,
	content: goneMask | entriesMask | writtenMask,
}

type kernel struct {
	fd   int
	file *os.File // the same descriptor, in Go's poller
}

func openKernel() (*kernel, error) {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, fmt.Errorf("the system has no file watchers left (%w); raise fs.inotify.max_user_instances", err)
	}
	return &kernel{fd: fd, file: os.NewFile(uintptr(fd), "inotify")}, nil
}

func (k *kernel) add(path string, wanted interest) (int, error) {
	watch, err := unix.InotifyAddWatch(k.fd, path, masks[wanted]|unix.IN_MASK_ADD)
	if errors.Is(err, unix.ENOSPC) {
		return 0, noWatchesError{}
	}
	return watch, err
}

// noWatchesError rewords inotify's ENOSPC, which reads as if the disk were full.
type noWatchesError struct{}

func (noWatchesError) Error() string {
	return "the system has no file watches left; raise fs.inotify.max_user_watches"
}

func (noWatchesError) Unwrap() error { return unix.ENOSPC }

func (k *kernel) close() { _ = k.file.Close() }

// read reports events until close.
func (k *kernel) read(report func(event)) {
	buffer := make([]byte, 4096)
	for {
		n, err := k.file.Read(buffer)
		if err != nil {
			return
		}
		for rest := buffer[:n]; len(rest) > 0; {
			var header unix.InotifyEvent
			size, _ := binary.Decode(rest, binary.NativeEndian, &header) // The kernel writes only whole events.
			name := rest[size:][:header.Len]
			rest = rest[size+len(name):]
			report(translate(header, unix.ByteSliceToString(name)))
		}
	}
}

func translate(header unix.InotifyEvent, name string) event {
	e := event{watch: int(header.Wd), entry: name}
	switch {
	case header.Mask&unix.IN_Q_OVERFLOW != 0:
		e.watch = lostEvents
	case header.Mask&(goneMask|unix.IN_UNMOUNT|unix.IN_IGNORED) != 0:
		e.gone = true
	case header.Mask&createdMask != 0:
		e.op = Created
	case header.Mask&writtenMask != 0:
		e.op = Written
	}
	return e
}
