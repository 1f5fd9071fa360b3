package agent_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// A sample's lines are records. Those that begin with "> " are the messages
// that the record before them must give, and "= " the tokens of the whole file.
func transcriptSamples(t testing.TB) map[string]string {
	samples := map[string]string{}
	paths, _ := filepath.Glob("testdata/transcripts/*.txt")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		samples[strings.TrimSuffix(filepath.Base(path), ".txt")] = string(data)
	}
	for _, a := range builtin.Agents() {
		if own, _ := filepath.Glob("testdata/transcripts/" + a.Name + "*.txt"); len(own) == 0 && a.Transcripts.Parse != nil && !isRecorded(a.Name) {
			t.Fatalf("%s has no sample", a.Name)
		}
	}
	return samples
}

func TestRecordsGiveEachMessageOnceAndNothingInjected(t *testing.T) {
	for name, sample := range transcriptSamples(t) {
		format, _, _ := strings.Cut(name, "-")
		var got strings.Builder
		var records []agent.Record
		for line := range strings.Lines(sample) {
			if line[0] != '{' {
				continue
			}
			record, known := builtin.Agents().Named(format).ParseRecord(line)
			if got.WriteString(line); !known {
				got.WriteString("> unknown\n")
			}
			for _, m := range record.Messages {
				fmt.Fprintln(&got, ">", strings.TrimSpace(string(m.Kind)+" "+m.Tool), fmt.Sprintf("%q", m.Text))
			}
			records = append(records, record)
		}
		fmt.Fprintf(&got, "= %+v\n", countTokens(records))
		if got.String() != sample {
			t.Errorf("%s reads as:\n%s", name, &got)
		}
	}
}

func TestReadTranscriptLeavesAHalfWrittenLineForLater(t *testing.T) {
	const line = `{"type":"assistant","message":{"content":[{"type":"text","text":"hi"}]}}` + "\n"
	path, offset := filepath.Join(t.TempDir(), "t.jsonl"), int64(0)
	for _, text := range []string{line + line[:20], line + line + "junk\n"} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		records, next, err := agent.ReadTranscript(builtin.Agents().Named("claude"), path, offset)
		if offset = next; err != nil || len(records) != 1 || records[0].Messages[0].Text != "hi" {
			t.Fatalf("read %+v, %v", records, err)
		}
	}
}

// FuzzTranscripts gives each line that passes the check to every reader of
// lines. A fuzzer does not find deep nesting by itself, so NEST stands for it.
func FuzzTranscripts(f *testing.F) {
	for _, sample := range transcriptSamples(f) {
		for line := range strings.Lines(sample) {
			f.Add(line, uint32(0))
		}
	}
	f.Add(`{"type":"response_item","payload":{"type":"custom_tool_call","name":"apply_patch","input":"*** Begin Patch\\n*** Add File: a\\n+\\u00e9\\n*** End Patch"}}`, uint32(0))
	for _, depth := range []uint32{5, 990, 4_000_000} {
		f.Add(`{"type":"assistant","message":{"content":[{"type":"tool_use","input":{"a":NEST}}]}}`, depth)
		f.Add(`{"type":"response_item","payload":{"type":"function_call","arguments":"{\"a\":NEST}"}}`, depth)
	}
	f.Fuzz(func(t *testing.T, text string, depth uint32) {
		text = strings.Replace(text, "NEST", nested(int(depth%5_000_000), "0"), 1)
		line := jsonl.NewLine(0, []byte(text))
		if line.Fault() != "" {
			return
		}
		for _, a := range builtin.Agents() {
			if a.Transcripts.Parse == nil {
				continue
			}
			// ParseRecord would hide a panic.
			record, _ := a.Transcripts.Parse(text)
			if made, err := json.Marshal(record); err != nil || len(made) > 50*len(text)+4096 {
				t.Errorf("%s made %d bytes of %d; %v", a.Name, len(made), len(text), err)
			}
			for _, m := range record.Messages {
				m.Edits()
			}
			a.ReadPrinted(text)
			if a.Signals.Mark != nil {
				a.Signals.Mark(text)
			}
			if a.Resuming.Line != nil {
				a.Resuming.Line(line.Bytes)
			}
			if a.Transcripts.Identify != nil {
				a.Transcripts.Identify(text)
			}
		}
	})
}

// countTokens adds up what records used, counting each response once.
func countTokens(records []agent.Record) agent.Tokens {
	var meter agent.Meter
	responses := map[string]agent.Tokens{}
	for i := range records {
		if used := meter.Read(&records[i]); used != (agent.Tokens{}) {
			responses[records[i].Response] = used
		}
	}
	var sum agent.Tokens
	for _, used := range responses {
		sum = sum.Plus(used)
	}
	return sum
}
