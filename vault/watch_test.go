package vault

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// watched is a watcher whose reports lead to a sync, as they do in the server.
type watched struct {
	*store
	watcher *Watcher
	reports chan []string
}

func (s *store) watch(newestOnly bool) watched {
	w := watched{store: s, reports: make(chan []string, 256)}
	w.watcher = s.Watch(func(files []string) { w.reports <- files })
	w.watcher.newestOnly = w.watcher.newestOnly || newestOnly
	s.t.Cleanup(w.watcher.Close)
	w.syncFiles(nil)
	return w
}

func (w watched) syncFiles(files []string) {
	_, err := w.Sync(w.t.Context(), SyncOptions{Watcher: w.watcher, Files: files})
	w.must(err)
}

func (w watched) next(step string) []string {
	w.t.Helper()
	select {
	case files := <-w.reports:
		w.syncFiles(files)
		return files
	case <-time.After(20 * time.Second):
		w.t.Fatalf("%s: nothing was reported", step)
		return nil
	}
}

// awaitIndexed follows the reports until the index has all of a transcript.
func (w watched) awaitIndexed(step, path string) {
	w.t.Helper()
	for {
		snapshot, _, err := w.index.Lookup()
		w.must(err)
		if f := snapshot.File(path); f != nil && f.Offset == stampAt(path).Size {
			return
		}
		w.next(step)
	}
}

func TestWatchesFollowATreeThatAppearsIsRenamedAndIsLinked(t *testing.T) {
	for _, newestOnly := range []bool{false, true} {
		t.Run(fmt.Sprint("newestOnly=", newestOnly), func(t *testing.T) {
			s := newStore(t)
			w := s.watch(newestOnly)

			first := s.claude("a").prompt("ant")
			w.awaitIndexed("the agent's folder appears", first.file)
			first.prompt("bee")
			w.awaitIndexed("a transcript grows", first.file)

			s.must(os.Rename(s.path(".claude"), s.path("old")))
			second := s.claude("b").prompt("cat")
			w.awaitIndexed("the folder is renamed and made again", second.file)
			second.prompt("dog")
			w.awaitIndexed("a transcript grows in the new folder", second.file)

			s.must(os.Rename(s.path(".claude"), s.path("newer")))
			s.must(os.Symlink("old", s.path(".claude")))
			first.prompt("eel")
			w.awaitIndexed("a link takes the folder's place", first.file)
			first.prompt("fox")
			w.awaitIndexed("a transcript grows behind the link", first.file)
		})
	}
}

func TestWhereWatchesCostDescriptorsOnlyTheNewestAreHeld(t *testing.T) {
	s := newStore(t)
	old := s.claude("old").prompt("ant")
	w := s.watch(true)
	// Each of these has a folder of its own, which pushes out the old one's too.
	var last string
	for i := range maxNewest {
		last = s.path(fmt.Sprintf(".claude/projects/p%d/s%d.jsonl", i, i))
		s.must(os.MkdirAll(filepath.Dir(last), 0o700))
		s.must(os.WriteFile(last, []byte("\n"), 0o600))
	}
	for _, path := range []string{old.file, filepath.Dir(old.file)} {
		s.must(os.Chtimes(path, s.clock, s.clock))
	}
	w.awaitIndexed("many are written", last)
	for quiet := false; !quiet; {
		select {
		case files := <-w.reports:
			w.syncFiles(files)
		case <-time.After(5 * changeBatchTime):
			quiet = true
		}
	}

	old.prompt("bee")
	s.must(os.WriteFile(last, []byte("\n\n"), 0o600))

	for {
		files := w.next("the newest is written")
		if slices.Contains(files, old.file) {
			t.Fatalf("the watch on the old transcript was kept: %q", files)
		}
		if slices.Contains(files, last) {
			return
		}
	}
}
