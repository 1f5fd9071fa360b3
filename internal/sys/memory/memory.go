// Package memory keeps the processes that run all day small. They work in
// bursts, such as a start or the end of a turn. A burst may use memory freely,
// and it is given back once the burst is over.
package memory

import (
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	// settleTime is how long a burst is given to finish. Those that follow each other sooner share one shedding.
	settleTime = 400 * time.Millisecond
	// A shedding takes a collection, so it waits for minGarbage, and for more beside a large heap.
	minGarbage = 1 << 20
	// headroomBytes is about what the start or the end of several turns allocates.
	headroomBytes = 8 << 20
)

var (
	timer = sync.OnceValue(func() *time.Timer { return time.AfterFunc(settleTime, shedIfWorthIt) })

	mu sync.Mutex
	// nextShedAt is a count of allocated bytes.
	nextShedAt uint64
	headroom   []byte
)

// ShedSoon says that a burst of work may be over.
func ShedSoon() { timer().Reset(settleTime) }

// AddHeadroom keeps a small heap from being collected dozens of times in one burst.
// The collector counts the headroom as in use, but nothing touches it, so it takes no memory.
func AddHeadroom() {
	mu.Lock()
	defer mu.Unlock()
	headroom = make([]byte, headroomBytes)
}

func shedIfWorthIt() {
	mu.Lock()
	defer mu.Unlock()
	allocated := readMetric("/gc/heap/allocs:bytes")
	if allocated < nextShedAt {
		return
	}
	debug.FreeOSMemory()
	nextShedAt = allocated + minGarbage + readMetric("/gc/heap/live:bytes")/4
	// This comes last, since a collection reads much of the program's tables.
	unmapProgram()
}

func readMetric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
