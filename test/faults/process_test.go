//go:build faults

package faults

import (
	"bufio"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestClosingEndsEvenProcessesThatIgnoreIt(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	bystander := h.Open("--", "cat")
	pane := h.Open("--", "sh", "-c", `trap '' HUP TERM; set -m; sleep 600 & echo $! > child; wait`)
	h.Eventually("the child should start", func() bool { return strings.HasSuffix(h.Read("child"), "\n") })
	pid, _ := strconv.Atoi(strings.TrimSpace(h.Read("child")))
	root, child := h.Identify(*h.Pane(pane).PID), h.Identify(pid)

	h.Run("close", pane)

	if root.Alive() || child.Alive() || h.Pane(bystander).State != api.StateIdle {
		t.Errorf("alive: the pane's process %v, its child %v; the other pane is %s", root.Alive(), child.Alive(), h.Pane(bystander).State)
	}
}

func TestANohupJobOutlivesItsShell(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open()
	job := h.Write("job", "echo $$ > child\nexec sleep 600\n")
	h.Run("send", pane, "nohup sh "+job+" &")
	h.Eventually("the job should start", func() bool { return strings.HasSuffix(h.Read("child"), "\n") })
	pid, _ := strconv.Atoi(strings.TrimSpace(h.Read("child")))
	child := h.Identify(pid)
	defer h.Kill(child)

	h.Run("send", pane, "exit")
	h.Eventually("the pane should close", func() bool { return strings.Contains(h.Run("events"), "pane.closed") })
	time.Sleep(2 * time.Second) // Closing a pane would have terminated it by now.
	h.Run("server", "stop")

	if !child.Alive() {
		t.Error("the job was ended")
	}
}

func TestRestartAndReopenContinueTheSession(t *testing.T) {
	t.Parallel()
	testkit.EachAgent(t, func(t *testing.T, agent string) {
		h := testkit.New(t)
		pane := h.Open(agent, "--name", "worker")
		h.Run("restart", pane) // with nothing said, there is nothing to resume
		h.Run("send", pane, "[say first]", "--wait")
		before := h.Pane(pane)

		h.Run("restart", pane, "--model", "other")
		if got := h.Run("send", pane, "[recall]", "--wait"); got != "first prompt: [say first]" || *h.Pane(pane).PID == *before.PID {
			t.Errorf("after a restart it recalls %q", got)
		}
		h.Run("close", pane)
		h.Run("reopen")
		if got := h.Run("send", "worker", "[recall]", "--wait"); got != "first prompt: [say first]" || h.Pane("worker").Model != "other" {
			t.Errorf("reopened, it recalls %q as %+v", got, h.Pane("worker"))
		}
	})
}

func TestTwentyFirstStartsMakeOneServer(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Write(h.Dirs.Socket(), "stale")
	h.Write(h.Dirs.State+"/lock", "stale")
	var starts []func() testkit.Result
	for range 20 {
		starts = append(starts, h.Start(h.Command("new", "--", "cat")))
	}
	for _, wait := range starts {
		if got := wait(); got.Code != 0 {
			t.Errorf("a start failed: %+v", got)
		}
	}
	if panes, servers := len(h.Panes()), strings.Count(h.Run("server", "logs"), "starting the server"); panes != 20 || servers != 1 {
		t.Errorf("%d panes in %d servers", panes, servers)
	}
}

func TestADeepHomeWorks(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Dirs = home.Under(filepath.Join(h.Dir, strings.Repeat("deep ", 40)))
	h.Setenv(home.EnvHome, h.Dirs.Config)
	if got := h.Run("send", h.Open("codex"), "[say reached]", "--wait"); got != "reached" {
		t.Errorf("the answer is %q", got)
	}
}

func TestHooksOutliveTheBinaryThatStartedTheServer(t *testing.T) {
	t.Parallel()
	h := testkit.New(t, testkit.Old)
	fleeting := h.Path("fleeting")
	if err := os.Link(testkit.Binary(t), fleeting); err != nil {
		t.Fatal(err)
	}
	h.Must(h.Program(fleeting, "server", "start"))
	os.Remove(fleeting)
	h.Write("fleeting", "#!/bin/sh\nexit 2\n")
	h.CrashServer()

	if got := h.Run("send", h.Open("claude"), "[say heard]", "--wait"); got != "heard" {
		t.Errorf("the answer is %q", got)
	}
}

func TestBadRequestsHarmNobodyElse(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	flood := h.Open("--", "yes")
	send := func(request string) *bufio.Reader {
		conn, err := net.Dial("unix", h.Dirs.Socket())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		conn.Write([]byte(request))
		return bufio.NewReader(conn)
	}
	send(`{"jsonrpc":"2.0","id":1,"method":"pane.li`)
	send(`{"jsonrpc":"2.0","id":1,"method":"pane.follow","params":{"pane":"` + flood + `"}}` + "\n")

	for request, want := range map[string]string{
		"not json\n": "-32700",
		`{"jsonrpc":"2.0","id":"a","method":"no.such"}` + "\n": "-32601",
		strings.Repeat("x", rpc.MaxRequest+1):                  "at most 32 MiB",
	} {
		replies := send(request)
		_, _ = replies.ReadString('\n') // the greeting
		if got, _ := replies.ReadString('\n'); !strings.Contains(got, want) {
			t.Errorf("%.40q got %q", request, got)
		}
	}
	h.Run("close", flood)
}

func TestTheHookCommandIsSilentWhateverHappens(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	for _, env := range [][]string{
		nil,
		{home.EnvPane + "=" + pane, home.EnvState + "=" + h.Dirs.State},
		{home.EnvPane + "=p99", home.EnvState + "=" + h.Dirs.State},
		{home.EnvPane + "=" + pane, home.EnvState + "=" + h.Dir},
	} {
		for _, args := range [][]string{{"hook", "claude"}, {"hook"}, {"hook", "--no-such-flag"}} {
			cmd := h.Command(args...)
			cmd.Env, cmd.Stdin = append(env, cmd.Env...), strings.NewReader("not json")
			if got := h.Start(cmd)(); got != (testkit.Result{}) {
				t.Errorf("%v with %v: %+v", args, env, got)
			}
		}
	}
	var status api.ServerStatus
	if h.JSON(&status, "server", "status", "--json"); status.BadPayloads != 1 {
		t.Errorf("%d bad payloads were counted", status.BadPayloads)
	}
}

func TestPanesGetTheCallersEnvironmentButNobodysIdentity(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Setenv("FROM_FIRST", "1")
	h.Run("server", "start")
	h.Setenv("FROM_FIRST", "")
	leaks := []string{"CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CODEX_THREAD_ID", "TERM_PROGRAM", "ITERM_SESSION_ID", "TMUX"}
	for _, name := range append(leaks, "FROM_SECOND") {
		h.Setenv(name, "1")
	}
	pane := h.Run("new", "--", "sh", "-c", "env > env")
	h.Await(pane, api.StateExited)

	env := "\n" + h.Read("env")
	for _, name := range append(leaks, "FROM_FIRST", "HAILMUX_ESTATE") {
		if strings.Contains(env, "\n"+name+"=") {
			t.Errorf("%s leaked", name)
		}
	}
	if !strings.Contains(env, "\nFROM_SECOND=1\n") || !strings.Contains(env, "\nHAILMUX_PANE="+pane+"\n") {
		t.Errorf("the environment is%s", env)
	}
}

func TestOldPanesReachTheNewestSSHAgent(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Setenv("SSH_AUTH_SOCK", h.Write("old", "the old agent\n"))
	pane := h.Open()
	h.Setenv("SSH_AUTH_SOCK", h.Write("new", "the new agent\n"))
	h.Attach().Await("shell")

	h.Run("keys", pane, `cat "$SSH_AUTH_SOCK"`, "Enter")
	h.AwaitText(pane, "the new agent")
}

func TestWhatIsStoredIsForTheUserAlone(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Run("send", h.Open("claude"), "hello", "--wait")
	h.Run("server", "restart")
	_ = filepath.Walk(h.Dirs.State, func(path string, info os.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 && !strings.HasPrefix(path, h.Dirs.Binary()) {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return nil
	})
}

func TestEventsGoOnAcrossRestartsWithoutGapOrRepeat(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	follower := h.Start(h.Program("sh", "-c", "hailmux events --follow > followed"))
	h.Run("send", pane, "one", "--wait")
	h.Run("server", "restart")
	h.Run("send", pane, "two", "--wait")
	h.CrashServer()
	h.Run("close", pane)

	h.Eventually("the follower should see the close", func() bool { return strings.Contains(h.Read("followed"), "pane.closed") })
	all := h.Run("events")
	if got := strings.TrimSpace(h.Read("followed")); got != all || strings.Contains(all, `"gap"`) || strings.Count(all, "turn.ended") != 2 {
		t.Errorf("followed:\n%s\nstored:\n%s", got, all)
	}
	h.Run("server", "stop")
	follower()
}

func TestStopEndsWhatAnExitedPaneLeftRunning(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	// A program with no environment is like one of Apple's, whose environment cannot be read.
	leave := func(name, program string) (pane string, child proc.ID) {
		pane = h.Run("new", "--", "sh", "-c", `trap '' HUP; `+program+` 600 & echo $! > `+name)
		h.Await(pane, api.StateExited)
		pid, _ := strconv.Atoi(strings.TrimSpace(h.Read(name)))
		child = h.Identify(pid)
		t.Cleanup(func() { child.Signal(syscall.SIGKILL) })
		return pane, child
	}
	_, marked := leave("marked", "sleep")
	_, bare := leave("bare", "env -i sleep")
	pane, closed := leave("closed", "env -i sleep")
	h.Run("rename", pane, "saved") // This returns once the pane is stored.
	h.CrashServer()

	h.Run("close", pane)
	if closed.Alive() || !bare.Alive() {
		t.Errorf("after a close, its own child is alive: %v, and another's: %v", closed.Alive(), bare.Alive())
	}
	h.Run("server", "stop")
	if marked.Alive() || bare.Alive() {
		t.Errorf("after a stop, the child with an environment is alive: %v, and the one without: %v", marked.Alive(), bare.Alive())
	}
}

func TestAFirstPromptIsTakenOrNothingOpens(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.AwaitText(h.Run("new", "--prompt", "typed", "--", "sed", "s/^/got /"), "got typed")
	h.Await(h.Run("new", "--prompt", "unread", "--", "true"), api.StateExited)
	h.Fails(2, "hailmux new claude", "new", "--prompt", "hi", "--", "claude")
	h.Write("long", strings.Repeat("x", 2<<20))

	got := h.Start(h.Program("sh", "-c", "hailmux new codex --prompt - < long"))()

	if got.Code != 2 || len(h.Panes()) != 2 {
		t.Errorf("a prompt that is too long gave %+v, and %d panes", got, len(h.Panes()))
	}
}

func TestCtrlZFromAnotherMachineIsRefusedInEveryEncoding(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	for _, key := range []string{"\x1a", "\x1b[122;5u", "\x1b[122;69u", "\x1b[27;5;122~"} {
		if _, err := testkit.Call(h, api.Write, api.WriteParams{Pane: pane, Data: []byte(key)}); api.CodeOf(err) != api.CodeRefused {
			t.Errorf("%q gave %v", key, err)
		}
	}
}

func TestPanesInOneCheckoutShowOneCount(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	resting := h.Open("claude")
	h.AwaitPane(resting, "have a count", func(p api.Pane) bool { return p.Added != nil })
	h.Write("sub/file", "one\ntwo\n")
	h.Git("add", "sub")

	h.Open("codex", "--cwd", "sub")

	h.AwaitPane(resting, "count the new lines", func(p api.Pane) bool { return p.Added != nil && *p.Added == 2 })
}

func TestACommandsPaneCountsWhatItChanged(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Run("new", "--", "sh", "-c", "seq 3 > made")
	h.AwaitPane(pane, "count the new lines", func(p api.Pane) bool { return p.Added != nil && *p.Added == 3 })
}
