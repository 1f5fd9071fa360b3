//go:build real

// Package agents measures hailmux beside tmux while real agents stream their
// answers, and then while they rest. Run it with `task bench:agents`. It needs Linux.
//
// agents_test.go says what is measured, and multiplexers_test.go drives the two.
package agents

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/testkit"
	"github.com/hailmux/hailmux/internal/testkit/usage"
)

const (
	streamTime = 12 * time.Second
	// turnTime also has room for the start and the end of the turns.
	turnTime = streamTime + 2*time.Second
	restTime = 6 * time.Second
	// settleTime lets the work of one step end before the next is measured.
	settleTime = time.Second
)

var (
	agents = []string{"claude", "codex", "claude", "codex", "claude", "codex"}
	window = testkit.Window{Cols: 200, Rows: 50}
)

func TestMain(m *testing.M) { testkit.Main(m) }

// figures are one run's results, by their units.
type figures map[string]float64

// BenchmarkSixAgents runs the two multiplexers in turns, and reports the medians
// of each figure and of its ratio within a turn.
func BenchmarkSixAgents(b *testing.B) {
	samples := map[string][]float64{}
	for b.Loop() {
		theirs := measure(b, startTmux)
		ours := measure(b, startHailmux)
		for unit := range ours {
			samples[unit+"/tmux"] = append(samples[unit+"/tmux"], theirs[unit])
			samples[unit+"/hailmux"] = append(samples[unit+"/hailmux"], ours[unit])
			if theirs[unit] > 0 {
				samples[unit+"/ratio"] = append(samples[unit+"/ratio"], ours[unit]/theirs[unit])
			}
		}
	}
	for unit, values := range samples {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], unit)
	}
	b.ReportMetric(0, "ns/op")
}

func measure(b *testing.B, start func(*testing.B, *testkit.Home) multiplexer) figures {
	h := testkit.NewReal(b)
	mux := start(b, h)
	defer mux.stop()
	awaitAll := func(what string, texts ...string) {
		for _, pane := range mux.panes {
			h.Eventually(pane+" "+what, func() bool {
				screen := mux.read(pane)
				return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(screen, text) })
			})
		}
	}
	pressInAll := func(keys string) {
		for _, pane := range mux.panes {
			mux.press(pane, keys)
		}
	}

	awaitAll("has started", "shortcuts", "manual mode")
	time.Sleep(settleTime)
	prompt := fmt.Sprintf("[slow %g]", streamTime.Seconds())
	pressInAll(prompt)
	awaitAll("has the prompt", prompt)
	time.Sleep(settleTime)

	before := usage.Of(mux.processes...)
	pressInAll("Enter")
	time.Sleep(turnTime)
	awaitAll("has answered", "slow done")
	time.Sleep(settleTime)
	answered := usage.Of(mux.processes...)
	time.Sleep(restTime)
	streaming := answered.Since(before)
	resting := usage.Of(mux.processes...).Since(answered)

	return figures{
		"stream-cpu-ms":       streaming.CPU.Seconds() * 1e3,
		"stream-child-cpu-ms": streaming.ChildCPU.Seconds() * 1e3,
		"stream-wakeups":      float64(streaming.Wakeups),
		"rest-cpu-ms":         resting.CPU.Seconds() * 1e3,
		"rest-wakeups":        float64(resting.Wakeups),
		"MB":                  usage.Megabytes(mux.processes...),
	}
}
