//go:build real

package real

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/testkit"
)

// BenchmarkRemoteEcho times a key's echo from another host, through hailmux
// and through plain ssh, in turns.
func BenchmarkRemoteEcho(b *testing.B) {
	far, near := testkit.New(b), testkit.New(b)
	sshd := far.ServeSSH("")
	near.Configure(sshd.Host("far"))
	program := far.Script("echo", "echo ready; exec cat")
	terminals := map[string]*testkit.Terminal{
		"hailmux": near.Attach("new", "--attach", "--host", "far", "--", program),
		"ssh":     near.Terminal(testkit.Window{}, near.Program("ssh", append(sshd.Args, "-tt", sshd.Destination, program)...)),
	}
	delays := map[string][]time.Duration{}
	for _, term := range terminals {
		term.Await("ready")
	}
	for b.Loop() {
		for name, term := range terminals {
			time.Sleep(20 * time.Millisecond) // as between a person's keys
			delays[name] = append(delays[name], echo(term))
		}
	}
	for name, all := range delays {
		slices.Sort(all)
		b.ReportMetric(float64(all[len(all)/2].Microseconds())/1000, name+"-p50-ms")
	}
	b.ReportMetric(0, "ns/op")
}

func echo(term *testkit.Terminal) time.Duration {
	const key = "Ѫ"
	before, shown := strings.Count(term.Text(), key), make(chan time.Time, 1)
	defer term.Engine.Watch(func() {
		if now := time.Now(); strings.Count(term.Text(), key) > before && len(shown) == 0 {
			shown <- now
		}
	})()
	began := time.Now()
	term.Type(key)
	return (<-shown).Sub(began)
}
