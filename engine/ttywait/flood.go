package ttywait

import (
	"sync/atomic"
	"time"
)

const (
	// floodBytes within floodWindow are a flood.
	floodBytes  = 64 << 10
	floodWindow = 100 * time.Millisecond
	// A flood is over floodGrace after it was last noticed.
	floodGrace = time.Second
)

var (
	started = time.Now()
	// floodEnd is a duration after started. It is one for the process, as the poller is.
	floodEnd atomic.Int64
)

func isFlooding() bool { return time.Since(started) < time.Duration(floodEnd.Load()) }

// A Gauge notices when one terminal floods. It is for one goroutine.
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
		floodEnd.Store(int64(now + floodGrace))
	}
	*g = Gauge{since: now}
}
