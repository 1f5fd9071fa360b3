package proc

import (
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
