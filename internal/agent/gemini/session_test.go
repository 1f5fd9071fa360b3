package gemini

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestASummaryOfAnEarlierSessionIsNoWorkInIt(t *testing.T) {
	home := t.TempDir()
	project := filepath.Join(home, "tmp", "project")
	if err := os.MkdirAll(filepath.Join(project, "chats"), 0o700); err != nil {
		t.Fatal(err)
	}
	message := func(at string) string { return `{"id":"m","timestamp":"2020-01-01T` + at + `Z","type":"user"}` + "\n" }
	for name, text := range map[string]string{
		".project_root":         "/project",
		"chats/session-1.jsonl": `{"sessionId":"earlier"}` + "\n" + message("09:00:00") + `{"$set":{"summary":"Old work"}}` + "\n",
		"chats/session-2.jsonl": `{"sessionId":"own"}` + "\n" + message("10:00:05"),
	} {
		if err := os.WriteFile(filepath.Join(project, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	started := time.Date(2020, 1, 1, 10, 0, 0, 0, time.UTC)
	if got := writtenSessions(home, "/project", started); len(got) != 1 || got[0].ID != "own" {
		t.Errorf("got %+v", got)
	}
}
