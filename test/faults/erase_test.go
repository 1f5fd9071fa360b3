//go:build faults

package faults

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// planted is a word that must leave no trace. Its end is searched for, since
// the index stores only what a word does not share with the one before it.
const planted = "zq9hunter2xk"

// holders returns the names of hailmux's files that have the planted word in any byte, packed or not.
func holders(t *testing.T, h *testkit.Home) (names []string) {
	unpacker, err := zstd.NewReader(nil)
	if err != nil {
		t.Fatal(err)
	}
	defer unpacker.Close()
	for _, dir := range []string{h.Dirs.State, h.Dirs.Data, h.Dirs.Cache} {
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || filepath.Dir(path) == filepath.Dir(h.Dirs.Binary()) {
				return nil //nolint:nilerr // Files come and go while a server runs.
			}
			data, _ := os.ReadFile(path)
			if strings.HasSuffix(path, ".zst") {
				data, _ = unpacker.DecodeAll(data, nil)
			}
			if bytes.Contains(data, []byte(planted[2:])) {
				names = append(names, strings.TrimPrefix(path, dir+"/"))
			}
			return nil
		})
	}
	return names
}

// awaitHolders waits until the planted word is in a file below each of some names.
func awaitHolders(t *testing.T, h *testkit.Home, prefixes ...string) {
	t.Helper()
	for _, prefix := range prefixes {
		h.Eventually("the word should be in "+prefix, func() bool {
			return slices.ContainsFunc(holders(t, h), func(name string) bool { return strings.HasPrefix(name, prefix) })
		})
	}
}

func holdsNothing(t *testing.T, h *testkit.Home) {
	t.Helper()
	if names := holders(t, h); names != nil {
		t.Errorf("the word is still in %v", names)
	}
	if events := h.Try("events").Stdout; strings.Contains(events, planted) {
		t.Errorf("the word is still served: %s", events)
	}
}

// plant holds a turn with the word in its prompt, its question and its answer.
func plant(h *testkit.Home, args ...string) api.Pane {
	pane := h.Open(args...)
	h.Run("send", pane, "[run echo "+planted+"]")
	h.Run("wait", pane, "--for", "question")
	h.Run("answer", pane, "allow")
	h.Run("result", pane, "--wait")
	return h.Await(pane, api.StateDone)
}

func quit(h *testkit.Home, pane api.Pane) {
	h.Kill(h.Identify(*pane.PID))
	h.Await(pane.ID, api.StateExited)
}

func TestForgettingLeavesNoByte(t *testing.T) {
	t.Parallel()
	leave := map[string]func(*testkit.Home, api.Pane){
		"closed":    func(h *testkit.Home, pane api.Pane) { h.Run("close", pane.ID) },
		"exited":    quit,
		"suspended": func(h *testkit.Home, _ api.Pane) { h.Reboot() },
		"no server": func(h *testkit.Home, pane api.Pane) {
			quit(h, pane)
			h.Run("server", "stop")
		},
	}
	for name, leave := range leave {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testkit.New(t)
			other := h.Open("codex")
			h.Run("send", other, "[say harmless]", "--wait")
			pane := plant(h, "claude")
			h.Run("history", "sync", "--keep")
			awaitHolders(t, h, "events.jsonl", "turns/", "panes/"+pane.ID+".json", "panes/"+pane.ID+".good", "index-", "kept-1/")
			leave(h, pane)

			h.Run("history", "forget", string(pane.SessionID))
			holdsNothing(t, h)
			h.Run("server", "start")
			h.CrashServer()
			h.Run("history", "sync", "--keep")
			holdsNothing(t, h)
			if got := h.Run("result", other); got != "harmless" || !strings.Contains(h.Read(string(pane.Transcript)), planted) {
				t.Errorf("the other pane's result is %q, or the agent's file is gone", got)
			}
		})
	}
}

func TestForgettingAnOpenSessionLeavesOnlyItsScreenUntilItCloses(t *testing.T) {
	t.Parallel()
	testkit.EachAgent(t, func(t *testing.T, agent string) {
		h := testkit.New(t)
		pane := plant(h, agent)
		h.Run("history", "forget", string(pane.SessionID))
		for _, name := range holders(t, h) {
			if !strings.HasPrefix(name, "screens/") && !strings.HasPrefix(name, "output/") {
				t.Errorf("the word is still in %s", name)
			}
		}
		h.Run("close", pane.ID)
		h.Run("history", "sync", "--keep")
		holdsNothing(t, h)
	})
}

