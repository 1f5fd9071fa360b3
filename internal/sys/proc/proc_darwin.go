package proc

import (
	"context"
	"encoding/binary"
	"errors"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Lookup describes the process that has a pid now.
func Lookup(pid int) (Info, error) {
	record, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return Info{}, err
	}
	return describe(record), nil
}

// Args returns a process's command line, or nil.
func Args(pid int) []string {
	args, _ := argsAndEnviron(pid)
	return args
}

// Cwd returns a process's folder, or "".
func Cwd(pid int) string {
	// proc_pidinfo(PROC_PIDVNODEPATHINFO) fills two vnode_info_path; the first is the folder.
	const (
		vnodePathInfo = 9
		vnodeInfoSize = 152
		pathSize      = 1024
	)
	var info [2 * (vnodeInfoSize + pathSize)]byte
	if !pidInfo(pid, vnodePathInfo, info[:]) {
		return ""
	}
	return unix.ByteSliceToString(info[vnodeInfoSize:][:pathSize])
}

// Effort returns a number that grows while a process works, and stands still while it sleeps.
func Effort(pid int) uint64 {
	// proc_pidinfo(PROC_PIDTASKINFO) fills a proc_taskinfo, whose two times follow two sizes.
	const (
		taskInfo     = 4
		taskInfoSize = 96
		userTime     = 16
		systemTime   = 24
	)
	var info [taskInfoSize]byte
	if !pidInfo(pid, taskInfo, info[:]) {
		return 0
	}
	return binary.NativeEndian.Uint64(info[userTime:]) + binary.NativeEndian.Uint64(info[systemTime:])
}

// pidInfo is proc_pidinfo without cgo. It reports whether it has filled the record.
func pidInfo(pid int, flavor uintptr, record []byte) bool {
	const callPIDInfo = 2
	_, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO, callPIDInfo, uintptr(pid), flavor, 0,
		uintptr(unsafe.Pointer(&record[0])), uintptr(len(record)))
	return errno == 0
}

// Environ returns the environment that a process was started with, or nil.
// That of Apple's own programs cannot be read.
func Environ(pid int) []string {
	_, env := argsAndEnviron(pid)
	return env
}

// SeesSameFiles reports whether a path means to a process what it means to this one.
func SeesSameFiles(int) bool { return true }

func allPIDs() (pids []int) {
	for _, p := range listProcesses() {
		pids = append(pids, p.PID)
	}
	return pids
}

func listProcesses() []Info {
	records, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	all := make([]Info, len(records))
	for i := range records {
		all[i] = describe(&records[i])
	}
	return all
}

func describe(record *unix.KinfoProc) Info {
	const zombie = 5 // SZOMB
	pid := int(record.Proc.P_pid)
	started := record.Proc.P_starttime
	session, _ := unix.Getsid(pid)
	return Info{
		ID:     ID{PID: pid, Start: uint64(started.Nano())},
		Parent: int(record.Eproc.Ppid), Session: session, Zombie: record.Proc.P_stat == zombie,
	}
}

// waitInKernel returns when the kernel says that the process has ended, or cannot
// say, or ctx ends. It blocks in kevent, since one kqueue does not nest well in another.
func (id ID) waitInKernel(ctx context.Context) {
	queue, err := unix.Kqueue() // No child inherits it.
	if err != nil {
		return
	}
	defer unix.Close(queue)
	wanted := []unix.Kevent_t{
		{Ident: uint64(id.PID), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT},
		{Filter: unix.EVFILT_USER, Flags: unix.EV_ADD},
	}
	if _, err := unix.Kevent(queue, wanted, nil, nil); err != nil || !id.Alive() {
		return
	}
	woken := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(woken)
		_, _ = unix.Kevent(queue, []unix.Kevent_t{{Filter: unix.EVFILT_USER, Fflags: unix.NOTE_TRIGGER}}, nil, nil)
	})
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		_, err = unix.Kevent(queue, nil, make([]unix.Kevent_t, 1), nil)
	}
	if !stop() {
		<-woken // The descriptor must not be closed and used again under that call.
	}
}

// argsAndEnviron reads argc, the program's path, padding, and then both lists.
func argsAndEnviron(pid int) (args, env []string) {
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return nil, nil
	}
	_, lists, _ := strings.Cut(string(data[4:]), "\x00")
	entries := strings.Split(strings.Trim(lists, "\x00"), "\x00")
	count := min(int(binary.NativeEndian.Uint32(data)), len(entries))
	return entries[:count], entries[count:]
}

// StartTime returns when the process started.
func (id ID) StartTime() time.Time { return time.Unix(0, int64(id.Start)) }
