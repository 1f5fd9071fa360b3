package testkit

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/testkit/model"
)

const (
	// envAgents names the folder that test/real/install puts the agents in.
	envAgents = "HAILMUX_TEST_AGENTS"
	// envOtherVersions names a folder in which test/real/compat has installed
	// a Claude Code and a Codex, to run in place of the pinned agents.
	envOtherVersions = "HAILMUX_TEST_OTHER_VERSIONS"
)

// The settings files that [NewReal] writes.
const (
	ClaudeSettings    = "~/.claude/settings.json"
	CodexSettings     = "~/.codex/config.toml"
	CodeBuddySettings = "~/.codebuddy/settings.json"
)

const codexConfig = `model_provider = "scripted"
approval_policy = "on-request"
sandbox_mode = "read-only"
check_for_update_on_startup = false

[analytics]
enabled = false

[features]
plugins = false

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 1
`

// NewReal returns a home with the pinned Claude Code, Codex and headless
// CodeBuddy. They talk to a scripted model, [Home.Model], with their telemetry
// and updates off, and trust the project unless the home is [Untrusted].
func NewReal(t testing.TB, options ...Option) *Home {
	t.Helper()
	h := newBareHome(t)
	h.linkAgents()
	h.Model = model.Start()
	t.Cleanup(h.Model.Stop)
	h.Env = append(h.Env, "HTTPS_PROXY="+h.Model.URL, "NO_PROXY=127.0.0.1,localhost", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1")
	trusted := !slices.Contains(options, Untrusted)
	h.setUpClaude(trusted)
	h.setUpCodex(trusted)
	h.setUpCodeBuddy(trusted)
	return h
}

func (h *Home) setUpClaude(trusted bool) {
	h.t.Helper()
	h.Env = append(h.Env,
		"ANTHROPIC_BASE_URL="+h.Model.URL, "ANTHROPIC_AUTH_TOKEN=scripted", "CLAUDE_CODE_MAX_RETRIES=1",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1",
	)
	// The rule makes it ask even before echo.
	h.Write(ClaudeSettings, `{"permissions": {"defaultMode": "manual", "ask": ["Bash"]}}`)
	// Unless the nudge is marked as seen, an offer covers the input box.
	const state = `{"hasCompletedOnboarding": true, "hasSeenAutoDefaultNudge": true, "projects": {%q: {"hasTrustDialogAccepted": %t}}}`
	h.Write("~/.claude.json", fmt.Sprintf(state, h.Project, trusted))
}

func (h *Home) setUpCodex(trusted bool) {
	h.t.Helper()
	config := fmt.Sprintf(codexConfig, h.Model.URL)
	if trusted {
		config += fmt.Sprintf("\n[projects.%q]\ntrust_level = \"trusted\"\n", h.Project)
	}
	h.Write(CodexSettings, config)
}

func (h *Home) setUpCodeBuddy(trusted bool) {
	h.t.Helper()
	h.Env = append(h.Env,
		"CODEBUDDY_BASE_URL="+h.Model.URL+"/v1", "CODEBUDDY_API_KEY=scripted", "DISABLE_GALILEO=1",
		"CODEBUDDY_REMOTE_CONFIG_DISABLED=1", "CODEBUDDY_SKIP_BUILTIN_MARKETPLACE=1",
	)
	settings := "{}"
	if trusted {
		settings = fmt.Sprintf(`{"trustedDirectories": [%q]}`, h.Project)
	}
	h.Write(CodeBuddySettings, settings)
}

// linkAgents puts the three agents that every real test has on PATH.
func (h *Home) linkAgents() {
	h.t.Helper()
	if other := os.Getenv(envOtherVersions); other != "" {
		h.linkCommands(filepath.Join(other, "node_modules"), ".bin/claude", ".bin/codex")
		return
	}
	h.linkCommands(h.pinnedModules(), ".bin/claude", ".bin/codex", "@tencent-ai/agent-sdk/cli/bin/codebuddy")
}

// pinnedModules returns the folder of the installed agents, once their versions are seen to be the pinned ones.
func (h *Home) pinnedModules() string {
	h.t.Helper()
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	installed := cmp.Or(os.Getenv(envAgents), filepath.Join(cache, "hailmux-agents"))
	modules := filepath.Join(installed, "node_modules")
	pins := h.Read(filepath.Join(Checkout(), "test/real/package.json"))
	for name, pinned := range gjson.Get(pins, "dependencies").Map() {
		manifest := h.Read(filepath.Join(modules, name, "package.json"))
		if gjson.Get(manifest, "version").Str != pinned.Str {
			h.t.Fatalf("%s %s is not in %s; run test/real/install", name, pinned, modules)
		}
	}
	return modules
}

func (h *Home) linkCommands(modules string, commands ...string) {
	h.t.Helper()
	for _, command := range commands {
		h.check(os.Symlink(filepath.Join(modules, command), filepath.Join(h.Bin, filepath.Base(command))))
	}
}
