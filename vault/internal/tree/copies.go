package tree

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/vault/internal/packed"
)

// soleSuffix marks a copy that is kept although its transcript is gone. The
// name holds that decision, since the index may be rebuilt and a tree may return.
const soleSuffix = ".sole" + packed.Suffix

// Copies is the folder of kept copies. A copy stands below it at its
// transcript's whole path, and has that transcript's modification time.
type Copies string

func (c Copies) backupPath(path string) string { return string(c) + path + packed.Suffix }
func (c Copies) solePath(path string) string   { return string(c) + path + soleSuffix }

// each visits the copies of the transcripts below a folder.
func (c Copies) each(folder string, visit func(path, copied string, file fs.DirEntry)) {
	_ = filepath.WalkDir(string(c)+folder, func(copied string, file fs.DirEntry, err error) error {
		if err == nil && file.Type().IsRegular() && strings.HasSuffix(copied, packed.Suffix) {
			path := strings.TrimSuffix(strings.TrimSuffix(copied, soleSuffix), packed.Suffix)
			visit(path[len(c):], copied, file)
		}
		return nil
	})
}

// Adopt adds to a survey the copies whose transcripts the agent has purged, and
// removes those whose transcripts were moved, or deleted on purpose.
func (c Copies) Adopt(s *Survey, roots []*Root) {
	var names map[string]bool // It is filled on first use, which most surveys never reach.
	moved := func(e *Entry) bool {
		if names == nil {
			names = map[string]bool{}
			for _, live := range s.Entries {
				names[live.Root.Dir+live.Name()] = true
			}
		}
		return e.Part != "" && names[e.Root.Dir+e.Name()]
	}
	var adopted []*Entry
	for _, root := range roots {
		c.each(root.Dir, func(path, copied string, file fs.DirEntry) {
			if s.Entries[path] != nil {
				if strings.HasSuffix(copied, soleSuffix) {
					_ = os.Rename(copied, c.backupPath(path)) // The transcript is back.
				}
				return
			}
			source, ok := root.identify(path)
			info, err := file.Info()
			if !ok || err != nil {
				return
			}
			e := &Entry{Root: root, Path: path, Stored: copied, Kept: true, Stamp: StampOf(info), Source: source}
			if moved(e) {
				_ = os.Remove(copied) // If this fails, the next sweep tries again.
				return
			}
			if e.Stored != c.solePath(path) {
				if kept := c.keepOrRemove(e); !kept {
					return
				}
			}
			adopted = append(adopted, e)
		})
	}
	for _, e := range adopted {
		s.Entries[e.Path] = e
	}
}

// keepOrRemove settles a copy whose transcript is missing. A transcript too
// young for its agent to purge was deleted on purpose, so its copy goes too.
func (c Copies) keepOrRemove(e *Entry) (kept bool) {
	if _, err := e.Root.Find(e.Path); !errors.Is(err, fs.ErrNotExist) {
		return err != nil // It is out of reach, or has just appeared.
	}
	retention := agent.UsualRetention
	if e.Root.Retention != nil {
		retention = e.Root.Retention(e.Root.Dir)
	}
	_, err := os.Stat(e.Root.TreeOf(e.Path))
	treeExists := err == nil
	age := time.Since(time.Unix(0, e.Stamp.ModTime))
	if treeExists && age < retention {
		_ = c.Remove(e.Path) // If this fails, the next sweep tries again.
		return false
	}
	if err := os.Rename(e.Stored, c.solePath(e.Path)); err == nil {
		e.Stored = c.solePath(e.Path)
	}
	return true
}

// Remove drops the copies of a transcript, and of those in the folder that is named after it.
func (c Copies) Remove(path string) error {
	beside := string(c) + strings.TrimSuffix(path, filepath.Ext(path))
	if strings.HasSuffix(beside, "/") || strings.HasSuffix(beside, ".") { // A file with no name has no folder of its own.
		beside = ""
	}
	return errors.Join(os.RemoveAll(beside), os.RemoveAll(c.backupPath(path)), os.RemoveAll(c.solePath(path)))
}

// Restore puts a kept transcript back. It is dated now, or the agent would purge it again.
func Restore(copied, path string) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file, err := packed.Open(copied)
	if err != nil {
		return err
	}
	defer file.Close()
	return atomicfile.Stream(path, 0o600, func(w io.Writer) error {
		_, err := io.Copy(w, file.Content())
		return err
	})
}
