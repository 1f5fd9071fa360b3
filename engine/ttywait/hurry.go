package ttywait

import (
	"sync/atomic"
	"time"
)

const (
	// floodBytes within floodWindow are a flood.
	floodBytes  = 64 << 10
	floodWindow = 100 * time.Millisecond
	// hurryTime is how long a hurry lasts after its last cause.
	hurryTime = time.Second
)

var (
	started = time.Now()
	// hurryEnd is a duration after started. It is one for the process, as the poller is.
	hurryEnd atomic.Int64
)

// Hurry has every reader wait in the kernel for a while, which costs more and wakes sooner.
func Hurry() { hurryEnd.Store(int64(time.Since(started) + hurryTime)) }

func isHurried() bool { return time.Since(started) < time.Duration(hurryEnd.Load()) }

// A Gauge calls [Hurry] when one terminal floods. It is for one goroutine.
type Gauge struct {
	bytes int
	since time.Duration // after started
}

// Add counts what was read.
func (g *Gauge) Add(bytes int) {
	g.bytes += bytes
	if g.bytes < floodBytes {
		return
	}
	now := time.Since(started)
	if now-g.since < floodWindow {
		Hurry()
	}
	*g = Gauge{since: now}
}
