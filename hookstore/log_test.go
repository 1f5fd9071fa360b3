package hookstore_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/api"
)

func openLog(t *testing.T, path string) *hookstore.Log {
	log, err := hookstore.OpenLog(path, func(error) {})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(log.Flush)
	return log
}

// appendAndStop is the whole life of a server that has one event.
func appendAndStop(t *testing.T, path string, event api.Event) {
	log := openLog(t, path)
	log.Append(event)
	log.Flush()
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
	appendAndStop(t, path, api.Event{Type: "a", Host: "far", HostSeq: 40})
	file, _ := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	file.WriteString(`{"seq":2,"ty`)
	file.Close()
	appendAndStop(t, path, api.Event{Type: "b"})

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
	log.Flush()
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
	appendAndStop(t, path, api.Event{Type: "a"})

	log := openLog(t, path)
	if seq, _ := log.LastFrom("far"); seq != 40 || logAfter(t, log, 0) != "a1" {
		t.Errorf("the cursor is %d, and the events are %q", seq, logAfter(t, log, 0))
	}
}

func TestAppendDoesNotWaitForAWrite(t *testing.T) {
	writing := make(chan struct{}, 3)
	release := make(chan struct{})
	log, err := hookstore.OpenLog(filepath.Join(t.TempDir(), "events"), func(error) {
		writing <- struct{}{}
		<-release
	})
	if err != nil {
		t.Fatal(err)
	}
	log.Append(api.Event{Type: "a"})
	<-writing // The first write began unasked, and now hangs.
	log.Append(api.Event{Type: "b"})
	log.Append(api.Event{Type: "c"})
	close(release)
	if got := logAfter(t, log, 0); got != "a1 b2 c3" {
		t.Errorf("got %q", got)
	}
}

func TestANumberIsStoredBeforeAnybodySeesIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "events")
	log := openLog(t, path)
	for want := int64(1); want <= 20; want++ {
		log.Append(api.Event{Type: "e"})
		seen := log.Last()
		afterCrash := openLog(t, path).Last()
		if seen != want || afterCrash != want {
			t.Fatalf("event %d was seen as %d, and the next server goes on from %d", want, seen, afterCrash)
		}
	}
}

func TestAFollowerGetsStoredEventsInOrder(t *testing.T) {
	const writers, eventsEach = 4, 100
	path := filepath.Join(t.TempDir(), "events")
	log := openLog(t, path)
	var appending sync.WaitGroup
	defer appending.Wait()
	for range writers {
		appending.Go(func() {
			for range eventsEach {
				log.Append(api.Event{Type: "e"})
			}
		})
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var last int64
	_ = log.Read(ctx, 0, true, func(event api.Event) error {
		if event.Type != "e" || event.Seq != last+1 {
			t.Fatalf("%s %d came after %d", event.Type, event.Seq, last)
		}
		if stored := openLog(t, path).Last(); stored < event.Seq {
			t.Fatalf("event %d was sent when the file ended at %d", event.Seq, stored)
		}
		last = event.Seq
		if last == writers*eventsEach {
			stop()
		}
		return nil
	})
}
