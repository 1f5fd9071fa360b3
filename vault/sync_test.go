package vault

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/api"
)

var vocabulary = []string{"ant", "bee", "catDog", "eel", "配置", "fox"}

// describe is all that can be learnt from a vault, but for positions, which differ between indexes.
func (s *store) describe(v *Vault) string {
	ctx := s.t.Context()
	_, err := v.Sync(ctx, SyncOptions{})
	s.must(err)
	var out strings.Builder
	note := func(value any, err error) {
		s.must(err)
		s.must(json.NewEncoder(&out).Encode(value))
	}
	for _, text := range append([]string{"", `"ant bee"`, "dog eel", "f*"}, vocabulary...) {
		page, err := v.Search(ctx, api.Query{Text: text})
		for i, found := range page.Listed() {
			if page.Listed()[i].At = ""; text == "" {
				s.must(v.Export(ctx, &out, Ref{found.Agent, found.ID}, "text", true))
			}
		}
		note(page, err)
	}
	note(v.Stats(ctx, api.Query{}, "model"))
	health, err := v.Health(ctx)
	note(health.Skipped, err)
	return out.String()
}

func (s *store) describes(want string) {
	s.t.Helper()
	if got := s.describe(s.Vault); got != want {
		same := 0
		for same < min(len(got), len(want)) && got[same] == want[same] {
			same++
		}
		s.t.Fatalf("after %q\ncomes %.200q\nwant  %.200q", got[max(same-300, 0):same], got[same:], want[same:])
	}
}

// disturb does one of the things that happen to transcripts.
func disturb(w *transcript, random *rand.Rand, links []string) {
	text := vocabulary[random.IntN(len(vocabulary))] + " " + vocabulary[random.IntN(len(vocabulary))]
	if _, err := os.Stat(w.file); err != nil {
		w.prompt(text)
	}
	content := w.content()
	switch random.IntN(16) {
	case 0:
		w.must(os.Truncate(w.file, int64(random.IntN(len(content)+1))))
	case 1: // replaced by a longer one
		w.remove()
		w.raw(strings.ReplaceAll(content, "bee", "eel")).answer(text)
	case 2: // a record removed in place, and more added
		_, rest, _ := strings.Cut(content, "\n")
		w.must(os.WriteFile(w.file, []byte(rest), 0o600))
		w.output(text).output(text)
	case 3:
		w.remove()
	case 4:
		w.move(filepath.Dir(strings.TrimPrefix(w.file, w.home)) + "x")
	case 5:
		w.compress()
	case 6: // half a line, and the rest after a sync
		line := strings.TrimPrefix(w.prompt(text).content(), content)
		w.must(os.Truncate(w.file, int64(len(content)+len(line)/2)))
		w.sync()
		w.raw(line[len(line)/2:])
	case 7:
		w.raw("junk\n")
	case 8:
		w.last = links[random.IntN(len(links))]
		w.prompt(text)
	default:
		w.prompt(text).output(text).answer(text)
	}
}

func TestAnyHistoryOfChangesEndsInTheIndexThatAFreshBuildGives(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s, random := newStore(t), rand.New(rand.NewPCG(seed, 0))
			files := []*transcript{s.claude("a"), s.claude("agent-1").prompt("ant").move(".claude/projects/p/a/subagents"), s.codex("b", nil), s.codebuddy("p", "c")}
			var links []string
			for step := 1; step <= 60; step++ {
				w := files[random.IntN(len(files))]
				links = append(links, w.last)
				disturb(w, random, links)
				_ = os.Chtimes(w.file, time.Time{}, s.clock.Add(time.Duration(step)))      // the system's clock is too coarse for this pace
				if o := []SyncOptions{{}, {Files: []string{w.file}}}; random.IntN(3) > 0 { // or the event is lost
					_, err := s.Sync(t.Context(), o[random.IntN(2)])
					s.must(err)
				}
				if step%20 == 0 {
					s.describes(s.describe(s.open(fmt.Sprint("fresh", step))))
				}
			}
		})
	}
}

func TestAnAppendReadsOnlyWhatIsNewAndSmallChunksAreMerged(t *testing.T) {
	s := newStore(t)
	w := s.claude("a").prompt("start").output(strings.Repeat("x ", 9000) + "before " + strings.Repeat("x ", 9000))
	s.sync()
	s.must(os.WriteFile(w.file, []byte(strings.Replace(w.content(), "before", "behind", 1)), 0o600))
	for range 12 {
		w.prompt("added")
		s.finds("added", "a")
	}
	s.finds("behind", "")
	c, _, _ := s.lookup(t.Context())
	if chunks := len(c.chunks()); chunks > 7 {
		t.Errorf("%d chunks", chunks)
	}
}

