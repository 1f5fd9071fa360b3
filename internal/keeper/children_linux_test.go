package keeper

import (
	"context"
	"errors"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// macOS drops unread output at a PTY's last close, which a master sees as a hang-up.
func TestAPTYStaysOpenFromItsProgramsExitUntilItsRelease(t *testing.T) {
	ours, theirs, err := socketPair()
	must(t, err)
	socket, err := connOn(theirs)
	must(t, err)
	conn := rpc.NewConn(socket)
	defer conn.Close()
	// This one reaps nothing, since the other tests wait for their own children.
	c := &children{slaves: map[proc.ID]int{}}
	go (&rpc.Server{Calls: c.calls()}).Serve(t.Context(), ours)
	master, slave, err := pty.Open()
	must(t, err)
	defer master.Close()
	hungUp := func() bool {
		polled := []unix.PollFd{{Fd: int32(master.Fd()), Events: unix.POLLIN}}
		_, err := unix.Poll(polled, 0)
		for errors.Is(err, syscall.EINTR) {
			_, err = unix.Poll(polled, 0)
		}
		return polled[0].Revents&unix.POLLHUP != 0
	}

	withPTY := rpc.WithFDs(context.Background(), int(master.Fd()), int(slave.Fd()))
	id, err := spawnCall.Call(withPTY, conn, Command{Path: "/bin/sh", Argv: []string{"sh", "-c", ":"}})
	must(t, err)
	must(t, slave.Close())
	must(t, id.Wait(t.Context()))
	_, _ = syscall.Wait4(id.PID, nil, 0, nil)

	if hungUp() {
		t.Error("the PTY was closed at the exit")
	}
	_, err = releaseCall.Call(t.Context(), conn, id)
	must(t, err)
	if !hungUp() {
		t.Error("the PTY is still open after its release")
	}
}
