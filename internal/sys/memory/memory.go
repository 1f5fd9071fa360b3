// Package memory keeps the processes that run all day small.
package memory

import (
	"sync"
	"time"
)

// settleTime is how long a start is given to finish. Starts that follow each other sooner share one shedding.
const settleTime = 100 * time.Millisecond

var timer = sync.OnceValue(func() *time.Timer { return time.AfterFunc(settleTime, unmapProgram) })

// ShedSoon lets go of the program's pages that were needed only to start this
// process or a pane. A start touches a little of every package, and the kernel
// maps far more than is touched.
func ShedSoon() { timer().Reset(settleTime) }
