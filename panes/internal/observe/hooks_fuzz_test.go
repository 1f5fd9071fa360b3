package observe

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent/builtin"
)

// FuzzHooks reads payloads, one to a line, and follows their effect on a pane's
// state. A fuzzer does not find deep nesting by itself, so NEST stands for it.
func FuzzHooks(f *testing.F) {
	recorded, _ := filepath.Glob(filepath.Join(recordings, "*", "*", hooksFile))
	if len(recorded) == 0 {
		f.Fatal("no recordings")
	}
	for _, path := range recorded {
		lines, _ := os.ReadFile(path)
		var payloads []string
		for _, payload := range gjson.GetBytes(lines, "..#.payload").Array() {
			payloads = append(payloads, payload.Raw)
		}
		f.Add(strings.Join(payloads[:min(6, len(payloads))], "\n"), uint32(0))
	}
	for _, depth := range []uint32{5, 990, 4_000_000} {
		f.Add(`{"hook_event_name":"PermissionRequest","tool_name":"x","tool_input":{"a":NEST}}`, depth)
	}
	f.Fuzz(func(t *testing.T, payloads string, depth uint32) {
		levels := int(depth % 5_000_000)
		payloads = strings.Replace(payloads, "NEST", strings.Repeat("[", levels)+"{}"+strings.Repeat("]", levels), 1)
		for _, builtIn := range builtin.Agents() {
			a := *builtIn
			a.Signals.Aside = nil // It would open whatever file a payload names.
			recording := &Recording{cols: 20, rows: 5}
			for i, payload := range strings.Split(payloads, "\n") {
				hook, _ := a.ReadHook([]byte(payload))
				if made, _ := json.Marshal(hook); len(made) > 20*len(payload)+64<<10 {
					t.Errorf("%s made %d bytes of %d", a.Name, len(made), len(payload))
				}
				recording.steps = append(recording.steps, step{at: time.Duration(i) * time.Second, kind: hookStep, data: payload})
			}
			recording.Replay(&a, func(c Change) {
				if _, err := json.Marshal(c.Status); err != nil {
					t.Errorf("%s has a status that cannot be stored: %v", a.Name, err)
				}
			})
		}
	})
}
