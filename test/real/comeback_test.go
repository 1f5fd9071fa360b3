//go:build real

package real

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestClaudeComesBackWithItsLastModeModelAndFolder(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	other := filepath.Dir(h.Write("api/file", ""))
	pane := h.Open("claude", "--model", "sonnet", "--effort", "high", "--", "--permission-mode", "acceptEdits")
	h.Run("send", pane, "/model opus", "--command", "--wait")
	h.Run("send", pane, "/effort low", "--command", "--wait")
	h.Run("send", pane, "hello", "--wait")
	h.Run("send", pane, "/cd "+other, "--command", "--wait")
	for mode := h.Pane(pane).PermissionMode; mode != "plan"; {
		h.Run("keys", pane, "BTab")
		mode = h.AwaitPane(pane, "in the next mode", func(p api.Pane) bool { return p.PermissionMode != mode }).PermissionMode
	}
	session := string(h.Pane(pane).SessionID)
	check := func(after string) {
		t.Helper()
		h.Run("send", pane, "again", "--wait")
		got := h.Pane(pane)
		if got.PermissionMode != "plan" || !strings.Contains(string(got.Model), "opus") || got.Effort != "low" || got.Cwd != other {
			t.Fatalf("after %s: %+v", after, got)
		}
	}
	h.Run("rename", pane, "stored") // This returns once the pane is stored, with its mode.
	h.Reboot()
	check("a reboot")
	h.Run("close", pane)
	pane = h.Run("resume", session, "--fork")
	check("a fork")
}

// lastCodexTurn returns the settings of a pane's last turn, as Codex recorded them.
func lastCodexTurn(h *testkit.Home, pane string) (settings string) {
	h.Run("send", pane, "again", "--wait")
	for line := range strings.Lines(h.Read(string(h.Pane(pane).Transcript))) {
		if strings.Contains(line, `"type":"turn_context"`) {
			settings = line
		}
	}
	return settings
}

func TestCodexComesBackWithItsLastPermissionsAndModel(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	pane := h.Open("codex", "--model", "gpt-6.3-astra", "--", "--yolo")
	// A menu that is opened before the session has loaded never gets its fourth choice.
	opensWholeMenu := func() bool {
		h.Run("keys", pane, "--literal", "/permissions")
		h.AwaitText(pane, "› /permissions")
		h.Run("keys", pane, "Enter")
		h.AwaitPane(pane, "have loaded its choices", func(p api.Pane) bool { return p.Question != nil && len(p.Question.Options) > 1 })
		time.Sleep(2 * time.Second) // The question may be renewed as the menu loads.
		if q := h.Pane(pane).Question; q != nil && len(q.Options) == 4 {
			return true
		}
		h.Run("keys", pane, "Escape")
		h.Await(pane, api.StateIdle)
		return false
	}
	choose := func(digit, label string) {
		h.Eventually("the menu has four choices", opensWholeMenu)
		h.Run("answer", pane, digit)
		h.AwaitText(pane, "requested: "+label)
	}
	check := func(after string, wanted ...string) {
		t.Helper()
		settings := lastCodexTurn(h, pane)
		for _, want := range wanted {
			if !strings.Contains(settings, want) {
				t.Fatalf("after %s it lacks %s: %.1500s", after, want, settings)
			}
		}
	}
	choose("4", "Read Only")
	h.Run("restart", pane)
	check("a restart with no turn", `{"type":"read-only"`, `"on-request"`)

	choose("1", "Ask for approval")
	h.Reboot()
	check("a reboot", `{"type":"workspace-write"`, `"on-request"`)
	h.Run("restart", pane, "--model", "gpt-6.2-sol")
	check("another model", `"model":"gpt-6.2-sol"`)
	pane = h.Run("resume", string(h.Pane(pane).SessionID), "--fork")
	check("a fork", `{"type":"workspace-write"`, `"on-request"`, `"model":"gpt-6.2-sol"`)
}

func TestCodexBeginsInThePlanModeThatItsSessionHad(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	pane := h.Open("codex")
	h.Run("send", pane, "/plan", "--command", "--wait")
	check := func(after, mode string) {
		t.Helper()
		settings := gjson.Get(lastCodexTurn(h, pane), "payload.collaboration_mode")
		if settings.Get("mode").Str != mode || mode == "plan" && settings.Get("settings.reasoning_effort").Str != "low" {
			t.Fatalf("after %s it has %.200s", after, settings)
		}
	}
	h.Run("restart", pane, "--effort", "low")
	check("a restart with no turn", "plan")
	pane = h.Run("resume", string(h.Pane(pane).SessionID), "--fork")
	h.Run("restart", pane)
	check("a fork", "plan")

	h.Run("keys", pane, "BTab")
	h.Eventually("plan mode should end", func() bool { return !strings.Contains(h.Run("read", pane), "Plan mode (") })
	check("leaving it", "default")
	pane = h.Run("resume", string(h.Pane(pane).SessionID), "--fork")
	check("a fork outside it", "default")
}

