package observe

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
)

const (
	promptHook = `{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":"go"}`
	stopHook   = `{"hook_event_name":"Stop","session_id":"s","last_assistant_message":"gone"}`
)

func write(terminal *engine.Terminal, output string) { _, _ = terminal.Write([]byte(output)) }

func newTracker(terminal *engine.Terminal, now time.Time) *Tracker {
	tracker := NewTracker(builtin.Agents().Named("claude"), terminal, func([]hookstore.Edge) {})
	tracker.Begin(now)
	tracker.Scan(now)
	return tracker
}

func TestADialogIsAQuestionAndThenNothingIsDue(t *testing.T) {
	terminal := engine.New(40, 10, 0)
	tracker := newTracker(terminal, time.Now())
	write(terminal, " Go on?\r\n ❯ 1. Yes\r\n   2. No")
	tracker.Scan(time.Now())
	if q := tracker.Fold.Status().Question; q == nil || len(q.Options) != 2 {
		t.Errorf("got %v", q)
	}
	if !tracker.Deadline().IsZero() {
		t.Error("a tick is due")
	}
}

func TestAShellsPromptIsNoStartUpDialog(t *testing.T) {
	terminal := engine.New(40, 10, 0)
	write(terminal, "Use a proxy?\r\n$ claude\r\n")
	if due, what := newTracker(terminal, time.Now()).Fold.Deadline(); !due.IsZero() {
		t.Errorf("it waits for: %s", what)
	}
}

func TestARecordingReplaysToWhatWasSeen(t *testing.T) {
	t.Parallel()
	dir, terminal := t.TempDir(), engine.New(40, 10, 0)
	recorder, err := Record(dir, terminal)
	if err != nil {
		t.Fatal(err)
	}
	terminal.Resize(30, 8)
	for _, b := range []byte(" Café?\r\n ❯ 1. Yes\r\n   2. No") { // every character is split
		write(terminal, string([]byte{b}))
	}
	time.Sleep(2 * ScanPause) // so that the screen is read before the exit
	recorder.Hook([]byte("{\n\"hook_event_name\": \"SessionStart\", \"session_id\": \"s\"\n}"))
	recorder.Exit(3)
	recorder.Close()
	if _, err := Record(dir, terminal); err == nil {
		t.Error("a second recording overwrote the first")
	}

	recording, err := Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	r := &result{timeline: newTimeline(true)}
	recording.Replay(builtin.Agents().Named("claude"), r.note)
	if got := summary(r); got != "dialog «Café?» Yes=allow No=deny" || r.last.Session != "s" || *r.last.ExitCode != 3 || recording.Skipped > 0 {
		t.Errorf("got %s, %+v", got, r.last)
	}
}

func TestARecordingIsReadAsEditorsSaveIt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	hooks := "\ufeff{\"t\":1,\"payload\":" + promptHook + "}\r\n\r\n{\"t\":2,\"payload\":7}\r\n{\"t\":3,\"payload\":" + stopHook + "}\r\n{\"t\":4,\"pay"
	if err := os.WriteFile(filepath.Join(dir, hooksFile), []byte(hooks), 0o600); err != nil {
		t.Fatal(err)
	}
	recording, err := Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	r := &result{timeline: newTimeline(false)}
	if recording.Replay(builtin.Agents().Named("claude"), r.note); summary(r) != "done gone" || recording.Skipped != 2 {
		t.Errorf("got %q with %d skipped", summary(r), recording.Skipped)
	}
}

func TestARecordingWithNothingToReplayIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cast := filepath.Join(dir, castFile)
	if err := os.WriteFile(cast, []byte("{\"version\":2}\nnull\n[]\n[null,\"o\",\"x\"]\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{dir: "readable line", t.TempDir(): "readable line", cast: "name the folder"} {
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestAnAgentIsDetectedByItsOutput(t *testing.T) {
	eachScenario(t, func(t *testing.T, s scenario) {
		if !s.truth.screen || s.definition.Definition != nil { // That kind is known by its process.
			return
		}
		terminal := engine.New(s.cols, s.rows, 0)
		var found []string
		agents := builtin.Agents()
		terminal.Listen(func(event engine.Event) {
			if a := Detect(event, agents); a != nil {
				found = append(found, a.Name)
			}
		})
		write(terminal, "\x1b]0;⠋ npm install\a\x1b]7501;state=working:app=make\a\x1b]7501;state=clear\a")
		if len(found) > 0 {
			t.Fatalf("another program was taken for %s", found)
		}
		for _, st := range s.steps {
			if st.kind == "o" {
				write(terminal, st.data)
			}
		}
		if found = slices.Compact(found); !slices.Equal(found, []string{s.definition.Name}) {
			t.Errorf("found %v", found)
		}
	})
}

func TestAResumedAgentTakesNoPromptBeforeItsSessionIsLoaded(t *testing.T) {
	const box = "▄▄▄▄\r\n > \x1b7\r\n▀▀▀▀\x1b8"
	terminal := draw("")
	tracker := NewTracker(builtin.Agents().Named("gemini"), terminal, func([]hookstore.Edge) {})
	tracker.Resuming = true
	now := time.Unix(0, 0)
	tracker.Scan(now)
	tracker.Apply(hookstore.Title{Activity: agent.Resting}, now)
	write(terminal, box)
	tracker.Scan(now)
	tracker.Apply(hookstore.Tick{}, now.Add(5*time.Second))
	if tracker.Fold.Status().Ready {
		t.Fatal("it is ready before the session shows")
	}
	write(terminal, "\x1b[2J\x1b[H✦ An earlier answer.\r\n"+box)
	tracker.Scan(now.Add(6 * time.Second))
	if !tracker.Fold.Status().Ready {
		t.Errorf("it is not ready after that: %v", tracker.Explain())
	}
}
