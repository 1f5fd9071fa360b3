package engine

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	xterm "golang.org/x/term"
)

const waitLimit = 30 * time.Second

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// openPTY returns a raw PTY, whose program the test plays on tty.
func openPTY(t *testing.T) (master, tty *os.File) {
	master, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { master.Close(); tty.Close() })
	must(xterm.MakeRaw(int(tty.Fd())))
	return master, tty
}

func pump(t testing.TB, master *os.File, term *Terminal) *PTY {
	p := must(StartPTY(must(unix.FcntlInt(master.Fd(), unix.F_DUPFD_CLOEXEC, 0)), term))
	t.Cleanup(func() { p.Close() })
	return p
}

// run starts a program on a terminal, and ends it with the test.
func run(t testing.TB, term *Terminal, cmd *exec.Cmd) *PTY {
	cols, rows := term.Size()
	master := must(pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)}))
	defer master.Close()
	t.Cleanup(func() { syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL); _ = cmd.Wait() }) //nolint:errcheck // it may have ended
	return pump(t, master, term)
}

func await(t *testing.T, term *Terminal, text string) {
	t.Helper()
	changed, timeout := make(chan struct{}, 1), time.After(waitLimit)
	defer term.Watch(func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	})()
	for !strings.Contains(term.Text(TextOptions{}), text) {
		select {
		case <-changed:
		case <-timeout:
			t.Fatalf("no %q in:\n%s", text, term.Text(TextOptions{}))
		}
	}
}

func receive(t *testing.T, tty *os.File, n int) string {
	data := make([]byte, n)
	if _, err := io.ReadFull(tty, data); err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAProgramGetsKeysAndItsSize(t *testing.T) {
	term, cmd := written(40, 5), exec.Command("sh", "-c", "read word; echo got $word $(stty size); read word")
	p := run(t, term, cmd)
	equal(t, p.Resize(30, 4), nil)
	equal(t, term.Input(Text("hi\r")), nil)
	await(t, term, "got hi 4 30")
	equal(t, must(p.Foreground()), cmd.Process.Pid)
}

func TestAllOutputIsInWhenThePumpIsDone(t *testing.T) {
	term := written(40, 5)
	<-run(t, term, exec.Command("seq", "5000")).Done()
	equal(t, term.Text(TextOptions{}), "4997\n4998\n4999\n5000\n")
	equal(t, errors.Is(term.Input(Text("a")), ErrNotConnected), true)
}

func TestDrainEndsThoughThePTYStaysOpen(t *testing.T) {
	master, tty := openPTY(t)
	tty.WriteString("last words")
	term := written(40, 5)
	pump(t, master, term).Drain()
	equal(t, picture(term), "last words")
}

func TestHandingOverLosesNoOutput(t *testing.T) {
	master, tty := openPTY(t)
	var want strings.Builder
	for n := range 8000 {
		fmt.Fprintf(&want, "%d 漢\n", n)
	}
	go tty.WriteString(strings.ReplaceAll(want.String(), "\n", "\x1b[m\r\n") + "end")
	term := written(40, 5)
	for range 8 {
		read := make(chan struct{}, 1<<10)
		term.Watch(func() { read <- struct{}{} })
		p := pump(t, master, term)
		if !strings.Contains(term.Text(TextOptions{}), "end") {
			<-read
		}
		p.Stop()
		snapshot := term.Snapshot()
		term = written(2, 2)
		term.Apply(snapshot)
	}
	pump(t, master, term)
	await(t, term, "end")
	equal(t, term.Text(TextOptions{Scrollback: true}) == want.String()+"end\n", true)
}

func TestAHugePasteWaitsWholeAndBlocksNothing(t *testing.T) {
	master, tty := openPTY(t)
	term, text := written(40, 5, "\x1b[?2004h"), strings.Repeat("0123456789", 1<<20)
	first := pump(t, master, term)
	equal(t, term.Input(Paste(text)), nil)
	equal(t, errors.Is(term.Input(Text(make([]byte, maxUnsent))), errInputFull), true)
	tty.WriteString("\x1b[5nalive")
	await(t, term, "alive")

	first.Stop()
	must(pump(t, master, term).Write(first.Unsent()))
	equal(t, term.Input(Text("!")), nil)
	want := "\x1b[200~" + text + "\x1b[201~\x1b[0n!"
	equal(t, receive(t, tty, len(want)) == want, true)
}

func TestCtrlCOvertakesAnUnreadPaste(t *testing.T) {
	for _, lines := range []int{2000, 1 << 20} { // within the kernel's buffers, and far beyond
		term := written(40, 5)
		run(t, term, exec.Command("sh", "-c", `stty -echo; trap : INT; sh -c 'echo ready; exec sleep 600'; read line; echo "read <$line>"`))
		await(t, term, "ready")
		for _, in := range []Input{Paste(strings.Repeat("rm x\n", lines)), must(ParseKey("C-c")), Text("next\r")} {
			equal(t, term.Input(in), nil)
		}
		await(t, term, "read <next>")
	}
}

func TestCtrlCKeepsItsPlaceWhereItIsOnlyAKey(t *testing.T) {
	master, tty := openPTY(t)
	term, text := written(40, 5), strings.Repeat("x", 1<<17)
	pump(t, master, term)
	equal(t, errors.Join(term.Input(Paste(text)), term.Input(must(ParseKey("C-c")))), nil)
	equal(t, receive(t, tty, len(text)+1) == text+"\x03", true)
}

func TestUnreadRepliesDoNotPileUp(t *testing.T) {
	master, tty := openPTY(t)
	term := written(40, 5)
	p := pump(t, master, term)
	tty.Write(append(bytes.Repeat([]byte("\x1b[c"), 100_000), "end"...))
	await(t, term, "end")
	if n := len(p.Unsent()); n == 0 || n > 2*maxUnsentReplies {
		t.Errorf("%d bytes of replies wait", n)
	}
}

func TestAPanicMakesTheProgramRepaint(t *testing.T) {
	term := written(40, 5)
	run(t, term, exec.Command("sh", "-c", `trap 'stty size' WINCH; echo ready; while :; do sleep 0.05; done`))
	await(t, term, "ready")
	breakEmulator(term)
	write(term, "x")
	await(t, term, "5 40")
}