func TestABuildDoesTheNewestFirstAndContinuesAfterAStop(t *testing.T) {
	s := newStore(t)
	for i := range 3 {
		s.claude(fmt.Sprint("s", i)).prompt("hi").raw(strings.Repeat(" ", firstBatch) + "\n").age(time.Duration(9-i) * day)
	}
	ctx, stop := context.WithCancel(t.Context())
	_, err := s.Sync(ctx, SyncOptions{Progress: func(api.IndexProgress) { stop() }})
	page, _ := s.open("cache").Search(t.Context(), api.Query{Text: "hi"})
	left, _ := s.Sync(t.Context(), SyncOptions{Quick: true})
	if err == nil || ids(page) != "s2" || left.Done*3 > left.Total || left.Done*4 < left.Total {
		t.Fatalf("stopped with %q at %+v; %v", ids(page), left, err)
	}
	s.finds("hi", "s2 s1 s0")
}

func TestSeveralVaultsShareOneIndex(t *testing.T) {
	s := newStore(t)
	for i := range 12 {
		s.claude(fmt.Sprint("s", i)).prompt("ant").output(strings.Repeat("bee ", 600)).answer("fox")
	}
	var builders sync.WaitGroup
	for range 4 {
		v := s.open("cache")
		builders.Go(func() {
			_, err := v.Sync(t.Context(), SyncOptions{})
			if page, err2 := v.Search(t.Context(), api.Query{Text: "fox"}); err != nil || len(page.Sessions) != 12 {
				t.Errorf("%d sessions; %v, %v", len(page.Sessions), err, err2)
			}
		})
	}
	builders.Wait()
	s.describes(s.describe(s.open("fresh")))
}

func TestADamagedIndexRebuildsItselfAndMarksSurvive(t *testing.T) {
	s := newStore(t)
	s.claude("a").prompt("hi")
	s.claude("b").prompt("hi")
	s.sync()
	s.must(s.Archive(t.Context(), Ref{ID: "b"}, true))
	path := s.path("cache/index-2.db")
	for _, damage := range []func([]byte) []byte{
		func([]byte) []byte { return nil },
		func([]byte) []byte { return []byte(strings.Repeat("junk", 2000)) },
		func(b []byte) []byte { return b[:len(b)/2] },
		func(b []byte) []byte { clear(b[4096:]); return b },
	} {
		s.must(s.Close())
		data, err := os.ReadFile(path)
		s.must(err)
		s.must(os.WriteFile(path, damage(data), 0o600))
		s.finds("hi", "a")
	}
	db, err := sql.Open("sqlite", path) // damage that only a search meets
	s.must(err)
	_, err = db.Exec(`UPDATE blocks SET entries = x'ffffffffffff'`)
	s.must(errors.Join(err, db.Close()))
	if s.finds("hi", "a").Sessions[0].At == "" {
		t.Error("the words were not indexed again")
	}
	s.must(os.RemoveAll(s.path("cache")))
	s.finds("is:archived", "b")
	s.must(s.Archive(t.Context(), Ref{ID: "b"}, false))
	s.finds("hi", "b a")
}

func TestDamagedMarksAreReportedAndLeftAlone(t *testing.T) {
	s := newStore(t)
	s.claude("a").prompt("hi")
	marks := (&transcript{store: s, file: s.MarksPath()}).raw("{broken")
	s.finds("hi", "a")
	health, _ := s.Health(t.Context())
	if err := s.Archive(t.Context(), Ref{ID: "a"}, true); err == nil || health.Problem == "" || marks.content() != "{broken" {
		t.Errorf("%v; %+v", err, health)
	}
}

func TestBadInputIsSkippedAndCounted(t *testing.T) {
	s := newStore(t)
	s.claude("a").prompt("first").raw("junk\n[]\n{\"a\":\"\xff\"}\n").chain(object{"type": "new"}).prompt("last")
	s.claude("--flag").prompt("first")
	s.codex("b", object{"id": "../../x"}).prompt("first")
	s.must(syscall.Mkfifo(s.claude("fifo").file, 0o600))
	s.must(os.Symlink("self.jsonl", s.claude("self").file))
	s.must(os.Symlink("..", s.path(".claude/projects/p/up")))
	s.must(os.WriteFile(s.claude("torn").file+".zst", []byte("not compressed"), 0o600))
	s.finds("first", "a")
	s.reads("a", false, "first last")
	health, err := s.Health(t.Context())
	s.must(err)
	var got []string
	for _, skipped := range health.Skipped {
		got = append(got, fmt.Sprint(skipped.Cause, " ", skipped.Lines, skipped.Files))
	}
	const want = "does not decompress 0 1, invalid UTF-8 1 1, not JSON 2 1, not a regular file 0 1, symlink loop 0 2, unknown record type 1 1, unusable session id 0 2"
	if strings.Join(got, ", ") != want {
		t.Errorf("skipped %q", got)
	}
}

