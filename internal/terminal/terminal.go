package terminal

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/hailmux/hailmux/internal/api"
)

// FullScreen sets a terminal up for the compositor.
const FullScreen = "\x1b[22;0t" + // save the title
	"\x1b[?1049h" + // alternate screen
	"\x1b[>5u\x1b[>4;2m" + // unambiguous keys: kitty's protocol, or modifyOtherKeys
	"\x1b[?2004h\x1b[?1004h\x1b[?2031h" // bracketed paste; focus and colour scheme reports

// Reset undoes FullScreen, and whatever the compositor or a mirrored program
// may have set. Leaving the alternate screen also restores the saved cursor,
// so on the main screen write ESC 7 first. The terminal's own colours are left
// alone: nothing here sets them, and a reset would undo a script's.
const Reset = "\x18" + // abandon an unfinished sequence
	"\x1b[<u\x1b[>4m" + // each screen has its own keyboard flags, so these go first
	"\x1b[?1049l\x1b[<u" +
	"\x1b7\x1b[r\x1b8\x1b[4l\x1b(B\x0f" + // no scroll region, insertion or line drawing
	"\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?1006l" +
	"\x1b[?2004l\x1b[?1004l\x1b[?2031l\x1b[?2026l" +
	"\x1b[?1l\x1b>\x1b[?7h" + // ordinary arrows and keypad; wrapping
	"\x1b[0 q\x1b[?25h" +
	"\x1b]8;;\x1b\\\x1b[m" +
	"\x1b[23;0t"

const (
	// fence asks two questions, of which terminals answer at least the first.
	// Whatever they still had to say comes before the answers.
	fence    = "\x1b[c\x1b[5n"
	fenceEnd = "\x1b[0n"
	// The answers get fenceTimeout in all. After what may be the first, the
	// second gets secondAnswerTimeout.
	fenceTimeout        = time.Second
	secondAnswerTimeout = 50 * time.Millisecond

	// A terminal that takes nothing for writeTimeout counts as stalled.
	writeTimeout = 2 * time.Second
)

// ErrNoTerminal is returned by Open for a file that is not a terminal.
var ErrNoTerminal = errors.New("not a terminal")

// Terminal is the terminal that this process runs in.
type Terminal struct {
	fd    int
	saved *term.State // nil unless it is taken
}

// Open returns the terminal behind file, unchanged so far.
func Open(file *os.File) (*Terminal, error) {
	fd := int(file.Fd())
	if !term.IsTerminal(fd) {
		return nil, ErrNoTerminal
	}
	return &Terminal{fd: fd}, nil
}

// Size returns the size, or 80x24 for a terminal that does not know it.
func (t *Terminal) Size() api.Size {
	cols, rows, _ := term.GetSize(t.fd)
	return api.Size{Cols: cmp.Or(max(cols, 0), 80), Rows: cmp.Or(max(rows, 0), 24)}
}

// Take puts the terminal in raw mode and writes setup, unless it is taken already.
func (t *Terminal) Take(setup string) error {
	if t.saved != nil {
		return nil
	}
	saved, err := term.MakeRaw(t.fd)
	if err != nil {
		return err
	}
	t.saved = saved
	return t.withDevice(func(d *Device) error { return d.WriteWithin([]byte(setup), writeTimeout) })
}

// Restore writes Reset, swallows the replies and reports still on their way,
// and leaves raw mode. Nothing else may be using the terminal. A terminal that
// is gone or stalled is given up on, so there is no error to act on.
func (t *Terminal) Restore() {
	if t.saved == nil {
		return
	}
	_ = t.withDevice(func(d *Device) error {
		if err := d.WriteWithin([]byte(Reset+fence), writeTimeout); err != nil {
			return err
		}
		return swallowToFence(d)
	})
	_ = term.Restore(t.fd, t.saved)
	t.saved = nil
}

// swallowToFence reads and drops input up to the answers to the fence.
func swallowToFence(d *Device) error {
	const keptBytes = 64 // enough for an answer that two reads cut apart
	deadline := time.Now().Add(fenceTimeout)
	buffer := make([]byte, 4096)
	var seen []byte
	for !bytes.Contains(seen, []byte(fenceEnd)) {
		wait := time.Until(deadline)
		if endsWithFirstAnswer(seen) {
			wait = min(wait, secondAnswerTimeout)
		}
		n, err := d.ReadWithin(buffer, max(wait, 0))
		if n == 0 || wait <= 0 {
			return err
		}
		seen = seen[max(0, len(seen)-keptBytes):]
		seen = append(seen, buffer[:n]...)
	}
	return nil
}

// endsWithFirstAnswer reports whether input may end with the terminal's device attributes.
func endsWithFirstAnswer(input []byte) bool {
	return bytes.Contains(input, []byte("\x1b[?")) && bytes.HasSuffix(input, []byte("c"))
}

// Device opens the terminal for this process to read and draw on. Done closes it.
func (t *Terminal) Device() (d *Device, done func(), err error) {
	fd, err := t.reopen()
	sharesFlags := err != nil
	if sharesFlags {
		fd, err = unix.FcntlInt(uintptr(t.fd), unix.F_DUPFD_CLOEXEC, 0)
	}
	if err != nil {
		return nil, nil, err
	}
	d, err = NewDevice(fd)
	if err != nil {
		return nil, nil, err
	}
	return d, func() {
		if sharesFlags {
			_ = unix.SetNonblock(fd, false) // The shell expects to block.
		}
		_ = d.Close()
	}, nil
}

func (t *Terminal) withDevice(fn func(*Device) error) error {
	d, done, err := t.Device()
	if err != nil {
		return err
	}
	defer done()
	return fn(d)
}

// reopen opens the terminal by name, for a descriptor whose flags are not the
// shell's. That can be refused, as it is after su.
func (t *Terminal) reopen() (int, error) {
	path, err := pathOf(t.fd)
	if err != nil {
		return -1, err
	}
	return unix.Open(path, unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
}
