package engine

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
)

// mirror applies a follower's updates until ctx ends, and counts the snapshots.
func mirror(ctx context.Context, f *Follower, to *Terminal) (snapshots int) {
	for {
		u, err := f.Next(ctx)
		if err != nil {
			return snapshots
		}
		if to.Apply(u); u.Snapshot {
			snapshots++
		}
	}
}

func TestAFollowerKeepsACopyEqual(t *testing.T) {
	seeds(t, 100, func(r *rand.Rand) {
		term, other := guarded(t, written(9, 4, anyOutput(r, 30))), guarded(t, written(2, 2))
		ctx, cancel := context.WithCancel(t.Context())
		f := term.Follow()
		defer f.Close()
		var following sync.WaitGroup
		following.Go(func() { equal(t, mirror(ctx, f, other), 1) })
		for range 10 {
			write(term, anyOutput(r, 10))
			term.Resize(2+r.IntN(12), 1+r.IntN(6))
		}
		cancel()
		following.Wait()
		sameTerminal(t, other, term)
	})
}

func TestAFollowerThatFallsBehindStartsOver(t *testing.T) {
	term, other := written(20, 4, "first"), written(2, 2)
	f := term.Follow()
	defer f.Close()
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	mirror(ended, f, other)
	write(term, strings.Repeat("\rbusy", maxBacklog/4), "\r\nlast")
	equal(t, mirror(ended, f, other), 1)
	equal(t, picture(other), "busyt|last")
}

func TestRestoringIsSilent(t *testing.T) {
	term := written(10, 3)
	events, replies := heard(term), sent(term)
	term.Apply(Update{Snapshot: true, Cols: 8, Rows: 2, Data: []byte("a\a\x1b]2;t\a\x1b[c\x1b[?2004h")})
	write(term, "b")
	equal(t, picture(term)+term.Title(), "abt")
	term.MarkGap(written(8, 2, "\x1b[?1004h").ModesSnapshot())
	equal(t, len(*events)+replies.Len(), 0)
}

func TestAModesSnapshotSetsAnyTerminalsModes(t *testing.T) {
	seeds(t, 300, func(r *rand.Rand) {
		term, other := written(9, 4, anyOutput(r, 60)), written(9, 4, anyOutput(r, 60))
		other.MarkGap(term.ModesSnapshot())
		equal(t, other.Modes(), term.Modes())
	})
}

func TestCallbacksComeInOrderUntilStopped(t *testing.T) {
	term := written(10, 3)
	var log []string
	stops := []func(){
		term.Watch(func() { log = append(log, "shows "+picture(term)) }),
		term.Listen(func(e Event) { log = append(log, "title "+e.Text) }),
		term.Tap(func(u Update) { log = append(log, fmt.Sprintf("tap %d %d", u.Cols, len(u.Data))) }),
	}
	write(term, "a\x1b]2;t\a")
	term.Resize(10, 3)
	term.Resize(9, 3)
	for _, stop := range stops {
		stop()
	}
	write(term, "b\a")
	equal(t, strings.Join(log, ", "), "tap 0 7, title t, shows a, tap 9 0, shows a")
}

// breakEmulator damages the screen as a fault in the emulator might, so that
// printing in the first column panics.
func breakEmulator(term *Terminal) {
	write(term, "\r漢\r")
	term.Read(func(s Screen) {
		cells := s.Row(s.Cursor.Y).Cells
		cells[0] = cells[1]
	})
}

func TestAPanicCostsOnlyTheScreen(t *testing.T) {
	term := written(40, 2, "kept\r\n\n\x1b[?2004h\x1b[>5u")
	modes, events := term.Modes(), heard(term)
	breakEmulator(term)
	write(term, "x", "again")
	equal(t, picture(term), "kept|="+gapMark+"|again")
	equal(t, term.Modes(), modes)
	if len(*events) != 1 || (*events)[0].Kind != EventCrash || !strings.Contains((*events)[0].Text, "index out of range") {
		t.Errorf("events: %v", *events)
	}
}
