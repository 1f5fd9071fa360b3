//go:build real

// Package soak gives the real Claude Code and Codex a seeded mix of prompts,
// answers and interrupts. It then checks hailmux's word against two things that
// hailmux has no part in: the marks that commands leave, and the agents' transcripts.
//
//	soak_test.go    the panes, the load and the figures
//	driver_test.go  a script that works one pane, and keeps a record of it
//	scenes_test.go  what the script does
//	audit_test.go   the record against the marks and the transcript
package soak

import (
	"flag"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/testkit"
)

var (
	agents  = flag.Int("agents", 4, "panes, half of them Claude Code and half Codex")
	actions = flag.Int("actions", 120, "prompts, answers and interrupts in all")
	seed    = flag.Uint64("seed", 1, "chooses the scenes")
	busy    = flag.Bool("busy", false, "keep every core busy meanwhile")
)

// Fewer than one in this many actions may be unconfirmed or not sent.
const actionsPerDoubt = 200

// Each size goes to one pane of each agent.
var sizes = []string{"100x30", "83x10", "60x20", "120x40"}

func TestMain(m *testing.M) { testkit.Main(m) }

func TestSoak(t *testing.T) {
	h := testkit.NewReal(t)
	h.Write("marks/.keep", "")
	var drivers []*driver
	for n := range *agents {
		agent := []string{"claude", "codex"}[n%2]
		pane := h.Open(agent, "--size", sizes[n/2%len(sizes)])
		drivers = append(drivers, newDriver(t, h, agent, pane, uint64(n)))
	}
	if *busy {
		for range runtime.NumCPU() {
			h.Start(h.Program("sh", "-c", "while :; do :; done"))
		}
	}

	began := time.Now()
	var running sync.WaitGroup
	for _, d := range drivers {
		running.Go(func() { d.play(*actions / *agents) })
	}
	running.Wait()
	took := time.Since(began).Round(time.Second)

	total := figures{}
	for _, d := range drivers {
		d.audit()
		for name, count := range d.figures {
			total[name] += count
		}
	}
	t.Logf("seed %d, %d agents, %d actions in %s: %v", *seed, *agents, total.actions(), took, total)
	if doubts := total[unconfirmed] + total[notSent]; doubts*actionsPerDoubt >= total.actions() {
		t.Errorf("%d of %d actions were unconfirmed or not sent", doubts, total.actions())
	}
}

// figures counts what was done, and what came of it.
type figures map[string]int

const (
	prompts     = "prompts"
	answers     = "answers"
	interrupts  = "interrupts"
	marks       = "marks"
	unconfirmed = "unconfirmed"
	notSent     = "not-sent"
)

func (f figures) actions() int { return f[prompts] + f[answers] + f[interrupts] }
