package vault

import (
	"crypto/rand"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
)

// written returns how many bytes some work writes. Other tests have other threads.
func (s *store) written(work func()) int {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	soFar := func() (count int) {
		counters, err := os.ReadFile("/proc/thread-self/io")
		if err != nil {
			s.t.Skip("the kernel counts no writes:", err)
		}
		_, err = fmt.Sscanf(string(counters), "rchar: %d\nwchar: %d", new(int), &count)
		s.must(err)
		return count
	}
	before := soFar()
	work()
	return soFar() - before
}

// longSession has so many prompts, which do not compress to nothing.
func (s *store) longSession(id string, prompts int) *transcript {
	var lines strings.Builder
	for range prompts {
		fmt.Fprintf(&lines, `{"type":"user","message":{"content":"again"},"noise":%q}`+"\n", rand.Text())
	}
	return s.claude(id).raw(lines.String())
}

func TestANewLineWritesAsMuchInALongSessionAsInAShortOne(t *testing.T) {
	s := newStore(t)
	s.chunkSize = 256 << 10
	s.options.KeepLimit = 1 << 30
	const lines = 8
	cost := func(w *transcript) (ofIndex, ofCopy int) {
		s.keep()
		for range lines {
			w.prompt("one more line")
			s.must(s.Close()) // This empties the log, so that no line pays for earlier writes.
			ofIndex += s.written(s.sync)
			ofCopy += s.written(s.keep)
		}
		return ofIndex / lines, ofCopy / lines
	}
	shortIndex, _ := cost(s.longSession("short", 10))
	longIndex, longCopy := cost(s.longSession("long", 20_000))
	t.Logf("a line writes %d and %d bytes of the index, and %d of the copy", shortIndex, longIndex, longCopy)
	// The copy takes 400 kB. The count also has what `go test` logs of the files that are opened.
	if longIndex > 2*shortIndex || longCopy == 0 || longCopy > 30_000 {
		t.Error("that grows with the session")
	}
	if got := s.page(api.Query{Text: "session:long"}).Sessions[0].Messages; got != 20_000+lines {
		t.Errorf("it has %d messages", got)
	}
}
