package turns

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

// journaled is a queue with its file.
type journaled struct {
	Queue
	t       *testing.T
	journal *Journal
}

func newJournaled(t *testing.T) *journaled {
	return &journaled{t: t, journal: NewJournal(filepath.Join(t.TempDir(), "turns.jsonl"))}
}

func (j *journaled) add(text string) *Turn {
	turn := add(j.t, &j.Queue, text)
	j.save()
	return turn
}

// save writes what is new, as a pane does.
func (j *journaled) save() {
	j.t.Helper()
	var snapshot *Snapshot
	if j.journal.WantsSnapshot() {
		snapshot = new(j.Snapshot())
	}
	if err := j.journal.Write(j.TakeNews().Entries, snapshot); err != nil {
		j.t.Fatal(err)
	}
}

// reopen goes on as the next server would, and returns the prompts that wait.
func (j *journaled) reopen() string {
	j.t.Helper()
	j.journal = NewJournal(j.journal.Path())
	snapshot, entries, err := j.journal.Load()
	if err != nil {
		j.t.Fatal(err)
	}
	restored, _ := Restore(snapshot, entries, start)
	j.Queue = *restored
	var texts []string
	for _, turn := range j.Waiting() {
		texts = append(texts, turn.Text)
	}
	return strings.Join(texts, " ")
}

func (j *journaled) content() []byte {
	data, err := os.ReadFile(j.journal.Path())
	if err != nil {
		j.t.Fatal(err)
	}
	return data
}

func (j *journaled) overwrite(data []byte) {
	if err := os.WriteFile(j.journal.Path(), data, 0o600); err != nil {
		j.t.Fatal(err)
	}
}

func TestAMissingJournalIsEmpty(t *testing.T) {
	want(t, "the queue", newJournaled(t).reopen(), "")
}

func TestALineTornAtAnyByteLosesOnlyItself(t *testing.T) {
	j := newJournaled(t)
	j.add("one")
	j.add("two")
	whole := int(j.journal.end)
	j.add("torn" + strings.Repeat(" and long", 10))
	data := j.content()
	lineEnd := int(j.journal.end) - 1
	for cut := whole; cut < lineEnd; cut++ {
		j.overwrite(data[:cut])
		want(t, "the queue", j.reopen(), "one two")
		j.add("new")
		want(t, "the queue after another prompt", j.reopen(), "one two new")
	}
}

func TestAQueuedPromptsWayNeedsNoRoomOnTheDisk(t *testing.T) {
	j := newJournaled(t)
	turn := j.add("one")
	size := len(j.content())
	j.MarkPasted(turn, start)
	j.MarkSubmitted(turn, start)
	j.Fail(turn, "why", start)
	j.save()
	want(t, "the file's size", len(j.content()), size)
	want(t, "the queue", j.reopen(), "")
}

func TestTheReserveIsToppedUp(t *testing.T) {
	j := newJournaled(t)
	for range 4 {
		j.add(strings.Repeat("x", reserve/2))
		if spare := len(j.content()) - int(j.journal.end); spare < reserve/2 {
			t.Errorf("%d bytes are left in reserve", spare)
		}
	}
}

func TestTheReserveServesWhenNoSecondFileCanBeMade(t *testing.T) {
	j := newJournaled(t)
	j.add("one")
	// A name of the greatest length leaves no room for a temporary file's suffix.
	longest := filepath.Join(filepath.Dir(j.journal.Path()), strings.Repeat("n", 255))
	if err := os.Rename(j.journal.Path(), longest); err != nil {
		t.Fatal(err)
	}
	j.journal.path = longest
	base := j.journal.base
	add(t, &j.Queue, "two")
	want(t, "the error", j.journal.Write(j.TakeNews().Entries, new(j.Snapshot())), nil)
	want(t, "the snapshot's size", j.journal.base, base)
	want(t, "the queue", j.reopen(), "one two")
}

func TestAQueuedPromptCostsItsOwnSize(t *testing.T) {
	const promptBytes = 100 << 10
	j := newJournaled(t)
	for range 20 {
		j.add(strings.Repeat("x", promptBytes))
	}
	before := j.journal.end
	j.add(strings.Repeat("y", promptBytes))
	j.Hold(api.HeldByInterrupt)
	j.save()
	if written := j.journal.end - before; written < promptBytes || written > promptBytes*5/4 {
		t.Errorf("a prompt of %d bytes and a hold took %d", promptBytes, written)
	}
}

func TestAJournalThatHasGrownIsWrittenAnew(t *testing.T) {
	j := newJournaled(t)
	j.add("waits")
	for range 12 {
		j.Passed(j.add(strings.Repeat("x", minRewrite/4)), start)
		j.save()
	}
	if size := len(j.content()); size > 2*minRewrite {
		t.Errorf("the file has %d bytes", size)
	}
	want(t, "the queue", j.reopen(), "waits")
	want(t, "the ended turns", len(j.ended), 12)
}

func TestAJournalThatWasRemovedStartsAgain(t *testing.T) {
	j := newJournaled(t)
	j.add("one")
	if err := os.Remove(j.journal.Path()); err != nil {
		t.Fatal(err)
	}
	add(t, &j.Queue, "two")
	if err := j.journal.Write(j.news.Entries, nil); err == nil {
		t.Error("entries were stored in no file")
	}
	j.save()
	want(t, "the queue", j.reopen(), "one two")
}

func TestAJournalThatCannotBeReadSaysWhy(t *testing.T) {
	for content, cause := range map[string]error{
		`{"version":2,"count":"another form"}` + "\n": versioned.ErrNewer,
		`{"version":1,"cou`:                           versioned.ErrDamaged,
		"":                                            versioned.ErrDamaged,
	} {
		j := newJournaled(t)
		j.overwrite([]byte(content))
		if _, _, err := j.journal.Load(); !errors.Is(err, cause) {
			t.Errorf("%q gives the error %v, want %v", content, err, cause)
		}
	}
}
