package proc

import (
	"context"
	"os/exec"
	"strconv"
	"strings"
)

// Listeners returns the TCP ports on which some processes listen.
func Listeners(processes []ID) (listeners []Listener) {
	if len(processes) == 0 {
		return nil
	}
	byPID := map[string]ID{}
	var pids []string
	for _, id := range processes {
		pid := strconv.Itoa(id.PID)
		byPID[pid] = id
		pids = append(pids, pid)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lsofTimeout)
	defer cancel()
	// A line that begins with "p" names a process, and each with "n" after it an address, such as "n[::1]:80".
	listing, _ := exec.CommandContext(ctx, "/usr/sbin/lsof", "-n", "-P", "-w", "-F", "pn", "-a", "-iTCP", "-sTCP:LISTEN", "-p", strings.Join(pids, ",")).Output()
	var holder ID
	for line := range strings.SplitSeq(string(listing), "\n") {
		if pid, isProcess := strings.CutPrefix(line, "p"); isProcess {
			holder = byPID[pid]
		}
		port, err := strconv.Atoi(line[strings.LastIndexByte(line, ':')+1:])
		if err == nil && strings.HasPrefix(line, "n") {
			listeners = append(listeners, Listener{Process: holder, Port: port})
		}
	}
	return listeners
}
