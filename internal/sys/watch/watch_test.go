package watch

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/sys/notice"
)

const patience = 20 * time.Second

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

// follow returns a function that waits until a loop has read that text at path.
func follow(t *testing.T, path string) (await func(step, text string)) {
	read := make(chan string, 1024)
	go Follow(t.Context(), time.Millisecond, new(notice.Watchers).Add, func(w *Watcher) {
		w.Path(path)
		w.Content(path)
		text, _ := os.ReadFile(path)
		read <- string(text)
	})
	return func(step, text string) {
		t.Helper()
		for {
			select {
			case got := <-read:
				if got == text {
					return
				}
			case <-time.After(patience):
				t.Fatalf("%s: %q was never read", step, text)
			}
		}
	}
}

func TestAPathIsFollowedWhateverHappensOnTheWayToIt(t *testing.T) {
	top := t.TempDir()
	t.Chdir(top)
	await := follow(t, top+"/a/b/c/file")
	await("missing", "")

	write(t, "a/b/c/file", "made")
	await("its folders are made", "made")
	write(t, "a/b/c/file", "written")
	await("it is written in place", "written")

	must(t, os.Rename("a", "old"))
	await("a folder far above it is renamed", "")
	write(t, "one/b/c/file", "one")
	must(t, os.Symlink("one", "a"))
	await("a link takes that folder's place", "one")

	write(t, "two/b/c/file", "two")
	must(t, os.Symlink(top+"/two", "next"))
	must(t, os.Rename("next", "a"))
	await("the link is pointed elsewhere", "two")
	write(t, "two/b/c/file", "behind")
	await("it is written behind the new link", "behind")

	held, err := os.Open("two/b/c/file")
	must(t, err)
	defer held.Close()
	must(t, os.RemoveAll("two"))
	await("it is removed while it is open", "")
	write(t, "two/b/c/file", "back")
	await("it is back", "back")
}

func TestOtherEntriesOfAFolderAreNoChange(t *testing.T) {
	top := t.TempDir()
	changes := make(chan Change, 64)
	w := New(func(c Change) { changes <- c })
	defer w.Close()
	w.Path(top + "/missing/file")
	w.Path(top + "/last")

	write(t, top+"/other", "text")
	must(t, os.Remove(top+"/other"))
	write(t, top+"/last", "")

	if got := <-changes; got != (Change{Path: top + "/last", Op: Moved}) {
		t.Errorf("the first change is %+v", got)
	}
}

func TestAFolderCostsNoDescriptorForItsEntries(t *testing.T) {
	top := t.TempDir()
	for i := range 200 {
		write(t, filepath.Join(top, strconv.Itoa(i)), "")
	}
	descriptors := func() int {
		open, _ := os.ReadDir("/dev/fd")
		return len(open)
	}
	before := descriptors()
	w := New(func(Change) {})
	defer w.Close()

	w.Content(top)
	w.Path(top + "/missing")

	if added := descriptors() - before; added > 20 || w.Err() != nil {
		t.Errorf("it holds %d descriptors, with the error %v", added, w.Err())
	}
}

func TestALoopOfLinksEnds(t *testing.T) {
	top := t.TempDir()
	must(t, os.Symlink("loop", top+"/loop"))
	await := follow(t, top+"/loop")
	await("a loop", "")

	must(t, os.Remove(top+"/loop"))
	write(t, top+"/loop", "file")
	await("a file takes its place", "file")
}

func TestAHintIsAReasonToLook(t *testing.T) {
	var hints notice.Watchers
	looked := make(chan struct{})
	go Follow(t.Context(), time.Millisecond, hints.Add, func(*Watcher) { looked <- struct{}{} })
	<-looked

	hints.Notify()

	select {
	case <-looked:
	case <-time.After(patience):
		t.Error("it did not look again")
	}
}
