//go:build faults

package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestAnAgentFinishesItsTurnAndItsQueueAfterACrash(t *testing.T) {
	t.Parallel()
	testkit.EachAgent(t, func(t *testing.T, agent string) {
		h := testkit.New(t)
		pane := h.Open(agent, "--name", "worker")
		h.Run("send", pane, "[run echo one]")
		before := h.Await(pane, api.StateQuestion)
		second := h.Run("send", pane, "[say two]")

		h.CrashServer()

		after := h.Await("worker", api.StateQuestion)
		if *after.PID != *before.PID || after.Question.ID != before.Question.ID || after.Queued != 1 {
			t.Fatalf("before the crash: %+v\nafter it: %+v", before, after)
		}
		h.Run("answer", pane, "allow")
		if got := h.Run("result", pane, "--turn", second, "--wait"); got != "two" {
			t.Errorf("the queued prompt was answered with %q", got)
		}
	})
}

func TestHooksAndAnExitWhileTheServerIsDownAreKept(t *testing.T) {
	t.Parallel()
	h := testkit.New(t, testkit.Old)
	pane := h.Open("claude")
	quitter := h.Open("--", "sh", "-c", "until [ -e go ]; do sleep 0.02; done; exit 7")
	quitterProcess := h.Identify(*h.Pane(quitter).PID)
	h.Run("send", pane, "[wait 0.5] [say finished]")
	h.Await(pane, api.StateWorking)

	server, _ := h.Server()
	server.Signal(syscall.SIGSTOP)
	h.Write("go", "")
	h.Eventually("a hook should be spooled", func() bool {
		waiting, _ := filepath.Glob(filepath.Join(h.Dirs.State, "spool", "*.json"))
		return len(waiting) > 0 && !quitterProcess.Alive()
	})
	h.Kill(server)

	if got := h.Await(pane, api.StateDone); got.LastMessage != "finished" {
		t.Errorf("the last message is %q", got.LastMessage)
	}
	if got := h.Await(quitter, api.StateExited); *got.ExitCode != 7 {
		t.Errorf("the exit code is %d", *got.ExitCode)
	}
}

func TestModesAndATerminalComeBackAfterACrash(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("--", h.Script("modes", `printf '\033[?1hready'; exec cat -v`))
	term := h.Attach()
	term.Await("ready")

	h.CrashServer()

	h.Run("keys", pane, "Up")
	term.Await("ready^[OA")
}

func TestThePanesOutliveTheKeeper(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("--", "cat")
	server, keeper := h.Server()

	h.Kill(keeper)
	h.Eventually("the server should become the keeper", func() bool { _, now := h.Server(); return now.PID == server.PID })
	h.CrashServer()

	h.Run("keys", pane, "still here", "Enter")
	h.AwaitText(pane, "still here\nstill here")
	h.Open("--", "cat")
	h.Run("keys", pane, "C-d")
	if got := h.Await(pane, api.StateExited); got.ExitCode != nil {
		t.Errorf("nobody could know the exit code, yet it is %d", *got.ExitCode)
	}
}

func TestARestartDropsNoOutput(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("--", "sh", "-c", `i=0; until [ -e stop ]; do i=$((i+1)); printf '\033[32m%s\033[m é\n' $i; [ $((i % 20)) = 0 ] && sleep 0.01; done; echo end`)
	for range 3 {
		h.Run("server", "restart")
	}
	h.Write("stop", "")
	h.Await(pane, api.StateExited)

	lines := strings.Split(h.Run("read", pane, "--scrollback"), "\n")
	var first int
	_, _ = fmt.Sscan(lines[0], &first)
	for i, line := range lines[:len(lines)-1] {
		if want := fmt.Sprint(first+i, " é"); line != want {
			t.Fatalf("line %d is %q, not %q", i, line, want)
		}
	}
	if first != 1 && len(lines) < 10_000 {
		t.Errorf("the scrollback starts at %d, with %d lines", first, len(lines))
	}
}

func TestTheOldBinaryComesBackIfTheNewOneFails(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("--", "sh", "-c", "echo kept; exec cat")
	h.AwaitText(pane, "kept")
	const sayReady = `echo '{"id":1,"method":"keeper.ready"}' >&5; read greeting <&5; read reply <&5` // on its link to the keeper
	for when, first := range map[string]string{"at once": "", "after its start": sayReady} {
		broken := h.Write(when, "#!/bin/sh\n"+first+"\necho 'panic: broken "+when+"' >&2\nexit 2\n")

		if _, err := testkit.Call(h, api.Upgrade, api.UpgradeParams{Binary: broken}); err != nil {
			t.Fatal(err)
		}

		if warnings := h.Try("server", "status").Stderr; !strings.Contains(warnings, "broken "+when+"), so the previous one is back") {
			t.Errorf("the status does not say why: %q", warnings)
		}
		if got := h.Screen(pane); got != "kept\n" && got != "kept" {
			t.Errorf("the screen is %q", got)
		}
	}
	h.Run("server", "restart")
}

