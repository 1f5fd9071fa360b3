package keeper

import (
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// candidatePath is where a new binary waits until it has shown that it starts.
func candidatePath(dirs home.Dirs) string { return dirs.Binary() + ".next" }

// previousPath is where the binary before waits until the new one has shown that it lasts.
func previousPath(dirs home.Dirs) string { return dirs.Binary() + ".previous" }

// promote makes the candidate the binary.
func promote(dirs home.Dirs) {
	_ = os.Remove(previousPath(dirs))
	_ = os.Link(dirs.Binary(), previousPath(dirs))
	_ = os.Rename(candidatePath(dirs), dirs.Binary())
	_ = os.Remove(candidatePath(dirs)) // Rename does nothing when both are links to one file.
}

// Propose makes binary the next server that the home's keeper starts.
func Propose(dirs home.Dirs, binary string) error { return install(binary, candidatePath(dirs)) }

func hasCandidate(dirs home.Dirs) bool {
	_, err := os.Stat(candidatePath(dirs))
	return err == nil
}

// install gives target the content of the program at source, for good: `go run`
// deletes its binary, and an upgrade replaces it.
func install(source, target string) error {
	source, err := filepath.EvalSymlinks(source)
	if err != nil {
		return err
	}
	wanted, err := os.Stat(source)
	if err != nil {
		return err
	}
	have, err := os.Stat(target)
	if err == nil && have.Size() == wanted.Size() && have.ModTime().Equal(wanted.ModTime()) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	_ = os.Remove(target) // Nothing runs it: the server has not started, or it is a candidate.
	if err := os.Link(source, target); err == nil {
		return nil
	}
	return copyProgram(source, target, wanted.ModTime())
}

// copyProgram keeps the modification time, by which install knows the copy again.
func copyProgram(source, target string, modified time.Time) error {
	program, err := os.Open(source)
	if err != nil {
		return err
	}
	defer program.Close()
	err = atomicfile.Stream(target, 0o700, func(w io.Writer) error {
		_, err := io.Copy(w, program)
		return err
	})
	if err != nil {
		return err
	}
	return os.Chtimes(target, modified, modified)
}
