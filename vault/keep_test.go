package vault

import (
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

func (s *store) copyCount() int { return s.copies.Inventory().Len() }

func TestAPurgedSessionStaysAndIsPutBackWithWhatItBuildsOn(t *testing.T) {
	s := newStore(t)
	parent := s.codex("a", nil).prompt("heron")
	s.keep()
	parent.answer("grown").age(40 * day)
	fork := s.codex("b", object{"history_base": object{"thread_id": "a", "end_byte_offset": len(parent.content())}}).prompt("egret").age(35 * day)
	want := parent.content() + fork.content()
	s.keep()
	parent.remove()
	fork.remove()
	s.sync()
	s.must(os.RemoveAll(s.path("cache")))
	if got := s.finds("egret", "b").Sessions[0]; !got.Kept || got.Path != fork.file || got.Snippet != "egret" {
		t.Errorf("%+v", got)
	}
	s.reads("b", false, "heron grown egret")

	s.must(s.Restore(t.Context(), Ref{ID: "b"}))
	info, _ := os.Stat(fork.file)
	if parent.content()+fork.content() != want || time.Since(info.ModTime()) > day || s.finds("egret", "b").Sessions[0].Kept {
		t.Errorf("put back at %v:\n%s", info.ModTime(), fork.content())
	}
	if s.keep(); s.copyCount() != 2 {
		t.Errorf("%d copies", s.copyCount())
	}
}

func TestAYoungSessionThatIsDeletedIsForgottenUnlessItsTreeIsGone(t *testing.T) {
	s := newStore(t)
	deleted := s.claude("a").prompt("hi")
	child := s.claude("agent-1").prompt("hi").move(".claude/projects/p/a/subagents").age(40 * day)
	s.claude("b").prompt("hi")
	s.keep()
	deleted.remove()
	child.remove()
	if s.finds("hi", "b"); s.copyCount() != 1 {
		t.Errorf("%d copies", s.copyCount())
	}
	s.must(os.RemoveAll(s.path(".claude")))
	s.finds("hi", "b")
	s.claude("c").prompt("hi") // the tree is back, without it
	s.finds("hi", "c b")
}

func TestTheAgentsOwnRetentionDecidesWhatWasPurged(t *testing.T) {
	s := newStore(t)
	w := s.claude("a").prompt("hi").age(8 * day)
	s.must(os.WriteFile(s.path(".claude/settings.json"), []byte(`{"cleanupPeriodDays":7}`), 0o600))
	s.keep()
	w.remove()
	s.finds("hi", "a")
}

func TestAMovedTranscriptHasOneCopy(t *testing.T) {
	s := newStore(t)
	w := s.codex("a", nil).prompt("hi").age(40 * day)
	s.keep()
	w.move(".codex/archived_sessions").compress()
	s.keep()
	standing, err := s.ResumeInfo(t.Context(), Ref{ID: "a"})
	if s.must(err); s.copyCount() != 1 || standing.Kept || !strings.Contains(standing.Caveat, "archived") {
		t.Errorf("%d copies of %+v", s.copyCount(), standing)
	}
}

func TestCopiesStayWithinTheirLimitAndTheOldestGoFirst(t *testing.T) {
	s := newStore(t)
	s.options.KeepLimit = 14_000
	var files []*transcript
	for i := range 8 {
		var noise string
		for range 150 {
			noise += rand.Text()
		}
		files = append(files, s.claude(fmt.Sprint("s", i)).prompt(noise).age(time.Duration(60-i)*day))
		s.keep()
	}
	shelf := s.copies.Inventory()
	if due := shelf.Due(s.survey(SyncOptions{}), 14_000); shelf.Size > 14_000 || len(due) > 0 {
		t.Errorf("%d bytes, and %d more copies to make", shelf.Size, len(due))
	}
	for _, w := range files {
		w.remove()
	}
	s.finds("", "s7 s6 s5")
}

func TestForgettingDropsTheEntryAndTheCopyButNotTheAgentsFile(t *testing.T) {
	s := newStore(t)
	w := s.claude("a").prompt("hi").age(day)
	s.keep()
	s.must(s.Forget(t.Context(), Ref{ID: "a"}))
	s.must(os.RemoveAll(s.path("cache")))
	s.keep()
	if s.finds("", ""); s.copyCount() != 0 || w.content() == "" {
		t.Errorf("%d copies", s.copyCount())
	}
	w.prompt("again")
	s.finds("again", "a")
}