func TestAServerThatKeepsCrashingSaysWhy(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("--", "cat")
	pid := *h.Pane(pane).PID
	server, _ := h.Server()
	_ = os.Rename(h.Dirs.Binary(), h.Dirs.Binary()+".good")
	h.Write(h.Dirs.Binary(), "#!/bin/sh\necho 'panic: again' >&2\nexit 2\n")

	h.Kill(server)

	h.Fails(1, "panic: again", "ls")
	_ = os.Rename(h.Dirs.Binary()+".good", h.Dirs.Binary())
	h.Eventually("the server should come back", func() bool { return h.Try("ls").Code == 0 })
	if got := *h.Pane(pane).PID; got != pid {
		t.Errorf("the pane's process went from %d to %d", pid, got)
	}
}

func TestAfterARebootAgentsResumeAndCommandsWait(t *testing.T) {
	t.Parallel()
	testkit.EachAgent(t, func(t *testing.T, agent string) {
		h := testkit.New(t)
		h.Write("sub/file", "")
		h.Setenv("A_SECRET", "hunter2")
		pane := h.Open(agent, "--name", "worker", "--model", "chosen")
		h.Run("send", pane, "[say remember this]", "--wait")
		h.Run("send", pane, "[slow 30]")
		session := h.Await(pane, api.StateWorking).SessionID
		shell, command := h.Open(), h.Open("--", "sh", "-c", "echo ran >> log; exec cat")
		h.Run("keys", shell, "cd sub", "Enter")
		h.AwaitPane(shell, "be in sub", func(p api.Pane) bool { return p.Cwd == h.Path("sub") && h.Read("log") != "" })
		h.Run("rename", shell, "below")

		h.Reboot()

		if got := h.Pane("worker"); got.State != api.StateSuspended || !got.CutOff || got.SessionID != session || got.PID != nil {
			t.Errorf("the agent came back as %+v", got)
		}
		if got := h.Pane("below"); got.State != api.StateIdle || got.Cwd != h.Path("sub") {
			t.Errorf("the shell came back as %+v", got)
		}
		if got := h.Run("send", pane, "[recall]", "--wait"); got != "first prompt: [say remember this]" {
			t.Errorf("the agent recalls %q", got)
		}
		if args := strings.Join(proc.Args(*h.Pane(pane).PID), " "); !strings.Contains(args, "chosen") {
			t.Errorf("the agent lost its model: %s", args)
		}
		if stored := h.Read(h.Dirs.State + "/panes/" + pane + ".json"); strings.Contains(stored, "hunter2") {
			t.Errorf("the environment was stored: %s", stored)
		}
		if h.Read("log") != "ran\n" {
			t.Fatal("the command ran again unasked")
		}
		h.Run("keys", command, "Enter")
		h.Eventually("Enter should run the command", func() bool { return h.Read("log") == "ran\nran\n" })
	})
}

func TestExitsAtShutdownCloseNothing(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	launched, shell, typed := h.Open("claude"), h.Open(), h.Open()
	h.Run("keys", typed, "codex", "Enter")
	h.AwaitPane(typed, "have an agent", func(p api.Pane) bool { return p.Agent == "codex" })
	h.Run("send", launched, "[say one]", "--wait")
	h.Run("send", typed, "[say two]", "--wait")

	for _, pane := range []string{launched, shell, typed} {
		h.Identify(*h.Pane(pane).PID).Signal(syscall.SIGHUP)
	}
	h.Eventually("all should have exited", func() bool { left := h.Panes(); return len(left) == 1 && left[0].State == api.StateExited })
	h.Reboot()

	h.Await(shell, api.StateIdle)
	for pane, want := range map[string]string{launched: "[say one]", typed: "[say two]"} {
		if got := h.Run("send", pane, "[recall]", "--wait"); got != "first prompt: "+want {
			t.Errorf("%s recalls %q", pane, got)
		}
	}
}

func TestStopRefusesWhileAnAgentWorksAndForgetsNothing(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane, ended := h.Open("claude"), h.Run("new", "--", "sh", "-c", "echo last words; exit 3")
	h.Await(ended, api.StateExited)
	h.Run("send", pane, "[slow 30]")
	h.Await(pane, api.StateWorking)

	h.Fails(1, "--force", "server", "stop")
	h.Run("server", "stop", "--force")

	if left := h.Run("ls"); left != "" {
		t.Errorf("with no server, ls prints %q", left)
	}
	term := h.Attach("attach", pane)
	term.Await("[slow 30]")
	h.Await(pane, api.StateIdle)
	if got := h.Pane(ended); *got.ExitCode != 3 || !strings.Contains(h.Screen(ended), "last words") {
		t.Errorf("the ended pane came back as %+v", got)
	}
}

