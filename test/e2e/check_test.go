package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/testkit"
)

// setCheck gives the project a check, which is not trusted yet.
func setCheck(h *testkit.Home, command string) {
	h.Write("hailmux.toml", "check = '''"+command+"'''\n")
}

func trustCheck(h *testkit.Home, command string) {
	setCheck(h, command)
	h.Run("trust")
}

func awaitCheck(h *testkit.Home, pane string, state api.CheckState, stale bool) {
	h.AwaitPane(pane, fmt.Sprintf("have a check that is %s, stale %v", state, stale), func(p api.Pane) bool {
		return p.Work != nil && p.Work.Check != nil && p.Work.Check.State == state && p.Work.Check.Stale == stale
	})
}

func TestAResultFollowsTheFilesAndSurvivesARestart(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Write(".gitignore", "*.log\n")
	h.Write("deep/er/a.txt", "one\n")
	h.Setenv("FLAVOUR", "the pane's")
	pane := h.Open()
	h.Setenv("FLAVOUR", "the caller's")
	trustCheck(h, "echo $FLAVOUR; date +%N > build.log")
	if out := h.Run("check", pane); out != "the pane's" {
		t.Errorf("the check printed %q", out)
	}
	awaitCheck(h, pane, api.CheckPassed, false)

	// No agent and no command tells hailmux of this edit.
	h.Write("deep/er/a.txt", "two\n")
	awaitCheck(h, pane, api.CheckPassed, true)
	h.Write("deep/er/a.txt", "one\n")
	h.Git("add", "-A")
	h.Git("commit", "-qm", "A commit changes no file")
	h.Run("server", "restart")
	awaitCheck(h, pane, api.CheckPassed, false)

	h.Must(h.Program("mkdir", "empty"))
	h.Run("check", pane)
	h.Write("empty/new.txt", "")
	awaitCheck(h, pane, api.CheckPassed, true)

	h.Run("check", pane)
	setCheck(h, "true")
	awaitCheck(h, pane, api.CheckPassed, true)
}

func TestTrustAsksAtATerminal(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	setCheck(h, "true")
	pane := h.Open()
	for _, step := range []struct{ answer, outcome string }{{"\r", "nothing was trusted"}, {"y\r", "Trusted"}} {
		h.Fails(1, "new or has changed", "check", pane)
		term := h.Terminal(testkit.Window{}, h.Command("trust"))
		term.Await("| true", "[y/N]")
		term.Type(step.answer)
		term.Await(step.outcome)
	}
	h.Run("check", pane)
}

func TestNothingThatHailmuxStartsGivesTrustWithoutATerminal(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	setCheck(h, "true")
	try := func(name string) string { return "hailmux trust </dev/null >>~/" + name + " 2>&1" }
	program := func(path, script string) string {
		path = h.Write(path, "#!/bin/sh\n"+script+"\nexit 0\n")
		if err := os.Chmod(path, 0o700); err != nil {
			t.Fatal(err)
		}
		return path
	}
	h.Configure("[worktree]\nsetup = '" + try("setup") + "; true'\n")
	program(".git/hooks/pre-commit", try("hook"))
	agent := program("~/other/claude", try("print"))

	pane := h.Open("--worktree", "w", "--", "sh", "-c", "touch new; "+try("pane")+"; echo tried; exec cat")
	h.AwaitText(pane, "tried")
	h.Run("commit", pane, "-m", "work")
	h.Setenv("PATH", filepath.Dir(agent)+":"+h.Getenv("PATH"))
	h.Try("run", "--agent", "claude", "--print", "hi")
	for _, name := range []string{"setup", "pane", "hook", "print"} {
		if said := h.Read("~/" + name); !strings.Contains(said, "nothing was trusted") {
			t.Errorf("%s got %q", name, said)
		}
	}
	h.Fails(1, "new or has changed", "check", pane)
}

func TestTwoRequestsShareOneRunThatOutlastsEither(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	first, second := h.Open(), h.Open()
	trustCheck(h, "echo run >> ~/runs; until test -f ~/go; do sleep 0.05; done")
	wait := h.Start(h.Command("check", first))
	awaitCheck(h, first, api.CheckRunning, false)
	if _, err := testkit.Call(h, api.StartCheck, api.PaneRef{Pane: second}); err != nil {
		t.Fatal(err)
	}
	h.Fails(124, "timed out", "check", second, "--timeout", "1s")
	h.Run("close", second)
	h.Write("~/go", "")
	if got := wait(); got.Code != 0 || h.Read("~/runs") != "run\n" {
		t.Errorf("the first request gave %+v, after the runs %q", got, h.Read("~/runs"))
	}
}

