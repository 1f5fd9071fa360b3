//go:build real

package real

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

// underOwnEtc runs hailmux where a folder is /etc. Only that process and its children see the mount.
const underOwnEtc = `#!/bin/sh
exec unshare --map-root-user --mount sh -c 'mount --bind "$0" /etc && exec unshare --map-user=4242 --map-group=4242 "$@"' %q %q "$@"
`

// managed returns a home on a machine with one file of policy, which is named from /etc.
func managed(t *testing.T, file, policy string) *testkit.Home {
	t.Helper()
	h := testkit.NewReal(t)
	h.Write("~/etc/"+file, policy)
	h.Write("~/etc/passwd", "dev:x:4242:4242::"+h.Dir+":/bin/sh\n")
	command := filepath.Join(h.Bin, "hailmux")
	if err := os.Remove(command); err != nil {
		t.Fatal(err)
	}
	h.Write(command, fmt.Sprintf(underOwnEtc, h.Path("~/etc"), testkit.Binary(t)))
	return h
}

func doctorSays(t *testing.T, h *testkit.Home, finding string) {
	t.Helper()
	if got := h.Run("doctor"); !strings.Contains(got, finding) {
		t.Errorf("doctor does not say %q:\n%s", finding, got)
	}
}

func TestAgentsWorkUnderAPolicyAgainstHooks(t *testing.T) {
	t.Parallel()
	for _, policy := range []struct{ agent, file, setting, text string }{
		{"claude", "claude-code/managed-settings.d/10-hooks.json", "allowManagedHooksOnly", `{"allowManagedHooksOnly": true}`},
		{"codex", "codex/requirements.toml", "allow_managed_hooks_only", "allow_managed_hooks_only = true\n"},
	} {
		t.Run(policy.agent, func(t *testing.T) {
			t.Parallel()
			h := managed(t, policy.file, policy.text)
			c := openChat(t, h, policy.agent)
			c.worksThroughATurnOfEachKind()
			if c.hasHooks() {
				t.Error("the policy was not in force")
			}
			doctorSays(t, h, policy.setting+" in /etc/"+policy.file)
		})
	}
}

func TestClaudeCodeWorksUnderAPolicyAgainstPlugins(t *testing.T) {
	t.Parallel()
	h := managed(t, "claude-code/managed-settings.json", `{"disableSideloadFlags": true}`)
	openChat(t, h, "claude").says("[say in a pane]", "in a pane")
	shell := chat{Home: h, t: t, pane: h.Open()}
	h.Run("send", shell.pane, "claude -p printed")
	h.AwaitText(shell.pane, "echo: printed")
	doctorSays(t, h, "hooks install --agent claude")

	h.Run("hooks", "install", "--agent", "claude")
	shell.enters("claude")
	shell.says("[say typed]", "typed")
	if !shell.hasHooks() {
		t.Error("no installed hook arrived")
	}
}

func TestSafeToolsHoldsUnderAPolicy(t *testing.T) {
	t.Parallel()
	h := managed(t, "claude-code/managed-settings.json", `{"disableSideloadFlags": true}`)
	for setting, want := range map[string]string{"bypassPermissions": "default", "auto": "default", "plan": "plan"} {
		h.Write(testkit.ClaudeSettings, fmt.Sprintf(`{"permissions": {"defaultMode": %q}}`, setting))
		if _, output := printed(t, h, "--agent", "claude", "--safe-tools", "hello"); !strings.Contains(output, `"permissionMode":"`+want+`"`) {
			t.Errorf("with %s: %.600s", setting, output)
		}
	}
}

func TestAPaneStartsAgainWithoutThePluginIfAnUnseenPolicyRefusesIt(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	h.Run("run", "--agent", "claude", "[say hello]", "--", "--managed-settings", `{"disableSideloadFlags": true}`)
}
