package terminal

import (
	"bufio"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/engine"
)

// taken returns a terminal in raw mode, its file, and the person's side of it.
func taken(t *testing.T) (terminal *Terminal, file, person *os.File) {
	person, file, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { person.Close(); file.Close() })
	if terminal, err = Open(file); err == nil {
		err = terminal.Take("")
	}
	if err != nil {
		t.Fatal(err)
	}
	return terminal, file, person
}

func expect(t *testing.T, from io.Reader, want string) {
	got := make([]byte, len(want))
	if _, err := io.ReadFull(from, got); err != nil || string(got) != want {
		t.Errorf("read %q, %v; want %q", got, err, want)
	}
}

func TestNoLateReplyReachesTheShell(t *testing.T) {
	terminal, file, person := taken(t)
	go func() {
		expect(t, person, Reset+fence)
		person.WriteString("\x1b]11;rgb:00/00/00\a\x1b[<35;1;1M\x1b[?62c" + fenceEnd)
	}()
	terminal.Restore()
	person.WriteString("ls\r")
	if line, _ := bufio.NewReader(file).ReadString('\n'); line != "ls\n" {
		t.Errorf("the shell read %q", line)
	}
}

func TestKeyboardFlagsArePoppedBeforeTheScreenIsLeft(t *testing.T) {
	rest := Reset
	for _, step := range []string{"[<u", "?1049l", "?1000l", "?2004l", "?1004l", "?2026l", "?25h", "[m"} {
		var found bool
		if _, rest, found = strings.Cut(rest, step); !found {
			t.Fatalf("%q is missing or out of order", step)
		}
	}
}

func TestResetUndoesWhatAMirroredProgramSet(t *testing.T) {
	screen, fresh := engine.New(9, 4, 0), engine.New(9, 4, 0)
	_, _ = screen.Write([]byte("\x1b[>7u\x1b[1;2r\x1b[4h\x1b(0\x1b[?1049h\x1b[>1u" + Reset + "xx\rq\r\n2\r\n3"))
	if text := screen.Text(engine.TextOptions{}); text != "qx\n2\n3\n" || screen.Modes() != fresh.Modes() {
		t.Errorf("the shell shows %q in %+v", text, screen.Modes())
	}
}

func TestLendingLeavesTheShellsDescriptorBlocking(t *testing.T) {
	for name, lend := range map[string]func(*Terminal) (int, func(), error){"by name": (*Terminal).lend, "relayed": (*Terminal).relay} {
		terminal, _, person := taken(t)
		fd, done, err := lend(terminal)
		if err != nil {
			t.Fatal(err)
		}
		fd, _ = unix.Dup(fd)
		server, err := NewDevice(fd)
		if err != nil {
			t.Fatal(err)
		}
		person.WriteString("k")
		key := make([]byte, 8)
		if n, err := server.ReadWithin(key, -1); string(key[:n]) != "k" {
			t.Errorf("%s: the server read %q, %v", name, key[:n], err)
		}
		if err := server.WriteWithin([]byte("frame"), -1); err != nil {
			t.Fatal(err)
		}
		expect(t, person, "frame")
		server.Close()
		done()
		if flags, _ := unix.FcntlInt(uintptr(terminal.fd), unix.F_GETFL, 0); flags&unix.O_NONBLOCK != 0 {
			t.Errorf("%s: the shell's reads would fail", name)
		}
	}
}

func TestAStoppedDeviceLeavesInputForTheNextReader(t *testing.T) {
	terminal, file, person := taken(t)
	device, done, err := terminal.Device()
	if err != nil {
		t.Fatal(err)
	}
	defer done()
	device.Stop()
	person.WriteString("k")
	if n, err := device.ReadWithin(make([]byte, 1), -1); n != 0 || err == nil {
		t.Errorf("read %d bytes, %v", n, err)
	}
	expect(t, file, "k")
}
