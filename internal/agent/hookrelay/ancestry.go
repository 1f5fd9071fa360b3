package hookrelay

import (
	"os"
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// ancestors lists this process's parents, nearest first. The hook command does
// that itself, since they may be gone by the time that a server reads it.
func ancestors(agents agent.Registry) []api.Process {
	var processes []api.Process
	for _, info := range proc.Ancestors(os.Getppid()) {
		process := api.Process{PID: info.PID, Session: info.Session}
		if a, args := agents.Recognise(proc.Args(info.PID)); a != nil {
			process.Agent = a.Name
			process.Interactive = a.Program.Interactive(args)
		}
		processes = append(processes, process)
	}
	return processes
}

// Origin says where a hook came from, seen from a pane.
type Origin struct {
	// Inside is set if the pane's own process is among the hook's ancestors.
	// It is not when the agent runs in a container.
	Inside bool
	// Nested is set if the agent was itself run by an agent.
	Nested bool
	// Agent is the outermost process of the agent that fired the hook, if one was recognised.
	Agent *api.Process
}

// Trace follows a hook's ancestors up to root, the pane's process.
func Trace(ancestors []api.Process, root int) Origin {
	var origin Origin
	if i := slices.IndexFunc(ancestors, func(p api.Process) bool { return p.PID == root }); i >= 0 {
		origin.Inside = true
		ancestors = ancestors[:i+1]
	}
	i := slices.IndexFunc(ancestors, isAgent)
	if i < 0 {
		return origin
	}
	for i+1 < len(ancestors) && isLauncherOf(ancestors[i+1], ancestors[i]) {
		i++
	}
	origin.Agent = &ancestors[i]
	origin.Nested = slices.ContainsFunc(ancestors[i+1:], isAgent)
	return origin
}

func isAgent(p api.Process) bool { return p.Agent != "" }

// isLauncherOf reports whether parent only starts child, as npm's scripts do.
func isLauncherOf(parent, child api.Process) bool {
	return parent.Agent == child.Agent && parent.Session == child.Session && parent.Interactive == child.Interactive
}
