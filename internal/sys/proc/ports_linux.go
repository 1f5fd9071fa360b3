package proc

import (
	"bufio"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// The columns of /proc/net/tcp, and the state of a socket that listens.
const (
	tcpAddress = 1
	tcpState   = 3
	tcpInode   = 9
	tcpListens = "0A"
)

// Listeners returns the TCP ports on which some processes listen.
func Listeners(processes []ID) []Listener {
	holders := map[string]ID{}
	for _, id := range processes {
		for _, inode := range socketInodes(id.PID) {
			holders[inode] = id
		}
	}
	if len(holders) == 0 {
		return nil
	}
	// These are the tables of our own network. A port in a sandbox's is of no use to a person.
	return append(listenersIn("/proc/net/tcp", holders), listenersIn("/proc/net/tcp6", holders)...)
}

func socketInodes(pid int) (inodes []string) {
	dir := procFile(pid, "fd")
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		target, _ := os.Readlink(filepath.Join(dir, entry.Name()))
		if inode, isSocket := strings.CutPrefix(target, "socket:["); isSocket {
			inodes = append(inodes, strings.TrimSuffix(inode, "]"))
		}
	}
	return inodes
}

func listenersIn(table string, holders map[string]ID) (listeners []Listener) {
	file, err := os.Open(table)
	if err != nil {
		return nil
	}
	defer file.Close()
	for lines := bufio.NewScanner(file); lines.Scan(); {
		columns := strings.Fields(lines.Text())
		if len(columns) <= tcpInode || columns[tcpState] != tcpListens {
			continue
		}
		_, hexPort, _ := strings.Cut(columns[tcpAddress], ":")
		port, err := strconv.ParseUint(hexPort, 16, 16)
		if holder, isHeld := holders[columns[tcpInode]]; isHeld && err == nil {
			listeners = append(listeners, Listener{Process: holder, Port: int(port)})
		}
	}
	return listeners
}
