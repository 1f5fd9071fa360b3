package ttywait

import (
	"os"
	"testing"
	"time"
)

func TestWaitReportsReadinessAndWaking(t *testing.T) {
	waiter, err := New()
	if err != nil {
		t.Fatal(err)
	}
	defer waiter.Close()
	in, out, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	defer out.Close()
	expect := func(file *os.File, interest Interest, timeout time.Duration, wantReady, wantWoken bool) {
		t.Helper()
		ready, woken, err := waiter.Wait(int(file.Fd()), interest, timeout)
		if err != nil || ready != wantReady || woken != wantWoken {
			t.Fatalf("ready %v, woken %v, error %v", ready, woken, err)
		}
	}

	expect(in, Readable, time.Millisecond, false, false)
	expect(out, Writable, Forever, true, false)

	time.AfterFunc(time.Millisecond, waiter.Wake)
	expect(in, Readable, Forever, false, true)
	expect(in, Readable, Forever, false, true)

	for range 1000 {
		waiter.Wake()
	}
	waiter.Reset()
	out.WriteString("x")
	expect(in, Readable, Forever, true, false)
}
