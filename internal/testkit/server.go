package testkit

import (
	"slices"
	"syscall"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// Identify names a process that must be running.
func (h *Home) Identify(pid int) proc.ID {
	h.t.Helper()
	info, err := proc.Lookup(pid)
	h.check(err)
	return info.ID
}

// Server returns the home's server and keeper, once the server answers.
func (h *Home) Server() (server, keeper proc.ID) {
	h.t.Helper()
	h.Eventually("the server answers", func() bool {
		status, err := Call(h, api.Status, api.Nothing{})
		if err != nil {
			return false
		}
		serverInfo, errServer := proc.Lookup(*status.PID)
		keeperInfo, errKeeper := proc.Lookup(*status.KeeperPID)
		server = serverInfo.ID
		keeper = keeperInfo.ID
		return errServer == nil && errKeeper == nil
	})
	return server, keeper
}

// Kill kills processes of this home, and waits until they are gone.
func (h *Home) Kill(ids ...proc.ID) {
	h.t.Helper()
	// All are stopped first, so that none sees another die.
	for _, id := range ids {
		id.Signal(syscall.SIGSTOP)
	}
	for _, id := range ids {
		id.Signal(syscall.SIGKILL)
	}
	for _, id := range ids {
		h.check(id.Wait(h.t.Context()))
	}
}

// CrashServer kills the server, and waits for the next.
func (h *Home) CrashServer() {
	h.t.Helper()
	server, _ := h.Server()
	h.Kill(server)
	h.Server()
}

// Reboot kills everything of this home at once, and starts the server again.
func (h *Home) Reboot() {
	h.t.Helper()
	server, keeper := h.Server()
	server.Signal(syscall.SIGSTOP) // It must start nothing after the processes are listed.
	killed := append(h.Processes(), server, keeper)
	h.Kill(killed...)
	if h.awaitsReaping {
		isListed := func(id proc.ID) bool { return syscall.Kill(id.PID, 0) == nil }
		h.Eventually("the killed processes are reaped", func() bool { return !slices.ContainsFunc(killed, isListed) })
	}
	h.Run("server", "start")
}
