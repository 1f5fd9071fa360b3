package codebuddy

import "github.com/hailmux/hailmux/internal/agent"

// settings describes CodeBuddy's settings.
func settings() agent.Settings {
	return agent.Settings{
		Tested:   "2.117.0",
		HookFile: "settings.json",
		Muted:    agent.CommonMuted(".codebuddy"),
		Probe: func(url string) (args, env []string) {
			return []string{"--print", "hello"}, []string{
				"CODEBUDDY_BASE_URL=" + url, "CODEBUDDY_API_KEY=none", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1",
				"DISABLE_GALILEO=1", "CODEBUDDY_REMOTE_CONFIG_DISABLED=1", "CODEBUDDY_SKIP_BUILTIN_MARKETPLACE=1",
			}
		},
	}
}
