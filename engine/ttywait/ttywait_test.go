package ttywait

import (
	"fmt"
	"math"
	"os"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

func TestWaitReportsReadinessAndWakingAtAnyDescriptor(t *testing.T) {
	t.Run("parked", func(t *testing.T) { testWait(t, false, 0) })
	hurryEnd.Store(math.MaxInt64)
	defer hurryEnd.Store(0)
	for _, asMacOS := range []bool{false, true} {
		for _, lowest := range []int{0, unix.FD_SETSIZE} {
			t.Run(fmt.Sprintf("as macOS %v, from %d", asMacOS, lowest), func(t *testing.T) { testWait(t, asMacOS, lowest) })
		}
	}
}

func TestOnlyFastOutputIsAFlood(t *testing.T) {
	defer hurryEnd.Store(0)
	gauge := Gauge{since: time.Since(started) - floodWindow}
	gauge.Add(floodBytes)
	if hurryEnd.Load() != 0 {
		t.Error("slow output is a flood")
	}
	gauge.since = time.Since(started) + time.Hour // However slow this machine is, no time has passed.
	gauge.Add(floodBytes - 1)
	if hurryEnd.Load() != 0 {
		t.Error("a little output is a flood")
	}
	gauge.Add(1)
	if hurryEnd.Load() == 0 {
		t.Error("a flood was not noticed")
	}
}

// renumber returns a copy of a file's descriptor that is no lower than lowest.
func renumber(t *testing.T, file *os.File, lowest int) int {
	fd, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, lowest)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { unix.Close(fd) })
	return fd
}

func testWait(t *testing.T, asMacOS bool, lowest int) {
	waiter, err := New()
	if err != nil {
		t.Fatal(err)
	}
	defer waiter.Close()
	waiter.prefersSelect = asMacOS
	master, slave, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer master.Close()
	defer slave.Close()
	fd := renumber(t, slave, lowest)
	expect := func(interest Interest, timeout time.Duration, wantReady, wantWoken bool) {
		t.Helper()
		ready, woken, err := waiter.Wait(fd, interest, timeout)
		if err != nil || ready != wantReady || woken != wantWoken {
			t.Fatalf("ready %v, woken %v, error %v", ready, woken, err)
		}
	}

	expect(Readable, time.Millisecond, false, false)
	expect(Writable, Forever, true, false)

	waking := make(chan struct{})
	time.AfterFunc(time.Millisecond, func() {
		defer close(waking)
		waiter.Wake()
	})
	expect(Readable, Forever, false, true)
	expect(Readable, Forever, false, true)
	<-waking

	for range 1000 {
		waiter.Wake()
	}
	waiter.Reset()
	master.WriteString("x\n")
	expect(Readable, Forever, true, false)
	expect(Readable, 0, true, false)
}
