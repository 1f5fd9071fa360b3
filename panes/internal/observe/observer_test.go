package observe

import (
	"cmp"
	"encoding/json"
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
	"github.com/hailmux/hailmux/internal/api"
)

const (
	promptHook = `{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":"go"}`
	stopHook   = `{"hook_event_name":"Stop","session_id":"s","last_assistant_message":"gone"}`
)

type watched struct {
	*Observer
	t       *testing.T
	changes chan hookstore.Status
}

func watch(t *testing.T, config Config) watched {
	w := watched{t: t, changes: make(chan hookstore.Status, 100)}
	config.Adapter = cmp.Or(config.Adapter, builtin.Agents().Named("claude"))
	config.Changed = func(s hookstore.Status, _ []hookstore.Edge) { w.changes <- s }
	w.Observer = New(config)
	t.Cleanup(w.Close)
	return w
}

func (w watched) fire(payload string) {
	w.t.Helper()
	if err := w.Hook([]byte(payload), time.Time{}); err != nil {
		w.t.Fatal(err)
	}
}

func (w watched) until(fits func(hookstore.Status) bool) hookstore.Status {
	w.t.Helper()
	for {
		select {
		case s := <-w.changes:
			if fits(s) {
				return s
			}
		case <-time.After(time.Minute):
			w.t.Fatalf("stuck at %+v after %v", w.Status(), w.Explain())
		}
	}
}

func (w watched) await(state api.State) hookstore.Status {
	w.t.Helper()
	return w.until(func(s hookstore.Status) bool { return s.State == state })
}

func write(terminal *engine.Terminal, output string) { _, _ = terminal.Write([]byte(output)) }

func TestOutputArmsAScanAndThenNothingRuns(t *testing.T) {
	t.Parallel()
	terminal := engine.New(40, 10, 0)
	w := watch(t, Config{Terminal: terminal})
	write(terminal, " Go on?\r\n ❯ 1. Yes\r\n   2. No")
	if q := w.await(api.StateQuestion).Question; len(q.Options) != 2 {
		t.Errorf("got %v", q)
	}
	w.Look()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer.Stop() {
		t.Error("a timer was running")
	}
}

func TestAShellsPromptIsNoStartUpDialog(t *testing.T) {
	t.Parallel()
	terminal := engine.New(40, 10, 0)
	write(terminal, "Use a proxy?\r\n$ claude\r\n")
	w := watch(t, Config{Terminal: terminal})
	w.Look()
	w.mu.Lock()
	defer w.mu.Unlock()
	if due, what := w.tracker.fold.Deadline(); !due.IsZero() {
		t.Errorf("it waits for: %s", what)
	}
}

func TestATurnGoesOnInTheNextServer(t *testing.T) {
	t.Parallel()
	first := watch(t, Config{Terminal: engine.New(40, 10, 0)})
	first.fire(promptHook)
	first.Close()
	second := watch(t, Config{Terminal: engine.New(40, 10, 0), Saved: first.Save()})
	second.await(api.StateWorking)
	second.fire(stopHook)
	if s := second.await(api.StateDone); s.Session != "s" || s.LastMessage != "gone" {
		t.Errorf("got %+v", s)
	}
}

func TestBadInputChangesNothing(t *testing.T) {
	t.Parallel()
	w := watch(t, Config{Terminal: engine.New(1, 1, 0), Saved: json.RawMessage(`{"Fold":7}`)})
	for _, payload := range []string{"", "not JSON", "[]", "{}", promptHook[:40]} {
		if w.Hook([]byte(payload), time.Now()) == nil {
			t.Errorf("%q was taken", payload)
		}
	}
	if s := w.Status(); s.State != api.StateStarting {
		t.Errorf("got %+v", s)
	}
}

func TestAFaultInAnAdapterEndsNothing(t *testing.T) {
	t.Parallel()
	terminal := engine.New(40, 10, 0)
	faulty := builtin.Agents().Named("claude")
	faulty.Signals.Title = func(string) agent.Title { panic("a fault") }
	w := watch(t, Config{Terminal: terminal, Adapter: faulty})
	write(terminal, "\x1b]0;title\a")
	w.fire(promptHook)
	w.await(api.StateWorking)
}

func TestTokensComeFromTheTranscript(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "s.jsonl")
	line := `{"type":"assistant","message":{"id":"m","role":"assistant","content":[],"usage":{"input_tokens":10,"cache_read_input_tokens":200,"output_tokens":3}}}`
	if err := os.WriteFile(path, []byte(line+"\n{\"torn"), 0o600); err != nil {
		t.Fatal(err)
	}
	w := watch(t, Config{Terminal: engine.New(40, 10, 0)})
	w.fire(strings.Replace(promptHook, "{", `{"transcript_path":"`+path+`",`, 1))
	w.fire(stopHook)
	w.until(func(s hookstore.Status) bool { return s.Tokens == 213 })
}

func TestARecordingReplaysToWhatWasSeen(t *testing.T) {
	t.Parallel()
	dir, terminal := t.TempDir(), engine.New(40, 10, 0)
	recorder, err := Record(dir, terminal)
	if err != nil {
		t.Fatal(err)
	}
	w := watch(t, Config{Terminal: terminal, Recorder: recorder})
	terminal.Resize(30, 8)
	for _, b := range []byte(" Café?\r\n ❯ 1. Yes\r\n   2. No") { // every character is split
		write(terminal, string([]byte{b}))
	}
	w.await(api.StateQuestion)
	w.fire("{\n\"hook_event_name\": \"SessionStart\", \"session_id\": \"s\"\n}")
	w.Exit(3)
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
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
		if !s.truth.screen {
			return
		}
		terminal := engine.New(s.cols, s.rows, 0)
		var found []string
		Detect(terminal, builtin.Agents(), func(a *agent.Agent) { found = append(found, a.Name) })
		write(terminal, "\x1b]0;⠋ npm install\a\x1b]7501;state=working:app=make\a\x1b]7501;state=clear\a")
		if len(found) > 0 {
			t.Fatalf("another program was taken for %s", found)
		}
		for _, st := range s.steps {
			if st.kind == "o" {
				write(terminal, st.data)
			}
		}
		if found = slices.Compact(found); !slices.Equal(found, []string{s.adapter.Name}) {
			t.Errorf("found %v", found)
		}
	})
}
