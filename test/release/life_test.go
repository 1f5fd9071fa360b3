//go:build real

package release

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/testkit"
)

// lifeConfig takes the home's root. No pane turns quiet however old the archive
// gets. The transcripts of panes get no kept copies, because they hold the
// root, which cannot be replaced inside a compressed file.
const lifeConfig = `quiet_after = "0s"

[vault]
keep_copies = false

[profiles.review]
agent = "claude"
instructions = "Review only."

[profiles.silent]
agent = "claude"
command = ["%[1]s/home/silent"]

[profiles.printer]
agent = "claude"
command = ["%[1]s/home/printer"]

[profiles.real]
agent = "claude"
command = ["%[1]s/real/claude"]
env = { CLAUDE_CONFIG_DIR = "%[1]s/real" }
`

// live uses hailmux so that it stores something in each of its formats.
func (h home) live() {
	h.setRealAgentAside()
	h.simulateWith(testkit.Binary(h.t))
	h.makeHistory()
	h.Configure(fmt.Sprintf(lifeConfig, h.root()))
	h.Write("~/gate", "#!/bin/sh\nuntil [ -e ~/\"$1\" ]; do sleep 0.05; done\n")

	h.open("suspended", "codex")
	h.Run("send", "suspended", "[say before the stop]", "--wait")
	h.Attach().Detach() // Tabs are tiled anew for the first terminal, so that comes before any is arranged.
	h.stop()
	h.Run("server", "start")

	h.makeTabs()
	h.makeEndedPanes()
	h.makeRuns()
	h.makeWorktrees()
	h.makeRestingAgents()
	h.makeBusyAgents()
	h.makeRealAgents()
	h.open("leaving")

	// By then every screen is stored, and no exit counts as recent.
	time.Sleep(11 * time.Second)
	h.Run("history", "sync")
}

// setRealAgentAside keeps the real Claude Code for the profile "real", in a folder that is not packed.
func (h home) setRealAgentAside() {
	dir := h.root() + "/real"
	h.check(os.Rename(h.Path("~/.claude"), dir))
	h.check(os.Rename(h.Bin+"/claude", dir+"/claude"))
	for _, settings := range []string{"~/.claude.json", "~/.codex", "~/.codebuddy"} {
		h.check(os.RemoveAll(h.Path(settings)))
	}
	h.Write(dir+"/.claude.json", fmt.Sprintf(
		`{"hasCompletedOnboarding": true, "hasSeenAutoDefaultNudge": true, "projects": {%q: {"hasTrustDialogAccepted": true}}}`, h.Project))
}

// makeHistory writes sessions from a folder outside the root, so their bytes, and those of their copies, never change.
func (h home) makeHistory() {
	const line = `{"type":%q,"uuid":%q,"parentUuid":%s,"sessionId":%q,"cwd":"/srv/api","gitBranch":"main","timestamp":"2026-01-05T10:00:00Z","message":%s}` + "\n"
	const answer = `{"id":%q,"role":"assistant","model":"opus","content":[{"type":"text","text":"An answer about quinces."}],"usage":{"input_tokens":30,"output_tokens":12}}`
	longAgo := time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC)
	for word, id := range pastSessions {
		path := h.Write(h.pastTranscript(word),
			fmt.Sprintf(line, "user", word+"-1", "null", id, `{"role":"user","content":"The `+word+` session"}`)+
				fmt.Sprintf(line, "assistant", word+"-2", `"`+word+`-1"`, id, fmt.Sprintf(answer, word)))
		h.check(os.Chtimes(path, longAgo, longAgo))
	}
	h.Run("history", "sync", "--keep")
	h.Run("history", "archive", pastSessions["archived"])
	h.Run("history", "forget", pastSessions["forgotten"])
	h.check(os.Remove(h.pastTranscript("purged")))
	h.Run("history", "sync", "--keep")
}

