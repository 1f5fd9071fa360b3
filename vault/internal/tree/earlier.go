package tree

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/vault/internal/packed"
)

// An agent whose transcript is purged under it begins the file anew. The copy
// is then the earlier part of the session. It is set aside as the sole copy of
// a path that never exists: the transcript's, this mark, and the copy's time.
const earlierMark = ".earlier-"

// openingBytes is enough of a transcript to hold ids and times that no other has.
const openingBytes = 64 << 10

// Original returns the transcript's own path, given that or the path of an earlier part.
func Original(path string) string {
	at := strings.LastIndex(path, earlierMark)
	if at < 0 {
		return path
	}
	if _, err := strconv.ParseInt(path[at+len(earlierMark):], 10, 64); err != nil {
		return path
	}
	return path[:at]
}

// Protect sets the copy of a transcript aside if that does not continue it, and reports whether it did.
func (c Copies) Protect(live *Entry) (setAside bool, err error) {
	copied := c.backupPath(live.Path)
	if live.continues(copied) {
		return false, nil
	}
	_, err = c.setAside(copied, live.Path)
	return err == nil, err
}

// HasEarlierPart reports whether a copy of the transcript at path has been set aside.
func (c Copies) HasEarlierPart(path string) bool {
	entries, _ := os.ReadDir(filepath.Dir(c.solePath(path)))
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return strings.HasPrefix(entry.Name(), filepath.Base(path)+earlierMark)
	})
}

// setAside returns the path of the earlier part that a copy becomes.
func (c Copies) setAside(copied, path string) (aside string, err error) {
	info, err := os.Stat(copied)
	if err != nil {
		return "", err
	}
	for number := info.ModTime().UnixNano(); ; number++ {
		aside = path + earlierMark + strconv.FormatInt(number, 10)
		if !truepath.Exists(c.solePath(aside)) {
			break
		}
	}
	if err := os.Rename(copied, c.solePath(aside)); err != nil {
		return "", err
	}
	return aside, nil
}

// continues reports whether a transcript may replace a copy: it begins as that
// does, and has not lost most of it. Agents do take single records out.
func (e *Entry) continues(copied string) bool {
	old, err := packed.Open(copied)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	defer old.Close()
	live, err := packed.Open(e.Stored)
	if err != nil {
		return false
	}
	defer live.Close()
	if isPlain := e.Stored == e.Path; isPlain {
		if n, _ := old.ReadAt(make([]byte, 1), 2*live.Info.Size()); n > 0 {
			return false
		}
	}
	if bytes.HasPrefix(opening(live), opening(old)) {
		return true
	}
	began := e.Root.firstMessageAt(old)
	return !began.IsZero() && began.Equal(e.Root.firstMessageAt(live))
}

func opening(f *packed.File) []byte {
	text := make([]byte, openingBytes)
	n, _ := f.ReadAt(text, 0) // Most files that give less are simply shorter.
	return text[:n]
}

// Began returns the time of a transcript's first message, or else of its last write.
func (e *Entry) Began() time.Time {
	if f, err := e.Root.Open(e.Stored); err == nil {
		defer f.Close()
		if at := e.Root.firstMessageAt(f); !at.IsZero() {
			return at
		}
	}
	return time.Unix(0, e.Stamp.ModTime)
}

// firstMessageAt is zero if no message can be read, or the first has no time.
func (r *Root) firstMessageAt(f *packed.File) (at time.Time) {
	r.eachRecord(f, 0, func(record agent.Record) bool {
		if len(record.Messages) > 0 {
			at = record.Time
		}
		return len(record.Messages) == 0
	})
	return at
}

// Join makes one transcript at path of its parts, oldest first. They are copies,
// but the last may be the transcript itself, to which no agent may be writing.
func (c Copies) Join(path string, parts []string) error {
	err := atomicfile.Stream(path, 0o600, func(w io.Writer) error {
		for _, part := range parts {
			lines := &lineWriter{Writer: w}
			if err := unpack(lines, part); err != nil {
				return err
			}
			if err := lines.endLine(); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	// The transcript now continues the first part, and holds the others.
	err = os.Rename(parts[0], c.backupPath(path))
	for _, part := range parts[1:] {
		if part != path && err == nil {
			err = os.Remove(part)
		}
	}
	return err
}

// lineWriter knows whether what it was given ends in the middle of a line.
type lineWriter struct {
	io.Writer
	inLine bool
}

func (w *lineWriter) Write(data []byte) (int, error) {
	if len(data) > 0 {
		w.inLine = data[len(data)-1] != '\n'
	}
	return w.Writer.Write(data)
}

func (w *lineWriter) endLine() error {
	if !w.inLine {
		return nil
	}
	_, err := w.Write([]byte("\n"))
	return err
}
