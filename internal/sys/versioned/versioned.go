// Package versioned reads and writes the JSON files that hailmux keeps. Each is
// an object with a "version" member. A file from a newer hailmux is never read,
// replaced or removed, so going back to an older release loses nothing.
//
//	versioned.go  a file that is written whole
//	editor.go     one that changes often, and so has its changes appended
//	edits.go      the form of those changes
package versioned

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/bounded"
)

// MaxSize is the size of the largest stored file. A larger one counts as damaged.
const MaxSize = 512 << 20

// headSize is how much of a larger one is searched for its version.
const headSize = 4 << 10

var (
	// ErrNewer is the error for a file whose version is higher than the caller's.
	ErrNewer = errors.New("was written by a newer hailmux")
	// ErrDamaged is the error for a file that is not what any version writes.
	ErrDamaged = errors.New("is damaged")
)

// A File is one stored file. The value in it is a struct with no version field
// of its own. Writers that can run at the same time must share a lock.
type File struct {
	Path     string
	Version  int  // the version that this build writes
	Unsynced bool // Write does not wait for the disk, so a power cut may damage the file
}

// Read fills into from the file. The error matches [fs.ErrNotExist], [ErrNewer]
// or [ErrDamaged], or is the system's. After an error, into may be partly filled.
func (f File) Read(into any) error {
	data, err := f.readUnlessNewer()
	if err != nil {
		return err
	}
	data, err = applyEdits(data)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("%s %w: %w", f.Path, ErrDamaged, err)
	}
	if versionOf(data) < 1 {
		return fmt.Errorf("%s %w: it has no version", f.Path, ErrDamaged)
	}
	return nil
}

// Write replaces the file atomically, for the user alone. It replaces a damaged
// file too, but not one that is newer or that cannot be read.
func (f File) Write(value any) error {
	data, err := f.encode(value)
	if err != nil {
		return err
	}
	return f.replace(data)
}

func (f File) encode(value any) ([]byte, error) {
	object, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	if object[0] != '{' {
		return nil, fmt.Errorf("cannot store a %T in %s: it is not a JSON object", value, f.Path)
	}
	data := fmt.Appendf(nil, `{"version":%d`, f.Version)
	if string(object) != "{}" {
		data = append(data, ',')
	}
	data = append(data, object[1:]...)
	if len(data) > MaxSize {
		return nil, fmt.Errorf("cannot store %s: a file may be at most %d MiB", f.Path, MaxSize>>20)
	}
	return data, nil
}

func (f File) replace(data []byte) error {
	if err := f.checkReplaceable(); err != nil {
		return err
	}
	if f.Unsynced {
		return atomicfile.WriteUnsynced(f.Path, data)
	}
	return atomicfile.Write(f.Path, data)
}

// Remove deletes the file, unless it is newer or cannot be read. A missing file is no error.
func (f File) Remove() error {
	if err := f.checkReplaceable(); err != nil {
		return err
	}
	if err := os.Remove(f.Path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// CheckNotNewer fails only for a file of a newer version. Of JSON Lines, the first line has the version.
func (f File) CheckNotNewer() error {
	if _, err := f.readUnlessNewer(); errors.Is(err, ErrNewer) {
		return fmt.Errorf("%w; this one is older", err)
	}
	return nil
}

func (f File) checkReplaceable() error {
	_, err := f.readUnlessNewer()
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, bounded.ErrTooLarge) {
		return nil
	}
	return err
}

func (f File) readUnlessNewer() ([]byte, error) {
	data, err := bounded.ReadFile(f.Path, MaxSize)
	if errors.Is(err, bounded.ErrTooLarge) {
		data, _ = bounded.Head(f.Path, headSize) // The first error says enough.
	}
	switch {
	case versionOf(data) > f.Version:
		return nil, fmt.Errorf("%s %w", f.Path, ErrNewer)
	case errors.Is(err, bounded.ErrTooLarge):
		return nil, fmt.Errorf("%s %w: it %w, at over %d MiB", f.Path, ErrDamaged, bounded.ErrTooLarge, MaxSize>>20)
	case errors.Is(err, bounded.ErrNotRegular):
		return nil, fmt.Errorf("%s %w: it %w", f.Path, ErrDamaged, bounded.ErrNotRegular)
	}
	return data, err
}

// versionOf looks at nothing but the version, since a newer file may have any shape.
func versionOf(data []byte) int { return int(gjson.GetBytes(data, "version").Int()) }