// makeTabs arranges a named tab by hand, and uses the launcher once.
func (h home) makeTabs() {
	h.Write("sub/file", "")
	for _, spec := range []object{
		{"name": "shell", "newTab": true},
		{"name": "command", "beside": "p2", "command": []string{"sh", "-c", `echo ran >> ~/ran; printf '\033[?1hready'; exec cat -v`}},
		{"name": "ended", "beside": "p3", "below": true, "command": []string{"sh", "-c", `seq 60; printf '\033[31mlast words\033[m'; exit 3`}},
	} {
		spec["cwd"] = h.Project
		spec["env"] = h.Env
		h.call("pane.open", spec)
	}
	h.Run("keys", "shell", "cd sub; seq 100", "Enter")
	h.await("shell", "cwd", h.Path("sub"))

	term := h.Attach("attach", "shell")
	term.Await("last words")
	term.Press(testkit.Prefix, "S-Right", "S-Right", "S-Right", "S-Right")
	term.Press(testkit.Prefix, ".", "C-u")
	term.Type("by hand\r")
	term.Await("by hand")
	term.Press(testkit.Prefix, "n")
	term.Click(term.Find("review"))
	term.Click(term.Find("sonnet"))
	term.Click(term.Find("high"))
	term.Click(term.Find("~/project/ "))
	term.Type("sub\r")
	h.await("p5", "cwd", h.Path("sub"))
	h.await("p5", "state", "idle")
	h.Run("close", "p5")
	term.HangUp()

	term = h.Attach("attach", "command")
	term.Await("ready")
	term.Detach()
	h.open("tiled", "--", "cat")
}

func (h home) makeEndedPanes() {
	h.open("quit", "codebuddy")
	h.Run("send", "quit", "[say goodbye]", "--wait")
	h.Run("send", "quit", "/exit", "--command")
	h.await("quit", "state", "exited")
}

// makeRuns stores a conversation's key, and the outcomes of a run, a failed run and a print run.
func (h home) makeRuns() {
	h.Run("run", "--agent", "codex", "--run-id", "nightly", "--conversation", "standup", "[say scripted]")
	h.Fails(1, "rate_limit", "run", "--agent", "claude", "--run-id", "broken", "--json", "[fail 429]")
	h.Write("~/printer", "#!/bin/sh\ncat > /dev/null\necho warned >&2\ncat <<'END'\n"+strings.Join([]string{
		`{"type":"assistant","message":{"content":[{"type":"text","text":"printed"}]}}`,
		`{"type":"result","subtype":"success","result":"printed","session_id":"printed-session","num_turns":2,"total_cost_usd":0.25,` +
			`"stop_reason":"end_turn","terminal_reason":"completed","structured_output":{"ok":true},` +
			`"permission_denials":[{"tool_name":"Bash","tool_use_id":"call-1","tool_input":{"command":"ls"}}]}`,
	}, "\n")+"\nEND\n")
	h.Run("run", "--profile", "printer", "--print", "--schema", h.Write("~/schema.json", `{"type":"object"}`), "--run-id", "printed", "hello")
}

func (h home) makeWorktrees() {
	h.open("removed", "claude", "--worktree", "removed")
	h.Run("send", "removed", "[say in the removed worktree]", "--wait")
	h.Run("close", "removed", "--remove-worktree")

	h.open("worktree", "codex", "--worktree", "fix-login")
	dir := h.pane("worktree").Get("cwd").Str
	h.Write(dir+"/fix.txt", "one\ntwo\n")
	h.Git("-C", dir, "add", "fix.txt")
	h.Git("-C", dir, "commit", "--quiet", "--message=Fix the login")
	h.Run("send", "worktree", "[say fixed]", "--wait")
}

