package tree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// stampSlack allows for a record of a deletion whose time is rounded down.
const stampSlack = 2 * time.Second

// Adopt adds to a survey the copies whose transcripts are gone: as entries, or
// as deleted if there is evidence of that. It removes those whose transcripts were moved.
func (c Copies) Adopt(s *Survey, roots []*Root) {
	var orphans []*Entry
	for _, root := range roots {
		c.each(root.Dir, func(path, copied string, _ fs.DirEntry) {
			if live := s.Entries[path]; live != nil {
				if !strings.HasSuffix(copied, soleSuffix) {
					return
				}
				// The transcript was put back, or has begun anew.
				if path = c.settleReturn(live); path == "" {
					return
				}
				copied = c.solePath(path)
			}
			source, ok := root.identify(Original(path))
			info, err := os.Stat(copied)
			if ok && err == nil {
				orphans = append(orphans, &Entry{Root: root, Path: path, Stored: copied, Kept: true, Stamp: StampOf(info), Source: source})
			}
		})
	}
	if len(orphans) == 0 {
		return
	}
	names := map[string]bool{}
	for _, live := range s.Entries {
		names[live.Root.Dir+live.Name()] = true
	}
	for _, e := range orphans {
		if moved := e.Part != "" && names[e.Root.Dir+e.Name()]; moved {
			_ = os.Remove(e.Stored) // If this fails, the next sweep tries again.
		} else {
			c.adopt(s, e)
		}
	}
}

// settleReturn deals with a sole copy whose transcript exists again. It returns
// the path under which the copy was set aside, or "" if it was not.
func (c Copies) settleReturn(live *Entry) (aside string) {
	// If a rename fails, the copy stays as it is, and the next sweep tries again.
	sole := c.solePath(live.Path)
	if live.continues(sole) {
		_ = os.Rename(sole, c.backupPath(live.Path))
		return ""
	}
	aside, _ = c.setAside(sole, live.Path)
	return aside
}

// adopt settles a copy whose transcript the walk did not find.
func (c Copies) adopt(s *Survey, e *Entry) {
	if e.Stored == c.solePath(e.Path) {
		if e.agentRecordsDeletion() {
			s.Deleted = append(s.Deleted, e)
		} else {
			s.Entries[e.Path] = e
		}
		return
	}
	_, err := e.Root.Find(e.Path)
	switch {
	case err == nil: // It has just appeared.
	case !errors.Is(err, fs.ErrNotExist): // It is out of reach.
		s.Entries[e.Path] = e
	case e.WasDeleted():
		s.Deleted = append(s.Deleted, e)
	default:
		if err := os.Rename(e.Stored, c.solePath(e.Path)); err == nil {
			e.Stored = c.solePath(e.Path)
		}
		s.Entries[e.Path] = e
	}
}

// WasDeleted reports whether there is evidence that a transcript which has just
// gone missing was deleted on purpose. Its stamp need only have the time.
func (e *Entry) WasDeleted() bool {
	if _, err := e.Root.Find(e.Path); !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	switch {
	case e.agentRecordsDeletion():
		return true
	case e.Root.MinPurgeAge == nil:
		return !e.mayBeElsewhere(filepath.Dir(e.Path))
	default:
		age := time.Since(time.Unix(0, e.Stamp.ModTime))
		return age < e.Root.MinPurgeAge(e.Root.Dir) && !e.mayBeElsewhere(e.projectFolder())
	}
}

// projectFolder returns the folder just below the tree that holds the transcript.
func (e *Entry) projectFolder() string {
	tree := e.Root.TreeOf(e.Path) + "/"
	project, _, _ := strings.Cut(strings.TrimPrefix(e.Path, tree), "/")
	return tree + project
}

// mayBeElsewhere reports whether a missing transcript could be merely out of
// sight. The folder is one that stays when a single session is deleted.
func (e *Entry) mayBeElsewhere(folder string) bool {
	if !exists(folder) { // It may be moved, or on a disk that is unmounted.
		return true
	}
	neighbours, err := os.ReadDir(filepath.Dir(e.Path))
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	// A namesake is the file renamed or compressed, or a link to it that leads
	// nowhere for now. The agents' notes on a transcript are JSON, and do not count.
	stem := strings.TrimSuffix(filepath.Base(e.Path), filepath.Ext(e.Path))
	return slices.ContainsFunc(neighbours, func(other fs.DirEntry) bool {
		return strings.HasPrefix(other.Name(), stem+".") && filepath.Ext(other.Name()) != ".json"
	})
}

// agentRecordsDeletion reports whether the agent says that it deleted the transcript after its last write.
func (e *Entry) agentRecordsDeletion() bool {
	if e.Root.DeletedAt == nil {
		return false
	}
	at := e.Root.DeletedAt(e.Root.Dir, filepath.Base(Original(e.Path)))
	return at.Add(stampSlack).After(time.Unix(0, e.Stamp.ModTime))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
