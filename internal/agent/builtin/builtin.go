// Package builtin lists the agents that ship with hailmux. Only the main
// package imports it; every other package is given a registry.
package builtin

import (
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/claude"
	"github.com/hailmux/hailmux/internal/agent/codebuddy"
	"github.com/hailmux/hailmux/internal/agent/codex"
	"github.com/hailmux/hailmux/internal/agent/copilot"
	"github.com/hailmux/hailmux/internal/agent/gemini"
	"github.com/hailmux/hailmux/internal/agent/opencode"
	"github.com/hailmux/hailmux/internal/agent/pi"
)

// Agents returns a new registry of the built-in agents. The hook command calls
// it within an agent's turn, so it must stay cheap.
func Agents() agent.Registry {
	return agent.Registry{claude.New(), codex.New(), codebuddy.New(), gemini.New(), copilot.New(), opencode.New(), pi.New()}
}
