package agent_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
)

func TestTheContextIsTheLastSizeThatATranscriptRecords(t *testing.T) {
	const (
		answer    = `{"type":"assistant","message":{"model":"m","usage":{"input_tokens":10,"cache_read_input_tokens":80,"output_tokens":5}}}`
		subagent  = `{"type":"assistant","isSidechain":true,"message":{"usage":{"input_tokens":7}}}`
		failure   = `{"type":"assistant","isApiErrorMessage":true,"message":{"usage":{"input_tokens":0}}}`
		compacted = `{"type":"system","subtype":"compact_boundary","compactMetadata":{"postTokens":30}}`
		turn      = `{"type":"turn_context","payload":{"model":"old"}}`
		count     = `{"type":"event_msg","payload":{"type":"token_count","info":{"last_token_usage":{"total_tokens":40},"model_context_window":900}}}`
		started   = `{"type":"event_msg","payload":{"type":"task_started","model_context_window":500}}`
	)
	for i, c := range []struct {
		agent, model string
		lines        []string
		want         string
	}{
		{"claude", "", []string{answer, subagent, failure, "{cut"}, "95 of 0"},
		{"claude", "", []string{answer, compacted}, "30 of 0"},
		{"claude", "", []string{compacted, answer}, "95 of 0"},
		{"claude", "", nil, "0 of 0"},
		{"codex", "old", []string{turn, count}, "40 of 900"},
		{"codex", "new", []string{turn, count}, "40 of 0"},
		{"codex", "", []string{turn, count, started}, "40 of 500"},
	} {
		path := filepath.Join(t.TempDir(), "t.jsonl")
		if err := os.WriteFile(path, []byte(strings.Join(c.lines, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		size := builtin.Agents().Named(c.agent).ReadContext(path, c.model)
		if got := fmt.Sprint(size.Used, " of ", size.Window); got != c.want {
			t.Errorf("case %d: %s, want %s", i, got, c.want)
		}
	}
}

func TestOnlyANumberThatCanBeACostIsOne(t *testing.T) {
	for value, want := range map[string]bool{"0": true, "1.25": true, "null": false, `"3"`: false, "-1": false, "1e999": false} {
		hook, err := builtin.Agents().Named("claude").ReadHook([]byte(`{"hook_event_name":"HailmuxMeter","cost_usd":` + value + `}`))
		if err != nil || hook.Event != agent.HookMeter || (hook.CostUSD != nil) != want {
			t.Errorf("%s gives %+v, %v", value, hook, err)
		}
	}
}
