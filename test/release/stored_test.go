//go:build real || faults

package release

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/testkit"
)

// pastSessions are the sessions that ran outside hailmux, by what became of them.
var pastSessions = map[string]string{
	"plain":     "11111111-0000-4000-8000-000000000000",
	"archived":  "22222222-0000-4000-8000-000000000000",
	"forgotten": "33333333-0000-4000-8000-000000000000",
	"purged":    "44444444-0000-4000-8000-000000000000",
}

func (h home) pastTranscript(word string) string {
	return h.Path("~/.claude/projects/-srv-api/" + pastSessions[word] + ".jsonl")
}

func TestPanesTurnsAndEventsAreAsTheReleaseShowedThem(t *testing.T) {
	eachRelease(t, func(t *testing.T, release string) {
		for _, o := range openings {
			t.Run(o.name, func(t *testing.T) {
				t.Parallel()
				h := newHome(t, testkit.New(t))
				var want object
				recorded, err := os.ReadFile(o.viewPath(release))
				h.check(err)
				h.check(json.Unmarshal(recorded, &want))
				began := time.Now()
				look := func() object { return o.view(h, began) }

				o.start(h, release)

				h.status()
				if !o.warm {
					h.acceptEnvironment(runningShells(recorded)...)
				}
				time.Sleep(settleTime)
				h.awaitView(want, look)
				h.checkEvents()
				if o.warm {
					shown := "ready"
					if o.archive == "crash" {
						shown += "\n" + gapMark + "\n"
					}
					h.Run("keys", "command", "Up")
					h.AwaitText("command", shown+"^[OA") // The program had asked for this encoding.
				}
				if o.archive == "handover" { // Only then is no pane's state changed by the opening.
					h.checkFieldNames(o.archivePath(release))
				}
			})
		}
	})
}

// runningShells names the panes that have a process in a recorded view of a cold start.
func runningShells(view []byte) (names []string) {
	for name, pane := range gjson.GetBytes(view, "panes").Map() {
		if pane.Get("pane.pid").Bool() {
			names = append(names, name)
		}
	}
	return names
}

// acceptEnvironment checks that each pane waits, since the release did not
// record its environment, and then starts it with the present one.
func (h home) acceptEnvironment(names ...string) {
	h.t.Helper()
	for _, name := range names {
		h.Fails(1, "did not record its environment", "restart", name)
		h.Run("restart", name, "--current-env")
	}
}

// eachColdStart runs a test on a server that has started after a stop, and on one after a reboot.
func eachColdStart(t *testing.T, test func(h home)) {
	eachRelease(t, func(t *testing.T, release string) {
		for _, archive := range []string{"stop", "crash"} {
			t.Run(archive, func(t *testing.T) {
				t.Parallel()
				h := unpack(t, opening{archive: archive}.archivePath(release))
				h.Run("server", "start")
				test(h)
			})
		}
	})
}

// afterStop runs a test in a home whose server was stopped, and has not started again.
func afterStop(t *testing.T, test func(h home)) {
	eachRelease(t, func(t *testing.T, release string) {
		test(unpack(t, opening{archive: "stop"}.archivePath(release)))
	})
}

// recall has a pane's agent say the first prompt of its session.
func (h home) recall(name string) string {
	h.t.Helper()
	return strings.TrimPrefix(h.Run("send", name, "[recall]", "--wait"), "first prompt: ")
}

// checkArgs checks that a pane's process was given each of the phrases, and returns its command line.
func (h home) checkArgs(name string, phrases ...string) string {
	h.t.Helper()
	args := strings.Join(proc.Args(int(h.pane(name).Get("pid").Int())), " ")
	for _, phrase := range phrases {
		if !strings.Contains(args, phrase) {
			h.t.Errorf("pane %s runs without %q: %s", name, phrase, args)
		}
	}
	return args
}

