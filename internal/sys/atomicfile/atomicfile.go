// Package atomicfile replaces a file so that a reader sees all of the old
// content or all of the new.
package atomicfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Write replaces one of hailmux's own files, for the user alone, and returns
// when it is on disk. It creates the folder if need be.
func Write(path string, data []byte) error {
	return replace(path, 0o600, true, contents(data))
}

// WriteUnsynced is [Write] without the wait for the disk. The file survives a
// crash of the process, but a power cut may leave it empty.
func WriteUnsynced(path string, parts ...[]byte) error {
	return replace(path, 0o600, false, contents(parts...))
}

// Ensure writes a file that can always be made again, unless it is right already.
func Ensure(path string, data []byte, mode fs.FileMode) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	return replace(path, mode, false, contents(data))
}

// Stream is [Write] with a mode, for content that fill produces.
func Stream(path string, mode fs.FileMode, fill func(io.Writer) error) error {
	return replace(path, mode, true, func(file *os.File) error { return fill(file) })
}

// Copy replaces a file with all of another, and does not wait for the disk.
func Copy(path string, mode fs.FileMode, source *os.File) error {
	size, err := source.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if _, err := source.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return replace(path, mode, false, func(file *os.File) error {
		reserve(file, size)
		_, err := io.Copy(file, source)
		return err
	})
}

// Edit replaces one of the user's files. It keeps the mode, and writes through
// a symlink, even a dangling one, instead of replacing it.
func Edit(path string, data []byte) error {
	target, err := resolve(path)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode().Perm()
	}
	return replace(target, mode, true, contents(data))
}

// resolve follows the links in path, even to a file that does not exist yet.
func resolve(path string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return target, err
	}
	link, notLink := os.Readlink(path)
	if notLink != nil {
		return path, nil //nolint:nilerr // It is a new file.
	}
	if !filepath.IsAbs(link) {
		dir, err := filepath.EvalSymlinks(filepath.Dir(path))
		if err != nil {
			return "", err
		}
		link = filepath.Join(dir, link)
	}
	return resolve(link)
}

func contents(parts ...[]byte) func(*os.File) error {
	return func(file *os.File) error {
		for _, part := range parts {
			if _, err := file.Write(part); err != nil {
				return err
			}
		}
		return nil
	}
}

func replace(path string, mode fs.FileMode, sync bool, fill func(*os.File) error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(dir, "."+filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	rename := renameUnsynced
	if sync {
		rename = os.Rename
	}
	err = fillAndClose(temp, mode, sync, fill)
	if err == nil {
		err = rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

func fillAndClose(file *os.File, mode fs.FileMode, sync bool, fill func(*os.File) error) (err error) {
	defer func() { err = errors.Join(err, file.Close()) }()
	if err := fill(file); err != nil {
		return err
	}
	if err := file.Chmod(mode); err != nil {
		return err
	}
	if sync {
		return file.Sync()
	}
	return nil
}

// IsDiskFull reports whether a write failed for want of room or of quota.
func IsDiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}
