package codex

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
)

func TestTrustedHashIsTheOneCodexComputes(t *testing.T) {
	got := trustedHash("Stop", "/home/dev/hook.sh")
	if want := "sha256:f970248d27e86d1c4a92b0bfa9db532c053cf8e4f45970179f33f2db0e120a36"; got != want {
		t.Errorf("got %s", got)
	}
}

// overrides composes a launch and reads its configuration back.
func overrides(t *testing.T, l agent.Launch, words ...string) map[string]any {
	t.Helper()
	syntax := program().Syntax
	plan, err := compose(New(), l, syntax.Parse(words))
	if err != nil {
		t.Fatal(err)
	}
	config := map[string]any{}
	for _, arg := range syntax.Parse(plan.Argv) {
		key, value := readOverride(arg)
		config[key] = value
	}
	return config
}

func TestUsersHookOverridesAreMerged(t *testing.T) {
	config := overrides(t, agent.Launch{Binary: "/x/hailmux"},
		"-c", `hooks.Stop=[{hooks=[{type="command",command="theirs"}]}]`, "-c", `hooks.state={mine={trusted_hash="h"}}`)
	if stop := inlineTOML(config["hooks.Stop"]); !strings.Contains(stop, `"theirs"`) || strings.Index(stop, "theirs") > strings.Index(stop, "hailmux") {
		t.Errorf("Stop is %s", stop)
	}
	trust := config["hooks.state"].(map[string]any)
	if trust["mine"] == nil || trust["/<session-flags>/config.toml:stop:1:0"] == nil || trust["/<session-flags>/config.toml:stop:0:0"] != nil {
		t.Errorf("trusts %v", trust)
	}
}

func TestInstructionsStayText(t *testing.T) {
	const text = "say \"hi\"\n\\ <é😀> \x7f\x1b = [x]"
	if got := overrides(t, agent.Launch{Instructions: text})["developer_instructions"]; got != text {
		t.Errorf("read back %q", got)
	}
}

func TestRejectedWiringIsLeftOutNextTime(t *testing.T) {
	key := rejected("Error loading config: unknown configu\nration field `hooks.Inter\nrupt` in -c/--config override")
	config := overrides(t, agent.Launch{Binary: "/x/hailmux", Without: []string{key}})
	if config["hooks.Interrupt"] != nil || config["hooks.Stop"] == nil {
		t.Errorf("without %q: %v", key, config)
	}
	if key := rejected("unknown configuration field `the_users_typo`"); key != "" {
		t.Errorf("would relaunch for %q", key)
	}
}