func TestAgentsResumeTheirSessionsAsTheyWereStarted(t *testing.T) {
	eachColdStart(t, func(h home) {
		h.Fails(1, "did not record its environment", "send", "done", "hello")
		h.acceptEnvironment("done", "fork", "other-root", "suspended", "typed")
		h.equal("the turn of a key that was used", h.sendOnce("done", "finished", "[say the later session]"), "t3")
		h.equal("the session of a pane that began a second one", h.recall("done"), "[say the later session]")
		h.equal("its next turn", h.json("result", "done", "--json").Get("turn"), "t5")
		args := h.checkArgs("done", "--model opus", "--effort high", "--add-dir /srv/done", "--append-system-prompt")
		if strings.Contains(args, "--dangerously-skip-permissions") {
			h.t.Errorf("the pane has lost --safe-tools: %s", args)
		}
		h.equal("the session of a fork", h.recall("fork"), "[say the later session]")
		h.equal("the session under another root", h.recall("other-root"), "[say under another root]")
		h.equal("the session that was suspended before", h.recall("suspended"), "[say before the stop]")

		h.equal("the session of a typed agent", h.recall("typed"), "[say typed]")
		h.checkArgs("typed", "--model typed-model")
		h.Run("send", "typed", "/quit", "--command")
		h.await("typed", "agent", "")
		h.equal("the folder of the shell that follows it", h.await("typed", "state", "idle").Get("cwd"), h.Path("sub"))
	})
}

func TestHeldPromptsGoOutWholeAndInOrder(t *testing.T) {
	eachColdStart(t, func(h home) {
		session := h.pane("error").Get("sessionId").Str
		h.acceptEnvironment("error", "working")
		h.equal("the turn of a held prompt's key", h.sendOnce("error", "held", "[say released]"), "t2")
		h.Run("queue", "error", "resume")
		h.equal("the answer to a prompt longer than its preview", h.answerOf("error", "t2"), "released\n\nto its end")
		h.answerOf("error", "t3")
		h.Eventually("the queued /clear has run as a command", func() bool { return h.pane("error").Get("sessionId").Str != session })

		h.Run("queue", "working", "resume")
		h.equal("the first answer", h.answerOf("working", "t2"), "next")
		h.equal("the second answer", h.answerOf("working", "t3"), "last")
		h.checkEvents()
	})
}

func TestShellsReopenAndCommandsWait(t *testing.T) {
	eachColdStart(t, func(h home) {
		for _, name := range []string{"shell", "leaving", "typed"} {
			h.Fails(1, "did not record its environment", "send", name, "ls")
			h.Run("keys", name, "Enter")
			h.await(name, "state", "idle")
		}
		h.Run("keys", "shell", "pwd > ~/where", "Enter")
		h.Eventually("the shell is in its last folder", func() bool { return h.Read("~/where") == h.Path("sub")+"\n" })

		h.equal("the command's runs", h.Read("~/ran"), "ran\n")
		h.Run("keys", "command", "Enter")
		h.AwaitText("command", "did not record its environment")
		h.Run("keys", "command", "Enter")
		h.Eventually("Enter has run the command again", func() bool { return h.Read("~/ran") == "ran\nran\n" })
	})
}

func TestClosedPanesComeBack(t *testing.T) {
	afterStop(t, func(h home) {
		h.Run("reopen")
		h.acceptEnvironment("closed")
		pane := h.await("closed", "state", "idle")
		h.equal("its id, which no pane had before,", pane.Get("id"), "p28")
		h.equal("its size", pane.Get("[cols,rows]"), "[90,25]")
		h.equal("its session", h.recall("closed"), "[say before closing]")
		h.checkArgs("closed", "--model haiku", "--add-dir /srv/closed")

		earlier := h.json("history", "search", "--json", `"the earlier session"`).Get("sessions.0.id").Str
		h.Run("resume", earlier, "--name", "earlier")
		h.acceptEnvironment("earlier")
		h.equal("a session that a pane held earlier", h.recall("earlier"), "[say the earlier session]")
		h.checkArgs("earlier", "--model opus", "--add-dir /srv/done")
	})
}

