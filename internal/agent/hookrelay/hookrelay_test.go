package hookrelay

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/home"
)

func TestAPayloadArrivesWholeOrElseItsReasonDoes(t *testing.T) {
	dirs := home.Dirs{State: t.TempDir()}
	t.Setenv(home.EnvState, dirs.State)
	t.Setenv(home.EnvPane, "p1")
	// This server hangs up at once, so every hook goes into the spool.
	if err := os.MkdirAll(filepath.Dir(dirs.Socket()), 0o700); err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("unix", dirs.Socket())
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()

	for _, c := range []struct{ payload, reason string }{
		{strings.Repeat("<", 6<<20), ""},
		{strings.Repeat("x", agent.MaxHook+5), "the payload has 10485765 bytes, and the limit is 10 MiB"},
		{strings.Repeat("\x01", 6<<20), "the payload could not be sent: a request may be at most 32 MiB"},
	} {
		Send(nil, "any", false, strings.NewReader(c.payload), io.Discard)
		var got api.HookParams
		Drain(dirs, func(hook api.HookParams) { got = hook })
		if isWhole := got.Payload == c.payload; got.Dropped != c.reason || isWhole != (c.reason == "") {
			t.Errorf("%.3q: got %d bytes, and the reason %q", c.payload, len(got.Payload), got.Dropped)
		}
	}
}
