package codebuddy

import "github.com/hailmux/hailmux/internal/agent"

// program describes the codebuddy command.
func program() agent.Program {
	return agent.Program{
		Commands: []string{"codebuddy", "cbc"},
		Install:  "npm install -g @tencent-ai/codebuddy-code",
		Models:   []string{"default-model", "gemini-3.1-pro", "gemini-3.5-flash", "gpt-5.5", "gpt-5.3-codex", "glm-5.0", "kimi-k2.5"},
		Efforts:  []string{"minimal", "low", "medium", "high", "xhigh", "max"},
		Identity: []string{"CODEBUDDY_SESSION_ID", "CODEBUDDY_PROJECT_DIR", "CODEBUDDY_CONVERSATION_REQUEST_ID", "CLAUDE_SESSION_ID", "CLAUDE_PROJECT_DIR"},
		Plugin:   agent.Plugin{Var: "CODEBUDDY_PLUGIN_DIRS", Manifest: ".codebuddy-plugin/plugin.json"},
		Guard:    agent.CommonGuard(".codebuddy"),
		Compose:  compose,
		Syntax: agent.Syntax{
			Switches: `--acp --bg --background -c --continue -y --dangerously-skip-permissions --fork-session -h --help --ide
				--open -p --print --serve --strict-mcp-config --swarm --tmux --tmux-classic --verbose -v -V --version`,
			Valued: `--agent --agents --append-system-prompt --effort --fallback-model --input-format --max-turns --mcp-config
				--model --name --output-format --permission-mode --session-id --setting-sources --settings
				--system-prompt --system-prompt-file --teleport --tools --worktree-branch`,
			Optional: `-d --debug --remote-control -r --resume --sandbox -w --worktree`,
			Variadic: `--add-dir --allowedTools --disallowedTools -H --header --plugin-dir`,
			Session:  `-c --continue -r --resume --session-id --fork-session --teleport -w --worktree --worktree-branch --tmux --tmux-classic`,
			Headless: `-p --print --input-format --output-format --acp --serve --bg --background -h --help -v -V --version
				daemon ps logs attach kill config mcp sandbox plugin doctor update install auto-mode`,
			Bypasses: func(a agent.Arg) bool {
				return a.Is("-y --dangerously-skip-permissions") ||
					a.Is("--permission-mode --subagent-permission-mode") && a.Value() == "bypassPermissions"
			},
		},
	}
}

// compose wires the hooks as a plugin.
func compose(a *agent.Agent, l agent.Launch, args agent.Args) (agent.Plan, error) {
	var plan agent.Plan
	if l.Binary != "" {
		dir, err := l.WritePlugin(a)
		if err != nil {
			return plan, err
		}
		plan.Env = []string{a.Program.Plugin.Env(l.Env, dir)}
		if args.Has("--plugin-dir") { // the flag replaces the variable
			args = args.Attach("--plugin-dir", dir)
		}
	}
	if len(l.MCP) > 0 && args.Has("--mcp-config") {
		plan.Warnings = append(plan.Warnings, "CodeBuddy reads one --mcp-config, so yours replaces the profile's MCP servers")
	}
	args, err := l.CommonFlags(args)
	plan.Argv = args.Words()
	return plan, err
}
