//go:build real

package real

import (
	"encoding/json"
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/terminal"
	"github.com/hailmux/hailmux/internal/testkit"
)

var coldRuns = flag.Int("cold-runs", 10, "runs in a row for each agent")

// final runs with these arguments and returns the last record, which must be the only final one.
func final(t *testing.T, h *testkit.Home, code int, args ...string) gjson.Result {
	t.Helper()
	got := h.Try(append([]string{"run"}, args...)...)
	lines := strings.Split(strings.TrimSpace(got.Stdout), "\n")
	for i, line := range lines {
		kind := gjson.Get(line, "type").Str
		if isFinal := kind == "result" || kind == "error" || kind == ""; !json.Valid([]byte(line)) || isFinal != (i == len(lines)-1) || got.Code != code {
			t.Fatalf("run %q: %+v", args, got)
		}
	}
	return gjson.Parse(lines[len(lines)-1])
}

func TestRunReportsInEachFormatAndContinuesAConversation(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		if got := h.Run("run", "--agent", agent, "--conversation", "k", "[say quince]"); got != "quince" {
			t.Errorf("text: %q", got)
		}
		got := final(t, h, 0, "--conversation", "k", "--output", "json", "[recall]")
		if got.Get("response").Str != "first prompt: [say quince]" || got.Get("agent").Str != agent || got.Get("cleanup.status").Str != "succeeded" {
			t.Errorf("json: %s", got)
		}
		records := h.Run("run", "--resume", got.Get("sessionId").Str, "--output", "jsonl", "[think] [say pear]")
		for _, want := range []string{`"status":"working"`, `"type":"thinking"`, `"type":"text","text":"pear"`, `"response":"pear"`} {
			if strings.Count(records, want) != 1 || strings.Contains(records, "quince") {
				t.Errorf("jsonl should have %s once:\n%s", want, records)
			}
		}
		h.Git("init", "--quiet", h.Path("~/other"))
		if got := h.Run("run", "--agent", agent, "--cwd", h.Path("~/other"), "--trust", "--conversation", "k", "[recall]"); got != "first prompt: [recall]" {
			t.Errorf("in another project, the same key gave %q", got)
		}
	})
}

func TestRunNamesEachFailure(t *testing.T) {
	t.Parallel()
	failures := []struct{ prompt, code, format string }{
		{"[fail 401]", "auth_required", "json"}, {"[fail 429]", "rate_limit", "jsonl"}, {"[fail 500]", "agent_error", "json"},
	}
	testkit.EachAgent(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		for _, f := range failures {
			for _, mode := range []string{"--print", "--print=false"} {
				if mode != "--print" && agent == "codebuddy" {
					continue
				}
				if got := final(t, h, 1, "--agent", agent, mode, "--output", f.format, f.prompt); got.Get("error.code").Str != f.code {
					t.Errorf("%s %s: %s", mode, f.prompt, got)
				}
			}
		}
		got := final(t, h, 1, "--agent", agent, "--output", "envelope", "[fail 500]")
		if got.Get("status").Str != "claude_error" || !got.Get("is_error").Bool() || !strings.Contains(h.Read(got.Get("output_file").Str), "500") && agent != "codex" {
			t.Errorf("envelope: %s", got)
		}
		if agent != "codebuddy" {
			h.Fails(1, "waits at a question", "run", "--agent", agent, "[run echo hi]")
			h.Fails(124, "--timeout", "run", "--agent", agent, "--timeout", "4", "[slow 30]")
		}
	})
}

