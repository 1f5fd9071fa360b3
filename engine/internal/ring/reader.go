package ring

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"unsafe"
)

// maxReplays is how many readers may die over a ring before its output takes
// the blame. One may have been killed by chance.
const maxReplays = 2

var (
	errUnusable = errors.New("the ring is damaged, or of another version or process")
	errDeadly   = errors.New("replaying the ring has ended earlier servers")
)

// A Reader reads a ring that nobody fills any more. It does not map the file.
type Reader struct {
	file   *os.File
	header header
	end    Position // with the output that was left in the window
}

// Open opens the ring of a process. Until Close, the file says that a replay is under way.
func Open(path string, process int) (*Reader, error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	r := &Reader{file: file}
	if err := r.load(process); err != nil {
		_ = file.Close()
		return nil, err
	}
	r.setReplays(r.header.Replays + 1)
	return r, nil
}

func (r *Reader) load(process int) error {
	h := &r.header
	if err := binary.Read(r.file, binary.NativeEndian, h); err != nil {
		return err
	}
	size, err := r.file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if h.identity != (identity{Magic: magic, Version: version}) || h.Process != int64(process) {
		return errUnusable
	}
	if h.Capacity <= 2*Window || h.Capacity != uint64(size-headerSize) || h.End.Lacks(h.First) {
		return errUnusable
	}
	if h.Replays >= maxReplays {
		return errDeadly
	}
	window, err := r.read(h.End.Bytes, make([]byte, Window))
	r.end = h.End
	r.end.Bytes += uint64(len(bytes.TrimRight(window, "\x00")))
	return err
}

func (r *Reader) setReplays(count uint32) {
	// On a full disk this may fail, and the output is still worth having.
	_, _ = r.file.WriteAt(binary.NativeEndian.AppendUint32(nil, count), int64(unsafe.Offsetof(r.header.Replays)))
}

// Close ends a replay that the reader has survived.
func (r *Reader) Close() {
	r.setReplays(0)
	_ = r.file.Close()
}

// Range returns the oldest position that the ring still has, and its end.
func (r *Reader) Range() (oldest, end Position) {
	h := &r.header
	// The writer may have been clearing the window after its own, or replacing the oldest size.
	return Position{
		Bytes:   h.End.Bytes - min(h.End.Bytes-h.First.Bytes, h.Capacity-2*Window),
		Resizes: h.End.Resizes - min(h.End.Resizes-h.First.Resizes, keptResizes-1),
	}, r.end
}

// Replay passes on, in order, what the ring has after a position. Output comes
// a Window at a time at most, and is valid only during the call.
func (r *Reader) Replay(from Position, output func([]byte), resize func(cols, rows int)) error {
	oldest, end := r.Range()
	at := max(from.Bytes, oldest.Bytes)
	buf := make([]byte, Window)
	outputUpTo := func(limit uint64) error {
		for at < limit {
			data, err := r.read(at, buf[:min(limit-at, Window)])
			if err != nil {
				return err
			}
			output(data)
			at += uint64(len(data))
		}
		return nil
	}
	for n := max(from.Resizes, oldest.Resizes); n < end.Resizes; n++ {
		next := r.header.Resizes[n%keptResizes]
		if err := outputUpTo(min(next.At, end.Bytes)); err != nil {
			return err
		}
		resize(int(next.Cols), int(next.Rows))
	}
	return outputUpTo(end.Bytes)
}

// read fills buf from a position, or less of it if the ring wraps there.
func (r *Reader) read(at uint64, buf []byte) ([]byte, error) {
	offset := at % r.header.Capacity
	buf = buf[:min(uint64(len(buf)), r.header.Capacity-offset)]
	_, err := r.file.ReadAt(buf, headerSize+int64(offset))
	return buf, err
}
