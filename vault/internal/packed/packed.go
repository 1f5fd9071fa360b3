// Package packed reads a transcript at any offset, whether it is plain or
// compressed, and writes the compressed copies.
//
// A copy is ordinary Zstandard, which `zstd -d` unpacks. It is cut into frames
// of 1 MiB, each after a skippable frame that gives its size and checksum, so
// that a read starts near its offset and a grown file is not compressed twice.
package packed

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/klauspost/compress/zstd"
)

// Suffix ends the name of a compressed file.
const Suffix = ".zst"

const (
	frameSize = 1 << 20
	// A label is this mark, the size of the frame that follows, and the CRC-32 of its content.
	labelMark = "\x50\x2a\x4d\x18\x0c\x00\x00\x00hmx1"
	labelSize = int64(len(labelMark) + 8)
	// lookBack is how much decoded text stays at hand for a read that steps back.
	lookBack = 2 << 20
)

// ErrNotRegular refuses a FIFO, a device or a folder.
var ErrNotRegular = errors.New("not a regular file")

var decoders sync.Pool

// File is an open transcript. Its offsets count uncompressed bytes.
type File struct {
	// Info describes the file as it was when opened.
	Info fs.FileInfo
	file *os.File

	compressed bool
	decoder    *zstd.Decoder
	window     []byte // the text last decoded, which begins at windowAt
	windowAt   int64
}

// Open opens a regular file, and never blocks on another kind.
func Open(path string) (*File, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = &fs.PathError{Op: "open", Path: path, Err: ErrNotRegular}
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &File{Info: info, file: file, compressed: strings.HasSuffix(path, Suffix)}, nil
}

// Readable reports whether a file opens and gives its first byte.
func Readable(path string) bool {
	f, err := Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	_, err = f.ReadAt(make([]byte, 1), 0)
	return err == nil
}

// Close closes the file.
func (f *File) Close() error {
	if f.decoder != nil && f.decoder.Reset(nil) == nil {
		decoders.Put(f.decoder)
	}
	f.decoder = nil
	return f.file.Close()
}

// Bound is an offset at or past the end that the file had when opened.
func (f *File) Bound() int64 {
	if f.compressed {
		return math.MaxInt64
	}
	return f.Info.Size()
}

// ReadAt implements [io.ReaderAt], but not for concurrent use.
func (f *File) ReadAt(p []byte, offset int64) (n int, err error) {
	if !f.compressed {
		return f.file.ReadAt(p, offset)
	}
	if f.decoder == nil || offset < f.windowAt || offset > f.windowAt+int64(len(f.window))+frameSize {
		if err := f.seek(offset); err != nil {
			return 0, err
		}
	}
	for n < len(p) {
		if i := offset + int64(n) - f.windowAt; i < int64(len(f.window)) {
			n += copy(p[n:], f.window[i:])
		} else if err := f.decode(); err != nil {
			return n, err
		}
	}
	return n, nil
}

// seek restarts decoding at the last frame that is known to begin by offset,
// unless the decoder is nearer already.
func (f *File) seek(offset int64) (err error) {
	var at, textAt int64
	for ; textAt+frameSize <= offset; textAt += frameSize {
		size, _, ok := f.label(at)
		if !ok || at+size >= f.Info.Size() {
			break
		}
		at += size
	}
	if f.decoder != nil && textAt <= f.windowAt && f.windowAt <= offset {
		return nil
	}
	if f.decoder == nil {
		f.decoder, _ = decoders.Get().(*zstd.Decoder)
	}
	if f.decoder == nil {
		if f.decoder, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20)); err != nil {
			return err
		}
	}
	f.window, f.windowAt = f.window[:0], textAt
	return f.decoder.Reset(io.NewSectionReader(f.file, at, math.MaxInt64-at))
}

func (f *File) decode() error {
	const step = 128 << 10
	if extra := len(f.window) - lookBack; extra >= lookBack {
		f.window, f.windowAt = f.window[:copy(f.window, f.window[extra:])], f.windowAt+int64(extra)
	}
	f.window = slices.Grow(f.window, step)
	n, err := f.decoder.Read(f.window[len(f.window) : len(f.window)+step])
	if f.window = f.window[:len(f.window)+n]; n > 0 {
		return nil
	}
	return err
}

// label returns the size, with its label, and the checksum of the frame at an offset in the file.
func (f *File) label(at int64) (size int64, sum uint32, ok bool) {
	var label [labelSize]byte
	_, err := f.file.ReadAt(label[:], at)
	fields, ok := bytes.CutPrefix(label[:], []byte(labelMark))
	size = labelSize + int64(binary.LittleEndian.Uint32(fields))
	return size, binary.LittleEndian.Uint32(fields[4:]), ok && err == nil && at+size <= f.Info.Size()
}

// Content reads the whole file from its start.
func (f *File) Content() io.Reader { return io.NewSectionReader(f, 0, f.Bound()) }

// A Packer writes copies. Its zero value is ready.
type Packer struct {
	encoder     *zstd.Encoder
	text, frame []byte
}

// Pack writes a copy of source. It reuses what it can of an earlier copy, which may be nil.
func (p *Packer) Pack(w io.Writer, source, earlier *File) (err error) {
	if p.encoder == nil {
		p.text = make([]byte, frameSize)
		p.encoder, err = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(frameSize))
	}
	for content, at := source.Content(), int64(0); err == nil; {
		n, failure := io.ReadFull(content, p.text)
		if n == 0 || failure != nil && !errors.Is(failure, io.ErrUnexpectedEOF) {
			return ignoreEOF(failure)
		}
		sum := crc32.ChecksumIEEE(p.text[:n])
		if earlier != nil {
			if size, was, ok := earlier.label(at); ok && was == sum {
				_, err = io.Copy(w, io.NewSectionReader(earlier.file, at, size))
				at += size
				continue
			}
			earlier = nil
		}
		p.frame = p.encoder.EncodeAll(p.text[:n], append(p.frame[:0], labelMark+"sizesum."...))
		binary.LittleEndian.PutUint32(p.frame[labelSize-8:], uint32(int64(len(p.frame))-labelSize))
		binary.LittleEndian.PutUint32(p.frame[labelSize-4:], sum)
		_, err = w.Write(p.frame)
	}
	return err
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
