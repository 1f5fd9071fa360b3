package timeline

import (
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git/snapshot"
	"github.com/hailmux/hailmux/internal/sys/home"
)

func TestMain(m *testing.M) {
	_ = os.Setenv("HOME", "/nonexistent")
	_ = os.Setenv("XDG_CONFIG_HOME", "/nonexistent")
	m.Run()
}

// bench is a checkout in which the pane p1 has turns.
type bench struct {
	*Timeline
	t *testing.T
}

func newBench(t *testing.T) *bench {
	t.Parallel()
	top, err := filepath.EvalSymlinks(t.TempDir())
	equal(t, err, nil)
	equal(t, exec.Command("git", "init", "-q", "--template=", top).Run(), nil)
	b := &bench{Timeline: NewSet(home.Under(t.TempDir()), func(error) {}).Of(top), t: t}
	t.Cleanup(func() { b.set.Close() })
	return b
}

// restart goes on as a new server, whose panes take up those turns.
func (b *bench) restart(running ...string) {
	b.set.Close()
	b.Timeline = NewSet(b.set.dirs, func(error) {}).Of(b.top)
	for _, id := range running {
		b.Begin("p1", id, time.Now())
	}
	b.set.Sweep(func(pane string) bool { return pane == "p1" })
}

func (b *bench) write(name, content string) {
	time.Sleep(20 * time.Millisecond) // A file's times come from a coarse clock.
	equal(b.t, os.WriteFile(filepath.Join(b.top, name), []byte(content), 0o600), nil)
}

func (b *bench) turn(id, name, content string) {
	<-b.Begin("p1", id, time.Now())
	b.write(name, content)
	<-b.End("p1", id, time.Now())
}

func (b *bench) turns() string {
	turns, err := b.Turns(b.t.Context(), "p1")
	equal(b.t, err, nil)
	var words []string
	for _, turn := range turns {
		words = append(words, turn.ID+map[bool]string{true: " late"}[turn.Late]+map[bool]string{true: " running"}[turn.Running])
	}
	return strings.Join(words, ", ")
}

