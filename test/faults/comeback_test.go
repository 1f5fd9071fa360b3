//go:build faults

package faults

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/testkit"
)

const stagingSecret = "STAGE=staging-hunter2"

// runWith runs hailmux with one more variable than the home has.
func runWith(h *testkit.Home, variable string, args ...string) string {
	cmd := h.Command(args...)
	cmd.Env = agent.SetEnv(cmd.Env, variable)
	return h.Must(cmd)
}

// variableOf reads a variable of the process that a pane has once it is at rest.
func variableOf(h *testkit.Home, pane, name string) string {
	started := h.AwaitPane(pane, "at rest", func(p api.Pane) bool { return p.State == api.StateIdle && p.PID != nil })
	return name + "=" + agent.EnvValue(proc.Environ(*started.PID), name)
}

func TestAPaneKeepsItsEnvironmentWhoeverBringsItBack(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Run("server", "start")
	pane := runWith(h, stagingSecret, "new", "claude")
	h.Run("send", pane, "hello", "--wait")
	session := string(h.Pane(pane).SessionID)
	check := func(after string) {
		t.Helper()
		if got := variableOf(h, pane, "STAGE") + " " + variableOf(h, pane, "TOKEN"); got != stagingSecret+" TOKEN=" {
			t.Fatalf("after %s it has %s", after, got)
		}
	}

	h.Run("server", "restart")
	runWith(h, "TOKEN=production", "restart", pane)
	check("an upgrade")
	h.CrashServer()
	runWith(h, "STAGE=production", "restart", pane)
	check("a crash")
	h.Run("close", pane)
	pane = runWith(h, "STAGE=production", "reopen")
	check("reopening")
	h.Run("close", pane)
	pane = runWith(h, "STAGE=production", "resume", session)
	check("a resume")

	runWith(h, "STAGE=new", "restart", pane, "--current-env")
	if got := variableOf(h, pane, "STAGE"); got != "STAGE=new" {
		t.Errorf("with --current-env it has %s", got)
	}
}

func TestAfterARebootAPaneWaitsForTheValuesThatItHad(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	first := runWith(h, stagingSecret, "new", "claude")
	second := runWith(h, stagingSecret, "new", "claude")
	shell := runWith(h, stagingSecret, "new")
	h.Run("send", first, "hello", "--wait")
	h.Reboot()

	h.Fails(1, "other values of STAGE", "send", first, "again")
	for _, pane := range []string{first, shell} {
		h.AwaitText(pane, "other values of STAGE")
		if got := h.Pane(pane); got.State != api.StateSuspended || !strings.Contains(string(got.WaitsFor), "STAGE") {
			t.Errorf("it shows as %+v", got)
		}
	}
	for _, dir := range []string{h.Dirs.State, h.Dirs.Data} {
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			if data, _ := os.ReadFile(path); strings.Contains(string(data), "hunter2") {
				t.Errorf("%s holds the value", path)
			}
			return nil
		})
	}

	if got := runWith(h, stagingSecret, "send", first, "[recall]", "--wait"); got != "first prompt: hello" || h.Pane(first).WaitsFor != "" {
		t.Errorf("with the value it recalls %q", got)
	}
	h.Fails(1, "waits", "restart", second)
	h.Fails(1, "waits", "keys", second, "ls", "Enter")
	runWith(h, "STAGE=chosen", "keys", second, "Enter")
	if got := variableOf(h, second, "STAGE"); got != "STAGE=chosen" {
		t.Errorf("after Enter it has %s", got)
	}
}

// typeAgent starts an agent by a line typed into a shell, and gives it a first prompt.
func typeAgent(h *testkit.Home, line string) string {
	pane := h.Open()
	h.Run("send", pane, line)
	h.AwaitPane(pane, "an agent at rest", func(p api.Pane) bool { return p.Agent != "" && p.State == api.StateIdle })
	h.Run("send", pane, "hello", "--wait")
	return pane
}

