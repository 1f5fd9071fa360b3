package agent_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
)

func second(n int) time.Time { return time.Date(2026, 1, 1, 0, 0, n, 0, time.UTC) }

// writeTranscript writes lines of the form "SECOND {JSON}", each with its time.
func writeTranscript(t testing.TB, lines string) string {
	var data strings.Builder
	for line := range strings.Lines(lines) {
		var at int
		if _, err := fmt.Sscanf(line, "%d {", &at); err == nil {
			_, members, _ := strings.Cut(line, "{")
			fmt.Fprintf(&data, `{"timestamp":%q,%s`, second(at).Format(time.RFC3339), members)
		}
	}
	path := filepath.Join(t.TempDir(), "transcript.jsonl")
	if err := os.WriteFile(path, []byte(data.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func describeExchange(e agent.Exchange) string {
	text := fmt.Sprintf("> %q at %d %q %q %s", e.ID, e.Began.Second(), e.Prompts, e.Answers, e.Outcome)
	if e.Failure != nil {
		text += " " + string(e.Failure.Kind)
	}
	if e.AtTool {
		text += " at a tool"
	}
	if e.Delegated {
		text += " delegated"
	}
	if e.Tokens > 0 {
		text += fmt.Sprintf(" %d tokens", e.Tokens)
	}
	return strings.TrimSpace(text) + "\n"
}

// A file in testdata/exchanges has cases that begin with "== NAME". Each has a
// transcript, perhaps "since SECOND", and a line with "> " for each exchange.
func TestExchangesAreRead(t *testing.T) {
	for _, a := range builtin.Agents() {
		if a.Signals.Mark == nil {
			continue
		}
		data, err := os.ReadFile("testdata/exchanges/" + a.Name + ".txt")
		if err != nil && !isRecorded(a.Name) {
			t.Fatal(err)
		}
		for _, entry := range strings.Split(string(data), "== ")[1:] {
			name, lines, _ := strings.Cut(entry, "\n")
			var since int
			var got, want string
			for line := range strings.Lines(lines) {
				_, _ = fmt.Sscanf(line, "since %d", &since)
				if strings.HasPrefix(line, "> ") {
					want += line
				}
			}
			exchanges, err := a.ReadExchanges(writeTranscript(t, lines), second(since))
			for _, e := range exchanges {
				got += describeExchange(e)
			}
			if got != want || err != nil {
				t.Errorf("%s, %s: %v\ngot:\n%swant:\n%s", a.Name, name, err, got, want)
			}
		}
	}
}

func TestOldTurnsAreNotRead(t *testing.T) {
	const turn = `%[1]d {"type":"event_msg","payload":{"type":"task_started","turn_id":"t%[1]d"}}
%[1]d {"type":"event_msg","payload":{"type":"task_complete","turn_id":"t%[1]d"}}
`
	var lines strings.Builder
	for n := range 1000 {
		fmt.Fprintf(&lines, turn, n)
	}
	counting := *builtin.Agents().Named("codex")
	readMark := counting.Signals.Mark
	read := 0
	counting.Signals.Mark = func(line string) agent.Mark {
		read++
		return readMark(line)
	}
	exchanges, err := counting.ReadExchanges(writeTranscript(t, lines.String()), second(998))
	if err != nil || len(exchanges) != 2 || read > 10 {
		t.Errorf("%d exchanges from %d lines: %v", len(exchanges), read, err)
	}
}

func TestOnlyAFileIsATranscript(t *testing.T) {
	if _, err := builtin.Agents().Named("claude").ReadExchanges(t.TempDir(), time.Time{}); err == nil {
		t.Error("a folder was read")
	}
}

func TestASubagentsOwnRolloutSaysWhetherItWorks(t *testing.T) {
	event := func(at int, payload string) string {
		return fmt.Sprintf(`%d {"type":"event_msg","payload":{%s}}`+"\n", at, payload)
	}
	parent := event(1, `"type":"task_started","turn_id":"a"`) +
		event(2, `"type":"item_completed","item":{"type":"SubAgentActivity","kind":"started","agent_thread_id":"child"}`) +
		event(3, `"type":"task_complete","turn_id":"a"`)
	begun := event(2, `"type":"task_started","turn_id":"b"`)
	for name, test := range map[string]struct {
		rollout          string
		delegated, works bool
	}{
		"not begun": {"", true, false},
		"at work":   {begun, true, true},
		"failed":    {begun + event(4, `"type":"task_complete","turn_id":"b","error":{"message":"400"}`), false, false},
	} {
		sessions := t.TempDir()
		for file, lines := range map[string]string{"2025/12/31/rollout-1-parent.jsonl": parent, "2026/01/01/rollout-2-child.jsonl": test.rollout} {
			path := filepath.Join(sessions, file)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.Rename(writeTranscript(t, lines), path)); err != nil {
				t.Fatal(err)
			}
		}
		got, err := builtin.Agents().Named("codex").ReadExchanges(sessions+"/2025/12/31/rollout-1-parent.jsonl", second(0))
		if err != nil || len(got) != 1 || got[0].Delegated != test.delegated || got[0].SubagentWorks != test.works {
			t.Errorf("with a subagent that is %s: %+v, %v", name, got, err)
		}
	}
}
