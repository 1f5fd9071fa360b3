package packed

import (
	"encoding/binary"
	"math"
)

// A copy is cut into frames of at most frameSize bytes of text, so that a read
// starts near its offset. Before each stands a label, which is a frame that
// Zstandard skips: a mark, and then three numbers. They are the frame's size, the
// CRC-32 of its text, and the size of that text.
const (
	frameSize = 1 << 20
	labelMark = "\x50\x2a\x4d\x18\x10\x00\x00\x00hmx2"
	markSize  = len(labelMark)
	labelSize = markSize + 12
	// pendingMark begins an append until all of it is on disk. Only its last byte differs.
	pendingMark = "\x50\x2a\x4d\x18\x10\x00\x00\x00hmx?"
	// Version 1 has no third number, since every frame but its last is full.
	labelMarkV1 = "\x50\x2a\x4d\x18\x0c\x00\x00\x00hmx1"
	labelSizeV1 = markSize + 8
)

// A frame is what a label says, and where it stands in the file and in the text.
type frame struct {
	at, size         int64 // with the label
	textAt, textSize int64
	sum              uint32
}

// A layout is the labelled frames that a compressed file begins with. Another program's file has none.
type layout struct {
	frames []frame
	// end is where decoding stops, which is before any append that was cut short.
	end int64
	// canGrow is set if the file is whole, and of today's version.
	canGrow bool
}

func (f *File) readLayout() *layout {
	l := &layout{canGrow: true}
	var next frame
	for {
		var label [labelSize]byte
		n, _ := f.file.ReadAt(label[:], next.at) // After an error, the decoder meets it too.
		mark := string(label[:markSize])
		number := func(i int) uint32 { return binary.LittleEndian.Uint32(label[markSize+4*i:]) }
		switch {
		case mark == labelMark && n == labelSize:
			next.size = int64(labelSize) + int64(number(0))
			next.textSize = int64(number(2))
		case mark == labelMarkV1 && n == labelSize:
			next.size = int64(labelSizeV1) + int64(number(0))
			next.textSize = frameSize
			l.canGrow = false
		case len(l.frames) > 0 && (n > 0 && isUnfinished(mark) || next.at == f.Info.Size()):
			l.end = next.at
			return l
		default:
			return &layout{frames: l.frames, end: math.MaxInt64}
		}
		next.sum = number(1)
		l.frames = append(l.frames, next)
		next = frame{at: next.at + next.size, textAt: next.textAt + next.textSize}
	}
}

// isUnfinished reports whether a mark is what an append leaves when it is cut
// short. After a power cut, any part of that may be zeros.
func isUnfinished(mark string) bool {
	for i := range markSize {
		if mark[i] != pendingMark[i] && mark[i] != 0 {
			return false
		}
	}
	return true
}

// frameAt returns the last frame that begins by an offset in the text, or else the start of the file.
func (l *layout) frameAt(offset int64) (found frame) {
	for _, each := range l.frames {
		if each.textAt > offset {
			break
		}
		found = each
	}
	return found
}

// isFragmented reports whether appends make up most of a copy. Their short frames
// compress badly. Writing it anew only then costs a fixed share of what is appended.
func (l *layout) isFragmented() bool {
	const slack = 64 << 10
	for _, each := range l.frames {
		if each.textSize < frameSize {
			firstWritten := each.at + each.size
			return l.end > 2*firstWritten+slack
		}
	}
	return false
}
