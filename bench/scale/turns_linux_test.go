package scale

import (
	"flag"
	"fmt"
	"testing"
)

var mostTurns = flag.Int("turns", 5000, "how many turns the pane has in the end")

// BenchmarkTurns gives one simulated agent a hundredth of its turns, then a
// tenth, then all. Each figure is named after the number of turns so far.
func BenchmarkTurns(b *testing.B) {
	for b.Loop() {
		m := newMeter(b)
		m.start()
		agent := m.Open("claude")
		done := 0
		for _, turns := range []int{*mostTurns / 100, *mostTurns / 10, *mostTurns} {
			name := fmt.Sprint(turns, "/")
			m.step(name+"turn", turns-done, func() { m.turn(agent) })
			done = turns
			m.reportMemory(name + "server")
			m.step(name+"restart", 1, m.restart)
		}
	}
}