func (b *bench) undo(force bool) error {
	_, err := b.Undo(b.t.Context(), api.UndoParams{Pane: "p1", Force: force}, b.top)
	return err
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

func TestASnapshotIsLateOnlyIfAFileChangedBeforeItWasTaken(t *testing.T) {
	b := newBench(t)
	began := time.Now()
	time.Sleep(50 * time.Millisecond)
	<-b.Begin("p1", "t1", began)
	b.write("a", "1")
	stopped := time.Now()
	time.Sleep(50 * time.Millisecond)
	<-b.End("p1", "t1", stopped)

	began = time.Now()
	b.write("a", "2")
	b.Begin("p1", "t2", began)
	<-b.End("p1", "t2", time.Now())
	// The turn before must not be undone in its place.
	equal(t, api.CodeOf(b.undo(true)), api.CodeRefused)

	<-b.Begin("p1", "t3", time.Now())
	stopped = time.Now()
	b.write("a", "the user's")
	b.End("p1", "t3", stopped)
	equal(t, b.turns(), "t1, t2 late, t3 late")
	equal(t, api.CodeOf(b.undo(false)), api.CodeRefused)
	equal(t, b.undo(true), nil)
}

func TestATurnOutlastsARestartOrIsEndedLate(t *testing.T) {
	b := newBench(t)
	<-b.Begin("p1", "t1", time.Now())
	<-b.Begin("p2", "t1", time.Now())
	b.write("a", "1")
	b.restart("t1")
	equal(t, b.turns(), "t1 running")
	b.restart()
	equal(t, b.turns(), "t1 late")
	equal(t, b.undo(true), nil) // The pane that is gone holds nothing up.
}

func TestAPromptThatNeverRanIsNoTurn(t *testing.T) {
	b := newBench(t)
	<-b.Begin("p1", "t1", time.Now())
	b.Cancel("p1", "t1")
	b.write("mine", "1")
	b.turn("t2", "a", "1")
	equal(t, b.turns(), "t2")
	changes, err := b.Changes(t.Context(), api.ChangesParams{Pane: "p1", Since: api.SinceSession})
	equal(t, err, nil)
	equal(t, len(changes.Files), 1)
}

func TestEditsThatWereSetAsideStayWithinReachAfterLaterEditsAndAClose(t *testing.T) {
	b := newBench(t)
	b.write("a", "start")
	b.turn("t1", "a", "the agent's")
	b.write("a", "first")
	equal(t, api.CodeOf(b.undo(false)), api.CodeConflict)
	equal(t, b.undo(true), nil)
	b.write("a", "second")
	b.set.Forget("p1")
	b.restart()

	redo := func(force bool) []string {
		_, err := b.Redo(t.Context(), api.RedoParams{Pane: "p2", Force: force}, b.top)
		content, _ := os.ReadFile(filepath.Join(b.top, "a"))
		return []string{api.CodeOf(err), string(content)}
	}
	equal(t, redo(false), []string{api.CodeConflict, "second"})
	equal(t, redo(true), []string{"", "first"})
	equal(t, redo(false), []string{"", "second"})
	equal(t, redo(true), []string{"", "first"})
}

func TestAFileThatATurnOnlyMovedInIsNotRemovedUnasked(t *testing.T) {
	b := newBench(t)
	b.write(".gitignore", ".env")
	yesterday := time.Now().Add(-24 * time.Hour)
	for _, name := range []string{".env", "held"} {
		b.write(name, "the only copy of "+name)
		equal(t, os.Chtimes(filepath.Join(b.top, name), yesterday, yesterday), nil)
	}
	move := func(id, name string) {
		<-b.Begin("p1", id, time.Now())
		equal(t, os.Rename(filepath.Join(b.top, name), filepath.Join(b.top, "moved")), nil)
		<-b.End("p1", id, time.Now())
	}
	move("t1", "held")
	equal(t, b.undo(false), nil)
	move("t2", ".env")
	equal(t, strings.Contains(fmt.Sprint(b.undo(false)), `"moved" is older`), true)
	equal(t, b.undo(true), nil)
}

func TestATurnThatBroughtInOthersWorkIsNotUndoneUnasked(t *testing.T) {
	const setup = `git config user.name Dev; git config user.email dev@example.com; git config maintenance.auto false
		save() { echo $1 > $1; git add $1; git commit -qm $1; }
		`
	for script, want := range map[string]string{
		"save more; git commit -q --amend -m again":           "",
		"git merge -q --no-edit theirs":                       api.CodeRefused,
		"git merge -q --no-commit theirs":                     api.CodeRefused,
		"git merge -q --no-edit theirs; git branch -d theirs": api.CodeRefused,
		"git switch -q theirs; save new; git rebase -q @ own": api.CodeRefused,
	} {
		t.Run(script, func(t *testing.T) {
			b := newBench(t)
			sh := func(script string) {
				cmd := exec.Command("sh", "-ec", setup+script)
				cmd.Dir = b.top
				equal(t, cmd.Run(), nil)
			}
			sh(`export GIT_COMMITTER_DATE=2020-01-01T00:00:00
				git switch -qc theirs; save first; git branch own; save other; git switch -q own; save mine`)
			<-b.Begin("p1", "t1", time.Now())
			sh(script)
			<-b.End("p1", "t1", time.Now())
			err := b.undo(false)
			equal(t, api.CodeOf(err), want)
			if want != "" {
				turns, _ := b.Turns(t.Context(), "p1")
				equal(t, turns[0].BroughtInCommits, true)
				equal(t, b.undo(true), nil)
			}
		})
	}
}

func TestAScrubLeavesOnlyWhatOtherPanesNeed(t *testing.T) {
	b := newBench(t)
	isStored := func(content string) bool {
		id := fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)))
		_, err := os.Stat(filepath.Join(filepath.Dir(b.file.Path), "objects", id[:2], id[2:]))
		return err == nil
	}
	b.turn("t1", "a", "kept")
	<-b.Begin("p2", "t1", time.Now())
	b.write("key", "secret")
	<-b.End("p2", "t1", time.Now())
	equal(t, os.Remove(filepath.Join(b.top, "key")), nil)
	b.set.Forget("p2")
	b.restart()
	equal(t, b.turns(), "t1")
	equal(t, isStored("secret"), true)

	equal(t, b.set.Scrub(t.Context()), nil)
	equal(t, isStored("secret"), false)
	equal(t, b.undo(false), nil)
}

func TestNoSnapshotHoldsAFolderOfHailmuxs(t *testing.T) {
	b := newBench(t)
	b.set.dirs = home.Under(filepath.Join(b.top, "home"))
	b.restart()
	for _, dir := range []string{"state", "data", "cache"} {
		equal(t, os.MkdirAll(filepath.Join(b.top, "home", dir), 0o700), nil)
		b.turn(dir, "home/"+dir+"/transcript", "text")
	}
	equal(t, b.turns(), "")
}

