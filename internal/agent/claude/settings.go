package claude

import "github.com/hailmux/hailmux/internal/agent"

// settings describes Claude Code's settings.
func settings() agent.Settings {
	return agent.Settings{
		Tested:   "2.1.358",
		HookFile: "settings.json",
		Muted:    agent.CommonMuted(".claude"),
		Probe: func(url string) (args, env []string) {
			return []string{"--init-only"}, []string{"ANTHROPIC_BASE_URL=" + url, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
		},
	}
}
