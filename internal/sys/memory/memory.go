// Package memory keeps the processes that run all day small. They work in
// bursts, such as a start or the end of a turn. A burst may use memory freely,
// and it is given back once the burst is over.
package memory

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	// settleTime is how long a burst is given to finish. Those that follow each other sooner share one shedding.
	settleTime = 150 * time.Millisecond
	// aftermathTime is for what a burst has set off, such as the git commands after a turn.
	aftermathTime = 500 * time.Millisecond
	// maxPutOff keeps work that never pauses, such as a long build's output, from holding memory for good.
	maxPutOff = 10 * time.Second
	// A shedding takes a collection, so it waits for minGarbage, and for a part of a large heap.
	minGarbage  = 1 << 20
	partsOfHeap = 10
	// headroomBytes is about what the start or the end of several turns allocates.
	headroomBytes = 8 << 20
)

var (
	mu sync.Mutex
	// nextShedAt is a count of allocated bytes.
	nextShedAt uint64

	bursts = debouncer{act: shedAfterBurst}
)

// ShedSoon says that a burst of work may be over.
func ShedSoon() { bursts.note() }

// AddHeadroom keeps a small heap from being collected dozens of times in one burst.
// The collector counts the headroom as in use, but nothing touches it, so it takes no memory.
func AddHeadroom() (remove func()) {
	headroom := make([]byte, headroomBytes)
	return func() { runtime.KeepAlive(headroom) }
}

// Shed gives back all that is not in use, now.
func Shed() {
	mu.Lock()
	defer mu.Unlock()
	debug.FreeOSMemory()
	nextShedAt = allocatedBytes() + max(minGarbage, readMetric("/gc/heap/live:bytes")/partsOfHeap)
	// This comes last, since a collection reads much of the program's tables.
	unmapProgram()
}

func shedAfterBurst() {
	if !hasGarbage() {
		return
	}
	Shed()
	time.Sleep(aftermathTime)
	if hasGarbage() {
		Shed()
	}
}

func hasGarbage() bool {
	mu.Lock()
	defer mu.Unlock()
	return allocatedBytes() >= nextShedAt
}

func allocatedBytes() uint64 { return readMetric("/gc/heap/allocs:bytes") }

func readMetric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// A debouncer acts settleTime after the last of some notes, and about maxPutOff after the first at the latest.
type debouncer struct {
	act func()

	mu    sync.Mutex
	timer *time.Timer
	first time.Time
}

func (d *debouncer) note() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.timer == nil {
		d.first = time.Now()
		d.timer = time.AfterFunc(settleTime, d.act)
		return
	}
	if wasWaiting := d.timer.Stop(); !wasWaiting {
		d.first = time.Now()
	}
	d.timer.Reset(min(settleTime, maxPutOff-time.Since(d.first)))
}
