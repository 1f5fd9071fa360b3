package tree

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/vault/internal/packed"
)

// soleSuffix marks a copy that has been judged to outlive its transcript. The
// name holds the verdict, since the index may be rebuilt and a tree may return.
const soleSuffix = ".sole" + packed.Suffix

// Copies is the folder of kept copies. A copy stands below it at its
// transcript's whole path, and has that transcript's modification time.
type Copies string

func (c Copies) backup(path string) string { return string(c) + path + packed.Suffix }
func (c Copies) sole(path string) string   { return string(c) + path + soleSuffix }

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
	var names map[string]bool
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
					_ = os.Rename(copied, c.backup(path)) // the transcript is back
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
				_ = os.Remove(copied) // or at the next sweep
			} else if e.Stored == c.sole(path) || c.judge(e) {
				adopted = append(adopted, e)
			}
		})
	}
	for _, e := range adopted {
		s.Entries[e.Path] = e
	}
}

// judge decides whether a copy outlives its missing transcript.
func (c Copies) judge(e *Entry) (stays bool) {
	if _, err := e.Root.Find(e.Path); !errors.Is(err, fs.ErrNotExist) {
		return err != nil // it is out of reach, or has just appeared
	}
	retention := agent.UsualRetention
	if e.Root.Retention != nil {
		retention = e.Root.Retention(e.Root.Dir)
	}
	_, noTree := os.Stat(e.Root.TreeOf(e.Path))
	if noTree == nil && time.Since(time.Unix(0, e.Stamp.ModTime)) < retention {
		_ = c.Remove(e.Path) // or at the next sweep
		return false
	}
	if os.Rename(e.Stored, c.sole(e.Path)) == nil {
		e.Stored = c.sole(e.Path)
	}
	return true
}

// Remove drops the copies of a transcript, and of those in the folder that is named after it.
func (c Copies) Remove(path string) error {
	beside := string(c) + strings.TrimSuffix(path, filepath.Ext(path))
	if strings.HasSuffix(beside, "/") || strings.HasSuffix(beside, ".") { // no name: not a folder of its own
		beside = ""
	}
	return errors.Join(os.RemoveAll(beside), os.RemoveAll(c.backup(path)), os.RemoveAll(c.sole(path)))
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

type copyInfo struct {
	path string
	Stamp
}

// Shelf is the copies that exist.
type Shelf struct {
	Size   int64
	copies Copies
	list   []copyInfo // newest first
	byPath map[string]Stamp
}

// Shelf lists the copies.
func (c Copies) Shelf() *Shelf {
	s := &Shelf{copies: c, byPath: map[string]Stamp{}}
	c.each("", func(_, copied string, file fs.DirEntry) {
		if info, err := file.Info(); err == nil {
			s.list = append(s.list, copyInfo{copied, StampOf(info)})
			s.byPath[copied] = StampOf(info)
			s.Size += info.Size()
		}
	})
	slices.SortFunc(s.list, func(a, b copyInfo) int { return cmp.Compare(b.ModTime, a.ModTime) })
	return s
}

// Len is the number of copies.
func (s *Shelf) Len() int { return len(s.byPath) }

// Due returns the transcripts that need copying and have a claim to room, newest first.
func (s *Shelf) Due(survey *Survey, limit int64) []*Entry {
	due := slices.DeleteFunc(slices.Collect(maps.Values(survey.Entries)), func(e *Entry) bool {
		had, ok := s.byPath[s.copies.backup(e.Path)]
		return e.Kept || e.Stamp.Size == 0 || ok && had.ModTime == e.Stamp.ModTime || !ok && !s.hasRoom(e, limit)
	})
	slices.SortFunc(due, func(a, b *Entry) int { return cmp.Compare(b.Stamp.ModTime, a.Stamp.ModTime) })
	return due
}

// hasRoom is false for a transcript whose copy might be the first to go again.
func (s *Shelf) hasRoom(e *Entry, limit int64) bool {
	const bestRatio = 8
	room := limit
	for _, newer := range s.list {
		if room -= newer.Size; newer.ModTime <= e.Stamp.ModTime {
			room += newer.Size
			break
		}
	}
	return e.Stamp.Size <= room || room == limit && e.Stamp.Size <= limit*bestRatio
}

// Fill copies the transcripts, and drops the oldest copies to stay within limit.
func (s *Shelf) Fill(ctx context.Context, due []*Entry, limit int64) error {
	var packer packed.Packer
	for _, e := range due {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, had := s.byPath[s.copies.backup(e.Path)]; had || s.hasRoom(e, limit) {
			if err := s.copy(&packer, e, limit); err != nil {
				return err
			}
		}
	}
	return s.trim(limit)
}

func (s *Shelf) copy(packer *packed.Packer, e *Entry, limit int64) error {
	source, err := packed.Open(e.Stored)
	if err != nil {
		return nil //nolint:nilerr // the index reports what cannot be read
	}
	defer source.Close()
	path := s.copies.backup(e.Path)
	earlier, err := packed.Open(path)
	if err == nil {
		defer earlier.Close()
	}
	err = atomicfile.Stream(path, 0o600, func(w io.Writer) error { return packer.Pack(w, source, earlier) })
	if _, ofDisk := errors.AsType[*fs.PathError](err); err != nil && !ofDisk {
		return nil // likewise a transcript that does not decompress
	}
	if err = cmp.Or(err, os.Chtimes(path, time.Time{}, source.Info.ModTime())); err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	made := copyInfo{path, StampOf(info)}
	s.Size += made.Size - s.byPath[path].Size
	s.byPath[path] = made.Stamp
	s.list = slices.DeleteFunc(s.list, func(c copyInfo) bool { return c.path == path })
	at, _ := slices.BinarySearchFunc(s.list, made, func(a, b copyInfo) int { return cmp.Compare(b.ModTime, a.ModTime) })
	if made.Size > limit { // it goes, rather than all the others
		at = len(s.list)
	}
	s.list = slices.Insert(s.list, at, made)
	return s.trim(limit)
}

func (s *Shelf) trim(limit int64) error {
	for s.Size > limit && len(s.list) > 0 {
		oldest := s.list[len(s.list)-1]
		if err := os.RemoveAll(oldest.path); err != nil {
			return err
		}
		s.list, s.Size = s.list[:len(s.list)-1], s.Size-oldest.Size
		delete(s.byPath, oldest.path)
	}
	return nil
}
