package memory

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// mapping is a range of this process's addresses.
type mapping struct{ start, end uintptr }

// unmapProgram drops this process's hold on the program's pages. They stay in
// the kernel's cache while there is room, and each comes back when it is next used.
func unmapProgram() {
	maps, _ := os.ReadFile("/proc/self/smaps")
	for _, m := range cleanMappings(string(maps)) {
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, m.start, m.end-m.start, unix.MADV_DONTNEED) // It is only advice.
	}
}

// cleanMappings returns those that can be read from their file again. One that
// a loader or a debugger has written to holds anonymous pages, which would be lost.
func cleanMappings(smaps string) (clean []mapping) {
	var current mapping
	var isReadOnlyFile bool
	for line := range strings.Lines(smaps) {
		fields := strings.Fields(line)
		switch {
		case len(fields) < 2:
		case !strings.HasSuffix(fields[0], ":"): // Each mapping begins with its range.
			_, err := fmt.Sscanf(fields[0], "%x-%x", &current.start, &current.end)
			isReadOnlyFile = err == nil && (fields[1] == "r-xp" || fields[1] == "r--p") && strings.Contains(line, " /")
		case isReadOnlyFile && fields[0] == "Anonymous:" && fields[1] == "0":
			clean = append(clean, current)
		}
	}
	return clean
}
