package hookstore_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/api"
)

func openLog(t *testing.T, path string) *hookstore.Log {
	log, err := hookstore.OpenLog(path, func(error) {})
	if err != nil {
		t.Fatal(err)
	}
	return log
}

func logAfter(t *testing.T, log *hookstore.Log, cursor int64) string {
	var seen []string
	_ = log.Read(t.Context(), cursor, false, func(e api.Event) error {
		seen = append(seen, fmt.Sprint(e.Type, e.Seq))
		return nil
	})
	return strings.Join(seen, " ")
}

func TestTheLogGoesOnAfterATornLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "events")
	openLog(t, path).Append(api.Event{Type: "a", Host: "far", HostSeq: 40})
	file, _ := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	file.WriteString(`{"seq":2,"ty`)
	file.Close()
	openLog(t, path).Append(api.Event{Type: "b"})

	log := openLog(t, path)
	log.Append(api.Event{Type: "c"})
	for cursor, want := range map[int64]string{0: "a1 b2 c3", 1: "b2 c3", 3: "", 99: "gap0 a1 b2 c3"} {
		if got := logAfter(t, log, cursor); got != want {
			t.Errorf("after %d: %q, want %q", cursor, got, want)
		}
	}
	if seq, _ := log.LastFrom("far"); seq != 40 {
		t.Errorf("the host's cursor is %d", seq)
	}
}

func TestTheLogIsBoundedAndAnOldCursorGetsAGap(t *testing.T) {
	path := filepath.Join(t.TempDir(), "events")
	log := openLog(t, path)
	log.Append(api.Event{Type: "e", Host: "far", HostSeq: 7})
	for range 6 {
		log.Append(api.Event{Type: "e", Question: &api.Question{Text: strings.Repeat("x", 1<<20)}})
	}
	log = openLog(t, path)
	if got := logAfter(t, log, 1); got != "gap3 e4 e5 e6 e7" {
		t.Errorf("got %q", got)
	}
	if seq, _ := log.LastFrom("far"); seq != 7 {
		t.Errorf("the host's cursor is %d", seq)
	}
}

func TestEventsThatCannotBeStoredAreStillDelivered(t *testing.T) {
	var trouble error
	log, _ := hookstore.OpenLog(filepath.Join(t.TempDir(), "missing", "events"), func(err error) { trouble = err })
	log.Append(api.Event{Type: "a"})
	if got := logAfter(t, log, 0); got != "a1" || trouble == nil {
		t.Errorf("got %q, with the trouble %v", got, trouble)
	}
}

func TestLargeEventsAreNotKeptInMemory(t *testing.T) {
	log := openLog(t, filepath.Join(t.TempDir(), "missing", "events")) // so that memory is all there is
	for range 3 {
		log.Append(api.Event{Type: "large", Turn: strings.Repeat("x", 6<<20)})
	}
	if got := logAfter(t, log, 0); got != "gap1 large2 large3" {
		t.Errorf("got %s", got)
	}
}

func TestAHostsCursorIsStoredBeforeItsFirstEvent(t *testing.T) {
	path := filepath.Join(t.TempDir(), "events")
	openLog(t, path).SetLastFrom("far", 40)
	openLog(t, path).Append(api.Event{Type: "a"})

	log := openLog(t, path)
	if seq, _ := log.LastFrom("far"); seq != 40 || logAfter(t, log, 0) != "a1" {
		t.Errorf("the cursor is %d, and the events are %q", seq, logAfter(t, log, 0))
	}
}
