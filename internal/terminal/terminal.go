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
// so on the main screen write ESC 7 first.
const Reset = "\x18" + // abandon an unfinished sequence
	"\x1b[<u\x1b[>4m" + // each screen has its own keyboard flags, so these go first
	"\x1b[?1049l\x1b[<u" +
	"\x1b7\x1b[r\x1b8\x1b[4l\x1b(B\x0f" + // no scroll region, insertion or line drawing
	"\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?1006l" +
	"\x1b[?2004l\x1b[?1004l\x1b[?2031l\x1b[?2026l" +
	"\x1b[?1l\x1b>\x1b[?7h" + // ordinary arrows and keypad; wrapping
	"\x1b[0 q\x1b[?25h" +
	"\x1b]8;;\x1b\\\x1b[m\x1b]110\x1b\\\x1b]111\x1b\\\x1b]112\x1b\\" +
	"\x1b[23;0t"

const (
	// fence asks two questions, of which terminals answer at least the first.
	// Whatever they still had to say comes before the answers.
	fence      = "\x1b[c\x1b[5n"
	fenceEnd   = "\x1b[0n"
	fenceLimit = time.Second
	fenceQuiet = 50 * time.Millisecond // after what may be the first answer

	writeLimit = 2 * time.Second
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
func (t *Terminal) Take(setup string) (err error) {
	if t.saved != nil {
		return nil
	}
	if t.saved, err = term.MakeRaw(t.fd); err != nil {
		return err
	}
	return t.use(func(d *Device) error { return d.WriteWithin([]byte(setup), writeLimit) })
}

// Restore writes Reset, swallows the replies and reports still on their way,
// and leaves raw mode. Nothing else may be using the terminal. A terminal that
// is gone or stalled is given up on, so there is no error to act on.
func (t *Terminal) Restore() {
	if t.saved == nil {
		return
	}
	_ = t.use(func(d *Device) error {
		if err := d.WriteWithin([]byte(Reset+fence), writeLimit); err != nil {
			return err
		}
		return swallowToFence(d)
	})
	_ = term.Restore(t.fd, t.saved)
	t.saved = nil
}

func swallowToFence(d *Device) error {
	var seen []byte
	buffer := make([]byte, 4096)
	for deadline := time.Now().Add(fenceLimit); !bytes.Contains(seen, []byte(fenceEnd)); {
		wait := time.Until(deadline)
		if bytes.Contains(seen, []byte("\x1b[?")) && bytes.HasSuffix(seen, []byte("c")) {
			wait = min(wait, fenceQuiet)
		}
		n, err := d.ReadWithin(buffer, max(wait, 0))
		if n == 0 || wait <= 0 {
			return err
		}
		seen = append(seen[max(0, len(seen)-64):], buffer[:n]...)
	}
	return nil
}

// Device opens the terminal for this process to read and draw on. Done closes it.
func (t *Terminal) Device() (d *Device, done func(), err error) {
	fd, err := t.reopen()
	shared := err != nil
	if shared {
		if fd, err = unix.FcntlInt(uintptr(t.fd), unix.F_DUPFD_CLOEXEC, 0); err != nil {
			return nil, nil, err
		}
	}
	if d, err = NewDevice(fd); err != nil {
		return nil, nil, err
	}
	return d, func() {
		if shared {
			_ = unix.SetNonblock(fd, false) // the shell has the same flags
		}
		_ = d.Close()
	}, nil
}

func (t *Terminal) use(fn func(*Device) error) error {
	d, done, err := t.Device()
	if err != nil {
		return err
	}
	defer done()
	return fn(d)
}

// reopen opens the terminal by name, for a descriptor whose flags are not the
// shell's. That is refused after su, for one.
func (t *Terminal) reopen() (int, error) {
	path, err := pathOf(t.fd)
	if err != nil {
		return -1, err
	}
	return unix.Open(path, unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
}
