package testkit

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/testkit/model"
)

// EnvAgents names the folder that test/real/install puts the agents in.
const EnvAgents = "HAILMUX_TEST_AGENTS"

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
	h := bare(t)
	h.linkAgents()
	h.Model = model.Start()
	t.Cleanup(h.Model.Stop)
	url, trusted := h.Model.URL, !slices.Contains(options, Untrusted)
	h.Env = append(h.Env,
		"HTTPS_PROXY="+url, "NO_PROXY=127.0.0.1,localhost", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1",
		"ANTHROPIC_BASE_URL="+url, "ANTHROPIC_AUTH_TOKEN=scripted", "CLAUDE_CODE_MAX_RETRIES=1",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1",
		"CODEBUDDY_BASE_URL="+url+"/v1", "CODEBUDDY_API_KEY=scripted", "DISABLE_GALILEO=1",
		"CODEBUDDY_REMOTE_CONFIG_DISABLED=1", "CODEBUDDY_SKIP_BUILTIN_MARKETPLACE=1",
	)
	// The rule makes even echo ask. Without the nudge marked as seen, an offer covers the input box.
	h.Write(ClaudeSettings, `{"permissions": {"defaultMode": "manual", "ask": ["Bash"]}}`)
	h.Write("~/.claude.json", fmt.Sprintf(
		`{"hasCompletedOnboarding": true, "hasSeenAutoDefaultNudge": true, "projects": {%q: {"hasTrustDialogAccepted": %t}}}`, h.Project, trusted))
	codex, codebuddy := fmt.Sprintf(codexConfig, url), "{}"
	if trusted {
		codex += fmt.Sprintf("\n[projects.%q]\ntrust_level = \"trusted\"\n", h.Project)
		codebuddy = fmt.Sprintf(`{"trustedDirectories": [%q]}`, h.Project)
	}
	h.Write(CodexSettings, codex)
	h.Write(CodeBuddySettings, codebuddy)
	return h
}

// linkAgents puts the installed agents on PATH, once their versions are seen to be the pinned ones.
func (h *Home) linkAgents() {
	h.t.Helper()
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	modules := filepath.Join(cmp.Or(os.Getenv(EnvAgents), filepath.Join(cache, "hailmux-agents")), "node_modules")
	for name, want := range gjson.Get(h.Read(filepath.Join(Checkout(), "test/real/package.json")), "dependencies").Map() {
		if have := gjson.Get(h.Read(filepath.Join(modules, name, "package.json")), "version"); have.Str != want.Str {
			h.t.Fatalf("%s %s is not in %s; run test/real/install", name, want, modules)
		}
	}
	for _, command := range strings.Fields(".bin/claude .bin/codex @tencent-ai/agent-sdk/cli/bin/codebuddy") {
		h.check(os.Symlink(filepath.Join(modules, command), filepath.Join(h.Bin, filepath.Base(command))))
	}
}
