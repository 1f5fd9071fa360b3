package tree

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/vault/internal/packed"
)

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
				orphan := &Entry{Root: root, Path: path, Stored: copied, Kept: true, Stamp: StampOf(info), Source: source}
				orphan.readSession()
				orphans = append(orphans, orphan)
			}
		})
	}
	if len(orphans) == 0 {
		return
	}
	names := map[string][]*Entry{}
	for _, live := range s.Entries {
		name := live.Root.Dir + live.Name()
		names[name] = append(names[name], live)
	}
	for _, e := range orphans {
		holdsIt := func(live *Entry) bool { return live.beginsWith(e.Stored) }
		if moved := slices.ContainsFunc(names[e.Root.Dir+e.Name()], holdsIt); moved {
			_ = os.Remove(e.Stored) // If this fails, the next sweep tries again.
		} else {
			c.adopt(s, e)
		}
	}
	c.spareBases(s)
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
		c.keepAsSole(s, e)
	}
}

// beginsWith reports whether a transcript has every byte of a copy.
func (e *Entry) beginsWith(copied string) bool {
	old, err := packed.Open(copied)
	if err != nil {
		return false
	}
	defer old.Close()
	live, err := packed.Open(e.Stored)
	if err != nil {
		return false
	}
	defer live.Close()
	want := sha256.New()
	size, err := io.Copy(want, old.Content())
	if err != nil {
		return false
	}
	got := sha256.New()
	_, err = io.CopyN(got, live.Content(), size)
	return err == nil && bytes.Equal(got.Sum(nil), want.Sum(nil))
}

// keepAsSole makes a copy stand for its transcript from now on.
func (c Copies) keepAsSole(s *Survey, e *Entry) {
	if err := os.Rename(e.Stored, c.solePath(e.Path)); err == nil {
		e.Stored = c.solePath(e.Path)
	}
	s.Entries[e.Path] = e
}

// spareBases keeps the copies of deleted transcripts that others still build on.
func (c Copies) spareBases(s *Survey) {
	if !slices.ContainsFunc(s.Deleted, func(e *Entry) bool { return e.Part != "" }) {
		return
	}
	// A spared copy joins the queue, since it may build on another.
	for queue := slices.Collect(maps.Values(s.Entries)); len(queue) > 0; queue = queue[1:] {
		base := queue[0].base()
		at := slices.IndexFunc(s.Deleted, func(e *Entry) bool { return e.Part == base })
		if base == "" || at < 0 {
			continue
		}
		c.keepAsSole(s, s.Deleted[at])
		queue = append(queue, s.Deleted[at])
		s.Deleted = slices.Delete(s.Deleted, at, at+1)
	}
}

// base returns the part that a transcript builds on, or "".
func (e *Entry) base() (part string) {
	if e.Part == "" {
		return ""
	}
	f, err := packed.Open(e.Stored)
	if err != nil {
		return ""
	}
	defer f.Close()
	e.Root.eachRecord(f, 0, func(header agent.Record) bool {
		part = header.Base
		return false
	})
	return part
}
