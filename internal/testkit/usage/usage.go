// Package usage reads what processes have cost, for benchmarks. It needs Linux's
// /proc. A process that has ended counts as nothing.
package usage

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Counts are what some processes have used since they began.
type Counts struct {
	CPU time.Duration
	// ChildCPU is that of the children which they have reaped, in steps of 10 ms.
	ChildCPU time.Duration
	// Wakeups is how often one of their threads has gone to sleep, and so had to be woken.
	Wakeups int64
	// Written is the bytes that they and those children wrote to files, sockets and terminals.
	Written int64
}

// Of adds up the counts of some processes.
func Of(pids ...int) Counts {
	total := Counts{CPU: CPU(pids...)}
	for _, pid := range pids {
		total.ChildCPU += childCPU(pid)
		total.Written += field(procFile(pid, "io"), "wchar")
		threads, _ := filepath.Glob(procFile(pid, "task/*/status"))
		for _, status := range threads {
			total.Wakeups += field(status, "voluntary_ctxt_switches")
		}
	}
	return total
}

// Since returns what was used after an earlier reading of the same processes.
func (c Counts) Since(earlier Counts) Counts {
	return Counts{
		CPU:      c.CPU - earlier.CPU,
		ChildCPU: c.ChildCPU - earlier.ChildCPU,
		Wakeups:  c.Wakeups - earlier.Wakeups,
		Written:  c.Written - earlier.Written,
	}
}

// CPU adds up the CPU time of some processes.
func CPU(pids ...int) (total time.Duration) {
	for _, pid := range pids {
		var used unix.Timespec
		cpuClock := int32(^pid<<3 | 2) // Linux numbers a process's CPU clock so.
		if err := unix.ClockGettime(cpuClock, &used); err == nil {
			total += time.Duration(used.Nano())
		}
	}
	return total
}

// Megabytes adds up the memory of some processes as PSS, so that a page which they share counts once.
func Megabytes(pids ...int) (total float64) {
	for _, pid := range pids {
		total += float64(field(procFile(pid, "smaps_rollup"), "Pss")) * 1024 / 1e6
	}
	return total
}

func childCPU(pid int) time.Duration {
	// The two times are counted from the first field after the name, which is in brackets.
	const userTime, systemTime, tick = 13, 14, 10 * time.Millisecond
	stat, _ := os.ReadFile(procFile(pid, "stat"))
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= systemTime {
		return 0
	}
	user, _ := strconv.Atoi(fields[userTime])
	system, _ := strconv.Atoi(fields[systemTime])
	return time.Duration(user+system) * tick
}

// field returns the number in a file's line "NAME: NUMBER", or 0.
func field(path, name string) (number int64) {
	data, _ := os.ReadFile(path)
	_, rest, _ := strings.Cut(string(data), "\n"+name+":")
	_, _ = fmt.Sscan(rest, &number)
	return number
}

func procFile(pid int, name string) string { return fmt.Sprintf("/proc/%d/%s", pid, name) }