func (h home) makeRestingAgents() {
	h.open("done", "--profile", "review", "--model", "opus", "--effort", "high", "--safe-tools", "--size", "100x30",
		"--", "--add-dir", "/srv/done", "--dangerously-skip-permissions")
	h.Run("send", "done", "[say the earlier session]", "--wait")
	h.Run("send", "done", "/clear", "--command", "--wait")
	h.answerOf("done", h.sendOnce("done", "finished", "[say the later session]"))
	h.ask("done", "[say before the tool] [run echo tool]")
	h.Run("answer", "done", "allow")
	h.Run("result", "done", "--wait")

	h.Run("resume", h.pane("done").Get("sessionId").Str, "--fork", "--name", "fork")
	h.await("fork", "state", "idle")

	h.open("idle", "claude")
	h.ask("idle", "[run echo denied]")
	h.Run("send", "idle", "[say cancelled]")
	h.Run("queue", "idle", "clear")
	h.Run("answer", "idle", "deny")
	h.await("idle", "state", "idle")

	h.open("draft", "codebuddy")
	h.Run("keys", "draft", "--literal", "my draft")
	h.AwaitText("draft", "my draft")
	h.Run("send", "draft", "[say after the draft]")
	h.await("draft", "heldBy", "draft")

	h.open("error", "claude")
	h.ask("error", "[run true] [fail 429]")
	h.sendOnce("error", "held", "[say released]"+strings.Repeat(" and so on", 60)+" [say to its end]")
	h.Run("send", "error", "/clear", "--command")
	h.Run("answer", "error", "allow")
	h.await("error", "heldBy", "error")

	h.open("typed")
	h.Run("keys", "typed", "cd sub", "Enter")
	h.typeAgent("typed", "codex", "--model typed-model")
	h.Run("send", "typed", "[say typed]", "--wait")

	h.Setenv("CLAUDE_CONFIG_DIR", h.Path("~/second-account"))
	h.open("other-root", "claude")
	h.Setenv("CLAUDE_CONFIG_DIR", "")
	h.Run("send", "other-root", "[say under another root]", "--wait")

	owner := h.pane("tiled").Get("pid").Int()
	h.call("pane.open", object{"name": "owned", "command": []string{"cat"}, "cwd": h.Project, "env": h.Env, "owner": owner, "ephemeral": true})

	h.open("closed", "claude", "--model", "haiku", "--size", "90x25", "--", "--add-dir", "/srv/closed")
	h.Run("send", "closed", "[say before closing]", "--wait")
	h.Run("close", "closed")
}

func (h home) makeBusyAgents() {
	h.Write("~/silent", "#!/bin/sh\nexec sleep 600\n")
	h.Run("new", "--name", "starting", "--profile", "silent", "--trust")

	h.open("working", "claude")
	h.ask("working", "[run ~/gate never]")
	h.Run("answer", "working", "allow")
	h.await("working", "state", "working")
	h.Run("send", "working", "[say next]")
	h.Run("send", "working", "[say last]")

	h.open("question", "codex")
	h.Run("send", "question", "[say earlier]", "--wait")
	h.ask("question", "[write notes.txt]")
	h.Run("send", "question", "[say after the question]")

	// Only its hooks tell of this agent.
	h.Setenv("HAILMUX_SIMULATE", string(testkit.Old))
	h.open("unheard", "claude")
	h.Setenv("HAILMUX_SIMULATE", "")
	h.ask("unheard", "[run ~/gate unheard] [say said to nobody]")
	h.Run("answer", "unheard", "allow")
	h.await("unheard", "state", "working")
}

// makeRealAgents adds what no simulated agent can do.
func (h home) makeRealAgents() {
	h.open("form", "--profile", "real")
	h.ask("form", "[ask form]")
	h.Run("answer", "form", "2")
	h.await("form", "question.text", "Which size?")

	h.open("background", "--profile", "real")
	h.ask("background", "[bg sleep 600]")
	h.Run("answer", "background", "allow")
	h.Run("result", "background", "--wait")
	h.await("background", "background", "1")

	// Their transcripts and desktop entries describe the machine, so the archive does without them.
	for _, dir := range []string{h.root() + "/real/projects", "~/.local", "~/.cache", "~/.config"} {
		h.check(os.RemoveAll(h.Path(dir)))
	}
}
