//go:build real

package release

import (
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/testkit"
)

// Upgrade is the story of a release whose panes are busy when the binary under
// test takes over. Only real agents have background jobs and forms, so a home
// with real ones gets those too.
func Upgrade(t *testing.T, kit *testkit.Home, agent string) {
	s := startScene(t, kit, agent)
	s.open("streaming", agent)
	before := s.view()
	delete(before, "streaming")
	s.Run("send", "streaming", "[say before] [slow 6]")
	s.AwaitText("streaming", "word2")
	streaming := s.await("streaming", "state", "working")
	waiter := s.Start(s.Command("result", "streaming", "--wait"))
	logBefore := s.Run("events", "--since", "0")

	s.upgrade()

	if turn := s.call("turn.result", object{"pane": "streaming"}); turn.Get("state").Str != "running" {
		t.Logf("the machine is slow, so the streaming turn has ended already: %s", turn.Raw)
	}
	time.Sleep(settleTime)
	s.awaitView(before, s.view)
	if !strings.HasPrefix(s.Run("events", "--since", "0"), logBefore) {
		t.Errorf("the event log no longer begins with:\n%s", logBefore)
	}
	answer := s.answerOf("streaming", "t1")
	if !strings.HasPrefix(answer, "before") || !strings.HasSuffix(answer, "slow done") {
		t.Errorf("the turn that was streaming ended with %q", answer)
	}
	s.equal("what the release's waiting client printed", strings.TrimSpace(waiter().Stdout), answer)
	s.equal("the pid of the streaming agent", s.pane("streaming").Get("pid"), streaming.Get("pid"))
	s.checkUnreadInput()
	s.finish()
}

// scene is a release's server, with panes that wait for a person.
type scene struct {
	home
	agent   string
	release string // the release's binary
}

func (s scene) hasJobs() bool { return s.Model != nil }
func (s scene) hasForm() bool { return s.Model != nil && s.agent == "claude" }

func startScene(t *testing.T, kit *testkit.Home, agent string) scene {
	s := scene{home: home{kit, t}, agent: agent, release: releaseBinary(t)}
	s.install(s.release)
	if s.Model == nil {
		s.simulateWith(s.release)
		// Unlike the real one, the release's simulated Codex sends nothing at Tab.
		s.Write(testkit.CodexSettings, "tui.keymap.composer.queue = \"enter\"\n")
	}

	s.open("asking", agent)
	s.answerOf("asking", s.sendOnce("asking", "first", "[say earlier]"))
	s.ask("asking", "[say about to] [run echo allowed]")
	s.sendOnce("asking", "queued", "[say second]")
	s.Run("send", "asking", "[say third]")

	s.open("typed")
	s.typeAgent("typed", agent, "")
	s.Run("send", "typed", "[say typed]", "--wait")
	if s.hasJobs() {
		s.ask("typed", "[bg sleep 300]")
		s.Run("answer", "typed", "allow")
		s.Run("result", "typed", "--wait")
		s.await("typed", "background", "1")
	}
	s.Run("keys", "typed", "--literal", "my draft")
	s.AwaitText("typed", "my draft")
	s.Run("send", "typed", "[say after the draft]")
	s.await("typed", "heldBy", "draft")

	if s.hasForm() {
		s.open("form", agent)
		s.ask("form", "[ask form]")
		s.Run("answer", "form", "2")
		s.await("form", "question.text", "Which size?")
	}

	s.open("shell")
	s.Run("keys", "shell", "seq 200", "Enter")
	s.AwaitText("shell", "200\n$")
	s.open("command", "--", "sh", "-c", "read code; exit $code")

	// This is more than a PTY holds, so the server has the rest.
	s.open("reader", "--", "sh", "-c", "stty raw -echo; echo raw; until [ -e ~/read ]; do sleep 0.1; done; head -c 200000 > ~/input")
	s.AwaitText("reader", "raw")
	s.call("pane.write", object{"pane": "reader", "data": []byte(unreadInput)})
	return s
}

var unreadInput = strings.Repeat("0123456789", 20_000)

// checkUnreadInput lets a program read the input that has waited for it. Only
// a handover keeps that input; a crash loses it.
func (s scene) checkUnreadInput() {
	s.t.Helper()
	s.Write("~/read", "")
	s.await("reader", "state", "exited")
	if input := s.Read("~/input"); input != unreadInput {
		s.t.Errorf("the program read %d bytes that are not the %d written", len(input), len(unreadInput))
	}
}

// view is what an upgrade must not change.
func (s scene) view() object {
	s.t.Helper()
	view := s.viewPanes()
	for _, pane := range view {
		// These follow the agent and git at their own pace.
		for _, field := range []string{"title", "tokens", "added", "removed", "work"} {
			delete(pane.(object)["pane"].(object), field)
		}
	}
	view["the shell's scrollback"] = s.Run("read", "shell", "--scrollback")
	return view
}

// upgrade hands the panes to the binary under test, which the release's keeper starts.
func (s scene) upgrade() {
	s.t.Helper()
	before := s.status()
	s.install(testkit.Binary(s.t))
	s.Run("server", "restart")
	after := s.status()
	s.equal("the keeper", after.Get("keeperPid").Raw, before.Get("keeperPid").Int())
	s.equal("the warnings", after.Get("warnings"), "[]")
	if after.Get("pid").Int() == before.Get("pid").Int() {
		s.t.Fatal("the server was not replaced")
	}
	s.checkInstalled(testkit.Binary(s.t))
}

// checkInstalled checks which binary the hooks and shims of running agents reach.
func (s scene) checkInstalled(binary string) {
	s.t.Helper()
	if s.Read(s.Dirs.State+"/bin/hailmux") != s.Read(binary) {
		s.t.Fatalf("the private copy of hailmux is not %s", binary)
	}
}

// finish lets every pane of the scene go on to its end.
func (s scene) finish() {
	s.t.Helper()
	s.equal("the turn of a finished prompt's key", s.sendOnce("asking", "first", "[say earlier]"), "t1")
	s.equal("the turn of a queued prompt's key", s.sendOnce("asking", "queued", "[say second]"), "t3")
	s.Run("answer", "asking", "allow", "--question", s.pane("asking").Get("question.id").Str)
	s.equal("the answer of the turn that asked", s.answerOf("asking", "t2"), "about to\n\nran: allowed")
	s.equal("the first queued answer", s.answerOf("asking", "t3"), "second")
	s.equal("the second queued answer", s.answerOf("asking", "t4"), "third")
	// Only a hook gives the last message, so the agent's old hook command still works.
	s.await("asking", "lastMessage", "third")
	s.equal("the next turn", s.Run("send", "asking", "[recall]"), "t5")
	s.equal("its answer", s.answerOf("asking", "t5"), "first prompt: [say earlier]")

	s.AwaitText("typed", "my draft")
	s.Run("keys", "typed", "C-u")
	s.equal("the answer that the draft held up", s.Run("result", "typed", "--wait"), "after the draft")

	if s.hasForm() {
		s.Run("answer", "form", "2")
		s.equal("the form's answers", s.answerOf("form", "t1"), "answer: Blue; L")
	}

	// This shell has the release's shims on its PATH.
	s.typeAgent("shell", s.agent, "")
	s.Run("send", "shell", "[say through the shim]", "--wait")
	s.await("shell", "lastMessage", "through the shim")

	// The release's keeper reports an exit, starts a process and lets it go.
	s.Run("keys", "command", "7", "Enter")
	s.await("command", "exitCode", "7")
	s.open("fresh", "--", "cat")
	s.Run("close", "fresh")

	s.checkEvents()
}
