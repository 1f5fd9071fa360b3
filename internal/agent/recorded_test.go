package agent_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/testkit/recorded"
)

// openRecorded returns an agent's readers, and the path of its recorded transcript.
func openRecorded(t testing.TB, name string) (*agent.Agent, string) {
	user := t.TempDir()
	recorded.Unpack(t, name, user)
	sessions := map[string]string{
		"gemini":   "286689e7-4a75-4ee7-8ae7-7f0a85e6f64a",
		"pi":       "01a2cf01-dc6b-726b-b09a-a533a92240a3",
		"copilot":  "92cc8a72-ede5-4750-952e-2c2b6fe050bb",
		"opencode": "ses_d30fcb522ffeF8xbSM2VH1Rapj",
	}
	a := builtin.Agents().Named(name)
	path := a.FindTranscript([]string{"HOME=" + user}, sessions[name])
	if !a.Transcripts.Exists(path) || a.Transcripts.RootOf(path) == "" {
		t.Fatalf("%s has no transcript at %q", name, path)
	}
	return a, path
}

func isRecorded(name string) bool {
	_, err := os.Stat("testdata/results/" + name + ".txt")
	return err == nil
}

func describeResult(e agent.Exchange) string {
	text := fmt.Sprintf("%q %.28q %s", e.Prompts, e.Answers, e.Outcome)
	if e.Failure != nil {
		text += ": " + e.Failure.Text
	}
	return text + "\n"
}

// A file in testdata/results has a line for each turn that was played.
func TestRecordedTurnsHaveTheirResults(t *testing.T) {
	for _, name := range []string{"gemini", "pi", "copilot", "opencode"} {
		a, path := openRecorded(t, name)
		all, err := a.ReadExchanges(path, time.Time{})
		var got strings.Builder
		for _, e := range all {
			got.WriteString(describeResult(e))
			// Reading back only as far as a turn gives the same.
			if from, _ := a.ReadExchanges(path, e.Began); len(from) == 0 || !strings.Contains(fmt.Sprint(mapResults(from)), describeResult(e)) {
				t.Errorf("%s lacks %s from its own time on", name, describeResult(e))
			}
		}
		want, _ := os.ReadFile("testdata/results/" + name + ".txt")
		if got.String() != string(want) || err != nil {
			t.Errorf("%s: %v\n%s", name, err, &got)
		}
		if size := a.ReadContext(path, ""); size.Used != 1234 {
			t.Errorf("%s has a context of %+v", name, size)
		}
	}
}

func mapResults(exchanges []agent.Exchange) (results []string) {
	for _, e := range exchanges {
		results = append(results, describeResult(e))
	}
	return results
}

func linesOf(t *testing.T, a *agent.Agent, path string) string {
	file, size, err := a.Transcripts.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	lines, _ := io.ReadAll(io.NewSectionReader(file, 0, size))
	return string(lines)
}

func TestAGrowingLogOfEditsOnlyGainsLines(t *testing.T) {
	a, path := openRecorded(t, "gemini")
	whole := linesOf(t, a, path)
	log, _ := os.ReadFile(path)
	size := 0
	for line := range bytes.Lines(log) {
		size += len(line)
		inCompression := bytes.Contains(line, []byte("02:09:38.702")) // Its lines are written at once.
		part, err := a.Transcripts.RetellFile(bytes.NewReader(log), int64(size))
		if err != nil || !inCompression && !strings.HasPrefix(whole, string(part)) {
			t.Fatalf("after %s it reads as\n%s%v", line, part, err)
		}
	}
}

func TestRowsThatChangeOnlyGainLines(t *testing.T) {
	a, path := openRecorded(t, "opencode")
	const at = 1798769600000
	message := func(id string, created int, data string) string {
		return fmt.Sprintf(`INSERT OR REPLACE INTO message VALUES ('%s', '%s', %d, 0, '%s');`, id, filepath.Base(path), at+created, data)
	}
	part := func(message, id, data string) string {
		return fmt.Sprintf(`INSERT OR REPLACE INTO part VALUES ('%s', '%s', '', 0, 0, '%s');`, message+id, message, data)
	}
	prompt := func(id string, created int) string {
		return message(id, created, `{"role":"user"}`) + part(id, "1", `{"type":"text","text":"`+id+`"}`)
	}
	tool := func(id, status string) string {
		return part("r1", id, `{"type":"tool","tool":"bash","callID":"`+id+`","state":{"status":"`+status+`","input":{"command":"ls"},"output":"x"}}`)
	}
	steps := []struct{ change, want string }{
		{prompt("first", 0), `["first"] [] `},
		{message("r1", 1, `{"role":"assistant"}`) + part("r1", "1", `{"type":"text","text":"Lo"}`), `["first"] [] `},
		{prompt("queued", 2), `["first"] [] `},
		{part("r1", "1", `{"type":"text","text":"Look","time":{"end":1}}`) + tool("2", "running") + tool("3", "running"), `["first"] ["Look"] `},
		{tool("3", "completed"), `["first"] ["Look"] `},
		{tool("2", "completed") + message("r1", 1, `{"role":"assistant","finish":"stop","time":{"completed":1798769600005}}`), `["first" "queued"] ["Look"] `},
		// This response never ends, as after a crash.
		{message("r2", 6, `{"role":"assistant"}`) + prompt("again", 7), `["first" "queued"] ["Look"] `},
		{message("r3", 8, `{"role":"assistant","finish":"stop","time":{"completed":1798769600009}}`) + part("r3", "1", `{"type":"text","text":"Done"}`),
			`["first" "queued"] ["Look"] interrupted` + "\n" + `["again"] ["Done"] done`},
	}
	before := linesOf(t, a, path)
	for i, step := range steps {
		recorded.Exec(t, filepath.Dir(path), step.change)
		now := linesOf(t, a, path)
		exchanges, _ := a.ReadExchanges(path, time.UnixMilli(at))
		if got := strings.Join(mapResults(exchanges), ""); got != step.want+"\n" || !strings.HasPrefix(now, before) {
			t.Fatalf("step %d gives %s, and the lines\n%s", i, got, now)
		}
		before = now
	}
}