func TestACheckEndsWithAllThatItStarted(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(h *testkit.Home, pane string, caller *os.Process){
		"its caller leaves": func(h *testkit.Home, pane string, caller *os.Process) {
			_ = caller.Kill()
			awaitCheck(h, pane, api.CheckStopped, false)
		},
		"it is stopped": func(h *testkit.Home, pane string, _ *os.Process) {
			_, _ = testkit.Call(h, api.StopCheck, api.PaneRef{Pane: pane})
		},
		"its pane closes":  func(h *testkit.Home, pane string, _ *os.Process) { h.Run("close", pane) },
		"the server stops": func(h *testkit.Home, _ string, _ *os.Process) { h.Run("server", "stop") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testkit.New(t)
			pane := h.Open()
			caller, children := startStubbornCheck(h, pane)
			end(h, pane, caller)
			for _, child := range children {
				if child.Alive() {
					t.Errorf("process %d lives on", child.PID)
				}
			}
		})
	}
}

func TestTheNextServerEndsACheckThatACrashLeft(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open()
	caller, children := startStubbornCheck(h, pane)
	_ = caller.Signal(syscall.SIGSTOP) // It would ask the next server for another run.
	h.CrashServer()
	awaitCheck(h, pane, api.CheckStopped, false)
	h.Eventually("its processes end", func() bool { return !children[0].Alive() && !children[1].Alive() })
}

// startStubbornCheck returns the caller, an orphan of the check's, and a child that ignores a hang-up.
func startStubbornCheck(h *testkit.Home, pane string) (caller *os.Process, children []proc.ID) {
	trustCheck(h, `(sleep 300 & echo $! >> ~/pids); trap "" HUP; sleep 300 & echo $! >> ~/pids; wait`)
	command := h.Command("check", pane)
	h.Start(command)
	h.Eventually("the check has started both", func() bool { return strings.Count(h.Read("~/pids"), "\n") == 2 })
	for field := range strings.FieldsSeq(h.Read("~/pids")) {
		pid, _ := strconv.Atoi(field)
		h.Eventually("the child runs", func() bool {
			info, err := proc.Lookup(pid)
			children = append(children, info.ID)
			return err == nil
		})
	}
	return command.Process, children
}

func TestACheckThatHangsFails(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("[check]\ntimeout = 1")
	trustCheck(h, "sleep 300")
	h.Fails(1, "did not end within 1s", "check", h.Open())
}

func TestAutoChecksTurnsThatChangeFilesAndBoundsTheFixes(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("[check]\nauto = true\nfix = 2")
	// The simulated agent obeys the directive in the failure, and so changes a file each time.
	setCheck(h, `echo run >> ~/runs; printf "[%s echo x >> tries]" run; false`)
	pane := h.Open("claude")
	approve := func() {
		h.Await(pane, api.StateQuestion)
		h.Run("answer", pane, "allow")
	}
	h.Run("send", pane, "[write a.txt]")
	approve()
	awaitCheck(h, pane, api.CheckBlocked, false)

	h.Run("trust")
	h.Run("send", pane, "[say nothing changes]", "--wait")
	h.Run("send", pane, "[write b.txt]")
	for range 3 {
		approve()
	}
	h.Eventually("the last try is checked", func() bool { return strings.Count(h.Read("~/runs"), "run") == 3 })
	awaitCheck(h, pane, api.CheckFailed, false)
	awaitCheckFailedEvent(h, "t5")
	var last api.Turn
	h.JSON(&last, "send", pane, "[say next]", "--wait", "--json")
	if last.ID != "t6" || h.Read("tries") != "x\nx\n" || h.Read("~/runs") != "run\nrun\nrun\n" {
		t.Errorf("the next turn is %s, after the tries %q and the runs %q", last.ID, h.Read("tries"), h.Read("~/runs"))
	}
}

// awaitCheckFailedEvent requires that a person is called once, and for that turn.
func awaitCheckFailedEvent(h *testkit.Home, turn string) {
	h.Eventually("one event says that the check fails", func() bool {
		events := h.Run("events")
		return strings.Count(events, `"check.failed"`) == 1 && strings.Contains(events, `"check.failed","turn":"`+turn+`"`)
	})
}