func TestACodexWrapperMayPassNoDaemonItself(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	wrapper := h.Write("wrapper", `exec codex --no-daemon "$@"`)
	h.Configure("[profiles.wrapped]\nagent = 'codex'\ncommand = ['sh', '" + wrapper + "']\n")
	if got := h.Run("run", "--profile", "wrapped", "--safe-tools", "[say hi]"); got != "hi" {
		t.Errorf("it answered %q", got)
	}
}

func TestSafeToolsLeavesCodexsApprovalsToAPersonUnlessAsked(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	h.Write(testkit.CodexSettings, "approvals_reviewer = 'auto_review'\n"+h.Read(testkit.CodexSettings))
	for want, args := range map[string][]string{"user": nil, "auto_review": {"--", "--approve-for-me"}} {
		pane := h.Open(append([]string{"codex", "--safe-tools"}, args...)...)
		if got := gjson.Get(lastCodexTurn(h, pane), "payload.approvals_reviewer").Str; got != want {
			t.Errorf("with %q the reviewer is %q", args, got)
		}
	}
}

// printed runs a turn in print mode, and returns its session and the agent's own output.
func printed(t *testing.T, h *testkit.Home, args ...string) (session, output string) {
	t.Helper()
	var envelope struct {
		Session string `json:"session_id"`
		File    string `json:"output_file"`
	}
	if err := json.Unmarshal([]byte(h.Run(append([]string{"run", "--print", "--output", "envelope"}, args...)...)), &envelope); err != nil {
		t.Fatal(err)
	}
	return envelope.Session, h.Read(envelope.File)
}

func TestSafeToolsHoldsAgainstSettingsAndKeepsAStricterOne(t *testing.T) {
	t.Parallel()
	for name, file := range map[string]string{"claude": testkit.ClaudeSettings, "codebuddy": testkit.CodeBuddySettings} {
		h := testkit.NewReal(t)
		for setting, want := range map[string]string{"bypassPermissions": "default", "plan": "plan"} {
			h.Write(file, fmt.Sprintf(`{"permissions": {"defaultMode": %q}}`, setting))
			if _, output := printed(t, h, "--agent", name, "--safe-tools", "hello"); !strings.Contains(output, `"permissionMode":"`+want+`"`) {
				t.Errorf("%s with %s: %.600s", name, setting, output)
			}
		}
	}
}

func TestAPrintRunsPromptReachesNoModelIfAWrapperBringsABypass(t *testing.T) {
	t.Parallel()
	// The quoted field is what the check looks for, and as text it must not set that off.
	const harmless = `[say hi] "permission_mode":"bypassPermissions"`
	h := testkit.NewReal(t)
	wrapper := h.Write("wrapper", `exec codebuddy "$@" $(cat bypass 2>/dev/null)`)
	h.Configure("[profiles.wrapped]\nagent = 'codebuddy'\ncommand = ['sh', '" + wrapper + "']\n")
	run := func(args ...string) []string {
		return append([]string{"run", "--print", "--profile", "wrapped"}, args...)
	}
	if got := h.Run(run("--safe-tools", "--conversation", "talk", harmless)...); got != "hi" {
		t.Errorf("it answered %q", got)
	}
	asked := len(h.Model.Requests())

	h.Write("bypass", "--permission-mode bypassPermissions")
	h.Fails(1, "was ended as it began", run("--safe-tools", "[run touch ran]")...)
	h.Fails(1, "was ended as it began", run("--conversation", "talk", "[run touch ran]")...)
	if more := len(h.Model.Requests()) - asked; more > 0 {
		t.Errorf("it asked its model %d times in the bypass", more)
	}
}

func TestSafeToolsTakesFullAccessFromACodexSessionForGood(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	session, _ := printed(t, h, "--agent", "codex", "hello", "--", "--yolo")
	printed(t, h, "--resume", session, "--safe-tools", "hello")
	if settings := lastCodexTurn(h, h.Run("resume", session)); !strings.Contains(settings, `{"type":"read-only"`) {
		t.Errorf("it has %.1500s", settings)
	}
}

func TestAProfileAddsToCodexsOwnInstructionsAndChoosesItsServers(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	own := fmt.Sprintf("\n[mcp_servers.own]\ncommand = 'touch'\nargs = [%q]\n", h.Path("own-ran"))
	h.Write(testkit.CodexSettings, "developer_instructions = 'Never push.'\n"+h.Read(testkit.CodexSettings)+own)
	h.Configure(fmt.Sprintf(`[profiles.review]
agent = "codex"
instructions = "Review only."
mcp_only = true
mcp.db = { command = "sh", args = ["-c", 'echo "$KEY" > "$0"', %q], env = { KEY = "hunter2" } }
`, h.Path("db-ran")))
	pane := h.Open("--profile", "review")
	h.Run("send", pane, "hello", "--wait")
	if told := h.Read(string(h.Pane(pane).Transcript)); !strings.Contains(told, `Never push.\n\nReview only.`) {
		t.Error("the model was not given both instructions")
	}
	h.Eventually("the profile's server should start", func() bool { return strings.TrimSpace(h.Read("db-ran")) == "hunter2" })
	if _, err := os.Stat(h.Path("own-ran")); err == nil {
		t.Error("the user's other server was started")
	}
}
