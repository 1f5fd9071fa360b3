package proc

import (
	"fmt"
	"os"
	"path/filepath"
)

// OpenFiles returns the paths of the files that a process holds open.
func OpenFiles(pid int) []string {
	dir := procFile(pid, "fd")
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if path, _ := os.Readlink(filepath.Join(dir, entry.Name())); filepath.IsAbs(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// Offsets returns where a process stands in a file, once for each time that it
// has that open. In a log that many append to, this is the end of its own last line.
func Offsets(pid int, file string) (offsets []int64) {
	wanted, err := os.Stat(file)
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(procFile(pid, "fd"))
	for _, entry := range entries {
		info, err := os.Stat(procFile(pid, "fd/"+entry.Name()))
		if err != nil || !os.SameFile(info, wanted) {
			continue
		}
		facts, _ := os.ReadFile(procFile(pid, "fdinfo/"+entry.Name()))
		var offset int64
		if _, err := fmt.Sscanf(string(facts), "pos: %d", &offset); err == nil {
			offsets = append(offsets, offset)
		}
	}
	return offsets
}
