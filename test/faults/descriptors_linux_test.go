//go:build faults

package faults

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/internal/testkit"
)

// limitDescriptors lets the server open only so many more.
func limitDescriptors(t *testing.T, h *testkit.Home, more int) {
	server, _ := h.Server()
	open, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", server.PID))
	if err != nil {
		t.Fatal(err)
	}
	limit := uint64(len(open) + more)
	if err := unix.Prlimit(server.PID, unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: limit, Max: limit}, nil); err != nil {
		t.Fatal(err)
	}
}

func TestIdleConnectionsLeaveDescriptorsForAnAttach(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("--", "cat")
	limitDescriptors(t, h, 120)
	crowd := func() {
		for range 120 {
			conn, err := net.Dial("unix", h.Dirs.Socket())
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { conn.Close() })
		}
	}

	crowd()
	term := h.Attach()
	term.Type("first")
	h.AwaitText(pane, "first")
	crowd()
	h.Fails(1, "out of descriptors", "new", "--", "cat")
	term.Type(" second")
	h.AwaitText(pane, "first second")
}

func TestPanesLeaveDescriptorsForAnAttach(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("--", "cat")
	limitDescriptors(t, h, 40)

	var last testkit.Result
	for opened := 0; last.Code == 0 && opened < 40; opened++ {
		last = h.Try("new", "--", "cat")
	}
	if !strings.Contains(last.Stderr, "out of descriptors") {
		t.Errorf("the last pane: %+v", last)
	}
	h.Attach().Type("heard")
	h.AwaitText(pane, "heard")
}
