package codebuddy

import (
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
)

const (
	skipFlags        = "-y --dangerously-skip-permissions"
	subagentModeFlag = "--subagent-permission-mode"
)

func permissions() agent.Permissions {
	p := agent.CommonPermissions(skipFlags)
	p.Secure = secure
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
		args = args.Prepend(agent.ModeFlag, safeMode(l, args))
	}
	if !args.Has(subagentModeFlag) {
		args = args.Prepend(subagentModeFlag, args.Last(agent.ModeFlag))
	}
	return args, nil
}

// safeMode is a strict mode that any of the user's settings names, or else the one
// that asks. CodeBuddy cannot be asked which setting wins, and a wrong guess only allows less.
func safeMode(l agent.Launch, args agent.Args) string {
	named := layers.Modes(New().Home(l.Env), l.Cwd, args.Last("--settings"))
	for _, strict := range []string{"plan", "dontAsk"} {
		if slices.Contains(named, strict) {
			return strict
		}
	}
	return agent.AskingMode
}
