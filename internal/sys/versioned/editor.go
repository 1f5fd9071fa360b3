package versioned

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"sync"
	"unicode/utf8"
)

const (
	// minEdited is the size below which a file is always written whole, and so stays plain JSON.
	minEdited = 2 << 10
	// A file's edits may take as much room as its text, or minEditRoom if that is more.
	// Even for a small file, an edit takes far less CPU than a new file in its place.
	minEditRoom = 32 << 10
	// maxEdits keeps reading quick, since each edit copies the text.
	maxEdits = 200
)

// An Editor writes one file that changes often, at a cost to the disk that
// grows with the change. It appends edits to the file, and writes it
// whole again when they take too much room. The file's version must be one
// whose readers know edits. The zero value is ready, and safe for concurrent use.
type Editor struct {
	mu    sync.Mutex
	file  File
	text  string      // what the file comes to
	left  fs.FileInfo // the file after the last write, or nil if that failed
	edits int
}

// Write is [File.Write], but what it replaces may stay in the file until [Editor.Compact].
func (e *Editor) Write(file File, value any) error {
	data, err := file.encode(value)
	if err != nil {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if file == e.file && e.isAsLeft() {
		if string(data) == e.text {
			return nil
		}
		if line := e.editLine(data); line != nil && e.append(line) == nil {
			e.edits++
			return e.remember(data)
		}
	}
	e.file = file
	return e.writeWhole(data)
}

// HasEdits reports whether the last write left edits in the file.
func (e *Editor) HasEdits() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.edits > 0
}

// Compact writes a file whole if it has edits, so that it holds nothing of earlier
// values. An earlier process may have made them. It leaves a missing or damaged file alone.
func (e *Editor) Compact(file File) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	data, err := file.readUnlessNewer()
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrDamaged) {
		return nil
	}
	if err != nil {
		return err
	}
	if text, err := applyEdits(data); err == nil && !bytes.Equal(text, data) {
		e.file = file
		return e.writeWhole(text)
	}
	return nil
}

// isAsLeft reports whether nobody has removed, replaced or changed the file since the last write.
func (e *Editor) isAsLeft() bool {
	if e.left == nil {
		return false
	}
	now, err := os.Stat(e.file.Path)
	return err == nil && os.SameFile(now, e.left) && now.Size() == e.left.Size() && now.ModTime().Equal(e.left.ModTime())
}

// editLine returns what to append, or nil if the file should be written whole.
func (e *Editor) editLine(data []byte) []byte {
	if len(data) < minEdited || e.edits == maxEdits || !utf8.Valid(data) {
		return nil
	}
	line, _ := json.Marshal(editBetween(e.text, string(data))) // Plain data always encodes.
	line = append(append([]byte(editMark), line...), '\n')
	if int(e.left.Size())+len(line) > min(len(data)+max(len(data), minEditRoom), MaxSize) {
		return nil
	}
	return line
}

func (e *Editor) append(line []byte) (err error) {
	file, err := os.OpenFile(e.file.Path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if _, err := file.Write(line); err != nil || e.file.Unsynced {
		return err
	}
	return file.Sync()
}

func (e *Editor) writeWhole(data []byte) error {
	e.left = nil
	if err := e.file.replace(data); err != nil {
		return err
	}
	e.edits = 0
	return e.remember(data)
}

func (e *Editor) remember(data []byte) (err error) {
	e.text = string(data)
	e.left, err = os.Stat(e.file.Path)
	return err
}
