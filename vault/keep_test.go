package vault

import (
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/vault/internal/tree"
)

func (s *store) copyCount() int { return s.copies.Inventory(&tree.Survey{}).Len() }

func TestAPurgedSessionStaysAndIsPutBackWithWhatItBuildsOn(t *testing.T) {
	s := newStore(t)
	parent := s.codex("a", nil).prompt("heron")
	s.keep()
	parent.answer("grown").age(40 * day)
	fork := s.codex("b", object{"history_base": object{"thread_id": "a", "end_byte_offset": len(parent.content())}}).prompt("egret").age(35 * day)
	want := parent.content() + fork.content()
	s.keep()
	s.must(os.RemoveAll(s.path(".codex/sessions/2026")))
	s.sync()
	s.must(os.RemoveAll(s.path("cache")))
	if got := s.finds("egret", "b").Sessions[0]; !got.Kept || got.Path != fork.file || got.Snippet != "egret" {
		t.Errorf("%+v", got)
	}
	s.reads("b", false, "heron grown egret")

	s.must(s.Restore(t.Context(), Ref{ID: "b"}, false))
	info, _ := os.Stat(fork.file)
	if parent.content()+fork.content() != want || time.Since(info.ModTime()) > day || s.finds("egret", "b").Sessions[0].Kept {
		t.Errorf("put back at %v:\n%s", info.ModTime(), fork.content())
	}
	if s.keep(); s.copyCount() != 2 {
		t.Errorf("%d copies", s.copyCount())
	}
}

func TestADeletedSessionTakesItsSubagentsButALostTreeErasesNothing(t *testing.T) {
	s := newStore(t)
	deleted := s.claude("a").prompt("hi")
	child := s.claude("agent-1").prompt("hi").move(".claude/projects/p/a/subagents").age(40 * day)
	s.claude("b").prompt("hi")
	s.keep()
	deleted.purgeByCommand()
	child.remove()
	if s.finds("hi", "b"); s.copyCount() != 1 {
		t.Errorf("%d copies", s.copyCount())
	}
	s.must(os.RemoveAll(s.path(".claude")))
	s.finds("hi", "b")
	s.claude("c").prompt("hi") // the tree is back, without it
	s.finds("hi", "c b")
}

func TestACopyOutlivesAPurgeByAnyRetentionSetting(t *testing.T) {
	s := newStore(t)
	// No file here says so, but any project may have set one day.
	w := s.claude("a").prompt("hi").age(25 * time.Hour)
	hours := s.codebuddy("api", "b").prompt("hi").age(13 * time.Hour)
	s.must(os.WriteFile(s.path(".codebuddy/settings.json"), []byte(`{"cleanupPeriodDays":0.5}`), 0o600))
	s.keep()
	w.remove()
	hours.remove()
	s.finds("hi", "b a")
}

func TestATranscriptThatBeginsAnewKeepsItsEarlierPartAndIsJoinedOnResume(t *testing.T) {
	between := map[string]func(*store){"purge seen": (*store).sync, "purge unseen": func(*store) {}}
	for name, look := range between {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			w := s.claude("a")
			var whole string
			for _, word := range []string{"heron", "egret"} {
				whole += w.prompt(word).age(40 * day).content()
				s.keep()
				w.remove()
				look(s)
			}
			whole += w.prompt("stork").content()
			s.keep()
			s.finds("heron stork", "a")
			s.reads("a", false, "heron egret stork")

			s.must(s.Restore(t.Context(), Ref{ID: "a"}, true))
			if strings.Contains(w.content(), "heron") {
				t.Error("the transcript was replaced under its agent")
			}
			s.must(s.Restore(t.Context(), Ref{ID: "a"}, false))
			if s.keep(); w.content() != whole || s.copyCount() != 1 {
				t.Errorf("%d copies of:\n%s", s.copyCount(), w.content())
			}
			s.reads("a", false, "heron egret stork")
		})
	}
}

func TestResumingFindsAnEarlierPartBeforeAnyCopyIsMade(t *testing.T) {
	s := newStore(t)
	w := s.claude("a").prompt("heron").age(40 * day)
	s.keep()
	w.remove()
	w.prompt("stork")
	s.sync()
	s.must(s.Restore(t.Context(), Ref{ID: "a"}, false))
	if !strings.Contains(w.content(), "heron") || !strings.Contains(w.content(), "stork") {
		t.Error(w.content())
	}
}

func TestACopyFollowsARewriteButNotALossOfMostOfIt(t *testing.T) {
	s := newStore(t)
	w := s.claude("a").prompt("heron").answer("one").prompt("two")
	shorter := w.content()
	w.answer("withdrawn").age(3 * day)
	s.keep()
	s.must(os.WriteFile(w.file, []byte(shorter), 0o600))
	w.age(2 * day)
	if s.keep(); s.copyCount() != 1 {
		t.Errorf("%d copies", s.copyCount())
	}
	s.finds("withdrawn", "")

	s.must(os.Truncate(w.file, 0))
	s.keep()
	w.raw("{}\n")
	s.keep()
	s.reads("a", false, "heron one two")
}

func TestNoLimitRemovesAnOnlyCopy(t *testing.T) {
	s := newStore(t)
	purged := s.claude("a").prompt("heron").age(40 * day)
	unseen := s.claude("b").prompt("heron").age(39 * day)
	s.claude("c").prompt("heron").age(2 * day)
	s.keep()
	purged.remove()
	unseen.remove()
	unseen.prompt("anew")
	s.options.KeepLimit = 1
	warning, err := s.Keep(t.Context())
	if s.must(err); s.copyCount() != 2 || !strings.Contains(warning, "no room to keep 2 transcripts") {
		t.Errorf("%d copies, and the warning %q", s.copyCount(), warning)
	}
	s.finds("heron", "b c a")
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
	shelf := s.copies.Inventory(s.survey(SyncOptions{}))
	if due := shelf.Due(s.survey(SyncOptions{}), 14_000); shelf.Size > 14_000 || len(due) > 0 {
		t.Errorf("%d bytes, and %d more copies to make", shelf.Size, len(due))
	}
	for _, w := range files {
		w.remove()
	}
	s.finds("", "s7 s6 s5")
}
