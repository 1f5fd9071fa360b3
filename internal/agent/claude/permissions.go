package claude

import (
	"encoding/json"
	"fmt"

	"github.com/hailmux/hailmux/internal/agent"
)

const (
	skipFlag = "--dangerously-skip-permissions"
	// policyFlag takes settings that can only restrict, and that outrank the
	// user's, the project's and the other flags.
	policyFlag = "--managed-settings"
)

func permissions() agent.Permissions {
	p := agent.CommonPermissions(skipFlag)
	p.Secure = secure
	p.Scale = agent.CommonScale(`--agent --agents --bare --disallowedTools --disallowed-tools --managed-settings
		--restricted --safe-mode --setting-sources --settings --strict-mcp-config --tools`)
	return p
}

func bypasses(arg agent.Arg) bool {
	if arg.Is(agent.ModeFlag) {
		return arg.Value() == agent.BypassMode
	}
	return arg.Is(skipFlag + " --allow-dangerously-skip-permissions")
}

// secure switches the unsafe modes off. Only naming a mode could override a
// stricter one in the user's settings, and lose to a wrapper's bypass.
func secure(l agent.Launch, args agent.Args, _ agent.Asker) (agent.Args, error) {
	// Claude Code ignores policyFlag where there is an administrator's policy.
	home := New().Home(l.Env)
	if managed := policyFiles(home); len(managed) > 0 && !args.Has(agent.ModeFlag) {
		args = args.Prepend(agent.ModeFlag, layers.SafeMode(home, l.Cwd, args.Last("--settings"), managed...))
	}
	policy := map[string]any{}
	if own := args.Last(policyFlag); own != "" {
		if err := json.Unmarshal([]byte(own), &policy); err != nil || policy == nil {
			return nil, fmt.Errorf("the value of %s is not a JSON object", policyFlag)
		}
	}
	rules, hasRules := policy["permissions"].(map[string]any)
	if !hasRules {
		rules = map[string]any{}
		policy["permissions"] = rules
	}
	rules["disableBypassPermissionsMode"] = "disable"
	// A model approves in auto mode, and that is what a disabled bypass falls back to.
	if args.Last(agent.ModeFlag) != "auto" {
		rules["disableAutoMode"] = "disable"
	}
	text, err := json.Marshal(policy)
	return args.Set(policyFlag, string(text)), err
}
