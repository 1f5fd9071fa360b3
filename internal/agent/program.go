package agent

import (
	"fmt"
	"slices"
	"strings"
)

// Program describes an agent's executable, and how to start it.
type Program struct {
	// Commands are its names on PATH, the usual one first.
	Commands []string
	// IsNamesake, if set, reports whether an executable with such a name is another program.
	IsNamesake func(path string) bool
	// Install is the command that installs it.
	Install string
	// Models and Efforts are offered to a person, the lowest effort first. Any
	// other value is passed on too.
	Models  []string
	Efforts []string
	// AgentView is set if it has one.
	AgentView AgentView
	// Identity lists the variables that it exports to its children, as patterns
	// for [path.Match]. A new pane does not inherit them.
	Identity []string

	Syntax
	Permissions Permissions
	Flags       Flags
	Plugin      Plugin
	Wiring      Wiring

	// Warnings says what will not work in a launch with the user's arguments.
	Warnings func(args Args) []string
	// Compose builds the arguments and the environment in place of Flags and
	// Plugin, for a command line that those cannot describe.
	Compose func(a *Agent, l Launch, args Args, ask Asker) (Plan, error)
	// Rejected reads the complaint of a failed start; see [Agent.Rejected].
	Rejected func(output string) string
	// Windows asks for the size of each model's context, where nothing tells that before a model's first response.
	Windows func(Asker) map[string]int
	// DryRun is a harmless subcommand that fails on wiring which the agent rejects.
	DryRun []string
}

// AgentView is an agent's own screen of several sessions. It takes a session out
// of its pane, so it is off unless the user asks for it. The zero value is none.
type AgentView struct {
	// Off is the environment that switches it off, as KEY=VALUE.
	Off []string
	// Why tells a person in one sentence that it is off, and for what reason.
	Why string
}

// Flags names the flag for each setting of a [Launch]. A launch that needs a
// flag which the agent lacks is refused.
type Flags struct {
	// These take a value. The first name is passed, and the others are its aliases.
	// A name that ends in = is joined to its value.
	Model        Names
	Effort       Names
	Resume       Names
	Instructions Names
	// SessionID gives a new session its id, and ForkFrom takes the session to fork in place of Resume.
	SessionID Names
	ForkFrom  Names
	// Prompt takes a first prompt, for an agent into which none is typed. It is "--" if that needs no flag.
	Prompt Names
	// MCPConfig takes the path of a file in the mcpServers format.
	MCPConfig Names
	// KeepsModel is true if a resumed session has its last model, whatever Model says.
	KeepsModel bool
	// OneMCPConfig is true if the agent reads only the last use of that flag.
	OneMCPConfig bool

	// These take no value.
	Fork    Names
	Bypass  Names
	OnlyMCP Names
}

// CommonFlags are the flags that several agents share.
func CommonFlags() Flags {
	return Flags{
		Model:        "--model",
		Effort:       "--effort",
		Resume:       "--resume",
		Instructions: "--append-system-prompt",
		MCPConfig:    "--mcp-config",
		Fork:         "--fork-session",
		Bypass:       "--dangerously-skip-permissions",
		OnlyMCP:      "--strict-mcp-config",
	}
}

// check names the first setting of l that has no flag. Leaving one out quietly
// would start something other than what was asked for.
func (f Flags) check(l Launch) error {
	for _, setting := range []struct {
		wanted bool
		flag   Names
		name   string
	}{
		{l.Model != "", f.Model, "choosing a model"},
		{l.Effort != "", f.Effort, "choosing an effort"},
		{l.Resume != "", f.Resume, "resuming a session"},
		{l.Instructions != "", f.Instructions, "standing instructions"},
		{len(l.MCP) > 0, f.MCPConfig, "MCP servers"},
		{l.forks(), f.Fork + f.ForkFrom, "forking a session"},
		{l.Bypass, f.Bypass, "bypassing permissions"},
		{l.OnlyMCP, f.OnlyMCP, "leaving out its own MCP servers"},
	} {
		if setting.wanted && setting.flag == "" {
			return fmt.Errorf("it has no flag for %s", setting.name)
		}
	}
	return nil
}

// add puts the settings of l before the user's arguments.
func (f Flags) add(l Launch, args Args) (Args, error) {
	if err := f.check(l); err != nil {
		return nil, err
	}
	if len(l.MCP) > 0 {
		var own string
		if f.OneMCPConfig {
			own = args.Last(f.MCPConfig)
			args = args.DropFlags(f.MCPConfig)
		}
		path, err := l.writeMCPFile(own)
		if err != nil {
			return nil, err
		}
		args = args.prependJoined(f.MCPConfig.first(), path)
	}
	if l.OnlyMCP && !args.Has(f.OnlyMCP) {
		args = args.Prepend(f.OnlyMCP.first())
	}
	if l.Bypass {
		args = args.Prepend(f.Bypass.first())
	}
	resume := f.Resume
	if l.forks() && f.ForkFrom != "" {
		resume = f.ForkFrom
	} else if l.forks() {
		args = args.Prepend(f.Fork.first())
	}
	instructions := l.Instructions
	if instructions != "" && args.Has(f.Instructions) {
		// The agent reads the flag once, so the user's text joins the profile's.
		instructions += "\n\n" + args.Last(f.Instructions)
	}
	args = args.Set(f.Instructions, instructions)
	args = args.Set(f.Effort, l.Effort)
	args = args.Set(f.Model, l.Model)
	args = args.Set(resume, l.Resume)
	return args, nil
}

// WithPrompt returns the user's arguments with a first prompt, which no text can turn into a flag.
func (f Flags) WithPrompt(words []string, prompt string) []string {
	flag := strings.TrimSuffix(f.Prompt.first(), "=")
	if flag != endOfFlags && strings.HasPrefix(flag, "--") {
		return slices.Concat([]string{flag + "=" + prompt}, words)
	}
	if strings.HasPrefix(prompt, "-") {
		prompt = " " + prompt
	}
	if flag == endOfFlags {
		return slices.Concat(words, []string{prompt})
	}
	return slices.Concat([]string{flag, prompt}, words)
}
