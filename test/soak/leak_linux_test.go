//go:build real || soak

package soak

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// usage is what the server and the keeper hold.
type usage struct{ Goroutines, Descriptors, HeapKB, ResidentKB int }

func measure(t *testing.T, h *testkit.Home) usage {
	server, keeper := h.Server()
	status, err := testkit.Call(h, api.Usage, api.Nothing{})
	if err != nil {
		t.Fatal(err)
	}
	u := usage{Goroutines: status.Goroutines, HeapKB: int(status.HeapBytes >> 10)}
	for _, pid := range []int{server.PID, keeper.PID} {
		open, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
		_, after, _ := strings.Cut(h.Read(fmt.Sprintf("/proc/%d/status", pid)), "RssAnon:")
		var kb int
		_, _ = fmt.Sscan(after, &kb)
		u.Descriptors, u.ResidentKB = u.Descriptors+len(open), u.ResidentKB+kb
	}
	return u
}

func open(t *testing.T, h *testkit.Home, spec api.Spec) string {
	spec.Env, spec.Cwd = h.Env, h.Project
	opened, err := testkit.Call(h, api.Open, spec)
	if err != nil {
		t.Fatal(err)
	}
	return opened.Pane.ID
}

var talker = api.Spec{Command: []string{"sh", "-c", "seq 100; exec cat"}}

func TestPanesAndAttachesLeaveNothingBehind(t *testing.T) {
	h := testkit.New(t)
	h.Open("--name", "anchor", "--", "cat")
	cycle := func(i int) {
		spec := talker
		if i%4 == 0 {
			spec = api.Spec{Agent: "claude"}
		}
		pane := open(t, h, spec)
		h.Await(pane, api.StateIdle)
		if _, err := testkit.Call(h, api.Close, api.CloseParams{Pane: pane}); err != nil {
			t.Fatal(err)
		}
		term := h.Attach()
		term.Await("anchor")
		if i%2 == 0 {
			term.Detach()
		}
		term.HangUp()
		term.Exit()
	}
	for i := range 4 { // for what is set up once
		cycle(i)
	}
	before := measure(t, h)
	for i := range cycles {
		cycle(i)
	}
	// The slack is for the bounded lists of closed panes and recent events.
	const slackKB = 1024
	var after usage
	defer func() { t.Logf("%d panes and %d attaches: from %+v to %+v", cycles, cycles, before, after) }()
	h.Eventually("goroutines, descriptors and memory should return", func() bool {
		after = measure(t, h)
		return after.Goroutines <= before.Goroutines && after.Descriptors <= before.Descriptors && after.HeapKB <= before.HeapKB+slackKB
	})
}

func TestManyPanesCostNoMoreEachThanFew(t *testing.T) {
	h := testkit.New(t)
	h.Open("--", "cat")
	base, count := measure(t, h), 0
	each := func(panes int) (heapKB float64) {
		for ; count < panes; count++ {
			h.AwaitText(open(t, h, talker), "100")
		}
		u := measure(t, h)
		per := func(now, was int) float64 { return float64(now-was) / float64(panes) }
		t.Logf("%d panes, each: %.0f kB of heap, %.0f kB resident, %.1f goroutines, %.1f descriptors", panes,
			per(u.HeapKB, base.HeapKB), per(u.ResidentKB, base.ResidentKB), per(u.Goroutines, base.Goroutines), per(u.Descriptors, base.Descriptors))
		return per(u.HeapKB, base.HeapKB)
	}
	const noiseKB = 200.0 / fewPanes
	if few, many := each(fewPanes), each(10*fewPanes); many > few+noiseKB {
		t.Errorf("a pane costs %.0f kB among few, and %.0f kB among many", few, many)
	}
}
