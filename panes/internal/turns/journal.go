package turns

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

const (
	journalVersion = 1
	// reserve is the room that the file keeps after its last entry, as empty
	// lines. Prompts that are queued can therefore go on when the disk fills.
	reserve = 64 << 10
	// minRewrite is the size below which the file is never worth writing anew.
	minRewrite = 4 << 20
)

// Journal is a pane's turns as JSON Lines: a snapshot, and then each turn again
// whenever it changes. So a change costs its own size. It is not safe for concurrent use.
type Journal struct {
	path string
	end  int64 // where the next entry goes; 0 while there is no file
	size int64 // with the reserve
	base int64 // the snapshot's size
}

type journalHeader struct {
	Version int `json:"version"`
	Snapshot
}

// NewJournal returns a journal whose first write replaces any file at path.
func NewJournal(path string) *Journal { return &Journal{path: path} }

// Load reads the file. One that is missing is empty, and a line that a crash or
// a full disk has torn is left out. The error matches [versioned.ErrDamaged] or
// [versioned.ErrNewer], or else is the system's and says nothing of the content.
func (j *Journal) Load() (Snapshot, []Turn, error) {
	data, err := bounded.ReadFile(j.path, versioned.MaxSize)
	if errors.Is(err, bounded.ErrTooLarge) || errors.Is(err, bounded.ErrNotRegular) {
		return Snapshot{}, nil, fmt.Errorf("%w, so it %w", err, versioned.ErrDamaged)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return Snapshot{}, nil, nil
	}
	if errors.Is(err, syscall.EISDIR) {
		return Snapshot{}, nil, fmt.Errorf("%s %w: it is a folder", j.path, versioned.ErrDamaged)
	}
	if err != nil {
		return Snapshot{}, nil, err
	}
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	var header journalHeader
	err = json.Unmarshal(first, &header)
	if header.Version > journalVersion {
		return Snapshot{}, nil, fmt.Errorf("%s %w", j.path, versioned.ErrNewer)
	}
	if err != nil || header.Version == 0 {
		return Snapshot{}, nil, fmt.Errorf("%s %w", j.path, versioned.ErrDamaged)
	}

	j.size = int64(len(data))
	j.base = int64(len(first) + 1)
	j.end = j.base
	offset := j.base
	var entries []Turn
	for line := range bytes.Lines(bytes.TrimRight(rest, "\n")) {
		offset += int64(len(bytes.TrimSuffix(line, []byte("\n"))) + 1)
		var entry Turn
		if json.Unmarshal(line, &entry) == nil && entry.ID != "" {
			entries = append(entries, entry)
			j.end = offset
		}
	}
	return header.Snapshot, entries, nil
}

// WantsSnapshot reports whether the next write should be given a snapshot.
func (j *Journal) WantsSnapshot() bool {
	return j.end == 0 || j.end > 2*j.base+minRewrite
}

// Write returns once the entries would survive a crash of the server. A
// snapshot, if there is one, includes them and replaces the file. After a
// failure, the next call must begin with the same entries.
func (j *Journal) Write(entries []Turn, snapshot *Snapshot) error {
	if snapshot != nil {
		// On a disk with no room for a second file, the reserve may still do.
		if err := j.rewrite(*snapshot); err == nil || j.end == 0 {
			return err
		}
	}
	return j.append(entries)
}

// Exists reports whether the file has been written or loaded.
func (j *Journal) Exists() bool { return j.end > 0 }

// Path is where the file is.
func (j *Journal) Path() string { return j.path }

func (j *Journal) rewrite(s Snapshot) error {
	header, err := json.Marshal(journalHeader{Version: journalVersion, Snapshot: s})
	if err != nil {
		return err
	}
	data := slices.Concat(header, bytes.Repeat([]byte("\n"), 1+reserve))
	if j.end == 0 { // a first prompt need not wait for the disk
		err = atomicfile.WriteUnsynced(j.path, data)
	} else {
		err = atomicfile.Write(j.path, data)
	}
	if err != nil {
		return err
	}
	j.base = int64(len(header) + 1)
	j.end = j.base
	j.size = j.base + reserve
	return nil
}

func (j *Journal) append(entries []Turn) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for _, entry := range entries {
		if err := encoder.Encode(entry); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(j.path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		j.end = 0 // somebody has removed it, so it starts again from a snapshot
	}
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.WriteAt(lines.Bytes(), j.end); err != nil {
		return err
	}
	// A prompt is submitted next, and not even a power cut may let it be typed again.
	if slices.ContainsFunc(entries, func(t Turn) bool { return t.Submitted && t.State == api.TurnSending }) {
		if err := file.Sync(); err != nil {
			return err
		}
	}
	j.end += int64(lines.Len())
	j.size = max(j.size, j.end)

	if spare := j.size - j.end; spare < reserve/2 {
		// On a full disk this fails, and the entries are stored all the same.
		added, _ := file.WriteAt(bytes.Repeat([]byte("\n"), int(reserve-spare)), j.size)
		j.size += int64(added)
	}
	return nil
}

// CheckNotNewer fails for a journal that a newer hailmux wrote.
func CheckNotNewer(path string) error {
	if filepath.Ext(path) != "" { // It is half written, or was set aside.
		return nil
	}
	return versioned.File{Path: path, Version: journalVersion}.CheckNotNewer()
}
