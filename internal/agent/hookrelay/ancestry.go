package hookrelay

import (
	"os"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// ancestors is taken by the hook, since its parents may be gone before a server reads it.
func ancestors(agents agent.Registry) []api.Process {
	var line []api.Process
	for _, info := range proc.Ancestors(os.Getppid()) {
		p := api.Process{PID: info.PID, Session: info.Session}
		if a, args := agents.Recognise(proc.Args(info.PID)); a != nil {
			p.Agent, p.Interactive = a.Name, a.Program.Interactive(args)
		}
		line = append(line, p)
	}
	return line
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
func Trace(line []api.Process, root int) Origin {
	var origin Origin
	for i, p := range line {
		switch {
		case p.Agent == "":
		case origin.Agent == nil, origin.Agent == &line[i-1] && launches(p, line[i-1]):
			origin.Agent = &line[i]
		default:
			origin.Nested = true
		}
		if p.PID == root {
			origin.Inside = true
			break
		}
	}
	return origin
}

// launches reports whether parent is only the launcher of child, as npm's scripts are.
func launches(parent, child api.Process) bool {
	parent.PID = child.PID
	return parent == child
}
