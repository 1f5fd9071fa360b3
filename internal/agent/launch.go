package agent

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/sys/atomicfile"
)

// ShimsVar names the folder of shims that stands first on a shell pane's PATH.
const ShimsVar = "HAILMUX_SHIMS"

// maxInstructions keeps standing instructions under Linux's limit for one argument.
const maxInstructions = 100 << 10

// Program describes an agent's executable and command line.
type Program struct {
	Commands []string // its names on PATH, the usual one first
	Install  string   // the command that installs it
	Models   []string // to offer; any other is passed on too
	Efforts  []string // to offer, lowest first
	Identity []string // variables that it exports to its children; a final * matches any ending
	DryRun   []string // a harmless subcommand that fails on wiring which it rejects, if it can reject any
	Plugin   Plugin   // how it loads hooks from a folder, if it can
	Syntax
	// Guard returns args with a flag that overrides a bypass in the agent's own settings, if they hold one.
	Guard func(home, cwd string, args Args) Args
	// Compose turns l into the agent's arguments and environment. args are the user's own.
	Compose func(a *Agent, l Launch, args Args) (Plan, error)
	// Rejected is optional; see [Agent.Rejected].
	Rejected func(output string) string
}

// Rejected returns the part of hailmux's wiring that a failed start complains
// of in output, or "". Launch again with it added to [Launch.Without].
func (a *Agent) Rejected(output string) string {
	if a.Program.Rejected == nil {
		return ""
	}
	return a.Program.Rejected(output)
}

func (a *Agent) compose(l Launch, args Args) (Plan, error) {
	if a.Program.Compose == nil {
		return Plan{Argv: args.Words()}, nil
	}
	return a.Program.Compose(a, l, args)
}

// Launch describes one start of an agent. Empty fields leave the agent's own default.
type Launch struct {
	Command []string // a wrapper or another path, with its own arguments; empty to search PATH
	Env     []string // the environment that the process would get, PATH included
	Cwd     string   // where it will run
	Args    []string // the user's arguments, with any permission mode

	Model, Effort string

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

// MCPServer is a server that is started by Command or reached at URL.
// Env and Headers may hold secrets, and never reach an argument list.
type MCPServer struct {
	Command string            `json:"command,omitempty" toml:"command"`
	Args    []string          `json:"args,omitempty" toml:"args"`
	Env     map[string]string `json:"env,omitempty" toml:"env"`
	URL     string            `json:"url,omitempty" toml:"url"`
	Headers map[string]string `json:"headers,omitempty" toml:"headers"`
}

// Plan is how to start a process.
type Plan struct {
	Argv     []string // Argv[0] is the executable's path
	Env      []string // KEY=VALUE, to set over [Launch.Env]
	Warnings []string
}

// Prepare plans a launch, writing files only under l.Dir.
func Prepare(a *Agent, l Launch) (Plan, error) {
	program := a.Program
	if err := l.check(); err != nil {
		return Plan{}, err
	}
	command, err := l.resolve(a)
	if err != nil {
		return Plan{}, err
	}
	args, wrapper := program.Parse(l.Args), program.parseWrapper(command[1:])
	if l.SafeTools {
		args, wrapper = args.Drop(program.IsBypass), wrapper.Drop(program.IsBypass)
		for _, word := range wrapper.Words() { // such as the script of sh -c
			if slices.ContainsFunc(program.parseWrapper(strings.Fields(word)), program.IsBypass) {
				return Plan{}, fmt.Errorf("--safe-tools cannot take the bypass out of %q; use the profile's bypass_permissions instead", word)
			}
		}
		if program.Guard != nil {
			args = program.Guard(a.Home(l.Env), l.Cwd, args)
		}
	}
	if l.SafeTools || slices.ContainsFunc(slices.Concat(wrapper, args), program.IsBypass) {
		l.Bypass = false
	}
	if l.Resume != "" {
		args = args.Drop(func(arg Arg) bool { return arg.Is(program.Session) })
	}
	plan, err := a.compose(l, args)
	if err != nil {
		return Plan{}, fmt.Errorf("cannot prepare %s: %w", a.Label, err)
	}
	plan.Argv = slices.Concat(command[:1], wrapper.Words(), plan.Argv)
	return plan, nil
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

// resolve returns the command to run, with its executable as a path.
func (l Launch) resolve(a *Agent) ([]string, error) {
	if len(l.Command) == 0 {
		path, err := Find(a, l.Env)
		return []string{path}, err
	}
	name := l.Command[0]
	if strings.Contains(name, "/") && !filepath.IsAbs(name) {
		name = filepath.Join(l.Cwd, name)
	}
	path := Locate(name, l.Env)
	if path == "" {
		return nil, fmt.Errorf("cannot run %q as %s: no such executable; check the profile's command", l.Command[0], a.Label)
	}
	return slices.Concat([]string{path}, l.Command[1:]), nil
}

// writeJSON stores v under l.Dir, for the user alone, and returns the file's path.
func (l Launch) writeJSON(name string, v any) (string, error) {
	data, err := json.Marshal(v)
	if err != nil {
		return "", err
	}
	path := filepath.Join(l.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, atomicfile.Ensure(path, data, 0o600)
}

// MCPFile writes l.MCP in the mcpServers format that several agents read, and returns its path.
func (l Launch) MCPFile() (string, error) {
	type typed struct {
		Type string `json:"type"`
		MCPServer
	}
	servers := map[string]typed{}
	for name, server := range l.MCP {
		servers[name] = typed{"stdio", server}
		if server.URL != "" {
			servers[name] = typed{"http", server}
		}
	}
	return l.writeJSON("mcp.json", map[string]any{"mcpServers": servers})
}
