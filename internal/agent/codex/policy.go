package codex

import "github.com/hailmux/hailmux/internal/agent"

// policyFiles outrank the user's config and the command line.
var policyFiles = []string{"/etc/codex/requirements.toml", "/etc/codex/managed_config.toml"}

func readPolicy(string) agent.Policy {
	for _, file := range policyFiles {
		found := readConfig(file)
		switch {
		case found.OnlyManagedHooks:
			return agent.Policy{NoHooks: agent.Ban{Setting: "allow_managed_hooks_only", File: file}}
		case found.Features["hooks"] == false:
			return agent.Policy{NoHooks: agent.Ban{Setting: "features.hooks", File: file}}
		}
	}
	return agent.Policy{}
}
