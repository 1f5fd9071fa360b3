package terminal

import (
	"context"
	"net"
	"os"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
)

func TestAFailingInterfaceIsTriedAgainOnItsPaneButNotForEver(t *testing.T) {
	terminal, _, person := taken(t)
	go func() {
		expect(t, person, Reset+fence)
		person.WriteString(fenceEnd)
	}()
	var mux api.Mux
	starts := make(chan api.Start, 2*maxFailures)
	api.Attach.Handle(&mux, func(_ context.Context, params api.AttachParams, send func(api.TerminalRequest) error) error {
		starts <- params.Start
		_, _ = send(api.TerminalRequest{Focus: "p7"}), send(api.TerminalRequest{Then: api.SequelReconnect})
		return api.Errorf(api.CodeFailed, "a bug")
	})
	dial := func() (*rpc.Conn, error) {
		pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
		if err != nil {
			return nil, err
		}
		go (&rpc.Server{Calls: &mux}).Serve(t.Context(), socket(t, pair[0]))
		return rpc.NewConn(socket(t, pair[1])), nil
	}
	conn, err := dial()
	if err == nil {
		err = Run(t.Context(), terminal, conn, dial, api.Start{View: "history"})
	}
	close(starts)
	var got []api.Start
	for start := range starts {
		got = append(got, start)
	}
	want := append([]api.Start{{View: "history"}}, slices.Repeat([]api.Start{{Focus: "p7"}}, maxFailures)...)
	if err == nil || err.Error() != "a bug" || !slices.Equal(got, want) {
		t.Errorf("ended with %v after %v", err, got)
	}
}

func socket(t *testing.T, fd int) *net.UnixConn {
	file := os.NewFile(uintptr(fd), "socket")
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		t.Fatal(err)
	}
	return conn.(*net.UnixConn)
}
