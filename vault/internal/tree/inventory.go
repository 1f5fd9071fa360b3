package tree

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/vault/internal/packed"
)

type copyInfo struct {
	path string
	Stamp
}

func newestFirst(a, b copyInfo) int { return cmp.Compare(b.ModTime, a.ModTime) }

// Inventory is the copies that exist.
type Inventory struct {
	Size   int64
	copies Copies
	list   []copyInfo // newest first
	byPath map[string]Stamp
}

// Inventory lists the copies.
func (c Copies) Inventory() *Inventory {
	inv := &Inventory{copies: c, byPath: map[string]Stamp{}}
	c.each("", func(_, copied string, file fs.DirEntry) {
		if info, err := file.Info(); err == nil {
			inv.list = append(inv.list, copyInfo{copied, StampOf(info)})
			inv.byPath[copied] = StampOf(info)
			inv.Size += info.Size()
		}
	})
	slices.SortFunc(inv.list, newestFirst)
	return inv
}

// Len is the number of copies.
func (inv *Inventory) Len() int { return len(inv.byPath) }

// Due returns the transcripts that need copying and have a claim to room, newest first.
func (inv *Inventory) Due(survey *Survey, limit int64) []*Entry {
	due := slices.DeleteFunc(slices.Collect(maps.Values(survey.Entries)), func(e *Entry) bool {
		return !inv.needsCopy(e, limit)
	})
	slices.SortFunc(due, func(a, b *Entry) int { return cmp.Compare(b.Stamp.ModTime, a.Stamp.ModTime) })
	return due
}

func (inv *Inventory) needsCopy(e *Entry, limit int64) bool {
	if e.Kept || e.Stamp.Size == 0 {
		return false
	}
	if copied, ok := inv.byPath[inv.copies.backupPath(e.Path)]; ok {
		return copied.ModTime != e.Stamp.ModTime
	}
	return inv.hasRoom(e, limit)
}

// hasRoom is false for a transcript whose copy might be the first to go again.
func (inv *Inventory) hasRoom(e *Entry, limit int64) bool {
	const bestRatio = 8 // Compression seldom does better.
	room := limit
	for _, other := range inv.list {
		if other.ModTime <= e.Stamp.ModTime {
			break
		}
		room -= other.Size
	}
	if isNewest := room == limit; isNewest {
		return e.Stamp.Size/bestRatio <= limit
	}
	return e.Stamp.Size <= room
}

// Fill copies the transcripts, and drops the oldest copies to stay within limit.
func (inv *Inventory) Fill(ctx context.Context, due []*Entry, limit int64) error {
	var packer packed.Packer
	for _, e := range due {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, had := inv.byPath[inv.copies.backupPath(e.Path)]; had || inv.hasRoom(e, limit) {
			if err := inv.copy(&packer, e, limit); err != nil {
				return err
			}
		}
	}
	return inv.trim(limit)
}

// copy makes or updates the copy of one transcript.
func (inv *Inventory) copy(packer *packed.Packer, e *Entry, limit int64) error {
	source, err := packed.Open(e.Stored)
	if err != nil {
		return nil //nolint:nilerr // the index reports what cannot be read
	}
	defer source.Close()
	path := inv.copies.backupPath(e.Path)
	earlier, err := packed.Open(path)
	if err == nil {
		defer earlier.Close()
	}
	err = atomicfile.Stream(path, 0o600, func(w io.Writer) error { return packer.Pack(w, source, earlier) })
	if _, ofDisk := errors.AsType[*fs.PathError](err); err != nil && !ofDisk {
		return nil // The index also reports a transcript that does not decompress.
	}
	if err != nil {
		return err
	}
	if err := os.Chtimes(path, time.Time{}, source.Info.ModTime()); err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	inv.record(copyInfo{path, StampOf(info)}, limit)
	return inv.trim(limit)
}

// record notes a new copy, in place of any earlier one.
func (inv *Inventory) record(made copyInfo, limit int64) {
	inv.Size += made.Size - inv.byPath[made.path].Size
	inv.byPath[made.path] = made.Stamp
	inv.list = slices.DeleteFunc(inv.list, func(c copyInfo) bool { return c.path == made.path })
	at, _ := slices.BinarySearchFunc(inv.list, made, newestFirst)
	if made.Size > limit { // It is the first to go, or it would push out all the others.
		at = len(inv.list)
	}
	inv.list = slices.Insert(inv.list, at, made)
}

// trim removes the oldest copies until the rest fit in limit.
func (inv *Inventory) trim(limit int64) error {
	for inv.Size > limit && len(inv.list) > 0 {
		oldest := inv.list[len(inv.list)-1]
		if err := os.RemoveAll(oldest.path); err != nil {
			return err
		}
		inv.list = inv.list[:len(inv.list)-1]
		inv.Size -= oldest.Size
		delete(inv.byPath, oldest.path)
	}
	return nil
}
