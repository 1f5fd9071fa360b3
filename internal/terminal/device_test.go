package terminal

import (
	"errors"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/engine/ttywait"
)

func TestOnlyATerminalThatIsGoneHasHungUp(t *testing.T) {
	master, slave, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer slave.Close()
	read := func(path string) error {
		fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NOCTTY, 0)
		if err != nil {
			t.Fatal(err)
		}
		master.Close()
		device, err := NewDevice(fd)
		if err != nil {
			t.Fatal(err)
		}
		defer device.Close()
		_, err = device.ReadWithin(make([]byte, 1), ttywait.Forever)
		return err
	}
	if err := read(slave.Name()); !errors.Is(err, ErrHungUp) {
		t.Errorf("a closed terminal gave %v", err)
	}
	if err := read(t.TempDir()); !errors.Is(err, unix.EISDIR) {
		t.Errorf("a folder gave %v", err)
	}
}
