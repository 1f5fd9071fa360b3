// Package packed reads a transcript at any offset, whether it is plain or
// compressed, and writes the compressed copies.
//
// A copy is ordinary Zstandard, which `zstd -d` unpacks.
//
//	packed.go  reading
//	frames.go  the format of a copy
//	pack.go    writing one, and appending to it
package packed

import (
	"bytes"
	"errors"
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

// lookBack is how much decoded text stays at hand for a read that steps back.
const lookBack = 2 << 20

// ErrNotRegular refuses a FIFO, a device or a folder.
var ErrNotRegular = errors.New("not a regular file")

var decoders sync.Pool

// File is an open transcript. Its offsets count uncompressed bytes.
type File struct {
	// Info describes the file as it was when opened.
	Info fs.FileInfo
	file *os.File
	// text takes the place of the file for a transcript that is retold.
	text *bytes.Reader

	compressed bool
	layout     *layout // nil before the first read
	decoder    *zstd.Decoder
	window     []byte // the text last decoded, which begins at windowAt
	windowAt   int64
}

// Open opens a regular file, and never blocks on another kind.
func Open(path string) (*File, error) { return openWith(path, os.O_RDONLY) }

func openWith(path string, access int) (*File, error) {
	file, err := os.OpenFile(path, access|syscall.O_NONBLOCK, 0)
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

// InMemory returns a file of lines that were made from another. Info describes that, and may be nil.
func InMemory(info fs.FileInfo, lines []byte) *File {
	return &File{Info: info, text: bytes.NewReader(lines)}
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
	if f.text != nil {
		return nil
	}
	if f.decoder != nil {
		if err := f.decoder.Reset(nil); err == nil {
			decoders.Put(f.decoder)
		}
	}
	f.decoder = nil
	return f.file.Close()
}

// Compressed reports whether a read may have to decode all that comes before it.
func (f *File) Compressed() bool { return f.compressed }

// Bound is an offset at or past the end that the file had when opened.
func (f *File) Bound() int64 {
	if f.text != nil {
		return f.text.Size()
	}
	if f.compressed {
		return math.MaxInt64
	}
	return f.Info.Size()
}

// ReadAt implements [io.ReaderAt], but not for concurrent use.
func (f *File) ReadAt(p []byte, offset int64) (n int, err error) {
	if f.text != nil {
		return f.text.ReadAt(p, offset)
	}
	if !f.compressed {
		return f.file.ReadAt(p, offset)
	}
	windowEnd := f.windowAt + int64(len(f.window))
	if f.decoder == nil || offset < f.windowAt || offset > windowEnd+frameSize {
		if err := f.seek(offset); err != nil {
			return 0, err
		}
	}
	for n < len(p) {
		if i := offset + int64(n) - f.windowAt; i < int64(len(f.window)) {
			n += copy(p[n:], f.window[i:])
			continue
		}
		if err := f.decode(); err != nil {
			return n, err
		}
	}
	return n, nil
}

// seek restarts decoding at the last frame that is known to begin by offset,
// unless the decoder is nearer already.
func (f *File) seek(offset int64) (err error) {
	if f.layout == nil {
		f.layout = f.readLayout()
	}
	start := f.layout.frameAt(offset)
	if f.decoder != nil && start.textAt <= f.windowAt && f.windowAt <= offset {
		return nil
	}
	if f.decoder == nil {
		f.decoder, err = takeDecoder()
		if err != nil {
			return err
		}
	}
	f.window = f.window[:0]
	f.windowAt = start.textAt
	return f.decoder.Reset(io.NewSectionReader(f.file, start.at, f.layout.end-start.at))
}

func takeDecoder() (*zstd.Decoder, error) {
	if decoder, ok := decoders.Get().(*zstd.Decoder); ok {
		return decoder, nil
	}
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
}

// decode adds more text to the window, and drops what lies far behind.
func (f *File) decode() error {
	const step = 128 << 10
	if extra := len(f.window) - lookBack; extra >= lookBack {
		kept := copy(f.window, f.window[extra:])
		f.window = f.window[:kept]
		f.windowAt += int64(extra)
	}
	f.window = slices.Grow(f.window, step)
	n, err := f.decoder.Read(f.window[len(f.window) : len(f.window)+step])
	f.window = f.window[:len(f.window)+n]
	if n > 0 {
		return nil
	}
	return err
}

// Content reads the whole file from its start.
func (f *File) Content() io.Reader { return io.NewSectionReader(f, 0, f.Bound()) }
