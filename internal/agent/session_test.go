package agent_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/agent/builtin"
)

// startChild starts a process that holds the files open, as if this one were its launcher.
func startChild(t *testing.T, paths ...string) (pid int) {
	child := exec.CommandContext(t.Context(), "sleep", "60")
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		child.ExtraFiles = append(child.ExtraFiles, file)
	}
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = child.Wait() })
	return child.Process.Pid
}

func TestClaudeCodesSessionIsFoundByItsProcess(t *testing.T) {
	find := builtin.Agents().Named("claude").Signals.Session
	home := t.TempDir()
	about := filepath.Join(home, "sessions", fmt.Sprint(startChild(t), ".json"))
	writeFile(t, about, `{"sessionId":"abc"}`)
	if id, transcript := find(home, os.Getpid()); id != "abc" || transcript != "" {
		t.Errorf("before the first prompt: %q, %q", id, transcript)
	}
	want := filepath.Join(home, "projects", "elsewhere", "abc.jsonl")
	writeFile(t, want, "")
	if _, transcript := find(home, os.Getpid()); transcript != want {
		t.Errorf("the transcript is %q", transcript)
	}
	writeFile(t, about, `{"sessionId":"abc","procStart":"1"}`)
	if id, _ := find(home, os.Getpid()); id != "" && runtime.GOOS == "linux" {
		t.Errorf("an earlier process's file gave %q", id)
	}
}

func TestCodexsSessionIsItsNewestOwnRollout(t *testing.T) {
	codex := builtin.Agents().Named("codex")
	home := t.TempDir()
	var paths []string
	for i, header := range []string{
		`"id":"before"`,
		`"id":"live","forked_from_id":"before","thread_source":"user"`,
		`"id":"side","thread_source":"tui_side_chat"`,
		`"id":"child","source":{"subagent":{}}`,
	} {
		path := filepath.Join(home, fmt.Sprintf("rollout-%d.jsonl", i))
		writeFile(t, path, `{"type":"session_meta","payload":{`+header+"}}\n")
		if err := os.Chtimes(path, time.Time{}, second(i)); err != nil {
			t.Fatal(err)
		}
		paths = append(paths, path)

		hook, err := codex.ReadHook(fmt.Appendf(nil, `{"hook_event_name":"Stop","transcript_path":%q}`, path))
		if err != nil || hook.Aside != (i == 2) {
			t.Errorf("%s: aside is %t: %v", header, hook.Aside, err)
		}
	}
	startChild(t, paths...)
	if id, transcript := codex.Signals.Session(home, os.Getpid()); id != "live" || filepath.Base(transcript) != "rollout-1.jsonl" {
		t.Errorf("found %q in %q", id, transcript)
	}
}
