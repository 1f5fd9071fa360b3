package terminal

import (
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// await waits until fd is ready or stop is readable. Here poll(2) does not work on terminals.
func await(fd int, write bool, stop int, limit time.Duration) (ready, stopped bool, err error) {
	if max(fd, stop) >= unix.FD_SETSIZE {
		return false, false, unix.EMFILE
	}
	var reads, writes unix.FdSet
	wanted := &reads
	if write {
		wanted = &writes
	}
	wanted.Set(fd)
	reads.Set(stop)
	var timeout *unix.Timeval
	if limit >= 0 {
		timeout = new(unix.NsecToTimeval(limit.Nanoseconds()))
	}
	if _, err := unix.Select(max(fd, stop)+1, &reads, &writes, nil, timeout); err != nil {
		return false, false, err
	}
	return wanted.IsSet(fd), reads.IsSet(stop), nil
}

// pathOf finds the terminal by its device number, as ttyname(3) does.
func pathOf(fd int) (string, error) {
	var want, got unix.Stat_t
	if err := unix.Fstat(fd, &want); err != nil {
		return "", err
	}
	paths, _ := filepath.Glob("/dev/ttys*")
	for _, path := range paths {
		if unix.Stat(path, &got) == nil && got.Rdev == want.Rdev {
			return path, nil
		}
	}
	return "", os.ErrNotExist
}
