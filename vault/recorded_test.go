package vault

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/copilot"
	"github.com/hailmux/hailmux/internal/agent/gemini"
	"github.com/hailmux/hailmux/internal/agent/opencode"
	"github.com/hailmux/hailmux/internal/agent/pi"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit/recorded"
)

const (
	geminiID   = "286689e7-4a75-4ee7-8ae7-7f0a85e6f64a"
	piID       = "01a2cf01-dc6b-726b-b09a-a533a92240a3"
	copilotID  = "92cc8a72-ede5-4750-952e-2c2b6fe050bb"
	opencodeID = "ses_d30fcb522ffeF8xbSM2VH1Rapj"

	geminiFile = ".gemini/tmp/project/chats/session-2027-01-01T02-08-286689e7.jsonl"
	opencodeDB = ".local/share/opencode/opencode.db"
)

// newRecordedStore returns a store with what an agent has recorded.
func newRecordedStore(t *testing.T, name string) *store {
	t.Parallel()
	agents := agent.Registry{gemini.New(), pi.New(), copilot.New(), opencode.New()}
	s := &store{t: t, home: t.TempDir()}
	roots := DefaultRoots(agents, func(name string) string { return map[string]string{"HOME": s.home}[name] })
	s.Vault = Open(Options{Agents: agents, Cache: s.path("cache"), Data: s.path("data"), Roots: roots, KeepLimit: 1 << 20})
	s.chunkSize, s.stepSize = 700, 2000
	t.Cleanup(func() { s.Close() })
	if name != "" {
		recorded.Unpack(t, name, s.home)
	}
	return s
}

// outline gives a letter for each message, with ~ after a rewound one and ^ after a subagent's.
func (s *store) outline(id string) string {
	letters := map[api.MessageKind]string{
		api.MessagePrompt: " P", api.MessageCommand: " C", api.MessageAnswer: "a", api.MessageToolCall: "t", api.MessageToolResult: "r", api.MessageNotice: "n",
	}
	var outline string
	for _, m := range s.read(id, api.Window{At: api.PositionStart, After: 999, All: true}).Messages {
		outline += letters[m.Kind] + map[bool]string{true: "~"}[m.Rewound] + map[bool]string{true: "^"}[m.Subagent]
	}
	return strings.TrimSpace(outline)
}

func (s *store) appendTo(name, text string) {
	file, err := os.OpenFile(s.path(name), os.O_APPEND|os.O_WRONLY, 0)
	s.must(err)
	defer file.Close()
	_, err = file.WriteString(text + "\n")
	s.must(err)
}

// addRow adds a prompt to a session of opencode's, later than all that it has.
func (s *store) addRow(session, text string) {
	recorded.Exec(s.t, s.path(opencodeDB), `
		INSERT INTO message SELECT 'msg_' || ?2, ?1, max(time_updated) + 9000, max(time_updated) + 9000, '{"role":"user"}' FROM message;
		INSERT INTO part VALUES ('prt_' || ?2, 'msg_' || ?2, ?1, 0, 0, json_object('type', 'text', 'text', ?2))`, session, text)
}

func TestRecordedSessionsAreListedSearchedAndRead(t *testing.T) {
	for name, want := range map[string]struct {
		id, facts, outline string
		responses          int64
	}{
		"gemini":   {geminiID, "Add retry to the uploads [say Retry is added], gemini-2.5-pro", "Pa Ptra Ptrn Pn Pn P~a~ Pa Crn Pa Pa", 9},
		"pi":       {piID, "Upload retries, mock", "Pa Ptra Pn Pan Ptrn Pnnnn Pa Pa P~a~ Pa Crn Pa", 10},
		"copilot":  {copilotID, "Upload retries, gpt-4.1", "Pa Ptra Ptn Pn Pn P Pa Pa Crn Pa", 8},
		"opencode": {opencodeID, "Mock session, mock", "Pa Ptra Ptrn Pn Pan Pa Pa Pa Cr Cn Pa", 9},
	} {
		t.Run(name, func(t *testing.T) {
			s := newRecordedStore(t, name)
			found := s.finds(`"after the rewind"`, want.id).Sessions[0]
			if facts := fmt.Sprintf("%s, %s", found.Title, found.Model); facts != want.facts || found.Cwd != "/home/dev/project" || found.Snippet == "" {
				t.Errorf("it is listed as %+v", found)
			}
			s.finds("shelled", want.id)
			s.finds("Workspace", "")
			s.finds("injected", "")
			if got := s.outline(want.id); got != want.outline {
				t.Errorf("it reads as %s", got)
			}
			stats, err := s.Stats(t.Context(), api.Query{}, "agent")
			if s.must(err); stats.Total.Tokens != (agent.Tokens{Input: 1200 * want.responses, Output: 34 * want.responses}) {
				t.Errorf("it has used %+v", stats.Total.Tokens)
			}
			health, err := s.Health(t.Context())
			if s.must(err); len(health.Skipped) > 0 {
				t.Errorf("it skipped %v", health.Skipped)
			}
		})
	}
}

