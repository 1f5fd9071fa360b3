package vault

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/vault/internal/packed"
)

// secret shares its start with no other word, so the index stores it whole.
const secret = "zq9hunter2xk"

// holders returns the files below some folders that have the secret, packed or not.
func (s *store) holders(folders ...string) (paths []string) {
	for _, folder := range folders {
		s.must(filepath.WalkDir(s.path(folder), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasSuffix(path, "-shm") {
				return err
			}
			f, err := packed.Open(path)
			s.must(err)
			defer f.Close()
			data, err := io.ReadAll(f.Content())
			if bytes.Contains(data, []byte(secret[2:])) {
				paths = append(paths, path)
			}
			return err
		}))
	}
	return paths
}

// finish returns the erasures that the rest of hailmux is given.
func (s *store) finish() []api.Erasure { return s.finishOn("", "") }

func (s *store) finishOn(this string, all ...string) (given []api.Erasure) {
	s.must(s.FinishErasing(s.t.Context(), this, all, func(due []api.Erasure) error {
		given = due
		return nil
	}))
	return given
}

func (s *store) holdsNoSecret() {
	s.t.Helper()
	if paths := s.holders("cache", "data"); paths != nil {
		s.t.Errorf("the secret is still in %v", paths)
	}
}

func (s *store) write(name, text string) {
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	s.must(os.WriteFile(s.path(name), []byte(text), 0o600))
}

// purgeByCommand leaves what `claude purge` does.
func (w *transcript) purgeByCommand() {
	w.remove()
	w.write(fmt.Sprintf(".claude/state/deleted-transcripts/%x", sha256.Sum256([]byte(filepath.Base(w.file)))), "")
}

// grow gives a transcript the secret among many commits, which leave old pages and dead words behind.
func (s *store) grow(w *transcript) *transcript {
	other := s.claude("other")
	for i := range 20 {
		w.prompt(fmt.Sprint("log in with ", secret, " ", i))
		other.prompt(fmt.Sprint("harmless ", i))
		s.sync()
	}
	return w
}

func TestEveryWayOfErasingLeavesNoByte(t *testing.T) {
	ref := Ref{ID: "a"}
	claude := func(s *store) *transcript { return s.claude("a") }
	ways := []struct {
		name  string
		begin func(*store) *transcript
		age   time.Duration
		erase func(*transcript)
		gone  bool
	}{
		{"forget", claude, 40 * day, func(w *transcript) { w.must(w.Forget(w.t.Context(), ref)) }, false},
		{"forget an only copy", claude, 40 * day, func(w *transcript) {
			w.remove()
			w.sync()
			w.must(w.Forget(w.t.Context(), ref))
		}, true},
		{"forget one that began anew", claude, 40 * day, func(w *transcript) {
			w.remove()
			w.prompt("anew").keep()
			w.must(w.Forget(w.t.Context(), ref))
		}, false},
		{"delete", claude, 40 * day, func(w *transcript) {
			plan, err := w.PlanDeletion(w.t.Context(), ref)
			w.must(err)
			_, err = w.Delete(w.t.Context(), plan, nil)
			w.must(err)
		}, true},
		{"claude purge", claude, 40 * day, (*transcript).purgeByCommand, true},
		{"claude purge, with no copy", claude, 40 * day, func(w *transcript) {
			w.must(w.copies.Remove(w.file))
			w.purgeByCommand()
		}, true},
		{"codex delete", func(s *store) *transcript { return s.codex("a", nil).listed() }, 40 * day, (*transcript).deleteByCodex, true},
	}
	for _, way := range ways {
		t.Run(way.name, func(t *testing.T) {
			s := newStore(t)
			w := s.grow(way.begin(s)).age(way.age)
			s.keep()
			if s.holders("cache") == nil || s.holders("data") == nil {
				t.Fatal("the search for the secret misses the index or the copy")
			}
			way.erase(w)
			s.keep()
			if got, want := s.finish(), (api.Erasure{Agent: w.agent, Session: "a", Gone: way.gone}); !slices.Equal(got, []api.Erasure{want}) {
				t.Errorf("the rest of hailmux is given %+v", got)
			}
			s.holdsNoSecret()
			s.finds("harmless", "other")
			s.finds("", "other")
		})
	}
}

func TestWhatIsNoDeletionErasesNothing(t *testing.T) {
	s := newStore(t)
	moved := s.claude("moved").prompt("hi")
	unmounted := s.codex("unmounted", nil).prompt("hi")
	again := s.claude("again").prompt("hi")
	text := again.content()
	again.purgeByCommand()
	records, _ := filepath.Glob(s.path(".claude/state/deleted-transcripts/*"))
	s.must(os.Chtimes(records[0], time.Time{}, time.Now().Add(-50*day)))
	again.raw(text).age(40 * day) // It was put back from a backup, and used again.
	s.keep()

	moved.move(".claude/projects/q")
	s.must(os.RemoveAll(filepath.Dir(unmounted.file)))
	again.remove()
	s.keep()
	s.finds("hi", "again unmounted moved")
	if given := s.finish(); given != nil || s.copyCount() != 3 {
		t.Errorf("%d copies, and the erasures %+v", s.copyCount(), given)
	}
}

