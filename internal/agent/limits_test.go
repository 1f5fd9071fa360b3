package agent_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
)

func nested(depth int, inner string) string {
	return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
}

func repeated(item string, count int) string { return strings.Repeat(item+",", count-1) + item }

func request(input string) []byte {
	return []byte(`{"hook_event_name":"PermissionRequest","tool_name":"x","tool_input":` + input + `}`)
}

func TestAHookPastALimitIsRefusedWithItsReason(t *testing.T) {
	for want, payload := range map[string][]byte{
		"nested more than 1,000 deep": request(strings.Repeat("[", 9_000_000)),
		"more than 1,000,000 values":  request(nested(1, repeated("0", 1_000_000))),
		"the limit is 10 MiB":         request(`"` + strings.Repeat("x", agent.MaxHook) + `"`),
		"of over 4 KiB":               []byte(`{"hook_event_name":"Stop","session_id":"` + strings.Repeat("x", 5000) + `"}`),
	} {
		for _, outline := range builtin.Agents() {
			a := outline.Whole()
			if _, err := a.ReadHook(payload); a.Signals.Hook != nil && (err == nil || !strings.Contains(err.Error(), want)) {
				t.Errorf("%s: got %v, want %q", a.Name, err, want)
			}
		}
	}
}

func TestWhatIsMadeOfAHookIsInProportion(t *testing.T) {
	for name, input := range map[string]string{
		"indentation":    `{"a":` + nested(900, repeated("{}", 20_000)) + `}`,
		"many edits":     `{"edits":[` + repeated(`{"a":`+nested(300, "{}")+`}`, 100) + `]}`,
		"edits of edits": strings.Repeat(`{"edits":[`, 400) + repeated("0", 20_000) + strings.Repeat("]}", 400),
		"questions":      `{"questions":[` + repeated("0", 50_000) + `]}`,
		"options":        `{"questions":[{"options":[` + repeated("0", 50_000) + `]}]}`,
	} {
		hook, err := builtin.Agents().Named("claude").ReadHook(request(input))
		if made, _ := json.Marshal(hook); err != nil || len(made) > 2*len(input) {
			t.Errorf("%s: %d bytes became %d; %v", name, len(input), len(made), err)
		}
	}
}

func TestSettingsPastALimitAreRefusedWithTheReason(t *testing.T) {
	var keys strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&keys, "k%d = 1\n", i)
	}
	path := filepath.Join(t.TempDir(), "settings")
	for _, c := range []struct {
		read       func(string) ([]byte, error)
		text, want string
	}{
		{agent.ReadSettings, strings.Repeat("[", 4_000_000), "1,000 deep"},
		{agent.ReadSettings, strings.Repeat(" ", 5<<20), "4 MiB"},
		{agent.ReadTOMLSettings, strings.Repeat("a.", 500_000) + "a = 1", "32 deep"},
		{agent.ReadTOMLSettings, keys.String(), "20000 keys"},
	} {
		if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if text, err := c.read(path); text != nil || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestNoReaderWaitsForANamedPipe(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	a := builtin.Agents().Named("claude")
	_, settingsErr := agent.ReadSettings(pipe)
	_, _, transcriptErr := agent.ReadTranscript(a, pipe, 0)
	_, exchangesErr := a.ReadExchanges(pipe, time.Time{})
	for _, err := range []error{settingsErr, transcriptErr, exchangesErr} {
		if err == nil || !strings.Contains(err.Error(), "not a regular file") {
			t.Errorf("got %v", err)
		}
	}
}

func TestALineThatCrashesItsParserIsSkipped(t *testing.T) {
	a := &agent.Agent{Transcripts: agent.Transcripts{Parse: func(string) (agent.Record, bool) { panic("boom") }}}
	if _, known := a.ParseRecord("{}"); known {
		t.Error("the line counts as read")
	}
}
