package claude

import "github.com/hailmux/hailmux/internal/agent"

// program describes the claude command.
func program() agent.Program {
	return agent.Program{
		Commands: []string{"claude"},
		Install:  "npm install -g @anthropic-ai/claude-code",
		Models:   []string{"opus", "sonnet", "haiku"},
		Efforts:  []string{"low", "medium", "high", "xhigh", "max"},
		Identity: []string{
			"CLAUDECODE", "AI_AGENT", "CLAUDE_PID", "CLAUDE_EFFORT", "CLAUDE_CODE_CHILD_*", "CLAUDE_CODE_SESSION_ID",
			"CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_EXECPATH", "CLAUDE_CODE_MESSAGING_*",
		},
		Plugin:  agent.Plugin{Var: "CLAUDE_CODE_PLUGIN_DIRS", Manifest: ".claude-plugin/plugin.json"},
		Guard:   agent.CommonGuard(".claude"),
		Compose: compose,
		Syntax: agent.Syntax{
			Switches: `--allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --bg --background --bare
				--brief --chrome -c --continue --dangerously-skip-permissions --desktop --disable-slash-commands
				--exclude-dynamic-system-prompt-sections --fork-session -h --help --ide --no-chrome -p --print
				--restricted --safe-mode --strict-mcp-config --tmux --verbose -v --version`,
			Valued: `--agent --agents --append-system-prompt --autocompact --debug-file --effort --environment --fallback-model
				--model -n --name --permission-mode --plugin-dir --plugin-url --session-id --setting-sources --settings --system-prompt`,
			Optional: `--cloud -d --debug --from-pr --prompt-suggestions --remote-control -r --resume --teleport -w --worktree`,
			Variadic: `--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file --mcp-config --tools`,
			Session:  `-c --continue -r --resume --session-id --fork-session --from-pr --teleport -w --worktree --tmux`,
			Headless: `-p --print -h --help -v --version --bg --background --desktop --cloud accept-program agents attach auth
				auto-mode doctor gateway import install logs mcp plugin plugins purge respawn rm setup-token stop kill
				ultrareview update upgrade`,
			Bypasses: func(a agent.Arg) bool {
				return a.Is("--dangerously-skip-permissions --allow-dangerously-skip-permissions") ||
					a.Is("--permission-mode") && a.Value() == "bypassPermissions"
			},
		},
	}
}

// compose wires the hooks as a plugin. That goes by flag rather than by
// variable, so that an agent which this one runs does not inherit them.
func compose(a *agent.Agent, l agent.Launch, args agent.Args) (agent.Plan, error) {
	// The agent view would put other sessions into this pane.
	plan := agent.Plan{Env: []string{"CLAUDE_CODE_DISABLE_AGENT_VIEW=1"}}
	if l.Binary != "" {
		dir, err := l.WritePlugin(a)
		if err != nil {
			return plan, err
		}
		args = args.Attach("--plugin-dir", dir)
		if plugin := a.Program.Plugin; agent.EnvValue(l.Env, plugin.Var) != "" {
			plan.Env = append(plan.Env, plugin.Env(l.Env))
		}
	}
	if args.Has("--bare --safe-mode") {
		plan.Warnings = append(plan.Warnings, "--bare and --safe-mode switch hooks off, so hailmux will not see this agent's session or answers")
	}
	args, err := l.CommonFlags(args)
	plan.Argv = args.Words()
	return plan, err
}
