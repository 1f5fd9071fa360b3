package terminal

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// pathOf finds the terminal by its device number, as ttyname(3) does.
func pathOf(fd int) (string, error) {
	var want, got unix.Stat_t
	if err := unix.Fstat(fd, &want); err != nil {
		return "", err
	}
	paths, _ := filepath.Glob("/dev/ttys*")
	for _, path := range paths {
		if err := unix.Stat(path, &got); err == nil && got.Rdev == want.Rdev {
			return path, nil
		}
	}
	return "", os.ErrNotExist
}
