package proc

import (
	"net"
	"os"
	"os/exec"
	"slices"
	"testing"
)

func TestAChildsPortIsFoundAndNoOther(t *testing.T) {
	listen := func() *net.TCPListener {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { listener.Close() })
		return listener
	}
	listen() // This one stays ours.
	given := listen()
	file, err := given.File()
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	child := exec.CommandContext(t.Context(), "sleep", "60")
	child.ExtraFiles = []*os.File{file}
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = child.Wait() })

	info, _ := Lookup(child.Process.Pid)
	want := []Listener{{Process: info.ID, Port: given.Addr().(*net.TCPAddr).Port}}
	if got := Listeners(Offspring(os.Getpid())); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEffortGrowsWithWork(t *testing.T) {
	before := Effort(os.Getpid())
	for range 100_000 {
		if Effort(os.Getpid()) > before {
			return
		}
	}
	t.Errorf("it stays at %d", before)
}