func TestAFileAsAnEditorSavesItReadsLikeACleanOne(t *testing.T) {
	s := newStore(t)
	w := s.codex("a", nil).prompt("ant").answer("bee").prompt("fox")
	want, clean := s.describe(s.Vault), w.content()
	w.remove()
	w.raw("\ufeff" + strings.TrimSpace(strings.ReplaceAll(clean, "\n", "\r\n\r\n")))
	s.describes(want)
}

func TestNothingIsMadeForAnEmptyHomeAndAllElseIsPrivate(t *testing.T) {
	s := newStore(t)
	s.keep()
	if made, _ := os.ReadDir(s.home); len(made) > 0 {
		t.Errorf("made %v", made)
	}
	s.claude("a").prompt("hi")
	s.keep()
	s.must(s.Archive(t.Context(), Ref{ID: "a"}, true))
	for _, dir := range []string{"cache", "data"} {
		s.must(filepath.Walk(s.path(dir), func(path string, info fs.FileInfo, err error) error {
			if err == nil && info.Mode().Perm()&0o077 != 0 {
				t.Errorf("%s is %v", path, info.Mode())
			}
			return err
		}))
	}
}

func TestARootThatIsReachedTwiceCountsOnce(t *testing.T) {
	s := newStore(t)
	s.claude("a").prompt("hi")
	s.claude("b").prompt("hi").move("second/projects/p")
	s.must(os.Symlink(".claude", s.path("link")))
	s.finds("hi", "a")
	usual := s.Vault
	s.Vault = Open(Options{Agents: builtin.Agents(), Cache: s.path("cache"), Data: s.path("data"), Roots: map[string][]string{"claude": {s.path(".claude"), s.path("link"), s.path("second")}}})
	s.finds("hi", "b a")
	s.reads("a", true, "hi")
	s.must(s.Close())
	s.Vault = usual
	s.finds("hi", "a")
}

func TestASweepFindsAllWhenNoWatchCanBeAdded(t *testing.T) {
	s := newStore(t)
	w := s.claude("a").prompt("ant")
	watcher := s.Watch(func([]string) {})
	watcher.Close() // it now refuses every watch, as a system that has none left does
	for _, change := range []func(){func() { w.prompt("bee") }, func() { s.codex("b", nil).prompt("fox") }, w.remove} {
		change()
		_, err := s.Sync(t.Context(), SyncOptions{Watcher: watcher})
		s.must(err)
		page, err := s.Search(t.Context(), api.Query{})
		s.must(err)
		if fresh := s.page(api.Query{}); !reflect.DeepEqual(page, fresh) || len(page.Sessions) == 0 {
			t.Errorf("the sweep left %+v, want %+v", page, fresh)
		}
	}
}

func TestABuildCommitsOftenWhileASessionIsLive(t *testing.T) {
	s := newStore(t)
	s.claude("live").prompt("hi")
	s.sync()
	s.claude("old").raw(strings.Repeat(strings.Repeat(" ", 1<<19)+"\n", 6*liveBatch>>20)).age(day)
	var done int64
	_, err := s.Sync(t.Context(), SyncOptions{Progress: func(p api.IndexProgress) {
		if p.Done-done > liveBatch+firstBatch {
			t.Errorf("one commit went from %d to %d", done, p.Done)
		}
		done = p.Done
	}})
	s.must(err)
}

func TestTheIndexRecoversWhenAnyOfItsFilesIsDeletedInUse(t *testing.T) {
	for _, deleted := range []string{"", "index-2.db", "index-2.db-wal", "index-2.db-shm"} {
		for _, otherFirst := range []bool{false, true} {
			t.Run(fmt.Sprint(deleted, " otherFirst=", otherFirst), func(t *testing.T) {
				s := newStore(t)
				w := s.claude("a").prompt("ant")
				s.finds("ant", "a")
				// A second vault stands for a command beside the server.
				other := *s
				other.Vault = s.open("cache")
				users := []*store{s, &other}
				if otherFirst {
					slices.Reverse(users)
				}

				s.must(os.RemoveAll(s.path("cache/" + deleted)))

				for i, user := range slices.Repeat(users, 2) {
					word := fmt.Sprint("word", i)
					w.prompt(word)
					user.finds(word, "a")
					user.finds("ant", "a")
				}
			})
		}
	}
}
