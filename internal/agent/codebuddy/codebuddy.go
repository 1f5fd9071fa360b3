// Package codebuddy defines CodeBuddy.
package codebuddy

import "github.com/hailmux/hailmux/internal/agent"

var layers = agent.LayeredSettings{ProjectDir: ".codebuddy"}

// New returns the definition of CodeBuddy.
func New() *agent.Agent {
	return &agent.Agent{
		Name:        "codebuddy",
		Label:       "CodeBuddy",
		HomeDir:     ".codebuddy",
		HomeVar:     "CODEBUDDY_CONFIG_DIR",
		Program:     program(),
		Keys:        keys(),
		Wording:     wording(),
		Signals:     signals(),
		Transcripts: transcripts(),
		Settings:    settings(),
		PrintMode:   printMode(),
	}
}

func program() agent.Program {
	flags := agent.CommonFlags()
	flags.OneMCPConfig = true
	return agent.Program{
		Commands: []string{"codebuddy", "cbc"},
		Install:  "npm install -g @tencent-ai/codebuddy-code",
		Models:   []string{"default-model", "gemini-3.1-pro", "gemini-3.5-flash", "gpt-5.5", "gpt-5.3-codex", "glm-5.0", "kimi-k2.5"},
		Efforts:  []string{"minimal", "low", "medium", "high", "xhigh", "max"},
		Identity: []string{
			"CODEBUDDY_SESSION_ID", "CODEBUDDY_PROJECT_DIR", "CODEBUDDY_CONVERSATION_REQUEST_ID",
			"CLAUDE_SESSION_ID", "CLAUDE_PROJECT_DIR",
		},
		Flags: flags,
		Plugin: agent.Plugin{
			Var:      "CODEBUDDY_PLUGIN_DIRS",
			Flag:     "--plugin-dir",
			Manifest: ".codebuddy-plugin/plugin.json",
		},
		Permissions: permissions(),
		Syntax: agent.Syntax{
			Switches: `--acp --bg --background -c --continue -y --dangerously-skip-permissions --fork-session -h --help --ide
				--open -p --print --serve --strict-mcp-config --swarm --tmux --tmux-classic --verbose -v -V --version`,
			Valued: `--agent --agents --append-system-prompt --effort --fallback-model --input-format --max-turns --mcp-config
				--model --name --output-format --permission-mode --session-id --setting-sources --settings
				--system-prompt --system-prompt-file --teleport --tools --worktree-branch`,
			Optional: `-d --debug --remote-control -r --resume --sandbox -w --worktree`,
			Variadic: `--add-dir --allowedTools --disallowedTools -H --header --plugin-dir`,
			Session:  `-c --continue -r --resume --session-id --fork-session --teleport -w --worktree --worktree-branch --tmux --tmux-classic`,
			Resuming: `-c --continue -r --resume --teleport`,
			Headless: `-p --print --input-format --output-format --acp --serve --bg --background -h --help -v -V --version
				daemon ps logs attach kill config mcp sandbox plugin doctor update install auto-mode`,
			PrintOnly: `--json-schema --include-partial-messages`,
			Bypasses:  bypasses,
		},
	}
}

func settings() agent.Settings {
	return agent.Settings{Tested: "2.117.0", HookFile: "settings.json", Muted: layers.Muted, Probe: probe}
}

func probe(url string) (args, env []string) {
	args = []string{"--print", "hello"}
	env = []string{
		"CODEBUDDY_BASE_URL=" + url, "CODEBUDDY_API_KEY=none", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1",
		"DISABLE_GALILEO=1", "CODEBUDDY_REMOTE_CONFIG_DISABLED=1", "CODEBUDDY_SKIP_BUILTIN_MARKETPLACE=1",
	}
	return args, env
}