func TestTheServerErasesWhatAnAgentDeletes(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := plant(h, "claude")
	quit(h, pane)
	awaitHolders(t, h, "kept-1/", "screens/")
	// This is the record that `claude purge` leaves.
	project, name := filepath.Split(string(pane.Transcript))
	records := filepath.Join(project, "../../state/deleted-transcripts")
	if err := os.MkdirAll(records, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(records, fmt.Sprintf("%x", sha256.Sum256([]byte(name)))), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(string(pane.Transcript)); err != nil {
		t.Fatal(err)
	}
	h.Eventually("the word should be gone", func() bool { return holders(t, h) == nil })
	h.Run("restart", pane.ID)
	if got := h.Run("send", pane.ID, "[say afresh]", "--wait"); got != "afresh" {
		t.Errorf("the pane then says %q", got)
	}
}

func TestDeletingAsksAndThenRemovesTheAgentsFilesToo(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := plant(h, "claude")
	session, transcript := string(pane.SessionID), string(pane.Transcript)
	h.Fails(1, "open", "history", "delete", session, "--yes")
	h.Run("close", pane.ID)
	h.Fails(2, "add --yes", "history", "delete", session)

	answer := func(word string) {
		terminal := h.Terminal(testkit.Window{}, h.Program("sh", "-c", "hailmux history delete "+session[:8]+`; echo "exit $?"; cat`))
		terminal.Await(planted, "[y/N]")
		terminal.Type(word + "\r")
		terminal.Await("exit ")
	}
	if answer(""); h.Read(transcript) == "" {
		t.Fatal("Enter alone deleted it")
	}
	if answer("y"); h.Read(transcript) != "" {
		t.Error("the transcript is still there")
	}
	holdsNothing(t, h)
	h.Fails(1, "no closed pane", "reopen")
}

func TestDeletingOnAHostErasesThisMachinesEventsAndKeysToo(t *testing.T) {
	t.Parallel()
	near, far := testkit.NewLinked(t)
	pane := plant(near, "claude", "--host", "far", "--cwd", "project")
	near.Run("run", "--host", "far", "--resume", string(pane.SessionID), "--run-id", "once", "[say "+planted+"]")
	near.Run("close", pane.ID)
	awaitHolders(t, near, "events.jsonl", "runs/")

	near.Run("history", "delete", "far:"+string(pane.SessionID), "--yes")
	holdsNothing(t, far)
	near.Eventually("the word should be gone here", func() bool { return holders(t, near) == nil })
	if far.Read(string(pane.Transcript)) != "" {
		t.Error("the host still has the transcript")
	}
}

// printingHome has an agent whose print mode answers with its prompt, in the session that $SESSION names.
func printingHome(t *testing.T) *testkit.Home {
	h := testkit.New(t)
	h.Write(h.Bin+"/claude", `#!/bin/sh
said=$(cat)
mkdir -p ~/.claude/projects/p
echo '{"type":"user","uuid":"1","timestamp":"2100-01-01T00:00:00Z","message":{"content":"'$said'"}}' > ~/.claude/projects/p/$SESSION.jsonl
echo '{"type":"result","session_id":"'$SESSION'","result":"'$said'"}'
[ -z "$HANG" ] || sleep 600
`)
	return h
}

func TestForgettingErasesARunsFilesAndItsIDStaysUsed(t *testing.T) {
	t.Parallel()
	h := printingHome(t)
	run := []string{"run", "--agent", "claude", "--output", "envelope"}
	h.Setenv("SESSION", "first")
	h.Run(append(run, "--run-id", "once", planted)...)
	var other struct {
		Output string `json:"output_file"`
	}
	h.Setenv("SESSION", "other")
	h.JSON(&other, append(run, "about first")...)
	if names := holders(t, h); len(names) != 2 {
		t.Fatalf("the word is in %v, and not in a key and an output", names)
	}

	h.Run("history", "forget", "first")
	repeat := h.Try(append(run, "--run-id", "once", "again")...)
	if repeat.Code != 0 || !strings.Contains(repeat.Stdout, `"session_id":"first"`) || !strings.Contains(repeat.Stderr, "has no text") {
		t.Errorf("the repeat gives %+v", repeat)
	}
	holdsNothing(t, h)
	if h.Read(other.Output) == "" {
		t.Error("another run's output is gone")
	}
}

func TestAnEphemeralRunInPrintModeLeavesNoByteThoughItIsKilled(t *testing.T) {
	t.Parallel()
	h := printingHome(t)
	temporary := t.TempDir()
	h.Setenv("TMPDIR", temporary)
	h.Setenv("SESSION", "killed")
	h.Setenv("HANG", "1")
	run := h.Command("run", "--agent", "claude", "--print", "--ephemeral", planted)
	wait := h.Start(run)
	h.Eventually("it should mark its session", func() bool { return strings.Contains(h.Read(h.Dirs.Data+"/marks.json"), "killed") })
	h.Kill(h.Identify(run.Process.Pid))
	wait()
	h.Eventually("its folder should be gone", func() bool {
		left, _ := filepath.Glob(temporary + "/hailmux-run-*")
		return left == nil
	})
	h.Run("history", "sync", "--keep")
	holdsNothing(t, h)
}

func TestAFileThatWasDeletedGoesFromTheSnapshotsWithItsSession(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	key := h.Write("key", planted)
	id := strings.TrimSpace(h.Git("hash-object", key))
	isStored := func() bool {
		found, _ := filepath.Glob(filepath.Join(h.Dirs.State, "snapshots", "*", "objects", id[:2], id[2:]))
		return found != nil
	}
	pane := h.Open("claude")
	h.Run("send", pane, "[say hello]", "--wait")
	h.Run("history", "sync")
	if err := os.Remove(key); err != nil || !isStored() {
		t.Fatalf("no snapshot has the file, or it cannot be removed: %v", err)
	}
	h.Run("history", "forget", string(h.Pane(pane).SessionID))
	if isStored() {
		t.Error("a snapshot still has the file")
	}
}

func TestAnEphemeralRunLeavesNoByte(t *testing.T) {
	t.Parallel()
	testkit.EachAgent(t, func(t *testing.T, agent string) {
		h := testkit.New(t)
		run := []string{"run", "--agent", agent, "--trust", "--ephemeral"}
		h.Run(append(run, "[say "+planted+"]")...)
		h.Fails(1, planted, append(run, "[run echo "+planted+"]")...)
		holdsNothing(t, h)

		killed := h.Command(append(run, "--on-question", "wait", "[run echo "+planted+"]")...)
		wait := h.Start(killed)
		awaitHolders(t, h, "events.jsonl")
		h.CrashServer()
		h.Kill(h.Identify(killed.Process.Pid))
		wait()
		h.Eventually("the word should be gone", func() bool { return len(h.Panes()) == 0 && holders(t, h) == nil })
		h.Run("history", "sync", "--keep")
		holdsNothing(t, h)

		older := h.Past(agent, time.Hour, "The heron")
		h.Run("run", "--agent", agent, "--trust", "--conversation", "chat", "[say ok]")
		own := []string{"--", "--continue"}
		if agent == "codex" {
			own = []string{"--", "resume", "--last"}
		}
		for _, resume := range [][]string{{"--resume", older}, {"--print", "--resume", older}, {"--conversation", "chat"}, own} {
			h.Fails(2, "cannot continue a session", slices.Concat(run, []string{planted}, resume)...)
		}
		h.Run("history", "sync", "--keep")
		holdsNothing(t, h)
	})
}

func TestAnEphemeralPaneContinuesNoSession(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Open("--", "cat")
	for _, spec := range []api.Spec{{Resume: h.Past("claude", time.Hour, "heron")}, {Args: []string{"--continue"}}} {
		spec.Agent = "claude"
		spec.Ephemeral = true
		if _, err := testkit.Call(h, api.Open, spec); err == nil || !strings.Contains(err.Error(), "cannot continue a session") {
			t.Errorf("%+v: got %v", spec, err)
		}
	}
}
