package ring

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/engine/ttywait"
)

// ErrFault is the error for a page that the kernel could not provide. The
// Writer is of no use afterwards.
var ErrFault = errors.New("the disk is full or failing")

// ErrLost is an ErrFault that has cost the output of one read.
var ErrLost = fmt.Errorf("%w, and output was lost", ErrFault)

// A Writer fills a ring. It is for one goroutine.
type Writer struct {
	mapped []byte
	header *header
	data   []byte
	end    Position
	// trimmedAt is end.Bytes as of the last Trim.
	trimmedAt uint64
}

// Create replaces the ring at path with one that starts at first. The file is
// sparse, so it takes only the space that has been filled.
func Create(path string, process, capacity int, first Position) (*Writer, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	if err := refuseNewer(path); err != nil {
		return nil, err
	}
	// The old ring stays until the new one is whole, or a crash now would look like lost output.
	next := path + ".tmp"
	defer os.Remove(next)
	mapped, err := mapNewFile(next, &header{
		identity: identity{Magic: magic, Version: version},
		Process:  int64(process), Capacity: uint64(capacity), First: first, End: first,
	})
	if err != nil {
		return nil, err
	}
	if err := os.Rename(next, path); err != nil {
		_ = unix.Munmap(mapped)
		return nil, err
	}
	// Otherwise the first byte of output would have the kernel read ahead through the whole file.
	_ = unix.Madvise(mapped, unix.MADV_RANDOM)
	return &Writer{
		mapped: mapped, header: (*header)(unsafe.Pointer(&mapped[0])), data: mapped[headerSize:],
		end: first, trimmedAt: first.Bytes,
	}, nil
}

func mapNewFile(path string, h *header) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := binary.Write(file, binary.NativeEndian, h); err != nil {
		return nil, err
	}
	size := headerSize + int(h.Capacity)
	if err := file.Truncate(int64(size)); err != nil {
		return nil, err
	}
	mapped, err := unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	return mapped, os.NewSyscallError("mmap", err)
}

// Read reads from fd into the ring, and copies that to buf, which holds a
// Window. With ErrFault, n is what buf got all the same. An error that is not
// ErrFault is the read's own.
func (w *Writer) Read(fd int, buf []byte) (n int, err error) {
	window := w.span(w.end.Bytes, Window)
	// A terminal drops its output if a read meets a bad page, so the pages are tried first.
	err = touch(func() {
		window[0] = 0
		window[len(window)-1] = 0
	})
	if err != nil {
		return 0, err
	}
	n, err = ttywait.Read(fd, window)
	if errors.Is(err, unix.EFAULT) {
		return 0, ErrLost
	}
	if n <= 0 {
		return 0, err
	}
	if touch(func() { copy(buf, window[:n]) }) != nil {
		return 0, ErrLost
	}
	return n, touch(func() { w.advance(n) })
}

// advance clears the next window before it moves the end there.
func (w *Writer) advance(size int) {
	beforeWrap := w.span(w.end.Bytes+Window, size)
	clear(beforeWrap)
	clear(w.data[:size-len(beforeWrap)])
	w.end.Bytes += uint64(size)
	atomic.StoreUint64(&w.header.End.Bytes, w.end.Bytes)
}

// span returns size bytes from a position, or fewer if the ring wraps there.
func (w *Writer) span(at uint64, size int) []byte {
	rest := w.data[at%uint64(len(w.data)):]
	return rest[:min(size, len(rest))]
}

// Resize adds a new size.
func (w *Writer) Resize(r Resize) error {
	return touch(func() {
		w.header.Resizes[w.end.Resizes%keptResizes] = r
		w.end.Resizes++
		atomic.StoreUint64(&w.header.End.Resizes, w.end.Resizes)
	})
}

// touch runs code that uses the mapping, and turns the SIGBUS of a full disk into ErrFault.
func touch(use func()) (err error) {
	oldSetting := debug.SetPanicOnFault(true)
	defer func() {
		debug.SetPanicOnFault(oldSetting)
		switch cause := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = ErrFault
		default:
			panic(cause)
		}
	}()
	use()
	return nil
}

// Resident is about how much memory Trim would give back.
func (w *Writer) Resident() int { return int(min(w.end.Bytes-w.trimmedAt, uint64(len(w.data)))) }

// Trim takes the ring's pages out of this process's memory. The file keeps what they hold.
func (w *Writer) Trim() {
	_ = unix.Madvise(w.mapped, unix.MADV_DONTNEED) // It is only advice.
	w.trimmedAt = w.end.Bytes
}

// Close leaves the file as it is.
func (w *Writer) Close() { _ = unix.Munmap(w.mapped) }