func TestPrintModeResumesListsDenialsAndFollowsASchema(t *testing.T) {
	t.Parallel()
	testkit.EachAgent(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		first := final(t, h, 0, "--agent", agent, "--output", "envelope", "--model", "chosen-model", "--effort", "low", "[say quince]")
		if first.Get("status").Str != "ok" || first.Get("result_text").Str != "quince" || int(first.Get("response_bytes").Int()) != len(h.Read(first.Get("output_file").Str)) {
			t.Errorf("envelope: %s", first)
		}
		if got := h.Run("history", "list", "--json"); !strings.Contains(got, `"model":"chosen-model"`) || !strings.Contains(got, `"scripted":true`) {
			t.Errorf("history has %s", got)
		}
		if got := h.Run("run", "--print", "--resume", first.Get("session_id").Str, "[recall]"); got != "first prompt: [say quince]" {
			t.Errorf("resumed, it recalls %q", got)
		}
		if agent != "codebuddy" { // which hangs on the rule that makes it ask
			if got := final(t, h, 0, "--agent", agent, "--print", "--json", "[run echo hi]"); !strings.Contains(got.Get("permissionDenials.0.input").Raw, "echo hi") {
				t.Errorf("denials: %s", got)
			}
		}
		schema := h.Write("schema.json", "\ufeff{\"type\":\"object\",\r\n\"properties\":{\"name\":{\"type\":\"string\"}},\"required\":[\"name\"]}")
		if got := h.Run("run", "--agent", agent, "--schema", schema, `[json {"name":"Ada"}]`); gjson.Get(got, "name").Str != "Ada" {
			t.Errorf("structured: %q", got)
		}
	})
}

func TestColdRunsInARowAndAtOnceEachRunOnce(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		start := func(n int) func() {
			word := fmt.Sprintf("run-%d-of-many", n)
			wait := h.Start(h.Command("run", "--agent", agent, "[say "+word+"]"))
			return func() {
				if got := wait(); got.Code != 0 || got.Stdout != word+"\n" {
					t.Errorf("run %d: %+v", n, got)
				}
			}
		}
		for n := range *coldRuns {
			start(n)()
		}
		var together []func()
		for n := range 6 {
			together = append(together, start(*coldRuns+n))
		}
		for _, finish := range together {
			finish()
		}
		// One prompt and one answer in each session means that none ran twice.
		messages := gjson.Get(h.Run("history", "list", "--json", "--limit", "0"), "sessions.#.messages").Raw
		if want := "[" + strings.Repeat("2,", *coldRuns+5) + "2]"; messages != want {
			t.Errorf("the sessions have %s messages", messages)
		}
		h.Eventually("only the server and its keeper should be left", func() bool { return len(h.Processes()) == 2 })
	})
}

func TestRunHeadWritesExactlyWhatTheAgentWrote(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		got := h.Try("run", "--agent", agent, "--head", "--record", "recording", "[slow 1]")
		var wrote strings.Builder
		for line := range strings.Lines(h.Read("recording/session.cast")) {
			if event := gjson.Parse(line).Array(); len(event) == 3 && event[1].Str == "o" {
				wrote.WriteString(event[2].Str)
			}
		}
		mirrored, _, reset := strings.Cut(got.Stderr, "\x1b7"+terminal.Reset)
		if !reset || mirrored != wrote.String() || !strings.Contains(mirrored, "word1") || strings.Contains(got.Stdout, "\x1b") {
			t.Errorf("exit code %d; %d bytes were mirrored and %d written; stdout is %q", got.Code, len(mirrored), wrote.Len(), got.Stdout)
		}
	})
}

// BenchmarkRunOverhead sets a whole run against the agent alone in a terminal:
// its start, the same turn until the answer shows, and its exit on a hang-up.
func BenchmarkRunOverhead(b *testing.B) {
	for _, agent := range []string{"claude", "codex"} {
		b.Run(agent, func(b *testing.B) {
			h := testkit.NewReal(b)
			h.Run("run", "--agent", agent, "warm")
			var alone, run time.Duration
			for b.Loop() {
				began := time.Now()
				term := h.Terminal(testkit.Window{}, h.Program(agent, append(map[string][]string{"codex": {"--no-daemon"}}[agent], "[say quince]")...))
				term.Until("the answer should show", func(screen string) bool { return strings.Count(screen, "quince") > strings.Count(screen, "say quince") })
				term.HangUp()
				term.Exit()
				alone += time.Since(began)

				began = time.Now()
				h.Run("run", "--agent", agent, "[say quince]")
				run += time.Since(began)
			}
			b.ReportMetric(float64(alone.Milliseconds())/float64(b.N), "alone-ms")
			b.ReportMetric(float64(run.Milliseconds())/float64(b.N), "run-ms")
			b.ReportMetric(0, "ns/op")
		})
	}
}