func TestAPersonIsCalledWhenAFixChangesNothing(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("[check]\nauto = true\nfix = 2")
	trustCheck(h, "false")
	pane := h.Open("claude")
	h.Run("send", pane, "[write a.txt]")
	h.Await(pane, api.StateQuestion)
	h.Run("answer", pane, "allow")
	awaitCheckFailedEvent(h, "t2")
}

func TestOneKeyChecksAndOneGivesTheFailureToTheAgent(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	setCheck(h, "echo run >> ~/runs; printf 'want 2, \\033[2Jgot %d' 3; false")
	pane := h.Open("claude")
	term := h.Attach()
	term.Press(testkit.Prefix, "C")
	term.Await("Trust this project's command?", "echo run >> ~/runs")
	term.Press("Enter") // The cursor starts on Cancel.
	term.Await("only once you have trusted")
	if h.Read("~/runs") != "" {
		t.Fatal("it ran untrusted")
	}
	term.Click(term.Find("read the command"))
	term.Click(term.Find("Trust it and run it"))
	term.Await("want 2, got 3", "exit code 1")
	term.Press("Escape")
	term.Until("the frame and the sidebar show the failure", func(screen string) bool {
		return !strings.Contains(screen, "exit code") && strings.Count(screen, "check failed") == 2
	})

	term.Press(testkit.Prefix, "F")
	h.AwaitPane(pane, "get the failure", func(p api.Pane) bool { return strings.Contains(string(p.LastMessage), "want 2, got 3") })
	term.Await("✗ check failed", "F give to the agent")
	term.Press(testkit.Prefix, "F")
	term.Await("has had this failure already")
}

func TestACheckIsTrustedAndRunsOnItsPanesHost(t *testing.T) {
	t.Parallel()
	near, far := testkit.NewLinked(t)
	setCheck(far, "echo in $PWD")
	pane := near.Run("new", "--host", "far", "--cwd", far.Project)
	near.Fails(1, "hailmux trust", "check", pane)
	near.Run("trust", "--host", "far", "~/project")
	if out := near.Run("check", pane); out != "in "+far.Project {
		t.Errorf("the check printed %q", out)
	}
	awaitCheck(near, pane, api.CheckPassed, false)
}

func TestAFailureIsNeverTypedIntoAShell(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	trustCheck(h, "echo touch harm; false")
	pane := h.Open()
	h.Fails(1, "exit code 1", "check", pane)
	if _, err := testkit.Call(h, api.SendCheck, api.PaneRef{Pane: pane}); api.CodeOf(err) != api.CodeRefused {
		t.Errorf("sending gave %v", err)
	}
}

func TestAttemptsAreComparedAndOneIsKept(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	trustCheck(h, "grep good result.txt")
	attempt := func(agent, branch, prompt string) api.Pane {
		pane := h.Await(h.Run("new", agent, "--worktree", branch, "--prompt", prompt), api.StateDone)
		h.Write(pane.Cwd+"/result.txt", branch+"\n")
		return pane
	}
	bad := attempt("claude", "bad", "[say tried]")
	good := attempt("codex", "good", "[say tried]")
	apart := attempt("claude", "apart", "[say another job]")
	term := h.Attach("attach", bad.ID)
	term.Press(testkit.Prefix, "A")
	term.Await(`2 attempts at "[say tried]"`, "not checked", "result.txt")
	term.Press("c")
	term.Await("check passed", "check failed", "The check says")

	term.Press("Right", "Enter")
	term.AwaitGone("2 attempts")
	term.Await("result.txt")
	term.Press("Escape")
	term.Await("2 attempts")
	term.Press("K")
	term.Await("Keep only good?", "You lose", "result.txt")

	// What was not named in the question is not lost.
	h.Write(bad.Cwd+"/late.txt", "new\n")
	term.Press("y")
	term.Await("has changed since you looked")
	term.Press(testkit.Prefix, "A", "K")
	term.Await("Keep only good?", "late.txt")
	term.Press("y")
	term.Await("removed 1 other attempt")
	if _, err := os.Stat(bad.Cwd); err == nil || len(h.Panes()) != 2 || h.Read(good.Cwd+"/result.txt")+h.Read(apart.Cwd+"/result.txt") != "good\napart\n" {
		t.Errorf("the panes are %+v, and the other worktree gives %v", h.Panes(), err)
	}
}
