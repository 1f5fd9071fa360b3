package snapshot

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/internal/git"
)

// Git's modes.
const (
	modeFile       = "100644"
	modeExecutable = "100755"
	modeSubmodule  = git.ModeSubmodule
)

func isRegular(mode string) bool { return mode == modeFile || mode == modeExecutable }

// fileState is what the system says of a path, without following a last symlink. It is zero if there is nothing.
type fileState struct {
	mode     uint32
	size     int64
	modified int64
	changed  int64 // unlike the time above, no program can set this one back
}

func (s *Store) stateOf(path string) fileState {
	var stat unix.Stat_t
	if unix.Lstat(filepath.Join(s.top, path), &stat) != nil {
		return fileState{}
	}
	//nolint:unconvert // The mode is shorter on macOS.
	return fileState{mode: uint32(stat.Mode), size: stat.Size, modified: stat.Mtim.Nano(), changed: stat.Ctim.Nano()}
}

func (f fileState) exists() bool    { return f.mode != 0 }
func (f fileState) isFolder() bool  { return f.mode&unix.S_IFMT == unix.S_IFDIR }
func (f fileState) isRegular() bool { return f.mode&unix.S_IFMT == unix.S_IFREG }

// isFile reports whether git could store it.
func (f fileState) isFile() bool { return f.isRegular() || f.mode&unix.S_IFMT == unix.S_IFLNK }

func (f fileState) permissions() fs.FileMode { return fs.FileMode(f.mode).Perm() }

// stamp is one word that changes with the file.
func (f fileState) stamp() string { return fmt.Sprintf("%o-%d-%d", f.mode, f.size, f.modified) }

// canCopy reports whether a file is small enough for the store, and can be read.
func (s *Store) canCopy(path string, state fileState) bool {
	if !state.isRegular() {
		return state.isFile()
	}
	return state.size <= s.limits.File && unix.Access(filepath.Join(s.top, path), unix.R_OK) == nil
}

// noteChange moves the time of the newest change up to that of a path. For one
// that is gone, the folder that it was in tells when.
func (s *Store) noteChange(path string) {
	state := s.stateOf(path)
	for !state.exists() && path != "." {
		path = filepath.Dir(path)
		state = s.stateOf(path)
	}
	s.noteTime(state)
}

func (s *Store) noteTime(state fileState) {
	if state.changed > s.newest.UnixNano() || s.newest.IsZero() {
		// A file server's clock may be ahead.
		s.newest = time.Unix(0, min(state.changed, time.Now().UnixNano()))
	}
}

// ChangedAfter reports whether the snapshots so far hold a change that was made after a time.
func (s *Store) ChangedAfter(at time.Time) bool { return s.newest.After(at) }