func TestAgentsThatAreNotInstalledLeaveNoTrace(t *testing.T) {
	s := newRecordedStore(t, "")
	s.keep()
	health, err := s.Health(t.Context())
	s.must(err)
	if made, _ := filepath.Glob(s.path(".*")); len(made) > 0 || len(health.Skipped) > 0 {
		t.Errorf("it made %v, and skipped %v", made, health.Skipped)
	}
}

func TestALogOfEditsIsKeptAsItWasWritten(t *testing.T) {
	s := newRecordedStore(t, "gemini")
	s.keep()
	outline := s.outline(geminiID)
	written, err := os.ReadFile(s.path(geminiFile))
	s.must(err)
	s.must(os.Remove(s.path(geminiFile)))
	if found := s.finds("uploads", geminiID).Sessions[0]; !found.Kept || s.outline(geminiID) != outline {
		t.Errorf("its copy is %+v", found)
	}
	s.must(s.Restore(t.Context(), Ref{ID: geminiID}, false))
	if restored, _ := os.ReadFile(s.path(geminiFile)); !slices.Equal(restored, written) {
		t.Errorf("it came back as %s", restored)
	}
}

func TestALogOfEditsIsForgottenUntilAPromptAndThenDeleted(t *testing.T) {
	s := newRecordedStore(t, "gemini")
	subagent := ".gemini/tmp/project/chats/" + geminiID + "/helper.jsonl"
	s.write(subagent, `{"sessionId":"helper","kind":"subagent"}`+"\n"+`{"id":"1","type":"user","content":"`+secret+`"}`+"\n")
	s.write(".gemini/tmp/project/tool-outputs/session-"+geminiID+"/out.txt", secret)
	s.must(os.Chtimes(s.path(geminiFile), time.Time{}, time.UnixMilli(1798770000000)))
	s.keep()
	s.finds(secret, geminiID)
	s.must(s.Forget(t.Context(), Ref{ID: geminiID}))
	s.appendTo(geminiFile, `{"$set":{"sessionId":"`+geminiID+`"}}`)
	s.must(os.Chtimes(s.path(geminiFile), time.Time{}, time.UnixMilli(1798770001000)))
	s.finds("uploads", "")
	s.appendTo(geminiFile, `{"id":"new","timestamp":"2027-02-01T00:00:00Z","type":"user","content":"onwards"}`)
	s.must(os.Chtimes(s.path(geminiFile), time.Time{}, time.UnixMilli(1798770002000)))
	s.finds("uploads onwards", geminiID)

	plan, err := s.PlanDeletion(t.Context(), Ref{ID: geminiID})
	s.must(err)
	_, err = s.Delete(t.Context(), plan, nil)
	s.must(err)
	s.must(s.scrub(t.Context()))
	if left := s.holders("."); left != nil || len(s.page(api.Query{}).Sessions) != 1 {
		t.Errorf("it left %v, and %s", left, ids(s.page(api.Query{})))
	}
}

func TestSessionsWhoseFilesHaveOneNameAreErasedApart(t *testing.T) {
	s := newRecordedStore(t, "copilot")
	s.write(".copilot/session-state/other/events.jsonl", `{"type":"user.message","data":{"content":"more uploads"}}`+"\n")
	s.must(os.Chtimes(s.path(".copilot/session-state/other/events.jsonl"), time.Time{}, time.Now().Add(-day)))
	s.sync()
	s.must(s.Forget(t.Context(), Ref{ID: copilotID}))
	s.finds("uploads", "other")

	s.write(".copilot/session-store.db", "")
	plan, err := s.PlanDeletion(t.Context(), Ref{ID: copilotID})
	s.must(err)
	warnings, err := s.Delete(t.Context(), plan, nil)
	s.must(err)
	if left, _ := filepath.Glob(s.path(".copilot/session-state/*")); len(left) != 1 || !strings.Contains(fmt.Sprint(warnings), "session-store.db") {
		t.Errorf("it left %v, and warned of %v", left, warnings)
	}
	s.finds("uploads", "other")
}

