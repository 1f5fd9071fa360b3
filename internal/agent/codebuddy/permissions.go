package codebuddy

import "github.com/hailmux/hailmux/internal/agent"

const (
	skipFlags        = "-y --dangerously-skip-permissions"
	subagentModeFlag = "--subagent-permission-mode"
)

func permissions() agent.Permissions {
	p := agent.CommonPermissions(skipFlags)
	p.Secure = secure
	p.Scale = agent.CommonScale("--agent --agents --disallowedTools --sandbox --setting-sources --settings --strict-mcp-config --tools")
	return p
}

func bypasses(arg agent.Arg) bool {
	if arg.Is(agent.ModeFlag + " " + subagentModeFlag + " --permission-mode-before-plan") {
		return arg.Value() == agent.BypassMode
	}
	return arg.Is(skipFlags)
}

// secure always names a mode, also for subagents, which have a setting of their own.
func secure(l agent.Launch, args agent.Args, _ agent.Asker) (agent.Args, error) {
	if !args.Has(agent.ModeFlag) {
		args = args.Prepend(agent.ModeFlag, layers.SafeMode(New().Home(l.Env), l.Cwd, args.Last("--settings")))
	}
	if !args.Has(subagentModeFlag) {
		args = args.Prepend(subagentModeFlag, args.Last(agent.ModeFlag))
	}
	return args, nil
}
