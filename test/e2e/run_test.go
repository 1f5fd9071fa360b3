package e2e

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestASignalInterruptsARunAndLeavesOneRecord(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	cmd := h.Command("run", "--output", "json", "[slow 30]")
	wait := h.Start(cmd)
	h.Await("p1", api.StateWorking)
	_ = cmd.Process.Signal(os.Interrupt)

	if got := wait(); got.Code != 130 || strings.Count(got.Stdout, "\n") != 1 || !strings.Contains(got.Stdout, `"code":"interrupted"`) || len(h.Panes()) != 0 {
		t.Errorf("got %+v, with %d panes left", got, len(h.Panes()))
	}
}

func TestAKilledRunTakesItsAgentAlongUnlessItIsKept(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	for _, args := range [][]string{{"--name", "kept", "--keep"}, {"--name", "tied", "--run-id", "once"}} {
		cmd := h.Command(append([]string{"run", "[slow 30]"}, args...)...)
		wait := h.Start(cmd)
		h.Await(args[1], api.StateWorking)
		h.Run("server", "restart")
		_ = cmd.Process.Kill()
		wait()
	}
	h.Eventually("only the kept pane should be left", func() bool { left := h.Panes(); return len(left) == 1 && left[0].Name == "kept" })
	h.Fails(1, "was killed", "run", "--run-id", "once", "again")
}

func TestARunOutlivesACrashAndWaitsForTheInbox(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	args := []string{"run", "--agent", "codex", "--on-question", "wait", "--run-id", "job", "[run echo hi]"}
	first := h.Start(h.Command(args...))
	h.Await("p1", api.StateQuestion)
	repeat := h.Start(h.Command(args...))
	h.CrashServer()
	h.Run("answer", "p1", "allow")

	for _, wait := range []func() testkit.Result{first, repeat} {
		if got := wait(); got.Code != 0 || got.Stdout != "ran: hi\n" {
			t.Errorf("got %+v", got)
		}
	}
	if opened := strings.Count(h.Run("events"), "pane.opened"); opened != 1 {
		t.Errorf("it ran %d times", opened)
	}
}

func TestAClosedPipeEndsARunQuietly(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	reader, writer, _ := os.Pipe()
	reader.Close()
	defer writer.Close()
	cmd := h.Program("sh", "-c", `exec hailmux run --output jsonl '[slow 30]' >&3`)
	cmd.ExtraFiles = []*os.File{writer}
	if got := h.Start(cmd)(); got != (testkit.Result{}) || len(h.Panes()) != 0 {
		t.Errorf("got %+v, with %d panes left", got, len(h.Panes()))
	}
}

func TestRunHeadShowsTheAgentAndGivesTheTerminalBack(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	term := h.Terminal(testkit.Window{Cols: 90, Rows: 30}, h.Program("sh", "-c", `hailmux run --head '[slow 30]'; echo "exit $?"; exec cat`))
	term.Await("simulated", "word1")
	term.Type("ignored")
	if got := h.Pane("p1"); got.Cols != 90 || strings.Contains(h.Screen("p1"), "ignored") {
		t.Errorf("the pane is %d wide and shows:\n%s", got.Cols, h.Screen("p1"))
	}
	term.Press("C-c")
	term.Await("exit 130")
	if modes := term.Engine.Modes(); modes != engine.New(2, 1, 0).Modes() {
		t.Errorf("the terminal was left with %+v", modes)
	}
}

func TestAStubbornPrintRunEndsAtTheSecondSignalOrWithItsRun(t *testing.T) {
	t.Parallel()
	for name, signals := range map[string][]syscall.Signal{"twice": {syscall.SIGINT, syscall.SIGTERM}, "killed": {syscall.SIGKILL}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testkit.New(t, testkit.NoAgents)
			h.Write(h.Bin+"/claude", "#!/bin/sh\ntrap '' HUP\nsleep 600\n")
			cmd := h.Program("sh", "-c", "exec hailmux run --print --verbose hi 2> progress")
			wait := h.Start(cmd)
			h.Eventually("it should start", func() bool { return strings.Contains(h.Read("progress"), "working") })
			for _, signal := range signals {
				_ = cmd.Process.Signal(signal)
			}
			if got := wait(); name == "twice" && got.Code != 130 {
				t.Errorf("got %+v", got)
			}
			h.Eventually("nothing should be left", func() bool { return len(h.Processes()) == 0 })
		})
	}
}

func TestWithNoAgentRunAndNewSayHowToInstallOne(t *testing.T) {
	t.Parallel()
	h := testkit.New(t, testkit.NoAgents)
	h.Fails(2, "npm install -g @openai/codex", "new", "codex")
	if got := h.Try("run", "--output", "json", "hi"); got.Code != 2 || !strings.Contains(got.Stdout, `"agent":null`) || !strings.Contains(got.Stdout, `"code":"no_agent_found"`) {
		t.Errorf("got %+v", got)
	}
}

func TestAPrintRunLosesNothingToASlowReader(t *testing.T) {
	t.Parallel()
	h := testkit.New(t, testkit.NoAgents)
	h.Write("long", `{"type":"assistant","message":{"content":[{"type":"text","text":"`+strings.Repeat("x", 1<<20)+`"}]}}`+"\n")
	// The run blocks on the long answer, while the agent ends with its result still in the pipe.
	h.Write(h.Bin+"/claude", "#!/bin/sh\ncat long\nfor i in 1 2 3; do sleep 0.1; echo noise; done\necho '{\"type\":\"result\"}'\ntouch ended\n")

	got := h.Must(h.Program("sh", "-c", "hailmux run --print --output jsonl hi | { until [ -e ended ]; do sleep 0.05; done; sleep 1.5; tail -n 1 | cut -c 1-40; }"))

	if !strings.Contains(got, `"type":"result"`) {
		t.Errorf("the last record begins %s", got)
	}
}

func TestARunThatADraftHoldsFailsAndTakesItsPromptBack(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	h.Run("send", pane, "[say one]", "--wait")
	h.Run("keys", pane, "half a thought")
	h.AwaitText(pane, "half a thought")
	h.Run("send", pane, "[say somebody else's]")

	got := h.Try("run", "--json", "--resume", string(h.Pane(pane).SessionID), "[say two]")

	if got.Code != 1 || !strings.Contains(got.Stdout, `"code":"blocked_prompt"`) {
		t.Errorf("got %+v", got)
	}
	if queue := h.Run("queue", pane); !strings.Contains(queue, "somebody") || strings.Contains(queue, "two") {
		t.Errorf("the queue is %q", queue)
	}
}

func TestASignalWhileThePromptIsReadLeavesOneRecord(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	reader, writer, _ := os.Pipe()
	defer reader.Close()
	defer writer.Close()
	cmd := h.Command("run", "--json", "-")
	cmd.Stdin = reader
	wait := h.Start(cmd)
	writer.WriteString(strings.Repeat("x", 1<<20)) // more than a pipe holds, so the run is reading
	_ = cmd.Process.Signal(os.Interrupt)

	if got := wait(); got.Code != 130 || !strings.Contains(got.Stdout, `"code":"interrupted"`) {
		t.Errorf("got %+v", got)
	}
}
