// Package scale measures hailmux at ten times its usual size, beside the usual
// one. Run it with `task bench:scale`.
//
// panes_linux_test.go has many panes and terminals, turns_linux_test.go has many
// turns in one pane, and meter_linux_test.go says what a step costs.
package scale

import (
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
	"github.com/hailmux/hailmux/internal/testkit/usage"
)

// The server rests when it uses less than maxRestCPU in restCheckTime, which
// is long enough for the second copy of a stored file to be written.
const (
	restCheckTime = 600 * time.Millisecond
	maxRestCPU    = 2 * time.Millisecond
)

func TestMain(m *testing.M) { testkit.Main(m) }

// meter measures a home's keeper and server, with the children that they have
// reaped. Those are git, earlier servers, and the programs of closed panes.
type meter struct {
	*testkit.Home
	b *testing.B
	// keepers has those that have ended too, so that the counts never go down.
	keepers []int
	server  int
}

func newMeter(b *testing.B) *meter {
	// A keeper that ends then stays as a zombie of ours, whose counts can be read.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(0, "ns/op")
	return &meter{Home: testkit.New(b), b: b}
}

func (m *meter) start() {
	m.Run("server", "start")
	server, keeper := m.Server()
	m.server = server.PID
	m.keepers = append(m.keepers, keeper.PID)
}

func (m *meter) restart() {
	m.Run("server", "restart")
	server, _ := m.Server()
	m.server = server.PID
}

func (m *meter) processes() []int { return append([]int{m.server}, m.keepers...) }

// step does something some times, and reports the means. The CPU time and the
// bytes include all that follows from it, until the server rests again.
func (m *meter) step(name string, times int, do func()) {
	m.awaitRest()
	before := usage.Of(m.processes()...)
	began := time.Now()
	for range times {
		do()
	}
	took := time.Since(began)
	m.awaitRest()
	used := usage.Of(m.processes()...).Since(before)

	m.b.ReportMetric(millis(took)/float64(times), name+"-ms")
	m.b.ReportMetric(millis(used.CPU+used.ChildCPU)/float64(times), name+"-cpu-ms")
	m.b.ReportMetric(float64(used.Written)/1e3/float64(times), name+"-kB")
}

func (m *meter) awaitRest() {
	m.Eventually("the server rests", func() bool {
		before := usage.CPU(m.processes()...)
		time.Sleep(restCheckTime)
		return usage.CPU(m.processes()...)-before < maxRestCPU
	})
}

func (m *meter) reportMemory(name string) {
	m.b.ReportMetric(usage.Megabytes(m.processes()...), name+"-MB")
}

// turn has a simulated agent answer one prompt.
func (m *meter) turn(pane string) {
	sent := call(m, api.Send, api.SendParams{Pane: pane, Text: "[long 5]"})
	call(m, api.Result, api.ResultParams{Pane: pane, Turn: sent.ID, Wait: true})
}

// call makes a call that must succeed.
func call[P, R any](m *meter, method api.Method[P, R], params P) R {
	result, err := testkit.Call(m.Home, method, params)
	if err != nil {
		m.b.Fatalf("%s: %v", method.Name, err)
	}
	return result
}

func millis(d time.Duration) float64 { return d.Seconds() * 1e3 }
