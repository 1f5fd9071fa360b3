package proc

import (
	"context"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

const lsofTimeout = 3 * time.Second

// OpenFiles returns the paths of the files that a process holds open.
func OpenFiles(pid int) []string {
	ctx, cancel := context.WithTimeout(context.Background(), lsofTimeout)
	defer cancel()
	// Each field ends in a NUL, and that of a file's name begins with "n".
	listing, _ := exec.CommandContext(ctx, "/usr/sbin/lsof", "-n", "-P", "-w", "-F", "n0", "-p", strconv.Itoa(pid)).Output()
	var paths []string
	for field := range strings.SplitSeq(string(listing), "\x00") {
		if strings.HasPrefix(field, "n/") {
			paths = append(paths, field[1:])
		}
	}
	return paths
}

// Offsets is known only on Linux.
func Offsets(int, string) []int64 { return nil }
