package agent

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/sys/atomicfile"
)

// maxInstructions keeps standing instructions under Linux's limit for one argument.
const maxInstructions = 100 << 10

// Launch describes one start of an agent. Empty fields leave the agent's own default.
type Launch struct {
	Command []string // a wrapper or another path, with its own arguments; empty to search PATH
	Env     []string // the environment that the process would get, PATH included
	Cwd     string   // where it will run
	Args    []string // the user's arguments, with any permission mode

	Model  string
	Effort string
	Resume string // the session to continue
	Fork   bool   // continue it as a new session

	Instructions string
	MCP          map[string]MCPServer
	OnlyMCP      bool // leave out the user's other MCP servers
	Bypass       bool // skip permission prompts
	SafeTools    bool // remove a bypass, wherever it came from

	Binary  string   // hailmux's private binary, which the hooks run; empty for no hooks
	Dir     string   // a folder of this pane's own, for plugin and secret files; made if missing
	Without []string // wiring that this version of the agent has rejected
}

// Plan is how to start a process.
type Plan struct {
	Argv     []string // Argv[0] is the executable's path
	Env      []string // KEY=VALUE, to set over [Launch.Env]
	Warnings []string
}

// Environ returns env with the plan's variables set over it.
func (p Plan) Environ(env []string) []string { return SetEnv(env, p.Env...) }

// Prepare plans a launch. It writes files only under l.Dir.
func Prepare(a *Agent, l Launch) (Plan, error) {
	if err := l.check(); err != nil {
		return Plan{}, err
	}
	executable, err := l.executable(a)
	if err != nil {
		return Plan{}, err
	}
	program := a.Program
	args := program.Parse(l.Args)
	var wrapperArgs Args
	if len(l.Command) > 0 {
		wrapperArgs = program.parseWrapper(l.Command[1:])
	}

	if l.SafeTools {
		if program.Bypasses == nil {
			return Plan{}, fmt.Errorf("--safe-tools cannot be used with %s: hailmux does not know the flags that bypass its permission checks", a.Name)
		}
		l.Bypass = false
		args = args.Drop(program.Bypasses)
		wrapperArgs = wrapperArgs.Drop(program.Bypasses)
		if err := program.checkSafe(wrapperArgs); err != nil {
			return Plan{}, err
		}
		if program.Guard != nil {
			args = program.Guard(a.Home(l.Env), l.Cwd, args)
		}
	}
	if program.HasBypass(wrapperArgs) || program.HasBypass(args) {
		l.Bypass = false // An agent may refuse a second one.
	}
	if l.Resume != "" {
		args = args.DropFlags(program.Session)
	}

	plan, err := a.compose(l, args)
	if err != nil {
		return Plan{}, fmt.Errorf("cannot prepare %s: %w", a.Label, err)
	}
	plan.Argv = slices.Concat([]string{executable}, wrapperArgs.Words(), plan.Argv)
	plan.Env = slices.Concat(program.Env, plan.Env)
	if program.Warnings != nil {
		plan.Warnings = append(plan.Warnings, program.Warnings(l, args)...)
	}
	return plan, nil
}

// compose adds hailmux's hooks and the settings of l to the user's arguments.
func (a *Agent) compose(l Launch, args Args) (Plan, error) {
	if a.Program.Compose != nil {
		return a.Program.Compose(a, l, args)
	}
	args, env, err := a.wirePlugin(l, args)
	if err != nil {
		return Plan{}, err
	}
	args, err = a.Program.Flags.add(l, args)
	if err != nil {
		return Plan{}, err
	}
	return Plan{Argv: args.Words(), Env: env}, nil
}

// checkSafe fails if a bypass may remain after those among the arguments were
// dropped, such as one inside the script of `sh -c`.
func (p Program) checkSafe(wrapperArgs Args) error {
	for _, word := range wrapperArgs.Words() {
		if p.HasBypass(p.parseWrapper(strings.Fields(word))) {
			return fmt.Errorf("--safe-tools cannot take the bypass out of %q; use the profile's bypass_permissions instead", word)
		}
	}
	return nil
}

func (l Launch) check() error {
	if len(l.Instructions) > maxInstructions {
		return fmt.Errorf("the instructions are over %d KiB; move them into a file that the agent reads", maxInstructions>>10)
	}
	for _, value := range []string{l.Model, l.Effort, l.Resume} {
		if strings.HasPrefix(value, "-") {
			return fmt.Errorf("%q is no model, effort or session; put flags for the agent after --", value)
		}
	}
	for name, server := range l.MCP {
		if (server.Command == "") == (server.URL == "") {
			return fmt.Errorf("MCP server %q needs either a command or a url; mend its profile", name)
		}
	}
	return nil
}

func (l Launch) forks() bool { return l.Fork && l.Resume != "" }

// executable returns the path of the program to run: the wrapper, or else the agent.
func (l Launch) executable(a *Agent) (string, error) {
	if len(l.Command) == 0 {
		return Find(a, l.Env)
	}
	name := l.Command[0]
	if strings.Contains(name, "/") && !filepath.IsAbs(name) {
		name = filepath.Join(l.Cwd, name)
	}
	path := Locate(name, l.Env)
	if path == "" {
		return "", fmt.Errorf("cannot run %q as %s: no such executable; check the profile's command", l.Command[0], a.Label)
	}
	return path, nil
}

// writeJSON stores a value where only the user can read it, since it may hold secrets.
func writeJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return atomicfile.Ensure(path, data, 0o600)
}
