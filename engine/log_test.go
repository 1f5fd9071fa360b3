package engine

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	gapMark    = "[hailmux: output may be missing here]"
	loggedPID  = 7
	loggedCols = 40
)

// logged is a terminal that keeps a log of a program that the test plays.
type logged struct {
	*Terminal
	t       *testing.T
	pty     *PTY
	tty     *os.File
	path    string
	printed uint64
	failed  chan error
}

func newLogged(t *testing.T, scrollback int) *logged {
	l := &logged{Terminal: New(loggedCols, 5, scrollback), t: t, path: filepath.Join(t.TempDir(), "log")}
	l.failed = make(chan error, 10)
	l.KeepLog(LogOptions{Path: l.path, Process: loggedPID, Failed: func(err error) { l.failed <- err }})
	master, tty := openPTY(t)
	l.tty = tty
	l.pty = pump(t, master, l.Terminal)
	return l
}

// print returns when the terminal has taken the output.
func (l *logged) print(output string) {
	l.printed += uint64(must(l.tty.WriteString(output)))
	for began := time.Now(); ; time.Sleep(100 * time.Microsecond) {
		if _, now := l.cloneAtPosition(); now.Position.Bytes == l.printed {
			return
		}
		if time.Since(began) > waitLimit {
			l.t.Fatalf("%q never arrived", output)
		}
	}
}

// rebuilt returns what the next server would make of a checkpoint and the log.
func (l *logged) rebuilt(c Checkpoint, modes []byte) *Terminal {
	next := New(2, 1, l.scrollback)
	next.Apply(c.Update)
	events, replies := heard(next), sent(next)
	must(next.Replay(l.path, loggedPID, *c.Position, modes))
	equal(l.t, len(*events)+replies.Len(), 0)
	return next
}

func TestACheckpointAndTheLogRebuildTheTerminalSilently(t *testing.T) {
	pieces := []string{
		"some text ", "a line that is long enough to wrap at most widths", "\r\n", "漢字", "\xe6\xbc", "\x1b[3", "1m", "\x1b[2A", "\x1b[30G",
		"\x1b[K", "\x1b[2;4r", "\x1b[?1049h", "\x1b[?1049l", "\x1b[?2004h", "\a", "\x1b[c", "\x1b]2;title\a", "\x1b]52;c;aGk=\a", "\x1b]7501;state=idle\a",
	}
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		l := newLogged(t, 1000)
		checkpoint := Checkpoint{Update: Update{Snapshot: true}, Position: &Position{}}
		for step := range 60 {
			if random.IntN(5) == 0 {
				_ = l.pty.Resize(10+random.IntN(50), 2+random.IntN(8))
			}
			if step == int(seed)*4 {
				checkpoint = l.Checkpoint()
			}
			l.print(pieces[random.IntN(len(pieces))])
		}
		l.print("the pump has now") // It logs a resize before the next read that it begins.
		l.print(" logged every size")
		equal(t, describe(t, l.rebuilt(checkpoint, nil)), describe(t, l.Terminal))
	}
}

func TestACheckpointIsNeededOnlyWhenTheLogRunsShort(t *testing.T) {
	l := newLogged(t, 0)
	l.print(strings.Repeat("x", minLogBytes/2))
	equal(t, l.NeedsCheckpoint(), false)
	l.print("x")
	equal(t, l.NeedsCheckpoint(), true)
	l.Checkpoint().MarkStored()
	equal(t, l.NeedsCheckpoint(), false)
	for i := range maxReplayedResizes + 1 {
		_ = l.pty.Resize(10+i, 5)
	}
	equal(t, l.NeedsCheckpoint(), true)
}

func TestALapIsOutputThatFillsTheLog(t *testing.T) {
	l := newLogged(t, 0)
	l.print(strings.Repeat("x", minLogBytes-1))
	equal(t, l.LogLaps(), 0)
	l.print("x")
	equal(t, l.LogLaps(), 1)
}

func TestAFloodThatOverrunsTheLogLeavesAMarkAndItsEnd(t *testing.T) {
	l := newLogged(t, 4000)
	l.print("test_login ... ")
	checkpoint := l.Checkpoint()
	var flood strings.Builder
	flood.WriteString("FAILED\r\n\x1b[?2004h")
	for i := range 2000 {
		fmt.Fprintf(&flood, "line %s%d\r\n", strings.Repeat("\x1b[m", 300), i)
	}
	l.print(flood.String())

	next := l.rebuilt(checkpoint, l.ModesSnapshot())

	lines := strings.Split(strings.TrimSpace(next.Text(TextOptions{Scrollback: true})), "\n")
	equal(t, lines[0]+"|"+lines[1], "test_login ...|"+gapMark)
	kept := lines[2:]
	equal(t, len(kept) > 1000, true)
	for i, line := range kept {
		equal(t, line, fmt.Sprint("line ", 2000-len(kept)+i))
	}
	equal(t, next.Modes(), l.Modes())
}

func TestMoreResizesThanTheLogHoldsLeaveAMark(t *testing.T) {
	l := newLogged(t, 100)
	checkpoint := l.Checkpoint()
	for i := range 300 {
		_ = l.pty.Resize(loggedCols+1+i, 5)
	}
	l.print("all ")
	l.print("here")
	equal(t, picture(l.rebuilt(checkpoint, nil)), gapMark+"|all here")
}

func TestOutputGoesOnWhenTheLogFails(t *testing.T) {
	l := newLogged(t, 100)
	l.print("before ")
	if err := os.Truncate(l.path, 0); err != nil { // The next use raises SIGBUS, as on a full disk.
		t.Fatal(err)
	}
	l.tty.WriteString("during\r\n")
	select {
	case <-l.failed:
	case <-time.After(waitLimit):
		t.Fatal("no failure was reported")
	}
	l.tty.WriteString("after")
	await(t, l.Terminal, "after")

	l.Checkpoint().MarkStored()
	equal(t, l.NeedsCheckpoint(), true)
	_, err := os.Stat(l.path)
	equal(t, os.IsNotExist(err), true)
}

func TestTheMarkOfAGapJoinsNothing(t *testing.T) {
	for before, want := range map[string]string{
		"":                           gapMark + "|next",
		"one\r\n":                    "one|" + gapMark + "|next",
		"one\x1b]2;unfinished":       "one|" + gapMark + "|next",
		"one\r\ntwo\r\nthree\x1b[H":  "one|two|=three|" + gapMark + "|next",
		"one\r\ntwo\x1b[1;2r\x1b(0":  "one|=two|" + gapMark + "|next",
		"one\r\ntwo\x1b[?1049hthree": "one|=two|" + gapMark + "|next",
	} {
		term := guarded(t, written(loggedCols, 3, before))
		term.MarkGap(nil)
		if term.Modes().AltScreen {
			equal(t, strings.TrimSpace(term.Text(TextOptions{})), "three")
			write(term, "\x1b[?1049l")
		}
		write(term, "next")
		equal(t, picture(term), want)
	}
}
