package proc

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"
	"time"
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
	if got := Listeners([]ID{info.ID}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOffspringAreThoseOfASessionAndOfTheSessionsThatItBegan(t *testing.T) {
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("this system has no setsid command")
	}
	// Each prints its pid and waits for the pipe: an orphan, and one in a session of its own.
	const waiter = `sh -c 'echo $$; exec cat' <&3`
	leader := exec.Command("sh", "-c", "exec 3<&0; ("+waiter+" &); setsid "+waiter+"; :")
	leader.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, _ := leader.StdinPipe()
	output, _ := leader.StdoutPipe()
	if err := leader.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = leader.Wait() })
	defer input.Close()
	want := make([]int, 2)
	if _, err := fmt.Fscan(output, &want[0], &want[1]); err != nil {
		t.Fatal(err)
	}
	slices.Sort(want)

	var got []int
	for deadline := time.Now().Add(5 * time.Second); !slices.Equal(got, want) && time.Now().Before(deadline); {
		got = nil // The orphan's parent may still be there.
		for _, id := range Offspring(leader.Process.Pid) {
			got = append(got, id.PID)
		}
		slices.Sort(got)
	}
	if !slices.Equal(got, want) {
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