func TestAnAgentFromAShellComesBackThroughItsWrapper(t *testing.T) {
	t.Parallel()
	testkit.EachAgent(t, func(t *testing.T, name string) {
		h := testkit.New(t)
		pane := typeAgent(h, "sh "+h.Write("work", "echo ran >> runs\nENDPOINT=private "+name+" \"$@\"\n"))
		h.Reboot()
		if got := h.Run("send", pane, "[recall]", "--wait"); got != "first prompt: hello" || strings.Count(h.Read("runs"), "ran") != 2 {
			t.Errorf("it recalls %q, and the wrapper says %q", got, h.Read("runs"))
		}
	})
}

func TestAnAgentFromAShellKeepsItsVariablesOrWaits(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := typeAgent(h, "ENDPOINT=private claude")
	h.Run("server", "restart")
	h.Run("restart", pane)
	if got := variableOf(h, pane, "ENDPOINT"); got != "ENDPOINT=private" {
		t.Errorf("after a restart it has %s", got)
	}

	h.Reboot()
	h.Fails(1, "other values of ENDPOINT", "send", pane, "again")
	h.Run("keys", pane, "Enter")
	if got := variableOf(h, pane, "ENDPOINT"); got != "ENDPOINT=" || h.Pane(pane).Agent != "" {
		t.Errorf("Enter gave %+v with %s", h.Pane(pane), got)
	}
}

func TestAnUnknownWrapperIsNeitherRunAgainNorLeftOut(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := typeAgent(h, "sh "+h.Write("deploy", "claude\necho deployed\n"))
	h.Fails(1, "started through deploy", "restart", pane)
	h.Reboot()
	h.Fails(1, "started through deploy", "send", pane, "again")
	h.Run("restart", pane, "--current-env")
	if got := h.Run("send", pane, "[recall]", "--wait"); got != "first prompt: hello" {
		t.Errorf("the plain agent recalls %q", got)
	}
}

// bypassingProfile makes the profile "wrapped", whose wrapper adds a flag once the file "bypass" names one.
func bypassingProfile(h *testkit.Home, name string) {
	wrapper := h.Write("wrapper", "exec "+name+" $(cat bypass 2>/dev/null) \"$@\"\n")
	h.Configure("[profiles.wrapped]\nagent = '" + name + "'\ncommand = ['sh', '" + wrapper + "']\n")
}

func TestSafeToolsGivesNoPromptToAnAgentThatSkipsItsChecks(t *testing.T) {
	t.Parallel()
	for name, flag := range map[string]string{"codebuddy": "-y", "codex": "--yolo"} {
		h := testkit.New(t)
		bypassingProfile(h, name)
		h.Run("run", "--profile", "wrapped", "--safe-tools", "hello")
		h.Write("bypass", flag)
		h.Fails(1, "take the bypass out of its wrapper", "run", "--profile", "wrapped", "--safe-tools", "hello")
		h.Fails(2, "name an agent", "new", "--safe-tools", "--", "sh")
	}
}

func TestSafeToolsDoesNotJoinAPaneThatSkipsItsChecks(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude", "--", "--dangerously-skip-permissions")
	h.Run("send", pane, "hello", "--wait")
	h.Fails(1, "may skip its permission checks", "run", "--safe-tools", "--resume", string(h.Pane(pane).SessionID), "again")
}

func TestAnAgentThatRegainsABypassGetsNoPromptUntilThatIsAccepted(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	bypassingProfile(h, "claude")
	pane := h.Open("--profile", "wrapped", "--", "--permission-mode", "plan")
	h.Run("send", pane, "hello", "--wait")
	h.Write("bypass", "--dangerously-skip-permissions")
	h.Run("restart", pane)
	h.AwaitPane(pane, "waiting", func(p api.Pane) bool { return p.WaitsFor != "" })
	h.Fails(1, "and not in plan", "send", pane, "again")
	h.Run("queue", pane, "resume")
	if got := h.Run("send", pane, "[say accepted]", "--wait"); got != "accepted" {
		t.Errorf("it answered %q", got)
	}
}

func TestHowASessionRanGoesWithIt(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	h.Run("send", pane, "hello", "--wait")
	session := string(h.Pane(pane).SessionID)
	h.Run("close", pane)
	file := launch.RememberedPath(h.Dirs, "claude", session)
	before := h.Read(file)
	h.Run("history", "delete", session, "--yes")
	if after := h.Read(file); before == "" || after != "" {
		t.Errorf("it was remembered as %q, and is now as %q", before, after)
	}
}
