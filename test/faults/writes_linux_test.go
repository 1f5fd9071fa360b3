//go:build faults

package faults

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
	"github.com/hailmux/hailmux/internal/testkit/usage"
)

// writtenDuring counts the bytes that the server writes, to its sockets too.
func writtenDuring(h *testkit.Home, do func()) int {
	server, _ := h.Server()
	before := usage.Of(server.PID)
	do()
	return int(usage.Of(server.PID).Since(before).Written)
}

func TestALongAnswerIsNotWrittenAgainWithEachChange(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	answer := h.Run("send", pane, "[long 20000]", "--wait")
	good := h.Dirs.State + "/panes/" + pane + ".good"
	rename := func(name string) {
		if _, err := testkit.Call(h, api.Rename, api.RenameParams{Pane: pane, Name: name}); err != nil {
			t.Fatal(err)
		}
		h.Eventually("the good copy has the name", func() bool { return strings.Contains(h.Read(good), name) })
	}
	h.Run("history", "sync", "--keep")
	rename("settled")

	written := writtenDuring(h, func() {
		for n := range 3 {
			rename(fmt.Sprint("renamed-", n))
		}
	})

	if written > 2*len(answer) { // Each whole copy of the record would be more.
		t.Errorf("three new names beside an answer of %d bytes wrote %d", len(answer), written)
	}
	h.CrashServer()
	if got := h.Pane(pane); got.Name != "renamed-2" || h.Run("result", pane) != answer {
		t.Errorf("after a crash the pane is named %q, or its answer has changed", got.Name)
	}
}

func TestForgettingLeavesNoByteOfALongAnswer(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	h.Run("send", pane, "[say "+strings.Repeat("a long answer, ", 500)+planted+"]", "--wait")
	awaitHolders(t, h, "panes/"+pane+".good")
	described := h.Await(pane, api.StateDone)
	quit(h, described)

	h.Run("history", "forget", string(described.SessionID))
	holdsNothing(t, h)
}

func TestDotsAfterALongScrollbackWriteOnlyThemselves(t *testing.T) {
	t.Parallel()
	const scrollbackBytes = 10_000 * 100
	h := testkit.New(t)
	pane := h.Run("new", "--", h.Script("dots", `seq -f '%099.0f' 10000; echo full; read key
for n in $(seq 20); do printf .; sleep 0.1; done; echo printed >done; exec cat`))
	h.AwaitText(pane, "full")

	written := writtenDuring(h, func() {
		h.Run("keys", pane, "Enter")
		h.Eventually("the dots are printed", func() bool { return h.Read("done") != "" })
	})

	if written > scrollbackBytes/10 {
		t.Errorf("twenty dots wrote %d bytes", written)
	}
	h.CrashServer()
	h.AwaitText(pane, "full\n\n"+strings.Repeat(".", 20))
}
