package keeper

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/sys/filelock"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// lockMark is written to a lock that was taken while no keeper ran. Only such a
// file proves anything by being free: one that is missing or empty may have
// replaced the lock of a keeper that still runs.
const lockMark = "hailmux\n"

// lockPath is the home's lock, which lasts while the keeper or a server holds the descriptor.
func lockPath(dirs home.Dirs) string { return filepath.Join(dirs.State, "lock") }

// takeLock fails with [filelock.ErrHeld] if a keeper runs, even one whose lock was deleted.
func takeLock(dirs home.Dirs) (*os.File, error) {
	held, err := filelock.Try(lockPath(dirs))
	if err != nil {
		return nil, err
	}
	if !isLockMarked(dirs) {
		if len(findRoles(dirs)) > 0 {
			_ = held.Close()
			return nil, filelock.ErrHeld
		}
		_, _ = held.WriteString(lockMark) // Without it, the processes are searched again.
	}
	_ = dirs.Claim() // On a full disk, the server tries again.
	return held, nil
}

func isLockMarked(dirs home.Dirs) bool {
	info, err := os.Stat(lockPath(dirs))
	return err == nil && info.Size() > 0
}

// Runs reports whether a home has a keeper on this machine, whether or not its socket answers.
func Runs(dirs home.Dirs) bool { return len(runningRoles(dirs)) > 0 }

// role is the process of a keeper or a server.
type role struct {
	proc.ID
	command string
}

// runningRoles is findRoles, but spares the search where the lock has the answer.
func runningRoles(dirs home.Dirs) []role {
	if isLockMarked(dirs) && !filelock.Held(lockPath(dirs)) {
		return nil
	}
	return findRoles(dirs)
}

// findRoles knows a home's keeper and server by the handover that they were
// started with, which no deletion can take from them.
func findRoles(dirs home.Dirs) (roles []role) {
	isOurs := func(pid int) bool {
		// A container may have another home at the same path.
		return roleOf(pid) != "" && proc.SeesSameFiles(pid) && slices.ContainsFunc(proc.Environ(pid), isHandoverOf(dirs))
	}
	for _, id := range proc.Find(isOurs) {
		roles = append(roles, role{ID: id, command: roleOf(id.PID)})
	}
	return roles
}

// roleOf returns the command of a keeper or a server, and "" for any other process.
func roleOf(pid int) string {
	args := proc.Args(pid)
	if len(args) != 2 || args[1] != KeeperCommand && args[1] != ServerCommand {
		return ""
	}
	return args[1]
}

func isHandoverOf(dirs home.Dirs) func(entry string) bool {
	return func(entry string) bool {
		text, found := strings.CutPrefix(entry, handoverVar+"=")
		var h handover
		return found && json.Unmarshal([]byte(text), &h) == nil && h.Dirs.State == dirs.State
	}
}

// WhileStopped runs change, and lets no server start meanwhile. It fails with
// [filelock.ErrHeld] if a keeper runs, and does nothing if none ever has.
func WhileStopped(dirs home.Dirs, change func() error) error {
	held, err := takeLock(dirs)
	if errors.Is(err, fs.ErrNotExist) && Runs(dirs) {
		return filelock.ErrHeld
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer held.Close()
	return change()
}
