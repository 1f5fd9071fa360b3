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
	// text takes the place of the file for a transcript that is retold.
	text *bytes.Reader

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
	var at, textAt int64 // the frame's offset in the file, and in the text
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
		f.decoder, err = takeDecoder()
		if err != nil {
			return err
		}
	}
	f.window = f.window[:0]
	f.windowAt = textAt
	return f.decoder.Reset(io.NewSectionReader(f.file, at, math.MaxInt64-at))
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

// label returns the size, with its label, and the checksum of the frame at an offset in the file.
func (f *File) label(at int64) (size int64, sum uint32, ok bool) {
	var label [labelSize]byte
	_, err := f.file.ReadAt(label[:], at)
	fields, ok := bytes.CutPrefix(label[:], []byte(labelMark))
	size = labelSize + int64(binary.LittleEndian.Uint32(fields))
	sum = binary.LittleEndian.Uint32(fields[4:])
	return size, sum, ok && err == nil && at+size <= f.Info.Size()
}

// Content reads the whole file from its start.
func (f *File) Content() io.Reader { return io.NewSectionReader(f, 0, f.Bound()) }

// A Packer writes copies. Its zero value is ready.
type Packer struct {
	encoder     *zstd.Encoder
	text, frame []byte
}

// Pack writes a copy of source. It reuses what it can of an earlier copy, which may be nil.
func (p *Packer) Pack(w io.Writer, source, earlier *File) error {
	if err := p.prepare(); err != nil {
		return err
	}
	content := source.Content()
	var earlierAt int64
	for {
		n, err := io.ReadFull(content, p.text)
		if errors.Is(err, io.EOF) {
			return nil
		}
		isLastFrame := n > 0 && errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !isLastFrame {
			return err
		}
		text := p.text[:n]
		sum := crc32.ChecksumIEEE(text)
		if earlier != nil {
			if size, earlierSum, ok := earlier.label(earlierAt); ok && earlierSum == sum {
				if _, err := io.Copy(w, io.NewSectionReader(earlier.file, earlierAt, size)); err != nil {
					return err
				}
				earlierAt += size
				continue
			}
			earlier = nil // The two differ from here on.
		}
		if _, err := w.Write(p.encode(text, sum)); err != nil {
			return err
		}
	}
}

func (p *Packer) prepare() (err error) {
	if p.encoder != nil {
		return nil
	}
	p.text = make([]byte, frameSize)
	p.encoder, err = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(frameSize))
	return err
}

// encode returns a label and a frame, valid until the next call.
func (p *Packer) encode(text []byte, sum uint32) []byte {
	var label [labelSize]byte
	copy(label[:], labelMark)
	p.frame = append(p.frame[:0], label[:]...)
	p.frame = p.encoder.EncodeAll(text, p.frame)
	fields := p.frame[len(labelMark):]
	binary.LittleEndian.PutUint32(fields, uint32(len(p.frame)-len(label)))
	binary.LittleEndian.PutUint32(fields[4:], sum)
	return p.frame
}