func TestADamagedStateFileIsSetAsideForTheLastGoodOne(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("--name", "precious")
	h.Run("server", "stop")
	path := h.Write(h.Dirs.State+"/panes/"+pane+".json", `{"version":1,"da`)

	if said := h.Try("server", "start").Stderr; !strings.Contains(said, "set aside") {
		t.Errorf("the start said %q", said)
	}
	if h.Pane("precious").ID != pane || h.Read(path+".damaged") == "" {
		t.Error("the pane or the damaged file is gone")
	}
}

func TestStateFromANewerHailmuxIsLeftAlone(t *testing.T) {
	t.Parallel()
	const newer = `{"after":"another shape","version":99,"data":{}}`
	for name, content := range map[string]string{
		"panes/desk.json":   newer,
		"panes/closed.good": newer,
		"panes/p1.good":     newer,
		"turns/p1":          newer + "\n{}\n",
		"events.jsonl":      newer + "\n{}\n",
		"events.jsonl.1":    newer + "\n{}\n",
		"panes/p1.json":     `{"version":1,"data":{"id":"p1","talk":{"version":99}}}`,
		"panes/p2.json":     `{"version":1,"data":{"id":"p2","talk":{"version":1,"observer":{"Fold":{"Version":99}}}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testkit.New(t)
			path := h.Write(h.Dirs.State+"/"+name, content)
			h.Fails(1, "newer hailmux", "server", "start")
			if got := h.Read(path); got != content {
				t.Errorf("the file became %q", got)
			}
		})
	}
}

func TestWhenSavingFailsPanesGoOnAndItIsSaid(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	folder := h.Dirs.State + "/panes"
	h.Eventually("a file should take the store's place", func() bool {
		return os.RemoveAll(folder) == nil && os.WriteFile(folder, nil, 0o600) == nil
	})

	if got := h.Run("send", pane, "[say unharmed]", "--wait"); got != "unharmed" {
		t.Errorf("the answer is %q", got)
	}
	if said := h.Try("server", "status").Stderr; !strings.Contains(said, "cannot save") {
		t.Errorf("the status says %q", said)
	}
	os.Remove(folder)
	h.Run("rename", pane, "saved")
	if said := h.Try("server", "status").Stderr; said != "" {
		t.Errorf("once saving works, the status says %q", said)
	}
}

func TestARestartDoesNotDisturbAWorkingAgent(t *testing.T) {
	t.Parallel()
	testkit.EachAgent(t, func(t *testing.T, agent string) {
		h := testkit.New(t)
		pane := h.Open(agent)
		h.Run("send", pane, "[slow 60]")
		before := h.Await(pane, api.StateWorking)
		states := h.States(pane)

		h.Run("server", "restart")
		h.Run("server", "restart")

		if after := h.Pane(pane); after.State != api.StateWorking || !after.Since.Equal(before.Since) || !slices.Equal(h.States(pane), states) {
			t.Errorf("it went through %v, from %+v to %+v", h.States(pane), before, after)
		}
	})
}

func TestAnotherBinaryTakesOverFromOneThatKeepsCrashing(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("--", "cat")
	pid := *h.Pane(pane).PID
	server, _ := h.Server()
	os.Remove(h.Dirs.Binary())
	h.Write(h.Dirs.Binary(), "#!/bin/sh\nexit 2\n")
	h.Kill(server)
	h.Fails(1, "server restart", "ls")

	h.Run("server", "restart")

	if got := *h.Pane(pane).PID; got != pid {
		t.Errorf("the pane's process went from %d to %d", pid, got)
	}
}

func TestACrashWhileAPaneClosesStillEndsIt(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Run("server", "start")
	opened, err := testkit.Call(h, api.Open, api.Spec{Ephemeral: true, Cwd: h.Project, Env: h.Env, Command: []string{"sh", "-c", "trap 'echo > hung-up' HUP; echo ready; while :; do sleep 0.05; done"}})
	if err != nil {
		t.Fatal(err)
	}
	h.AwaitText(opened.Pane.ID, "ready")
	process := h.Identify(*opened.Pane.PID)
	closing := h.Start(h.Command("close", opened.Pane.ID))
	h.Eventually("the close should begin", func() bool { return h.Read("hung-up") != "" })
	leftover := h.Write(h.Dirs.State+"/screens/.p1.123.tmp", "half")

	h.CrashServer()

	closing()
	h.Eventually("the process should be ended", func() bool { return !process.Alive() })
	if left := h.Panes(); len(left) != 0 || h.Read(leftover) != "" {
		t.Errorf("left: %+v, and %q in a temporary file", left, h.Read(leftover))
	}
}

func TestAProcessWhoseRecordIsLostGetsAPane(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pid := *h.Pane(h.Open("--", "cat")).PID
	server, _ := h.Server()
	server.Signal(syscall.SIGSTOP)
	os.Remove(h.Dirs.State + "/panes/p1.json")
	h.Kill(server)
	h.Server()

	if got := h.Pane("recovered"); *got.PID != pid {
		t.Errorf("got %+v", got)
	}
}