func TestTheLastGoodCopyOfAFileIsUsed(t *testing.T) {
	afterStop(t, func(h home) {
		h.Write(h.Dirs.State+"/panes/p1.json", `{"version":1,"da`)
		h.Run("server", "start")
		h.equal("the pane's answer", h.Run("result", "suspended"), "before the stop")
	})
}

func TestEventsGoOnFromTheOlderFileOfTheLog(t *testing.T) {
	afterStop(t, func(h home) {
		log := h.Dirs.State + "/events.jsonl"
		stored := strings.Count(h.Read(log), `{"seq":`)
		h.check(os.Rename(log, log+".1")) // The release does this when the file is full.
		h.Run("server", "start")
		h.acceptEnvironment("done")
		h.recall("done")
		h.checkEvents()
		if count := len(h.events()); count <= stored {
			h.t.Errorf("the log had %d events, and has %d after another turn", stored, count)
		}
	})
}

func TestTabsSplitsFocusAndTheLaunchersChoiceComeBack(t *testing.T) {
	eachColdStart(t, func(h home) {
		term := h.Attach()
		term.Await("2 by hand", "last words")
		term.Press("Enter") // It goes to the pane that had the focus.
		h.AwaitText("command", "waits")
		// The words are drawn just before the pane's state has them, and only then is Enter a consent.
		h.Eventually("the command's pane says why it waits", func() bool { return h.pane("command").Get("waitsFor").Str != "" })
		term.Press("Enter")
		h.Eventually("the focused command has run again", func() bool { return h.Read("~/ran") == "ran\nran\n" })
		term.Await("ready")

		shell, command, ended := h.pane("shell"), h.pane("command"), h.pane("ended")
		if shell.Get("cols").Int() < command.Get("cols").Int()+20 || shell.Get("rows").Int() < command.Get("rows").Int()+15 {
			h.t.Errorf("the shell is not the wide column: %s beside %s", shell.Get("[cols,rows]"), command.Get("[cols,rows]"))
		}
		h.equal("the width of the pane below the command", ended.Get("cols"), command.Get("cols"))
		// The screen lags the command that has just run again.
		h.Eventually("the command is at the top right, above the pane that has ended", func() bool {
			commandX, commandY := term.Find("ready")
			endedX, endedY := term.Find("last words")
			return commandX == endedX && commandY <= endedY && commandX >= int(shell.Get("cols").Int())
		})

		term.Press(testkit.Prefix, "n", "Enter")
		launched := h.await("review", "state", "idle")
		h.equal("the launcher's choice", launched.Get("[agent,profile,effort]"), `["claude","review","high"]`)
		h.equal("its folder", launched.Get("cwd"), h.Path("sub"))
		h.checkArgs("review", "--model sonnet")
	})
}

func TestWorktreesAreStillKnown(t *testing.T) {
	afterStop(t, func(h home) {
		term := h.Attach("attach", "shell")
		term.Press(testkit.Prefix, "h")
		// Sessions in the main checkout match too, so the view shows only those of this project.
		term.Type("say the ")
		term.Await("the earlier session", "in the removed worktree")
		term.HangUp()

		dir := h.Dirs.Data + "/worktrees/project/fix-login"
		changes := h.call("pane.changes", object{"pane": "worktree"})
		if !strings.Contains(changes.Raw, "fix.txt") {
			h.t.Errorf("the changes since the branch forked are %s", changes.Raw)
		}
		h.Write(dir+"/draft.txt", "not committed")
		h.Fails(1, "would lose", "close", "worktree", "--remove-worktree")
		h.check(os.Remove(dir + "/draft.txt"))

		h.Configure("[worktree]\nsetup = 'echo again > ~/set-up'")
		h.Run("server", "restart")
		h.open("second", "claude", "--worktree", "fix-login")
		h.equal("the folder of a second pane on the branch", h.pane("second").Get("cwd"), dir)
		h.equal("what a second set-up wrote", h.Read("~/set-up"), "")
		h.Run("close", "second")

		h.Git("merge", "--quiet", "fix-login")
		h.Run("close", "worktree", "--remove-worktree")
		h.equal("the removed worktree's file", h.Read(dir+"/fix.txt"), "")
		h.equal("the branch that hailmux made", h.Git("branch", "--list", "fix-login"), "")
	})
}

