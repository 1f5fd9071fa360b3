package ui

import (
	"net"
	"strings"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/terminal"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAPanicCostsNeitherTheServerNorTheTerminal(t *testing.T) {
	var mux api.Mux
	Register(&mux, nil, nil) // with no panes to look at, each interface panics
	t.Chdir(t.TempDir())     // keeps the address short
	listener := must(net.ListenUnix("unix", &net.UnixAddr{Name: "s"}))
	defer listener.Close()
	dial := func() (*rpc.Conn, error) {
		go func() { (&rpc.Server{Calls: &mux}).Serve(t.Context(), must(listener.AcceptUnix())) }()
		return rpc.Dial("s", nil)
	}

	master, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer master.Close()
	defer tty.Close()
	screen := engine.New(80, 24, 0)
	before := screen.Modes()
	pump := must(engine.StartPTY(must(unix.Dup(int(master.Fd()))), screen))
	defer pump.Close()

	err = terminal.Run(t.Context(), must(terminal.Open(tty)), must(dial()), dial, api.Start{})
	if err == nil || !strings.Contains(err.Error(), "hailmux server logs") {
		t.Errorf("the client ended with %v", err)
	}
	if pump.Drain(); screen.Modes() != before {
		t.Errorf("the terminal was left in %+v", screen.Modes())
	}
}
