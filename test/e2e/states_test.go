package e2e

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestOldAgentsInNarrowPanesAreExplainedAndReplayed(t *testing.T) {
	t.Parallel()
	testkit.EachAgent(t, func(t *testing.T, agent string) {
		h := testkit.New(t, testkit.Old)
		pane := h.Open("--size", "40x20", "--record", "recording", agent)
		h.Run("send", pane, "[run echo hi]")
		h.Await(pane, api.StateQuestion)
		h.Run("answer", pane, "deny")
		h.Await(pane, api.StateIdle)
		h.Run("send", pane, "[fail 429]")
		if failure := h.Await(pane, api.StateError).Error; failure.Kind != api.FailureRateLimit {
			t.Errorf("it failed with %+v", failure)
		}

		const want = "[idle working question idle working error]"
		if got := h.States(pane); fmt.Sprint(got[slices.Index(got, api.StateIdle):]) != want {
			t.Errorf("it went %v", got)
		}
		if explained := h.Run("explain", pane); !strings.Contains(explained, `hook     PermissionRequest Bash "echo hi"`) {
			t.Errorf("explain printed:\n%s", explained)
		}
		replayed := regexp.MustCompile(`.*"state":"(\w+)"}`).ReplaceAllString(h.Run("replay", "--agent", agent, "recording"), "$1")
		if got := strings.Fields(replayed); fmt.Sprint(got[1:]) != want {
			t.Errorf("it replays as %v", got)
		}
	})
}

func TestReplayRefusesWhatIsNoRecording(t *testing.T) {
	t.Parallel()
	h := testkit.New(t, testkit.NoAgents)
	h.Fails(2, "--agent must be one of", "replay", ".")
	h.Fails(1, "has no session.cast", "replay", "--agent", "codex", "missing")
	h.Write("session.cast", "not a cast\n")
	h.Fails(1, "asciicast v2 header", "replay", "--agent", "codex", ".")
}

// puppet is an agent that sends whatever signal it is told to.
const puppet = `#!/bin/sh
stty -echo
while read -r kind word; do
	case $kind in
	hook) echo "{\"hook_event_name\":\"$word\",\"session_id\":\"s\"}" | hailmux hook claude ;;
	status) printf '\033]7501;state=%s:app=claude-code\a' "$word" ;;
	esac
done
`

// BenchmarkSignalToScreen times a key that makes an agent send a signal, until
// the frame on an attached terminal shows the new state. The key's own way, and
// the start of the hook command, are included.
func BenchmarkSignalToScreen(b *testing.B) {
	for kind, signals := range map[string][2]string{"hook": {"UserPromptSubmit", "Stop"}, "status": {"working", "done"}} {
		b.Run(kind, func(b *testing.B) {
			h := testkit.New(b, testkit.NoAgents)
			h.Write(h.Bin+"/claude", puppet)
			h.Run("new", "claude")
			term := h.Attach()
			term.Frame(api.StateStarting)
			var times []time.Duration
			for b.Loop() {
				for i, state := range []api.State{api.StateWorking, api.StateDone} {
					time.Sleep(50 * time.Millisecond) // each signal finds the server at rest
					times = append(times, untilShown(b, term, kind+" "+signals[i]+"\r", " "+string(state)+" ·"))
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(percentile(times, 50), "ms-p50")
			b.ReportMetric(percentile(times, 90), "ms-p90")
		})
	}
}

func untilShown(b *testing.B, term *testkit.Terminal, keys, text string) time.Duration {
	shown := make(chan time.Time, 1)
	defer term.Engine.Watch(func() {
		if now := time.Now(); len(shown) == 0 && strings.Contains(term.Text(), text) {
			shown <- now
		}
	})()
	start := time.Now()
	term.Send(engine.Text(keys))
	select {
	case at := <-shown:
		return at.Sub(start)
	case <-time.After(testkit.Patience):
		b.Fatalf("%q never showed", text)
		return 0
	}
}

// BenchmarkHookCommand runs the hook command against a live server, in turn
// with a Go program that does nothing.
func BenchmarkHookCommand(b *testing.B) {
	h := testkit.New(b)
	pane := h.Open("claude")
	h.Setenv(home.EnvPane, pane)
	h.Setenv(home.EnvState, h.Dirs.State)
	empty := h.Path("empty")
	build := exec.Command("go", "build", "-o", empty, h.Write("empty.go", "package main\n\nfunc main() {}\n"))
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	payload := fmt.Sprintf(`{"hook_event_name":"PostToolUse","session_id":%q,"tool_name":"Probe"}`, h.Pane(pane).SessionID)
	var wall, cpu [2][]time.Duration // of the hook, and of the empty program
	for b.Loop() {
		for i, cmd := range []*exec.Cmd{h.Command("hook", "claude"), h.Program(empty)} {
			cmd.Stdin = strings.NewReader(payload)
			start := time.Now()
			if err := cmd.Run(); err != nil {
				b.Fatal(err)
			}
			wall[i], cpu[i] = append(wall[i], time.Since(start)), append(cpu[i], cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		}
	}
	if !strings.Contains(h.Run("explain", pane), "Probe") {
		b.Fatal("no hook arrived")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentile(wall[1], 50), "ms-empty")
	b.ReportMetric(percentile(wall[0], 50)-percentile(wall[1], 50), "ms-added")
	b.ReportMetric(percentile(cpu[0], 50)-percentile(cpu[1], 50), "ms-added-cpu")
}

func percentile(times []time.Duration, percent int) (milliseconds float64) {
	slices.Sort(times)
	return times[(len(times)-1)*percent/100].Seconds() * 1000
}
