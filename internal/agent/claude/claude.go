// Package claude defines Claude Code.
//
//	claude.go       its command line and its versions
//	permissions.go  keeping its permission checks on
//	policy.go       what an administrator has laid down
//	typing.go       its keys and its pastes; bindings.go applies the user's own keys
//	signal.go       its status sequences and its title
//	hook.go         its hooks; meter.go has the one that reports the cost
//	screen.go       its input box; dialog.go reads its dialogs, and picker.go its list of models
//	transcript.go   its transcripts; mark.go finds the turns in them
//	session.go      the session of a running process
//	resume.go       the settings that a session had last
package claude

import "github.com/hailmux/hailmux/internal/agent"

var layers = agent.LayeredSettings{ProjectDir: ".claude"}

// New returns the definition of Claude Code.
func New() *agent.Agent {
	return &agent.Agent{
		Name:        "claude",
		Label:       "Claude Code",
		HomeDir:     ".claude",
		HomeVar:     "CLAUDE_CONFIG_DIR",
		Program:     program(),
		Keys:        keys(),
		Wording:     wording(),
		Limits:      agent.Limits{Decline: "stop and wait for limit to reset", OwnPrompt: "Your claude.ai usage "},
		Signals:     signals(),
		Transcripts: transcripts(),
		Resuming:    resuming(),
		Forking:     agent.Forking{FromCopy: true}, // Its --resume-session-at counts only in print mode.
		Settings:    settings(),
		PrintMode:   agent.StreamJSON(),
	}
}

func program() agent.Program {
	return agent.Program{
		Commands: []string{"claude"},
		Install:  "npm install -g @anthropic-ai/claude-code",
		Models:   []string{"opus", "sonnet", "haiku"},
		Efforts:  []string{"low", "medium", "high", "xhigh", "max"},
		AgentView: agent.AgentView{
			Off: []string{"CLAUDE_CODE_DISABLE_AGENT_VIEW=1"},
			Why: "Claude Code's agent view is off, since it moves the session out of its pane",
		},
		Identity: []string{
			"CLAUDECODE", "AI_AGENT", "CLAUDE_PID", "CLAUDE_EFFORT", "CLAUDE_CODE_CHILD_*", "CLAUDE_CODE_SESSION_ID",
			"CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_EXECPATH", "CLAUDE_CODE_MESSAGING_*",
		},
		Flags: agent.CommonFlags(),
		Plugin: agent.Plugin{
			Var:        "CLAUDE_CODE_PLUGIN_DIRS",
			Flag:       pluginFlag,
			PreferFlag: true,
			Manifest:   ".claude-plugin/plugin.json",
			Meter:      meter,
		},
		Permissions: permissions(),
		Warnings:    warnings,
		Rejected:    rejected,
		Syntax: agent.Syntax{
			Switches: `--allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --bg --background --bare
				--brief --chrome -c --continue --dangerously-skip-permissions --desktop --disable-slash-commands
				--exclude-dynamic-system-prompt-sections --fork-session -h --help --ide --no-chrome -p --print
				--restricted --safe-mode --strict-mcp-config --tmux --verbose -v --version`,
			Valued: `--agent --agents --append-system-prompt --autocompact --debug-file --effort --environment --fallback-model
				--managed-settings --model -n --name --permission-mode --plugin-dir --plugin-url --session-id --setting-sources --settings --system-prompt`,
			Optional: `--cloud -d --debug --from-pr --prompt-suggestions --remote-control -r --resume --teleport -w --worktree`,
			Variadic: `--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file --mcp-config --tools`,
			Session:  `-c --continue -r --resume --session-id --fork-session --from-pr --teleport -w --worktree --tmux`,
			Resuming: `-c --continue -r --resume --from-pr --teleport`,
			Headless: `-p --print -h --help -v --version --bg --background --desktop --cloud accept-program agents attach auth
				auto-mode doctor gateway import install logs mcp plugin plugins purge respawn rm setup-token stop kill
				ultrareview update upgrade`,
			PrintOnly: `--max-turns --max-budget-usd --json-schema --include-partial-messages --include-hook-events
				--no-session-persistence --permission-prompts --permission-prompt-tool`,
			Bypasses: bypasses,
		},
	}
}

func warnings(args agent.Args) []string {
	if args.Has("--bare --safe-mode") {
		return []string{"--bare and --safe-mode switch hooks off, so hailmux will not see this agent's session or answers"}
	}
	return nil
}

func settings() agent.Settings {
	return agent.Settings{
		Tested:    "2.1.358",
		Oldest:    "2.1.252",
		Additions: additions(),
		HookFile:  "settings.json",
		Muted:     layers.Muted,
		Policy:    readPolicy,
		Probe:     probe,
	}
}

func additions() []agent.Addition {
	return []agent.Addition{
		{Name: "CLAUDE_CODE_PLUGIN_DIRS", Since: "2.1.280", Without: "in a shell pane it has no hooks if it is started by its path"},
		{Name: "status sequences", Since: "2.1.295", Without: "some changes of state show up to half a second later"},
		{Name: "the Interrupt hook", Since: "2.1.335", Event: "Interrupt", Without: "an interrupt or a denial is read from the screen and the transcript"},
	}
}

func probe(url string) (args, env []string) {
	args = []string{"--init-only"}
	env = []string{"ANTHROPIC_BASE_URL=" + url, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
	return args, env
}
