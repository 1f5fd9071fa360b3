package proc

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// The fields of /proc/PID/stat, counted from the first after the name.
const (
	statState       = 0
	statParent      = 1
	statSession     = 3
	statMinorFaults = 7
	statMajorFaults = 9
	statUserTime    = 11
	statSystemTime  = 12
	statThreads     = 17
	statStart       = 19
)

// maxStat has room for the name and those fields.
const maxStat = 1 << 10

func readStat(pid int) (fields []string, err error) {
	// This is read for every process of the machine, and os.ReadFile takes three times the system calls.
	fd, err := unix.Open(procFile(pid, "stat"), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	var buf [maxStat]byte
	size, err := unix.Read(fd, buf[:])
	if err != nil {
		return nil, err
	}
	stat := buf[:size]
	// The name is in brackets, and may itself hold spaces and brackets.
	afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
	fields = strings.Fields(string(afterName))
	if len(fields) <= statStart {
		return nil, fmt.Errorf("the kernel's record of process %d is cut short", pid)
	}
	return fields, nil
}

// Lookup describes the process that has a pid now.
func Lookup(pid int) (Info, error) {
	fields, err := readStat(pid)
	if err != nil {
		return Info{}, err
	}
	// A leader that left before its other threads shows as a zombie, but is not done.
	state := fields[statState]
	zombie := state == "X" || (state == "Z" && fields[statThreads] == "1")
	info := Info{ID: ID{PID: pid}, Zombie: zombie}
	info.Parent, _ = strconv.Atoi(fields[statParent])
	info.Session, _ = strconv.Atoi(fields[statSession])
	info.Start, _ = strconv.ParseUint(fields[statStart], 10, 64)
	return info, nil
}

// Effort returns a number that grows while a process works, and stands still while it sleeps.
func Effort(pid int) (effort uint64) {
	fields, err := readStat(pid)
	if err != nil {
		return 0
	}
	// Times move in steps of 10 ms. The faults show a process that mostly waits for a disk.
	for _, field := range []int{statUserTime, statSystemTime, statMinorFaults, statMajorFaults} {
		count, _ := strconv.ParseUint(fields[field], 10, 64)
		effort += count
	}
	return effort
}

// Args returns a process's command line, or nil.
func Args(pid int) []string { return nulSeparated(pid, "cmdline") }

// Cwd returns a process's folder, or "".
func Cwd(pid int) string {
	dir, _ := os.Readlink(procFile(pid, "cwd"))
	return dir
}

// Environ returns the environment that a process was started with, or nil.
func Environ(pid int) []string { return nulSeparated(pid, "environ") }

// SeesSameFiles reports whether a path means to a process what it means to this one.
func SeesSameFiles(pid int) bool {
	ours, _ := os.Readlink("/proc/self/ns/mnt")
	theirs, _ := os.Readlink(procFile(pid, "ns/mnt"))
	return ours == theirs
}

func allPIDs() (pids []int) {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

func listProcesses() (all []Info) {
	for _, pid := range allPIDs() {
		if info, err := Lookup(pid); err == nil {
			all = append(all, info)
		}
	}
	return all
}

// waitInKernel returns when the kernel says that the process has ended, or cannot say, or ctx ends.
func (id ID) waitInKernel(ctx context.Context) {
	fd, err := unix.PidfdOpen(id.PID, 0)
	if err != nil {
		return
	}
	_ = unix.SetNonblock(fd, true)
	file := os.NewFile(uintptr(fd), "exit notice")
	defer file.Close()
	stop := context.AfterFunc(ctx, func() { _ = file.Close() })
	defer stop()
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Read(func(uintptr) bool { return !id.Alive() })
	}
}

func procFile(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

func nulSeparated(pid int, name string) []string {
	data, _ := os.ReadFile(procFile(pid, name))
	if len(data) == 0 {
		return nil
	}
	return strings.Split(strings.TrimRight(string(data), "\x00"), "\x00")
}

// StartTime returns when the process started, to a hundredth of a second.
func (id ID) StartTime() time.Time {
	const tick = 10 * time.Millisecond // as programs see it, on every architecture
	var up unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &up) // It fails only for an unknown clock.
	return time.Now().Add(time.Duration(id.Start)*tick - time.Duration(up.Nano()))
}
