package packed

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"

	"github.com/klauspost/compress/zstd"

	"github.com/hailmux/hailmux/internal/sys/atomicfile"
)

// A Packer writes copies. Its zero value is ready.
type Packer struct {
	encoder     *zstd.Encoder
	text, frame []byte
}

// Pack makes the file at path a copy of source. If source has only grown since
// that copy was made, it appends what is new. Either way, a failure or a crash
// leaves the copy with all that it had. No two may pack to one path at once.
func (p *Packer) Pack(path string, source *File) error {
	if err := p.prepare(); err != nil {
		return err
	}
	if old, err := openToAppend(path); err == nil {
		defer old.Close()
		if l := old.readLayout(); l.canGrow && !l.isFragmented() && p.beginsWith(source, l.frames) {
			return p.appendTo(old.file, l, source)
		}
	}
	return atomicfile.Stream(path, 0o600, func(w io.Writer) error { return p.writeFrames(w, source, 0, labelMark) })
}

func (p *Packer) prepare() (err error) {
	if p.encoder != nil {
		return nil
	}
	p.text = make([]byte, frameSize)
	p.encoder, err = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(frameSize))
	return err
}

// openToAppend opens even a read-only copy, and leaves it its mode, which is a mark.
func openToAppend(path string) (*File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return nil, err
	}
	defer func() { _ = os.Chmod(path, info.Mode()) }()
	return openWith(path, os.O_RDWR)
}

// beginsWith reports whether source begins with the text of some frames.
func (p *Packer) beginsWith(source *File, frames []frame) bool {
	for _, each := range frames {
		text := p.text[:min(each.textSize, frameSize)]
		n, _ := source.ReadAt(text, each.textAt)
		if int64(n) != each.textSize || crc32.ChecksumIEEE(text) != each.sum {
			return false
		}
	}
	return true
}

// appendTo adds the rest of source to a copy. No reader takes the new frames
// until they are on disk, and one byte of the first label has then been changed.
func (p *Packer) appendTo(file *os.File, l *layout, source *File) error {
	if err := file.Truncate(l.end); err != nil { // An earlier append may have been cut short.
		return err
	}
	last := l.frames[len(l.frames)-1]
	tail := io.NewOffsetWriter(file, l.end)
	if err := p.writeFrames(tail, source, last.textAt+last.textSize, pendingMark); err != nil {
		return errors.Join(err, file.Truncate(l.end))
	}
	if written, _ := tail.Seek(0, io.SeekCurrent); written == 0 {
		return nil
	}
	if err := file.Sync(); err != nil {
		return errors.Join(err, file.Truncate(l.end))
	}
	if _, err := tail.WriteAt([]byte{labelMark[markSize-1]}, int64(markSize-1)); err != nil {
		return err
	}
	return file.Sync()
}

// writeFrames writes source from an offset on, and gives the first frame a mark of its own.
func (p *Packer) writeFrames(w io.Writer, source *File, offset int64, firstMark string) error {
	content := io.NewSectionReader(source, offset, source.Bound()-offset)
	for mark := firstMark; ; mark = labelMark {
		n, err := io.ReadFull(content, p.text)
		if errors.Is(err, io.EOF) {
			return nil
		}
		isLastFrame := n > 0 && errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !isLastFrame {
			return err
		}
		if _, err := w.Write(p.encode(mark, p.text[:n])); err != nil {
			return err
		}
	}
}

// encode returns a label and a frame, valid until the next call.
func (p *Packer) encode(mark string, text []byte) []byte {
	var label [labelSize]byte
	copy(label[:], mark)
	p.frame = append(p.frame[:0], label[:]...)
	p.frame = p.encoder.EncodeAll(text, p.frame)
	numbers := p.frame[markSize:]
	binary.LittleEndian.PutUint32(numbers, uint32(len(p.frame)-labelSize))
	binary.LittleEndian.PutUint32(numbers[4:], crc32.ChecksumIEEE(text))
	binary.LittleEndian.PutUint32(numbers[8:], uint32(len(text)))
	return p.frame
}
