package observe

import (
	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// Detect calls found for each status sequence or title on a terminal that only
// one of the agents would send. It is how an agent that fires no hooks is
// noticed in a shell. The terminal's output waits for found.
func Detect(terminal *engine.Terminal, adapters agent.Registry, found func(*agent.Agent)) (stop func()) {
	return terminal.Listen(func(e engine.Event) {
		defer survive()
		for _, adapter := range adapters {
			if betrays(e, adapter) {
				found(adapter)
				return
			}
		}
	})
}

func betrays(e engine.Event, signals *agent.Agent) bool {
	switch e.Kind {
	case engine.EventTitle:
		return signals.ReadTitle(e.Text).Own
	case engine.EventStatus:
		report, ok := signals.ReadReport(parseSequence(e.Text))
		return ok && report.State != api.StateStarting
	}
	return false
}
