package tree

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/hailmux/hailmux/vault/internal/packed"
)

type copyInfo struct {
	path string
	Stamp
	of *Entry
}

func newestFirst(a, b copyInfo) int { return cmp.Compare(b.ModTime, a.ModTime) }

// Inventory is the copies that exist.
type Inventory struct {
	Size int64
	// SoleSize is that of the copies whose transcripts are not to be found. No limit removes those.
	SoleSize int64
	copies   Copies
	spare    []copyInfo // the others, newest first
	byPath   map[string]Stamp
}

// Inventory lists the copies. The survey tells which of them could be made again.
func (c Copies) Inventory(survey *Survey) *Inventory {
	inv := &Inventory{copies: c, byPath: map[string]Stamp{}}
	c.each("", func(path, copied string, file fs.DirEntry) {
		info, err := file.Info()
		if err != nil {
			return
		}
		inv.byPath[copied] = StampOf(info)
		inv.Size += info.Size()
		if e := survey.Entries[path]; e != nil && !e.Kept && copied == c.backupPath(path) {
			inv.spare = append(inv.spare, copyInfo{copied, StampOf(info), e})
		} else {
			inv.SoleSize += info.Size()
		}
	})
	slices.SortFunc(inv.spare, newestFirst)
	return inv
}

// Unprotected counts the transcripts that their agents will purge, and that have no room for a copy.
func (inv *Inventory) Unprotected(survey *Survey, limit int64) (count int) {
	for _, e := range survey.Entries {
		_, hasCopy := inv.byPath[inv.copies.backupPath(e.Path)]
		atRisk := !e.Kept && !hasCopy && e.Stamp.Size > 0 && e.Root.Purges
		if atRisk && !inv.hasRoom(e, limit) {
			count++
		}
	}
	return count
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
	// What is in a store could not be put back.
	if e.Kept || e.Stamp.Size == 0 || e.Root.Store != nil {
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
	limit -= inv.SoleSize
	room := limit
	for _, other := range inv.spare {
		if other.ModTime <= e.Stamp.ModTime {
			break
		}
		room -= other.Size
	}
	if isNewest := room == limit; isNewest {
		return e.Stamp.Size/bestRatio < limit
	}
	return e.Stamp.Size <= room
}

// Fill copies the transcripts, and drops the oldest spare copies to stay within
// limit. Unwanted is asked after each copy, since a session can be erased meanwhile.
func (inv *Inventory) Fill(ctx context.Context, due []*Entry, limit int64, unwanted func(*Entry) bool) error {
	var packer packed.Packer
	for _, e := range due {
		if err := ctx.Err(); err != nil {
			return err
		}
		_, had := inv.byPath[inv.copies.backupPath(e.Path)]
		if !had && !inv.hasRoom(e, limit) {
			continue
		}
		err := inv.copy(&packer, e, limit)
		if unwanted(e) {
			err = inv.copies.Remove(e.Path)
		}
		if err != nil {
			return err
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
	if err := inv.protect(e); err != nil {
		return err
	}
	path := inv.copies.backupPath(e.Path)
	err = packer.Pack(path, source)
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
	inv.record(copyInfo{path, StampOf(info), e}, limit)
	return inv.trim(limit)
}

// record notes a new copy, in place of any earlier one.
func (inv *Inventory) record(made copyInfo, limit int64) {
	inv.Size += made.Size - inv.byPath[made.path].Size
	inv.byPath[made.path] = made.Stamp
	inv.spare = slices.DeleteFunc(inv.spare, func(c copyInfo) bool { return c.path == made.path })
	at, _ := slices.BinarySearchFunc(inv.spare, made, newestFirst)
	if made.Size > limit-inv.SoleSize { // It is the first to go, or it would push out all the others.
		at = len(inv.spare)
	}
	inv.spare = slices.Insert(inv.spare, at, made)
}

// protect is [Copies.Protect]. A copy that is set aside counts as a sole one.
func (inv *Inventory) protect(e *Entry) error {
	setAside, err := inv.copies.Protect(e)
	if setAside {
		path := inv.copies.backupPath(e.Path)
		inv.SoleSize += inv.byPath[path].Size
		inv.spare = slices.DeleteFunc(inv.spare, func(c copyInfo) bool { return c.path == path })
		delete(inv.byPath, path)
	}
	return err
}

// trim removes the oldest spare copies until all fit in limit, or none is spare.
func (inv *Inventory) trim(limit int64) error {
	for inv.Size > limit && len(inv.spare) > 0 {
		oldest := inv.spare[len(inv.spare)-1]
		inv.spare = inv.spare[:len(inv.spare)-1]
		// Its transcript may have begun anew, or have been purged since the survey.
		if !oldest.of.continues(oldest.path) {
			inv.SoleSize += oldest.Size
			continue
		}
		if err := os.RemoveAll(oldest.path); err != nil {
			return err
		}
		inv.Size -= oldest.Size
		delete(inv.byPath, oldest.path)
	}
	return nil
}