func TestOldTurnsExpireAndAnUnusedStoreGoes(t *testing.T) {
	b := newBench(t)
	b.turn("t1", "a", "1")
	b.turn("t2", "b", "1")
	longAgo := time.Now().Add(-maxAge - time.Hour)
	b.ledger.of("p1").Turns[0].StartedAt = longAgo
	b.ledger.of("p1").Session.At = longAgo
	equal(t, b.save(), nil)
	b.restart()
	equal(t, b.turns(), "t2")
	changes, err := b.Changes(t.Context(), api.ChangesParams{Pane: "p1", Since: api.SinceSession})
	equal(t, err, nil)
	equal(t, []any{len(changes.Files), changes.Partial}, []any{1, true})

	b.ledger.UsedAt = longAgo
	equal(t, b.save(), nil)
	b.restart()
	equal(t, b.turns(), "")
	left, _ := os.ReadDir(b.set.dir())
	equal(t, len(left), 0)
}

func TestTheStoreKeepsItsSizeLimitAndTheNewestTurn(t *testing.T) {
	b := newBench(t)
	b.limits = snapshot.Limits{File: 200 << 10, Snapshot: 300 << 10, Store: 1 << 20}
	dir := filepath.Dir(b.file.Path)
	b.store = snapshot.New(dir, b.top, nil, b.limits)
	for n := range 10 {
		noise := make([]byte, 150<<10)
		_, _ = rand.Read(noise)
		b.turn(fmt.Sprint("t", n), "a", string(noise))
		equal(t, strings.HasSuffix(b.turns(), fmt.Sprint("t", n)), true)
		var size int64
		objects, _ := filepath.Glob(dir + "/objects/*/*")
		for _, path := range objects {
			info, _ := os.Stat(path)
			size += info.Size()
		}
		equal(t, size > 0 && size <= b.limits.Store, true)
	}
	equal(t, b.undo(false), nil)
}

func TestANewerHailmuxsStoreIsLeftAlone(t *testing.T) {
	b := newBench(t)
	b.turn("t1", "a", "1")
	const newer = `{"version":2}`
	equal(t, os.WriteFile(b.file.Path, []byte(newer), 0o600), nil)
	b.restart()
	b.turn("t2", "a", "2")
	_, err := b.Files(t.Context())
	equal(t, strings.Contains(fmt.Sprint(err), "newer hailmux"), true)
	stored, _ := os.ReadFile(b.file.Path)
	equal(t, string(stored), newer)
}

func TestTheNextServerClearsWhatACrashInAnUndoLeft(t *testing.T) {
	b := newBench(t)
	b.turn("t1", "a", "1")
	// A later hailmux must go on knowing the folder by this name.
	sum := sha256.Sum256([]byte(filepath.Dir(b.file.Path)))
	left := fmt.Sprintf(".hailmux-%x", sum[:8])
	equal(t, os.MkdirAll(filepath.Join(b.top, left, "after"), 0o700), nil)
	b.write(left+"/after/a", "1")
	b.write(".hailmux-notes", "the user's")
	b.restart()
	equal(t, b.turns(), "t1")
	found, _ := filepath.Glob(filepath.Join(b.top, ".hailmux-*"))
	equal(t, found, []string{filepath.Join(b.top, ".hailmux-notes")})
}

func TestATurnBesideManyOthersAddsOnlyItselfToTheLedger(t *testing.T) {
	b := newBench(t)
	b.turn("t0", "a", "0")
	for n := 1; n < maxTurns; n++ {
		log := b.ledger.of("p1")
		log.Turns = append(log.Turns, &turn{ID: fmt.Sprint("old", n), StartedAt: time.Now(), Ended: true, Head: rand.Text()})
	}
	equal(t, b.save(), nil)
	before, _ := os.ReadFile(b.file.Path)

	b.turn("t1", "a", "1")

	after, _ := os.ReadFile(b.file.Path)
	if added, isKept := strings.CutPrefix(string(after), string(before)); !isKept || len(added) > 1000 {
		t.Errorf("beside %d bytes, %d were written", len(before), len(added))
	}
	b.restart()
	equal(t, b.turns(), "t1")
}
