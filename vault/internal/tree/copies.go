package tree

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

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

// HasAny reports whether there is a copy of a transcript below a folder.
func (c Copies) HasAny(folder string) (found bool) {
	c.each(folder, func(string, string, fs.DirEntry) { found = true })
	return found
}

// Remove drops all copies of a transcript, and of those in the folder that is
// named after it, with any that a crash left half written.
func (c Copies) Remove(path string) error {
	folder, name := filepath.Split(string(c) + Original(path))
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	neighbours, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, other := range neighbours {
		isCopy := strings.HasPrefix(other.Name(), name+".") || strings.HasPrefix(other.Name(), "."+name+".")
		if isCopy || other.Name() == stem {
			err = errors.Join(err, os.RemoveAll(folder+other.Name()))
		}
	}
	return err
}

// Restore puts a kept transcript back. It is dated now, or the agent would purge it again.
func Restore(copied, path string) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return atomicfile.Stream(path, 0o600, func(w io.Writer) error { return unpack(w, copied) })
}

func unpack(w io.Writer, stored string) error {
	file, err := packed.Open(stored)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file.Content())
	return err
}
