// Package fdlimit keeps a process's last descriptors for what must still work
// when it runs out: attaching, saving, and the calls that close panes.
//
// The system always hands out the lowest free number. So as long as nothing
// that lasts keeps one of the highest numbers, those stay free.
package fdlimit

import (
	"fmt"
	"math"
	"syscall"
)

const maxReserve = 64

func limit() int {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		return math.MaxInt32
	}
	return int(min(limit.Cur, math.MaxInt32))
}

// Reserve is how many descriptors are kept back.
func Reserve() int { return min(maxReserve, limit()/2) }

// InReserve reports whether a descriptor is one of those.
func InReserve(fd int) bool { return fd >= limit()-Reserve() }

// Exhausted is the error for what is refused to keep the reserve.
func Exhausted() error {
	return fmt.Errorf("the server is out of descriptors, of which it may have %d; close some panes or connections, or start it with a higher `ulimit -n`", limit())
}
