package ring

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	process  = 7
	capacity = 5 * Window
)

// A fixture is a ring that reads a pipe.
type fixture struct {
	*Writer
	t       *testing.T
	path    string
	in, out *os.File
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, path: filepath.Join(t.TempDir(), "ring")}
	var err error
	f.Writer, err = Create(f.path, process, capacity, Position{})
	check(t, err)
	f.in, f.out, err = os.Pipe()
	check(t, err)
	t.Cleanup(func() { f.Close(); f.in.Close(); f.out.Close() })
	return f
}

func (f *fixture) add(data []byte) {
	f.out.Write(data)
	buf := make([]byte, Window)
	for len(data) > 0 {
		n, err := f.Read(int(f.in.Fd()), buf)
		check(f.t, err)
		if !bytes.Equal(buf[:n], data[:n]) {
			f.t.Fatalf("read %q, not %q", buf[:n], data[:n])
		}
		data = data[n:]
	}
}

func (f *fixture) replay() (output []byte) {
	r, err := Open(f.path, process)
	check(f.t, err)
	defer r.Close()
	check(f.t, r.Replay(Position{}, func(data []byte) { output = append(output, data...) }, nil))
	return output
}

func TestTheHeaderIsTheSameInMemoryAndInTheFile(t *testing.T) {
	if size := binary.Size(header{}); size != int(unsafe.Sizeof(header{})) || size > headerSize {
		t.Errorf("it has %d bytes in the file and %d in memory", size, unsafe.Sizeof(header{}))
	}
}

func TestTheNewestOutputIsKeptLapAfterLap(t *testing.T) {
	f := newFixture(t)
	random := rand.New(rand.NewPCG(1, 2))
	var all []byte
	for i := range 200 {
		data := bytes.Repeat([]byte{byte(i + 1)}, 1+random.IntN(Window+500))
		f.add(data)
		all = append(all, data...)
		if i%7 == 0 {
			f.Trim()
		}
		want := all[max(len(all)-(capacity-2*Window), 0):]
		if got := f.replay(); !bytes.Equal(got, want) {
			t.Fatalf("after %d bytes the ring has %d, which are not the last %d", len(all), len(got), len(want))
		}
	}
}

func TestAKillJustAfterAReadLosesNothing(t *testing.T) {
	f := newFixture(t)
	f.add(bytes.Repeat([]byte("old."), capacity/4+10))
	f.out.WriteString("new")
	_, err := unix.Read(int(f.in.Fd()), f.span(f.end.Bytes, Window))
	check(t, err)

	if got := f.replay(); !bytes.HasSuffix(got, []byte("old.new")) {
		t.Errorf("the ring ends with %q", got[len(got)-20:])
	}
}

// A page past the end of the file raises SIGBUS, as one does that a full disk has no room for.
func TestAMissingPageIsAnErrorAndTakesNoOutput(t *testing.T) {
	f := newFixture(t)
	check(t, os.Truncate(f.path, 0))
	f.out.WriteString("waiting")

	buf := make([]byte, Window)
	if n, err := f.Read(int(f.in.Fd()), buf); n != 0 || !errors.Is(err, ErrFault) {
		t.Errorf("the read gave %d, %v", n, err)
	}
	if err := f.Resize(Resize{}); !errors.Is(err, ErrFault) {
		t.Errorf("the resize gave %v", err)
	}
	if n, _ := f.in.Read(buf); string(buf[:n]) != "waiting" {
		t.Errorf("the pipe has %q left", buf[:n])
	}
}

func TestARingThatEndedTwoReadersIsRefused(t *testing.T) {
	f := newFixture(t)
	for range 3 {
		f.replay()
	}
	for range 2 {
		r, err := Open(f.path, process)
		check(t, err)
		r.file.Close() // The reader dies.
	}
	if _, err := Open(f.path, process); !errors.Is(err, errDeadly) {
		t.Errorf("the third reader got %v", err)
	}
}

func TestARingThatIsCutShortOrAnothersIsRefused(t *testing.T) {
	f := newFixture(t)
	if _, err := Open(f.path, process+1); err == nil {
		t.Error("another process's ring was opened")
	}
	for _, size := range []int64{capacity, 10, 0} {
		check(t, os.Truncate(f.path, size))
		if _, err := Open(f.path, process); err == nil {
			t.Errorf("a ring of %d bytes was opened", size)
		}
	}
}

func TestANewerRingIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	f.add([]byte("newer"))
	f.header.Version++
	before, _ := os.ReadFile(f.path)

	_, openErr := Open(f.path, process)
	_, createErr := Create(f.path, process, capacity, Position{})
	if removeErr := Remove(f.path); openErr == nil || createErr == nil || removeErr == nil {
		t.Errorf("open: %v, create: %v, remove: %v", openErr, createErr, removeErr)
	}
	if after, _ := os.ReadFile(f.path); !bytes.Equal(before, after) {
		t.Error("the file has changed")
	}
}

func TestARingStaysUntilTheNextOneIsWhole(t *testing.T) {
	f := newFixture(t)
	f.add([]byte("kept"))
	const impossibleCapacity = -1 << 30
	if _, err := Create(f.path, process, impossibleCapacity, Position{}); err == nil {
		t.Fatal("the next ring was made")
	}
	if got := f.replay(); string(got) != "kept" {
		t.Errorf("the old ring holds %q", got)
	}
	if left, _ := filepath.Glob(f.path + "?*"); len(left) > 0 {
		t.Errorf("%q is left", left)
	}
}