func TestATranscriptThatMayBeElsewhereKeepsItsCopy(t *testing.T) {
	agents := map[string]func(*store) *transcript{
		"claude": func(s *store) *transcript { return s.claude("a") },
		"codex":  func(s *store) *transcript { return s.codex("a", nil) },
	}
	ways := map[string]func(*transcript){
		"compressed by hand": func(w *transcript) { w.must(os.Rename(w.file, w.file+".gz")) },
		"given another ending": func(w *transcript) {
			w.must(os.Rename(w.file, strings.TrimSuffix(w.file, ".jsonl")+".bak"))
		},
		"moved with its folder": func(w *transcript) { w.must(os.Rename(filepath.Dir(w.file), w.path("away"))) },
		"linked to an unmounted disk": func(w *transcript) {
			w.remove()
			w.must(os.Symlink(w.path("unmounted/a.jsonl"), w.file))
		},
	}
	for agent, begin := range agents {
		for way, hide := range ways {
			t.Run(agent+" "+way, func(t *testing.T) {
				s := newStore(t)
				w := begin(s).prompt("hi")
				s.keep()
				hide(w)
				s.keep()
				if given := s.finish(); given != nil || s.copyCount() != 1 {
					t.Errorf("%d copies, and the erasures %+v", s.copyCount(), given)
				}
				s.finds("hi", "a")
			})
		}
	}
}

func TestATranscriptThatWasGoneForAMomentIsNotErased(t *testing.T) {
	s := newStore(t)
	w := s.codex("a", nil).listed().prompt("hi")
	s.keep()
	s.dropCodexRows()
	s.must(os.Rename(w.file, s.path("away")))
	survey := s.survey(SyncOptions{})
	s.must(os.Rename(s.path("away"), w.file))
	if len(survey.Deleted) != 1 {
		t.Fatalf("the survey takes %d for deleted", len(survey.Deleted))
	}
	erased := s.eraseDeleted(t.Context(), survey.Deleted)
	if given := s.finish(); erased != nil || given != nil || s.copyCount() != 1 {
		t.Errorf("%d copies, and the erasures %v and %+v", s.copyCount(), erased, given)
	}
}

func TestAForgottenSessionComesBackOnlyWithAnotherPrompt(t *testing.T) {
	s := newStore(t)
	w := s.claude("a").prompt("hi").age(day)
	s.keep()
	s.must(s.Forget(t.Context(), Ref{ID: "a"}))
	s.must(os.RemoveAll(s.path("cache")))
	w.add(object{"type": "last-prompt"}) // The agent writes this as it quits.
	s.keep()
	if s.finds("", ""); s.copyCount() != 0 {
		t.Errorf("%d copies", s.copyCount())
	}
	w.prompt("again")
	s.finds("again", "a")
}

func TestAnErasureThatFailsIsTriedAgain(t *testing.T) {
	s := newStore(t)
	s.claude("a").prompt("hi")
	s.sync()
	s.must(s.Forget(t.Context(), Ref{ID: "a"}))
	if err := s.FinishErasing(t.Context(), "", []string{""}, func([]api.Erasure) error { return io.ErrClosedPipe }); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("it ends with %v", err)
	}
	s.Vault = s.open("cache")
	if first, second := s.finish(), s.finish(); len(first) != 1 || second != nil {
		t.Errorf("given %+v, and then %+v", first, second)
	}
}

func TestAnErasureReachesEachMachineThatSharesTheData(t *testing.T) {
	for name, erase := range map[string]func(*store){
		"forget": func(s *store) { s.must(s.Forget(s.t.Context(), Ref{ID: "a"})) },
		"delete": func(s *store) {
			plan, err := s.PlanDeletion(s.t.Context(), Ref{ID: "a"})
			s.must(err)
			_, err = s.Delete(s.t.Context(), plan, nil)
			s.must(err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			other := *s
			other.Vault = s.open("cache/machines/b")
			s.grow(s.claude("a"))
			other.sync()

			erase(s)

			for _, machine := range []struct {
				name string
				*store
			}{{"", s}, {"b", &other}} {
				machine.sync()
				first := machine.finishOn(machine.name, "", "b")
				if second := machine.finishOn(machine.name, "", "b"); len(first) != 1 || second != nil {
					t.Errorf("machine %q is given %+v, and then %+v", machine.name, first, second)
				}
			}
			s.holdsNoSecret()
			if left := s.currentMarks().Erasures; len(left) > 0 {
				t.Errorf("the marks still have %+v", left)
			}
		})
	}
}

