// Package agents lists the agents that hailmux supports.
package agents

import (
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/claude"
	"github.com/hailmux/hailmux/internal/agent/codebuddy"
	"github.com/hailmux/hailmux/internal/agent/codex"
)

// All returns every adapter, in the order in which they are offered.
func All() []agent.Adapter {
	return []agent.Adapter{
		claude.Adapter{},
		codex.Adapter{},
		codebuddy.Adapter{},
	}
}

// Named returns the adapter with that name, or nil.
func Named(name string) agent.Adapter {
	for _, a := range All() {
		if a.Name() == name {
			return a
		}
	}
	return nil
}

// Names returns the name of every agent.
func Names() []string {
	var names []string
	for _, a := range All() {
		names = append(names, a.Name())
	}
	return names
}

// ReportedError is the envelope's status for a failure that any agent itself
// reported. Scripts know it by the name of the first.
const ReportedError = "claude_error"