func TestRunKeysGiveTheirFirstOutcome(t *testing.T) {
	afterStop(t, func(h home) {
		first := h.json("run", "--run-id", "nightly", "--json", "[say again]")
		h.equal("the first outcome", first.Get("[type,agent,response,cleanup]"),
			`["result","codex","scripted",{"action":"teardown","status":"succeeded"}]`)
		next := h.json("run", "--conversation", "standup", "--json", "[recall]")
		h.equal("the conversation", next.Get("response"), "first prompt: [say scripted]")
		h.equal("its session", next.Get("sessionId"), first.Get("sessionId"))

		failed := h.Try("run", "--run-id", "broken", "--json", "[say again]")
		h.equal("the failure's exit code", failed.Code, 1)
		h.equal("the failure", gjson.Get(failed.Stdout, "error"), `{"code":"rate_limit","message":"API Error: 429 scripted failure"}`)

		printed := h.json("run", "--print", "--run-id", "printed", "--json", "again")
		h.equal("the print run", printed.Get("[response,sessionId,structuredOutput,permissionDenials]"),
			`["printed","printed-session",{"ok":true},[{"tool":"Bash","toolCallId":"call-1","input":{"command":"ls"}}]]`)
		envelope := h.json("run", "--print", "--run-id", "printed", "--output", "envelope", "again")
		h.equal("its envelope", envelope.Get("[status,subtype,exit_code,num_turns,total_cost_usd,terminal_reason,stop_reason,result_text,stderr_bytes]"),
			`["ok","success",0,2,0.25,"completed","end_turn","printed",7]`)
		h.equal("its output's size", len(h.Read(envelope.Get("output_file").Str)), envelope.Get("response_bytes"))
		h.equal("its standard error", h.Read(envelope.Get("stderr_file").Str), "warned\n")
		h.equal("its structured output", h.Read(envelope.Get("structured_output_file").Str), `{"ok":true}`)
	})
}

func TestHistoryKeepsItsMarksCopiesAndRoots(t *testing.T) {
	for _, index := range []string{"stored", "deleted"} {
		t.Run("index "+index, func(t *testing.T) {
			afterStop(t, func(h home) {
				if index == "deleted" {
					h.check(os.RemoveAll(h.Dirs.Cache))
				}
				h.checkHistory()
			})
		})
	}
}

func (h home) checkHistory() {
	search := func(query string) gjson.Result {
		return h.json("history", "search", "--json", "--archived", query).Get("sessions")
	}
	past := search("quinces")
	h.equal("the number of past sessions, one of the four being forgotten,", past.Get("#"), 3)
	for _, word := range []string{"plain", "archived", "purged"} {
		session := past.Get(fmt.Sprintf("#(id==%q)", pastSessions[word]))
		h.equal("the "+word+" session", session.Get("[agent,title,cwd,branch,model,messages,startedAt,archived,kept,scripted]"),
			fmt.Sprintf(`["claude","The %s session","/srv/api","main","opus",2,"2026-01-05T10:00:00Z",%t,%t,false]`, word, word == "archived", word == "purged"))
	}
	h.equal("the scripted mark", search(`"say scripted"`).Get("#.scripted"), "[true]")
	h.equal("the sessions under a root that a pane used", search(`"under another root"`).Get("#"), 1)

	h.Run("resume", pastSessions["purged"], "--cwd", h.Project, "--name", "purged")
	h.equal("the session that only a copy held", h.recall("purged"), "The purged session")

	h.check(os.Remove(h.pastTranscript("plain")))
	if shown := h.Run("history", "show", pastSessions["plain"]); !strings.Contains(shown, "An answer about quinces.") {
		h.t.Errorf("the copy of a transcript that has gone since shows as %q", shown)
	}
}
