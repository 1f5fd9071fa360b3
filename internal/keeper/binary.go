package keeper

import (
	"hash/maphash"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/home"
)

var checksumSeed = maphash.MakeSeed()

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
func Propose(dirs home.Dirs, binary string) error {
	_ = os.Remove(candidatePath(dirs))
	// A restart with the same binary needs no room on the disk.
	if isCopy(dirs.Binary(), binary) && os.Link(dirs.Binary(), candidatePath(dirs)) == nil {
		return nil
	}
	return install(binary, candidatePath(dirs))
}

func hasCandidate(dirs home.Dirs) bool {
	_, err := os.Stat(candidatePath(dirs))
	return err == nil
}

// install gives target the content of the program at source, for good: `go run`
// deletes its binary, and an upgrade replaces it or writes over it. A hard link
// would not do. Linux refuses to write to a program that runs, and macOS kills
// every later run of one that was written to.
func install(source, target string) error {
	changed, err := changeTime(source)
	if err != nil {
		return err
	}
	if isStamped(target, source, changed) {
		return nil
	}
	if isCopy(target, source) {
		stamp(target, changed)
		return nil
	}
	program, err := os.Open(source)
	if err != nil {
		return err
	}
	defer program.Close()
	return copyProgram(program, target)
}

// changeTime is when a file last changed in any way. Unlike the time of its
// content, a package manager cannot set it.
func changeTime(path string) (time.Time, error) {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return time.Time{}, &os.PathError{Op: "stat", Path: path, Err: err}
	}
	return time.Unix(stat.Ctim.Unix()), nil
}

func isStamped(target, source string, sourceChanged time.Time) bool {
	have, errHave := os.Stat(target)
	wanted, errWanted := os.Stat(source)
	if errHave != nil || errWanted != nil || os.SameFile(have, wanted) {
		return false
	}
	return have.Size() == wanted.Size() && have.ModTime().Equal(sourceChanged)
}

// stamp spares later starts from reading a copy, once that would survive a power cut.
func stamp(path string, sourceChanged time.Time) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	if file.Sync() == nil {
		_ = os.Chtimes(path, time.Time{}, sourceChanged)
	}
}

// copyProgram does not wait for the disk, since install would not take a copy that a power cut has damaged.
func copyProgram(program *os.File, target string) error {
	return atomicfile.Copy(target, 0o700, program)
}

// isCopy reports whether two paths name different files with the same content.
func isCopy(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil || errB != nil || os.SameFile(infoA, infoB) || infoA.Size() != infoB.Size() {
		return false
	}
	sumA, errA := checksum(a)
	sumB, errB := checksum(b)
	return errA == nil && errB == nil && sumA == sumB
}

// checksum can be compared only within one process.
func checksum(path string) (uint64, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	var sum maphash.Hash
	sum.SetSeed(checksumSeed)
	_, err = io.Copy(&sum, file)
	return sum.Sum64(), err
}
