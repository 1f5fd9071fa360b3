package scale

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
	"github.com/hailmux/hailmux/internal/testkit/usage"
)

const (
	// repeats is how often a small step is done.
	repeats  = 10
	idleTime = 5 * time.Second
)

// BenchmarkPanes takes a server through its life. One of its panes is a simulated agent, and the rest are shells.
func BenchmarkPanes(b *testing.B) {
	for _, size := range []struct{ panes, terminals int }{{20, 2}, {200, 2}, {20, 20}, {200, 20}} {
		b.Run(fmt.Sprintf("panes=%d,terminals=%d", size.panes, size.terminals), func(b *testing.B) {
			for b.Loop() {
				live(newMeter(b), size.panes, size.terminals)
			}
		})
	}
}

func live(m *meter, paneCount, terminalCount int) {
	m.start()
	var shells []string
	openShell := func() { shells = append(shells, call(m, api.Open, api.Spec{Cwd: m.Project}).Pane.ID) }
	for range paneCount - 1 {
		openShell()
	}
	agent := m.Open("claude")
	var terminal *testkit.Terminal
	m.step("attach", terminalCount, func() { terminal = m.AttachIn(testkit.Window{Cols: 200, Rows: 50}, "attach", shells[0]) })

	m.step("key", 5*repeats, func() { echo(terminal) })
	m.step("ls", repeats, func() { m.Run("ls") })
	m.step("turn", repeats, func() { m.turn(agent) })
	m.reportIdleCPU()
	m.reportMemory("server")
	m.step("open", repeats, openShell)
	m.step("close", repeats, func() {
		call(m, api.Close, api.CloseParams{Pane: shells[len(shells)-1]})
		shells = shells[:len(shells)-1]
	})

	m.step("restart", 1, m.restart)
	m.step("stop", 1, func() { m.Run("server", "stop", "--force") })
	m.step("start", 1, m.start)
	m.step("exit-all", 1, func() {
		for _, pane := range m.Panes() {
			if pane.PID != nil {
				m.Identify(*pane.PID).Signal(syscall.SIGHUP)
			}
		}
		m.Eventually("only the agent is left", func() bool { return len(m.Panes()) == 1 })
	})
}

// echo types a key at a shell's prompt, and waits to see it.
func echo(terminal *testkit.Terminal) {
	const key = "Ѫ"
	before := strings.Count(terminal.Text(), key)
	terminal.Type(key)
	terminal.Until("the key shows", func(screen string) bool { return strings.Count(screen, key) > before })
}

func (m *meter) reportIdleCPU() {
	before := usage.CPU(m.processes()...)
	time.Sleep(idleTime)
	m.b.ReportMetric(millis(usage.CPU(m.processes()...)-before), "idle-cpu-ms")
}
