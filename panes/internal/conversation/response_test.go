package conversation

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hailmux/hailmux/internal/agent/claude"
	"github.com/hailmux/hailmux/internal/api"
)

func TestResponseIsEveryMessageOfItsOwnTurn(t *testing.T) {
	at := func(second int) time.Time { return time.Date(2026, 1, 5, 10, 0, second, 0, time.UTC) }
	var lines strings.Builder
	for second, entry := range []string{"user:before", "assistant:old", "user:ours", "assistant:first", "assistant:second", "user:after", "assistant:new"} {
		role, text, _ := strings.Cut(entry, ":")
		fmt.Fprintf(&lines, `{"type":%q,"timestamp":%q,"message":{"role":%[1]q,"content":[{"type":"text","text":%[3]q}]}}`+"\n", role, at(second).Format(time.RFC3339), text)
	}
	path := filepath.Join(t.TempDir(), "session.jsonl")
	if err := os.WriteFile(path, []byte(lines.String()+`{"torn`), 0o600); err != nil {
		t.Fatal(err)
	}
	reader, ended := &typist{adapter: claude.New()}, at(4)
	for fromHook, response := range map[api.NullString]string{"second": "first\n\nsecond", "not yet written": "first\n\nsecond\n\nnot yet written"} {
		got := reader.response(turn{From: at(2), Turn: api.Turn{State: api.TurnDone, Response: fromHook, EndedAt: &ended}}, path)
		want(t, "response", got, response)
	}
}

func TestResponseWaitsForALastMessageThatRepeatsTheOneBefore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const (
			record = `{"type":"assistant","timestamp":"2026-01-05T10:00:00Z","message":{"role":"assistant","content":[%s]}}` + "\n"
			words  = `{"type":"text","text":"ok"}`
			tool   = `{"type":"tool_use","id":"1","name":"Bash","input":{"command":"ls"}}`
		)
		path := filepath.Join(t.TempDir(), "session.jsonl")
		write := func(contents ...any) {
			want(t, "error", os.WriteFile(path, fmt.Appendf(nil, strings.Repeat(record, len(contents)), contents...), 0o600), nil)
		}
		write(words, tool)
		time.AfterFunc(5*flushPoll/2, func() { write(words, tool, words) })
		reader, ended := &typist{adapter: claude.New(), ctx: t.Context()}, time.Now()
		got := reader.response(turn{Tools: true, Turn: api.Turn{State: api.TurnDone, Response: "ok", EndedAt: &ended}}, path)
		want(t, "response", got, "ok\n\nok")
	})
}
