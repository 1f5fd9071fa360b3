// Package codex defines Codex. It has no plugins, so hailmux passes hooks and
// settings as overrides of its config, and marks the hooks as reviewed.
//
//	launch.go      the command line; print.go has that of codex exec
//	config.go      its config, in files and in -c KEY=VALUE
//	layers.go      which files its config comes from
//	inspect.go     asking it what its config comes to
//	wiring.go      hailmux's hooks, as overrides
//	trust.go       the marks of installed hooks in the user's config
//	mcp.go         MCP servers, as overrides
//	sandbox.go     its permissions; rights.go compares them with other agents'
//	policy.go      what an administrator has laid down
//	typing.go      its keys and its pastes; keymap.go applies the user's own keys
//	signal.go      its status sequences and its title; hook.go reads its hooks
//	screen.go      its screen; composer.go reads the input box, and dialog.go the dialogs
//	picker.go      its list of models
//	side.go        side chats
//	transcript.go  its transcripts, which it calls rollouts; mark.go finds the turns in them
//	session.go     the rollout of a running process
//	resume.go      the settings that a session had last
//	fork.go        forking a session from before a turn
package codex

import (
	"path/filepath"

	"github.com/hailmux/hailmux/internal/agent"
)

const (
	// hookFile takes installed hooks. An older Codex passes over an event that it
	// does not know there, but stops at one in its config.
	hookFile   = "hooks.json"
	configFile = "config.toml"
)

// New returns the definition of Codex.
func New() *agent.Agent {
	return &agent.Agent{
		Name:        "codex",
		Label:       "Codex",
		HomeDir:     ".codex",
		HomeVar:     "CODEX_HOME",
		Program:     program(),
		Keys:        keys(),
		Wording:     wording(),
		Limits:      agent.Limits{Decline: "keep current model"},
		Signals:     signals(),
		Transcripts: transcripts(),
		Resuming:    resuming(),
		Forking:     agent.Forking{BeforeTurn: forkBeforeTurn},
		Settings:    settings(),
		PrintMode:   agent.PrintMode{Launch: printLaunch, ReadLine: readPrinted, WithImages: promptWithImages},
	}
}

func program() agent.Program {
	return agent.Program{
		Commands: []string{"codex"},
		Install:  "npm install -g @openai/codex",
		Models:   []string{"gpt-6.3-astra", "gpt-6.2-sol", "gpt-6.1-terra", "gpt-6-luna", "gpt-5.5"},
		Efforts:  []string{"low", "medium", "high", "xhigh", "max", "ultra"},
		DryRun:   []string{"features", "list"},
		Identity: []string{
			"CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_TOOL_CALL_ID", "CODEX_CI", "CODEX_VERSION",
			"CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "OSC7577_TOKEN",
		},
		Permissions: permissions(),
		Compose:     compose,
		Windows:     windows,
		Rejected:    rejected,
		Syntax: agent.Syntax{
			Switches: `--all --approve-for-me --cloud --dangerously-bypass-approvals-and-sandbox --dangerously-bypass-hook-trust
				-h --help --last --no-alt-screen --no-daemon --oss --search --strict-config -V --version --worktree --yolo`,
			Valued: `-a --ask-for-approval --add-dir -c --config -C --cd --disable --enable --env --local-provider -m --model
				-p --profile --remote --remote-auth-token-env -s --sandbox`,
			Variadic: `-i --image`,
			Session:  `--all --last -i --image -C --cd --worktree`,
			Resuming: `resume fork`,
			Headless: `-h --help -V --version --remote --cloud agents exec e review login logout mcp mcp-server plugin app-server
				remote-control completion update doctor sandbox debug queue archive unarchive delete migrate-rollouts
				migrate-nfs-db exec-server features help`,
			PaneOnly: `-a --ask-for-approval --no-alt-screen --no-daemon --search`,
			PrintOnly: `--color --ephemeral --ignore-rules --ignore-user-config --json -o --output-last-message --output-schema
				--skip-git-repo-check --trust`,
			Bypasses: bypasses,
		},
	}
}

func settings() agent.Settings {
	return agent.Settings{
		Tested:      "0.177.3",
		Oldest:      "0.151.0",
		Additions:   additions(),
		Policy:      readPolicy,
		HookFile:    hookFile,
		HookTimeout: hookTimeout,
		TrustFile:   configFile,
		Retrust:     retrust,
		Caveat:      "a wrapper must still give Codex " + noDaemon + ": its shared daemon runs hooks outside the pane",
		Muted:       muted,
		Probe:       probe,
	}
}

func additions() []agent.Addition {
	return []agent.Addition{
		{Name: "Esc in mid-answer", Since: "0.154.0", Without: "`interrupt` fails while it writes; Ctrl+C in the pane stops it"},
		{Name: "status sequences", Since: "0.163.0", Without: "some changes of state show up to half a second later"},
		{Name: "hooks for model requests", Since: "0.164.0", Without: "a failure is read from the screen, and tokens only at the end of a turn"},
	}
}

func muted(home, _ string) (setting, file string) {
	file = filepath.Join(home, configFile)
	if readConfig(file).Features["hooks"] == false {
		return "features.hooks", file
	}
	return "", ""
}

func probe(url string) (args, env []string) {
	provider := inlineTOML(table{"name": "none", "base_url": url, "wire_api": "responses"})
	args = []string{
		"-c", "model_providers.none=" + provider, "-c", "model_provider=none", "-c", "features.plugins=false",
		"exec", "--skip-git-repo-check", "hello",
	}
	return args, nil
}
