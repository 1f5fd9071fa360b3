package agent

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/hailmux/hailmux/internal/api"
)

// MaxArgument keeps a text under Linux's limit for one argument.
const MaxArgument = 100 << 10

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
	Cut    string // where that fork ends, if not at the session's end; see [Forking]
	// Last has the permission mode that the session had last, which replaces any in Args.
	Last SessionSettings
	// Print, if set, has the agent read a prompt on stdin and report in JSON Lines.
	Print *Print

	Instructions string
	MCP          map[string]MCPServer
	OnlyMCP      bool // leave out the user's other MCP servers
	Bypass       bool // skip permission prompts
	SafeTools    bool // keep permission checks on, or refuse to start
	AgentView    bool // leave the [AgentView] on
	Meter        bool // have it report the session's cost
	// Trusted is a project whose trust dialog will be accepted.
	Trusted string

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

// Prepare plans a launch. It writes files only under l.Dir, and may run the
// agent to ask for its settings; see [Asker].
func Prepare(a *Agent, l Launch) (Plan, error) {
	if a.Mistake != nil {
		return Plan{}, api.Errorf(api.CodeUsage, "%v", a.Mistake)
	}
	if err := l.check(); err != nil {
		return Plan{}, err
	}
	if l.Print != nil && a.PrintMode.Launch == nil {
		return Plan{}, api.Errorf(api.CodeUsage, "%s has no print mode; run it in a pane instead", a.Name)
	}
	c, err := newCommandLine(a, l)
	if err != nil {
		return Plan{}, err
	}
	program := a.Program
	if err := c.settle(); err != nil {
		return Plan{}, err
	}

	plan, err := c.compose()
	if err != nil {
		return Plan{}, fmt.Errorf("cannot prepare %s: %w", a.Label, err)
	}
	plan.Argv = slices.Concat([]string{c.executable}, c.wrapper.Words(), plan.Argv)
	if !l.AgentView {
		plan.Env = slices.Concat(program.AgentView.Off, plan.Env)
	}
	if program.Warnings != nil {
		plan.Warnings = program.Warnings(c.args)
	}
	if program.Flags.KeepsModel && l.Resume != "" && l.Model != "" {
		plan.Warnings = append(plan.Warnings, a.whyModelStays()+".")
	}
	return plan, nil
}

// commandLine is a launch on its way to a plan.
type commandLine struct {
	Launch
	agent      *Agent
	executable string
	wrapper    Args // the wrapper's own
	args       Args
}

func newCommandLine(a *Agent, l Launch) (*commandLine, error) {
	executable, err := l.executable(a)
	if err != nil {
		return nil, err
	}
	c := &commandLine{Launch: l, agent: a, executable: executable, args: a.Program.Parse(l.Args)}
	if len(l.Command) > 0 {
		c.wrapper = a.Program.parseWrapper(l.Command[1:])
	}
	return c, nil
}

// settle decides on the permissions, the session and print mode.
func (c *commandLine) settle() error {
	program := c.agent.Program
	if c.Resume != "" {
		c.args = c.args.DropFlags(program.Session)
	}
	if c.Cut != "" {
		if err := c.resumeFromCopy(); err != nil {
			return err
		}
	}
	if err := c.restoreMode(); err != nil {
		return err
	}
	if c.SafeTools {
		if err := c.secure(); err != nil {
			return err
		}
	}
	if program.HasBypass(c.wrapper) || program.HasBypass(c.args) {
		c.Bypass = false // An agent may refuse a second one.
	}
	if flag := program.Flags.Instructions; c.Instructions != "" && c.wrapper.Has(flag) {
		// The agent reads the flag once, so the wrapper's text joins the profile's.
		c.Instructions = c.wrapper.Last(flag) + "\n\n" + c.Instructions
		c.wrapper = c.wrapper.DropFlags(flag)
	}
	if c.Print != nil {
		c.Args = c.args.Words()
		c.Launch = c.agent.PrintMode.Launch(c.Launch, *c.Print)
		c.args = program.Parse(c.Args)
	}
	return nil
}

// compose adds hailmux's hooks and the launch's settings to the user's arguments.
func (c *commandLine) compose() (Plan, error) {
	a := c.agent
	if a.Program.Compose != nil {
		return a.Program.Compose(a, c.Launch, c.args, c.ask)
	}
	args, env, err := a.wirePlugin(c.Launch, c.args)
	if err != nil {
		return Plan{}, err
	}
	args, err = a.Program.Flags.add(c.Launch, args)
	if err != nil {
		return Plan{}, err
	}
	if flag := a.Program.Flags.SessionID; flag != "" && !args.Has(a.Program.Session) && !c.wrapper.Has(a.Program.Session) {
		args = args.Set(flag, uuid.NewString())
	}
	return a.wire(c.Launch, Plan{Argv: args.Words(), Env: env})
}

func (l Launch) check() error {
	if len(l.Instructions) > MaxArgument {
		return fmt.Errorf("the instructions are over %d KiB; move them into a file that the agent reads", MaxArgument>>10)
	}
	for _, value := range []string{l.Model, l.Effort, l.Resume, l.Last.Mode} {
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
