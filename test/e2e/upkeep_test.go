package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
	"github.com/tidwall/gjson"
)

func TestInstalledHooksKeepLinksAndHonourAMovedHome(t *testing.T) {
	t.Parallel()
	const theirs = "{\n\t\"statusLine\": {\"command\": \"date\"}\n}\n"
	h := testkit.New(t)
	h.Setenv("CLAUDE_CONFIG_DIR", filepath.Dir(h.Write("~/moved/other", "")))
	target, link := h.Write("~/dotfiles/settings.json", theirs), h.Path("~/moved/settings.json")
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	h.Write(testkit.CodeBuddySettings, "{,}")

	h.Fails(1, "settings.json is left alone: it is not valid JSON (line 1", "hooks", "install")
	var reports []struct{ Agent, State, Error string }
	if err := json.Unmarshal([]byte(h.Try("hooks", "status", "--json").Stdout), &reports); err != nil || len(reports) != 3 ||
		reports[0].State != "installed" || reports[1].State != "installed" || reports[2].Error == "" {
		t.Errorf("the status is %+v, %v", reports, err)
	}
	if to, _ := os.Readlink(link); to != target || !strings.Contains(h.Read(target), "hook claude") || h.Read(testkit.ClaudeSettings) != "" {
		t.Errorf("the link leads to %q, and the target holds %s", to, h.Read(target))
	}
	h.Run("hooks", "uninstall", "--agent", "claude")
	if h.Read(link) != theirs || h.Read(testkit.CodeBuddySettings) != "{,}" || len(h.Processes()) > 0 {
		t.Errorf("left %q and %v", h.Read(link), h.Processes())
	}
	h.Fails(2, "use one of", "hooks", "install", "--agent", "nobody")
}

func TestAnInstalledHookIsSilentWithNoHailmux(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Run("hooks", "install", "--agent", "claude")
	command := gjson.Get(h.Read(testkit.ClaudeSettings), "hooks.Stop.0.hooks.0.command").Str
	h.Write("~/state/bin/hailmux", "#!/bin/sh\necho ran | tee ran; exit 2")
	for _, c := range [][3]string{{"", "~/state", ""}, {"p1", "~/removed", ""}, {"p1", "~/state", "ran\n"}} {
		h.Setenv("HAILMUX_PANE", c[0])
		h.Setenv("HAILMUX_STATE", h.Path(c[1]))
		// The writer reports if the hook leaves its payload unread.
		script := "{ head -c 1000000 /dev/zero || echo unread >&2; } | " + command
		if got := h.Start(h.Program("sh", "-c", script))(); got != (testkit.Result{}) || h.Read("ran") != c[2] {
			t.Errorf("%q: %+v, %q", c, got, h.Read("ran"))
		}
	}
}

func TestInstalledHooksArriveOnceWithOrWithoutTheWiring(t *testing.T) {
	t.Parallel()
	testkit.EachAgent(t, func(t *testing.T, agent string) {
		h := testkit.New(t)
		h.Run("hooks", "install", "--agent", agent)
		wrapper := h.Write("~/wrapper", "#!/bin/sh\nunset CODEBUDDY_PLUGIN_DIRS\nexec "+agent)
		h.Configure("[profiles.wrapped]\ncommand = ['" + wrapper + "']\n")
		for record, flags := range map[string][]string{"wired": nil, "wrapped": {"--profile", "wrapped"}} {
			pane := h.Open(append(flags, agent, "--record", h.Path(record))...)
			h.Run("send", pane, "[say one]", "--wait")
			h.Run("send", pane, "[say one]", "--wait")
			h.Run("close", pane)
			if hooks := h.Read(record + "/hooks.jsonl"); strings.Count(hooks, "UserPromptSubmit") != 2 || strings.Count(hooks, "SessionStart") != 1 {
				t.Errorf("%s got %s", record, hooks)
			}
		}
	})
}

// examine runs doctor, and expects each finding, written as "STATUS NAME: TEXT".
func examine(t *testing.T, h *testkit.Home, code int, findings ...string) {
	t.Helper()
	var report struct {
		OK     bool
		Checks []struct{ Name, Status, Detail, Remedy string }
	}
	result := h.Try("doctor", "--json")
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil || result.Code != code || report.OK != (code == 0) {
		t.Fatalf("%+v, %v", result, err)
	}
	for _, finding := range findings {
		verdict, text, _ := strings.Cut(finding, ": ")
		found := false
		for _, c := range report.Checks {
			found = found || c.Status+" "+c.Name == verdict && strings.Contains(c.Detail+" "+c.Remedy, text)
		}
		if !found {
			t.Errorf("no %q in\n%s", finding, result.Stdout)
		}
	}
}

func TestDoctorPassesAHealthyHomeAndLeavesNothingRunning(t *testing.T) {
	t.Parallel()
	h, _ := testkit.NewLinked(t)
	h.Run("hooks", "install")
	examine(t, h, 0, "ok server: not running", "ok codex: the tested version", "ok codex hooks: delivered a test payload", "ok index: 0 sessions", "ok host far: answers")
	if left := h.Processes(); len(left) > 0 {
		t.Errorf("left %v", left)
	}
	term := h.Terminal(testkit.Window{Cols: 100, Rows: 50}, h.Command("doctor"))
	term.Await("answers queries; 100x50", "0 failed")
}

func TestDoctorNamesEachFaultAndItsRemedy(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Run("hooks", "install", "--agent", "codex")
	h.Write(testkit.CodexSettings, "[features]\nhooks = false\n")
	h.Write(".claude/settings.local.json", `{"disableAllHooks": true}`)
	h.Write("~/.claude/projects/p/s.jsonl", "not JSON\n")
	h.Write(h.Bin+"/claude", "#!/bin/sh\necho 2.1.99")
	h.Write(h.Bin+"/codebuddy", "#!/bin/sh\necho node is missing; exit 1")
	h.Write(h.Bin+"/ssh", "#!/bin/sh\necho Host key verification failed >&2; exit 255")
	h.Run("hosts", "add", "far")
	pane := h.Open("codex")
	if _, err := testkit.Call(h, api.Hook, api.HookParams{Pane: pane, Agent: "codex", Time: time.Now(), Payload: "{"}); err != nil {
		t.Fatal(err)
	}
	examine(t, h, 1, "ok server: panes: 1", "note server: unreadable: 1", "note claude: older", "fail claude hooks: disableAllHooks",
		"fail claude hooks: without firing", "fail codex hooks: features.hooks", "fail codex hooks: hooks install --agent codex",
		"fail codebuddy: node is missing", "note index: 1 line", "fail host far: check the key")
}

func TestDoctorGoesOnWithABadConfigAndNoAgent(t *testing.T) {
	t.Parallel()
	h := testkit.New(t, testkit.NoAgents)
	h.Configure(`theme = "plaid"`)
	examine(t, h, 1, "fail config: plaid", "fail agents: none", "note codex: npm install", "ok index: ")
}