func TestAStoreIsFollowedButNeverCopiedOrChanged(t *testing.T) {
	s := newRecordedStore(t, "opencode")
	recorded.Exec(t, s.path(opencodeDB), `CREATE TABLE credential (value); INSERT INTO credential VALUES ('`+secret+`')`)
	before := stampAt(s.path(opencodeDB))
	s.keep()
	s.finds(secret, "")
	if copies, _ := filepath.Glob(s.path("data/kept-1/*")); copies != nil || s.holders("cache") != nil || stampAt(s.path(opencodeDB)) != before {
		t.Errorf("it made %v, or changed the store", copies)
	}

	w := s.watch(false)
	for _, word := range []string{"first", "second"} {
		s.addRow(opencodeID, word)
		for {
			page, err := s.Search(t.Context(), api.Query{Text: word})
			if s.must(err); ids(page) == opencodeID {
				break
			}
			w.next(word)
		}
	}
}

func TestAStoresSubagentsUndoneTurnsAndForgottenSessions(t *testing.T) {
	s := newRecordedStore(t, "opencode")
	s.sync()
	s.addRow(opencodeID, "regretted")
	recorded.Exec(t, s.path(opencodeDB), `UPDATE session SET revert = '{"messageID":"msg_regretted"}';
		INSERT INTO session VALUES ('ses_child', ?, '/', 'Look', NULL, 1, 1)`, opencodeID)
	s.addRow("ses_child", "delegated")
	s.finds("delegated", opencodeID)
	if got := s.outline(opencodeID); !strings.HasSuffix(got, "Pa P~ P^") {
		t.Errorf("it reads as %s", got)
	}

	s.must(s.Forget(t.Context(), Ref{ID: opencodeID}))
	recorded.Exec(t, s.path(opencodeDB), `UPDATE session SET title = 'Renamed', revert = NULL, time_updated = (SELECT max(time_updated) FROM message)`)
	s.finds("uploads", "")
	s.addRow(opencodeID, "onwards")
	s.finds("uploads renamed", opencodeID)
}

func TestOnlyItsAgentDeletesFromAStore(t *testing.T) {
	s := newRecordedStore(t, "opencode")
	s.sync()
	plan, err := s.PlanDeletion(t.Context(), Ref{ID: opencodeID})
	s.must(err)
	env := []string{"PATH=" + s.path("bin"), "HOME=" + s.home}
	s.write("bin/opencode", "#!/bin/sh\necho \"$XDG_DATA_HOME $*\"; exit 1\n")
	s.must(os.Chmod(s.path("bin/opencode"), 0o700))
	if _, err := s.Delete(t.Context(), plan, env); err == nil || !strings.Contains(err.Error(), ".local/share session delete "+opencodeID) {
		t.Errorf("a command that fails gives %v", err)
	}
	s.finds("uploads", opencodeID)

	recorded.Exec(t, s.path(opencodeDB), `DELETE FROM session`)
	s.must(os.Chtimes(s.path(opencodeDB), time.Time{}, time.UnixMilli(1798770000000)))
	s.finds("uploads", "")
	if _, isDue := s.currentMarks().Erasures[sessionKey("opencode", opencodeID)]; !isDue {
		t.Error("what the agent has deleted is not erased")
	}
}

func TestAStoreThatCannotBeReadIsNamed(t *testing.T) {
	s := newRecordedStore(t, "")
	s.write(opencodeDB, strings.Repeat("not a database ", 100))
	s.sync()
	health, err := s.Health(t.Context())
	if s.must(err); len(health.Skipped) != 1 || health.Skipped[0].Example != s.path(opencodeDB) {
		t.Errorf("it skipped %v", health.Skipped)
	}
}

func TestALogThatHasLostItsHeaderIsListedAndMendedForAResume(t *testing.T) {
	s := newRecordedStore(t, "gemini")
	whole, err := os.ReadFile(s.path(geminiFile))
	s.must(err)
	_, headless, _ := strings.Cut(string(whole), "\n")
	s.write(geminiFile, headless)
	s.write(".gemini/tmp/project/logs.json", `[{"sessionId": "other"}, {"sessionId": "`+geminiID+`"}]`)
	outline := s.outline(geminiID)
	for range 2 {
		s.must(s.Restore(t.Context(), Ref{ID: geminiID}, false))
	}
	mended, _ := os.ReadFile(s.path(geminiFile))
	added, isWhole := strings.CutPrefix(string(mended), headless)
	if !isWhole || strings.Count(added, geminiID) != 1 || s.outline(geminiID) != outline {
		t.Errorf("it has gained %s", added)
	}
}
