//go:build real

package real

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/testkit"
	"github.com/hailmux/hailmux/internal/testkit/usage"
)

func TestASuspendedAgentWakesAsItWas(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		c := openChat(t, testkit.NewReal(t), agent)
		c.says("[say first]", "first")
		process := c.Identify(*c.Pane(c.pane).PID)
		c.Run("suspend", c.pane)
		if screen := c.Screen(c.pane); process.Alive() || !strings.Contains(screen, "[say first]") {
			t.Fatalf("its process lives: %v; its screen is\n%s", process.Alive(), screen)
		}
		c.says("[recall]", "first prompt: [say first]")

		if agent == "codex" { // Until its first prompt, no hook names a new session.
			c.Try("send", c.pane, "/new", "--command", "--wait")
			c.Run("answer", c.pane, "1")
			c.Run("result", c.pane, "--wait")
			c.Fails(1, "a session that has had no prompt", "suspend", c.pane)
			turn := c.asks("[bg sleep 600]")
			c.Run("answer", c.pane, "allow")
			c.Run("result", c.pane, "--turn", turn, "--wait")
			c.Fails(1, "background job", "suspend", c.pane)
			return
		}
		c.Run("keys", c.pane, "later", "C-s")
		c.AwaitText(c.pane, "stashed")
		c.Fails(1, "draft", "suspend", c.pane)
		c.says("[cron 0 0 29 2 *]", "scheduled")
		c.Fails(1, "scheduled a prompt", "suspend", c.pane)
	})
}

// BenchmarkSuspend takes the memory of twenty agents that have had one turn,
// before and after they are suspended. It then wakes each, and times that beside its first start.
func BenchmarkSuspend(b *testing.B) {
	const agentCount = 20
	h := testkit.NewReal(b)
	h.Run("server", "start")
	agents := map[string]string{}
	times := map[string][]time.Duration{}
	for i := range agentCount {
		agent := []string{"claude", "codex"}[i%2]
		began := time.Now()
		opened, err := testkit.Call(h, api.Open, api.Spec{Agent: agent, Cwd: h.Path("")})
		if err != nil {
			b.Fatal(err)
		}
		pane := opened.Pane.ID
		untilIdle(b, h, pane)
		times[agent+"-start"] = append(times[agent+"-start"], time.Since(began))
		h.Run("send", pane, "[long 50]", "--wait")
		agents[pane] = agent
	}
	time.Sleep(30 * time.Second) // An agent gives some memory back once it rests.
	awake := megabytes(h.Processes())
	for b.Loop() {
		for pane := range agents {
			h.Run("suspend", pane)
		}
		b.ReportMetric(megabytes(h.Processes()), "suspended-MB")
		for pane, agent := range agents {
			began := time.Now()
			if _, err := testkit.Call(h, api.Wake, api.PaneRef{Pane: pane}); err != nil {
				b.Fatal(err)
			}
			untilIdle(b, h, pane)
			times[agent+"-wake"] = append(times[agent+"-wake"], time.Since(began))
		}
	}
	for name, all := range times {
		slices.Sort(all)
		b.ReportMetric(float64(all[len(all)/2].Milliseconds()), name+"-p50-ms")
	}
	b.ReportMetric(awake, "awake-MB")
	b.ReportMetric(0, "ns/op")
}

// untilIdle lets the server wait, since polling would round the time up.
func untilIdle(b *testing.B, h *testkit.Home, pane string) {
	if _, err := testkit.Call(h, api.Wait, api.WaitParams{Pane: pane, For: []api.State{api.StateIdle}}); err != nil {
		b.Fatal(err)
	}
}

func megabytes(processes []proc.ID) (total float64) {
	for _, id := range processes {
		total += usage.Megabytes(id.PID)
	}
	return total
}
