package sim

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sim/claude"
	"github.com/hailmux/hailmux/internal/sim/codebuddy"
	"github.com/hailmux/hailmux/internal/sim/codex"
	"github.com/hailmux/hailmux/internal/sim/dialect"
)

// dialectOf returns the table of an agent. An agent need not have one.
func dialectOf(a *agent.Agent) (dialect.Dialect, error) {
	switch a.Name {
	case "claude":
		return claude.Dialect(), nil
	case "codex":
		return codex.Dialect(), nil
	case "codebuddy":
		return codebuddy.Dialect(), nil
	}
	return dialect.Dialect{}, fmt.Errorf("there is no simulation of %s", a.Name)
}

// Simulated returns those of the agents that can be imitated.
func Simulated(agents agent.Registry) agent.Registry {
	var simulated agent.Registry
	for _, a := range agents {
		if _, err := dialectOf(a); err == nil {
			simulated = append(simulated, a)
		}
	}
	return simulated
}

// Install writes a script into dir for each command of the simulated agents. The
// script runs the simulation in binary.
func Install(dir, binary string, agents agent.Registry) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for _, a := range Simulated(agents) {
		wrapper := fmt.Appendf(nil, "#!/bin/sh\nexec %s simulate %s \"$@\"\n", agent.ShellQuote(binary), a.Name)
		for _, command := range a.Program.Commands {
			if err := os.WriteFile(filepath.Join(dir, command), wrapper, 0o700); err != nil {
				return err
			}
		}
	}
	return nil
}
