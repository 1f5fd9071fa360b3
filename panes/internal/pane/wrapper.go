package pane

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/text/lazy"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// maxWrapperSize is how much of a script is read to see whether it passes its arguments on.
const maxWrapperSize = 64 << 10

// describeStart notes how an agent was started from a shell: the command that
// the shell ran for it, which leads its job, and the environment of that command.
func (p *Pane) describeStart(entering *store.ShellAgent, shell int) {
	agents := p.shared.agents()
	a := agents.Named(entering.Agent)
	entering.Starter = entering.Process
	leader := jobLeader(entering.Process, shell)
	argv := proc.Args(leader.PID)
	switch script := wrapperScript(leader.PID, argv, a); {
	case len(argv) == 0 || isAgentItself(a, argv):
	case script != nil:
		entering.Starter = leader
		entering.Wrapper.Command = script
		entering.Args = a.Program.Kept(argv[len(script):])
	case agent.IsShell(argv[0]) && len(argv) > 1 && !strings.HasPrefix(argv[1], "-"):
		entering.Wrapper.Opaque = filepath.Base(argv[1])
	default:
		entering.Wrapper.Opaque = filepath.Base(argv[0])
	}
	if env := environOf(entering.Starter); len(env) > 0 {
		entering.Environment = launch.Keep(agents, env)
	} else {
		entering.Wrapper = launch.Wrapper{Opaque: "a command whose environment cannot be read"}
	}
}

// jobLeader returns the first process of the job that a process is part of.
func jobLeader(process proc.ID, shell int) proc.ID {
	group, _ := syscall.Getpgid(process.PID)
	for _, ancestor := range proc.Ancestors(process.PID) {
		if ancestor.PID == group && group != shell {
			return ancestor.ID
		}
	}
	return process
}

// isAgentItself reports whether a command line is the agent's, that of its
// runtime, or that of a command of hailmux's that stands in for it.
func isAgentItself(a *agent.Agent, argv []string) bool {
	names := func(word string) bool {
		file := filepath.Base(word)
		return slices.Contains(a.Program.Commands, strings.TrimSuffix(file, filepath.Ext(file)))
	}
	isRuntime := agent.Names("node bun deno").Has(filepath.Base(argv[0]))
	standsIn := len(argv) > 2 && agent.Names("shim simulate").Has(argv[1])
	return names(argv[0]) || (isRuntime || standsIn) && slices.ContainsFunc(argv[1:], names)
}

// wrapperScript returns the shell and the script of a command line, if the script
// passes all of its arguments on to the agent. Any other may do harm if it runs again.
func wrapperScript(pid int, argv []string, a *agent.Agent) []string {
	if len(argv) < 2 || !agent.IsShell(argv[0]) || strings.HasPrefix(argv[1], "-") {
		return nil
	}
	path := argv[1]
	if !filepath.IsAbs(path) {
		path = filepath.Join(proc.Cwd(pid), path)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, maxWrapperSize))
	if !passesArguments(string(text), a) {
		return nil
	}
	return []string{argv[0], path}
}

// ownArguments finds a script that takes some of its arguments for itself.
var ownArguments = lazy.Regexp(`\bshift\b|\bgetopts?\b|\$\{?[1-9]`)

func passesArguments(script string, a *agent.Agent) bool {
	if ownArguments().MatchString(script) {
		return false
	}
	for line := range strings.Lines(strings.ReplaceAll(script, "\\\n", " ")) {
		before, _, passes := strings.Cut(line, `"$@"`)
		if passes && slices.ContainsFunc(a.Program.Commands, func(command string) bool { return strings.Contains(before, command) }) {
			return true
		}
	}
	return false
}