// FuzzRetelling gives the reader of a log of edits any bytes.
func FuzzRetelling(f *testing.F) {
	a, path := openRecorded(f, "gemini")
	log, _ := os.ReadFile(path)
	f.Add(log)
	f.Add([]byte(`{"$patch":{"removeIds":7}}` + "\n" + `{"$rewindTo":null}` + "\n" + `{"type":"gemini","model":1,"toolCalls":[[]]}`))
	f.Fuzz(func(t *testing.T, log []byte) {
		lines, err := a.Transcripts.RetellFile(bytes.NewReader(log), int64(len(log)))
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(lines) {
			if _, known := a.Transcripts.Parse(string(line)); !known {
				t.Errorf("cannot read %s", line)
			}
		}
	})
}

func TestAPromptTellsASessionOnlyIfNoOtherHasIt(t *testing.T) {
	a, _ := openRecorded(t, "pi")
	var sessions []agent.FolderSession
	for id, prompt := range map[string]string{"a": "mine", "b": "shared", "c": "shared"} {
		path := writeTranscript(t, `5 {"type":"message","message":{"role":"user","content":"`+prompt+`"}}`+"\n")
		sessions = append(sessions, agent.FolderSession{ID: id, Transcript: path, Written: second(5)})
	}
	a.Transcripts.Candidates = func(string, int) []agent.FolderSession { return sessions }
	for text, want := range map[string]string{"mine": "a", "shared": "", "unsent": ""} {
		if id, _ := a.FindPrompted("", 0, second(4), func(prompt string, _ time.Time) bool { return prompt == text }); id != want {
			t.Errorf("%q finds %q", text, id)
		}
	}
}

// BenchmarkLastTurn reads the last turn of a session of 2,000 answers and 8 MB. The one that is not retold is the peer.
func BenchmarkLastTurn(b *testing.B) {
	const answers = 2000
	text := strings.Repeat("some words ", 370)
	since := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	lines := map[string]string{
		"pi":     `{"type":"message","id":"%d","message":{"role":"assistant","stopReason":"stop","content":[{"type":"text","text":"%s"}]}}`,
		"gemini": `{"id":"%d","type":"gemini","model":"m","content":"%s"}`,
	}
	for _, name := range []string{"pi", "gemini", "opencode"} {
		a, path := openRecorded(b, name)
		if name == "opencode" {
			recorded.Exec(b, filepath.Dir(path), `
				WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?1)
				INSERT INTO message SELECT i, ?2, i, i, '{"role":"assistant","time":{"completed":1}}' FROM n;
				INSERT INTO part SELECT id, id, ?2, 0, 0, json_object('type', 'text', 'text', ?3) FROM message WHERE time_created <= ?1`,
				answers, filepath.Base(path), text)
		} else {
			var earlier bytes.Buffer
			for i := range answers {
				fmt.Fprintf(&earlier, lines[name]+"\n", i, text)
			}
			own, _ := os.ReadFile(path)
			if err := os.WriteFile(path, append(earlier.Bytes(), own...), 0o600); err != nil {
				b.Fatal(err)
			}
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := a.ReadExchanges(path, since); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestTheFileThatAResumeLeavesBehindIsNotTheTranscript(t *testing.T) {
	const id = "286689e7-4a75-4ee7-8ae7-7f0a85e6f64a"
	a, path := openRecorded(t, "gemini")
	left := filepath.Join(filepath.Dir(path), "session-2027-02-01T00-00-286689e7.jsonl")
	if err := errors.Join(os.WriteFile(left, []byte(`{"sessionId":"`+id+`"}`), 0o600), os.Chtimes(left, time.Time{}, time.Unix(1, 0))); err != nil {
		t.Fatal(err)
	}
	if got := a.Resuming.Transcript(a.Transcripts.RootOf(path), id); got != path {
		t.Errorf("it finds %s", got)
	}
}