func TestMarksOutliveTheirFolder(t *testing.T) {
	s := newStore(t)
	s.claude("a").prompt("hi")
	s.sync()
	s.must(s.Forget(t.Context(), Ref{ID: "a"}))
	s.must(s.MendMarks(t.Context()))

	s.must(os.RemoveAll(s.path("data")))
	s.finds("hi", "")
	s.must(s.Reopen(s.options).MendMarks(t.Context()))

	s.Vault = s.open("cache")
	s.finds("hi", "")
}

func TestAnEphemeralSessionIsWithheldWithItsSubagentsButAnOlderOneStays(t *testing.T) {
	s := newStore(t)
	s.claude("older").prompt("hi")
	began := s.clock.Add(time.Millisecond)
	s.claude("seen").prompt(secret)
	s.keep()
	for _, session := range []name{{"claude", "older"}, {"claude", "seen"}, {"codex", "early"}} {
		s.must(s.Withhold(t.Context(), session.agent, session.id, began))
	}
	s.codex("early", nil).prompt(secret)
	for child, parent := range map[string]string{"child": "early", "grandchild": "child"} {
		s.codex(child, object{"source": object{"subagent": object{"thread_spawn": object{"parent_thread_id": parent}}}, "parent_thread_id": parent}).prompt(secret)
	}
	s.keep()
	s.finish()
	s.holdsNoSecret()
	s.finds("", "older")
}

func TestASubagentThatAnInterruptedSyncLeftIsWithheldByTheNext(t *testing.T) {
	s := newStore(t)
	s.codex("child", object{"source": object{"subagent": object{"thread_spawn": object{"parent_thread_id": "early"}}}, "parent_thread_id": "early"}).prompt(secret)
	s.sync()
	s.must(s.editMarks(t.Context(), func(m *marks) { setMark(&m.Ephemeral, sessionKey("codex", "early"), true) }))
	s.keep()
	s.finish()
	s.holdsNoSecret()
}

func TestDeletingRemovesTheAgentsFilesOfThatSessionAlone(t *testing.T) {
	s := newStore(t)
	s.claude("a").prompt(secret)
	s.claude("agent-1").prompt(secret).move(".claude/projects/p/a/subagents")
	s.write(".claude/projects/p/a/tool-results/1.txt", secret)
	s.write(".claude/file-history/a/1", secret)
	s.claude("ab").prompt("hi")
	s.write(".claude/file-history/ab/1", "hi")
	const others = `{"display":"a","sessionId":"ab"}` + "\r\nnot JSON\n"
	s.write(".claude/history.jsonl", `{"display":"`+secret+`","sessionId":"a"}`+"\n"+others)
	s.keep()
	s.must(s.Forget(t.Context(), Ref{ID: "a"}))
	s.must(s.Forget(t.Context(), Ref{ID: "a"}))

	plan, err := s.PlanDeletion(t.Context(), Ref{ID: "a"})
	if s.must(err); plan.ID != "a" || len(s.holders(".claude")) != 5 {
		t.Fatalf("the plan is for %s, and leaves %v", plan.ID, s.holders(".claude"))
	}
	_, err = s.Delete(t.Context(), plan, nil)
	s.must(err)
	list, _ := os.ReadFile(s.path(".claude/history.jsonl"))
	_, err = os.Stat(s.path(".claude/file-history/ab/1"))
	if left := s.holders(".claude"); left != nil || string(list) != others || err != nil {
		t.Errorf("it left %v and the list %q; the other session: %v", left, list, err)
	}
	s.finds("", "ab")
}

func TestASessionThatAForkBuildsOnIsNotDeleted(t *testing.T) {
	s := newStore(t)
	parent := s.codex("a", nil).prompt("heron")
	s.codex("b", object{"history_base": object{"thread_id": "a", "end_byte_offset": len(parent.content())}}).prompt("egret")
	s.sync()
	if _, err := s.PlanDeletion(t.Context(), Ref{ID: "a"}); api.CodeOf(err) != api.CodeRefused {
		t.Errorf("the parent: %v", err)
	}
	plan, err := s.PlanDeletion(t.Context(), Ref{ID: "b"})
	if s.must(err); slices.Contains(plan.Files, parent.file) {
		t.Errorf("the fork takes %v", plan.Files)
	}
}

func TestMarksOfVersion1StillCount(t *testing.T) {
	s := newStore(t)
	s.claude("a").prompt("hi").age(day)
	s.claude("b").prompt("hi")
	s.claude("c").prompt("hi")
	s.write("data/marks.json", fmt.Sprintf(`{"version":1,"archived":{"claude/b":true},"forgotten":{"claude/a.jsonl":%d}}`, time.Now().UnixNano()))
	s.finds("hi", "c")
	s.must(s.Forget(t.Context(), Ref{ID: "c"}))
	s.finds("hi", "")
	s.finds("is:archived", "b")
}
