package hookstore_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/api"
)

func questionTexts(t *testing.T, log *hookstore.Log) string {
	var texts []string
	_ = log.Read(t.Context(), 0, false, func(e api.Event) error {
		if e.Type == api.EventGap {
			t.Errorf("a gap up to %d", e.Seq)
		}
		if e.Question != nil {
			texts = append(texts, e.Question.ID+"="+e.Question.Text)
		}
		return nil
	})
	return strings.Join(texts, " ")
}

func TestAnErasureReachesBothFilesAndMemoryAndLeavesNoGap(t *testing.T) {
	path := filepath.Join(t.TempDir(), "events")
	asked := func(id, text, session, host string) api.Event {
		question := &api.Question{ID: id, Text: text, Detail: text, Options: []api.Option{{Label: text}}}
		return api.Event{Type: api.EventQuestionOpened, Pane: api.NullString("p" + id), Question: question, SessionID: session, Host: host}
	}
	large := asked("1", "secret", "a", "")
	large.Question.Detail = strings.Repeat("secret", 400_000) // The next event begins a new file.
	appendAndStop(t, path, large)
	appendAndStop(t, path, asked("2", "plain", "b", ""))
	file, _ := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	file.WriteString(`{"seq":3,"question":{"text":"secret`)
	file.Close()

	log := openLog(t, path)
	log.Append(asked("3", "secret", "", ""))
	log.Append(asked("4", "plain", "a", "far"))
	log.Append(asked("5", "secret", "c", "far"))
	log.Append(asked("6", "secret", "d", ""))
	log.Append(api.Event{Type: api.EventErased, SessionID: "c", Host: "far"})
	for pane, session := range map[string]string{"": "a", "p6": ""} {
		if err := log.Erase(pane, session); err != nil {
			t.Fatal(err)
		}
	}

	for _, reader := range []*hookstore.Log{log, openLog(t, path)} {
		if got := questionTexts(t, reader); got != "1= 2=plain 3= 4=plain 5= 6=" {
			t.Errorf("the questions are %q", got)
		}
	}
	for _, name := range []string{path, path + ".1"} {
		if data, err := os.ReadFile(name); err != nil || strings.Contains(string(data), "secret") {
			t.Errorf("%s still has the text, or cannot be read: %v", name, err)
		}
	}
}
