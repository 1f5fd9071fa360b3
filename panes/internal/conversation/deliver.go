package conversation

import (
	"math"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
)

const (
	// maxEnters is the first Enter and two more for one that was swallowed.
	maxEnters = 3
	// obstacleTime is how long a draft, or a hidden box, must last to hold the queue.
	obstacleTime = 500 * time.Millisecond
	// lastWait is how long a prompt that no key can help may still be confirmed.
	lastWait = 8 * time.Second
	// commandTime is how long a command gets to start a turn before it counts as done without one.
	commandTime = 700 * time.Millisecond
)

// deliver takes the next prompt as far as it can go now. A prompt is pasted only
// into an empty box, only after that is saved, and never again once Enter was pressed.
func (t *typist) deliver() {
	var next *turn
	var typed, stuck bool
	if !t.clearWay() {
		return
	}
	t.exclusively(func() {
		t.c.locked(func() {
			next = t.c.Ledger.next()
			typed = next != nil && next.State == api.TurnSending
		})
		stuck = next != nil && (typed || t.emptyBox() && t.paste(next)) && !t.submit(next)
	})
	if stuck {
		t.giveUp(next)
	} else if next != nil && t.obstruction(t.look()) != "" {
		t.c.watchers.Notify() // it came between, and the status may not show it
	}
}

// clearWay waits out whatever on the screen keeps the next prompt back, and reports
// whether there was nothing. What goes at once was only a screen behind its hooks.
func (t *typist) clearWay() bool {
	obstacle := t.obstruction(t.look())
	if obstacle == "" {
		return true
	}
	changed := func(s scene) bool { return t.obstruction(s) != obstacle }
	if _, gone := t.until(obstacleTime, changed); !gone {
		t.c.update(func() { t.obstacle = obstacle })
		t.until(math.MaxInt64, changed)
	}
	t.c.update(func() { t.obstacle = "" })
	return false
}

func (t *typist) obstruction(s scene) (obstacle api.NullString) {
	t.c.locked(func() {
		switch next := t.c.Ledger.next(); {
		case next == nil, !s.Ready:
		case !s.atBox():
			obstacle = api.HeldByScreen
		case next.State == api.TurnQueued && s.Box.Draft != "" && !shows(t.keys, s.Box.Draft, t.c.Ledger.Leftover):
			obstacle = api.HeldByDraft
		}
	})
	return obstacle
}

// emptyBox reports whether the agent rests at an empty box, once any leftover of ours is out of it.
func (t *typist) emptyBox() bool {
	var leftover string
	var interrupted time.Time
	t.c.locked(func() { leftover, interrupted = t.c.Ledger.Leftover, t.interrupted })
	// An interrupted prompt either comes back into the box, or is marked on the screen.
	now, _ := t.until(retryTime-time.Since(interrupted), func(s scene) bool { return s.Interrupted || s.Draft != "" })
	if now.resting() && shows(t.keys, now.Box.Draft, leftover) {
		t.press(t.keys.Clear)
		now, _ = t.until(patience, func(s scene) bool { return !s.atBox() || s.Box.Draft == "" })
		t.c.update(func() { t.c.Ledger.Leftover = "" }) // a second press could quit
	}
	return now.resting() && now.Box.Draft == ""
}

// paste reports whether the prompt got as far as the box.
func (t *typist) paste(next *turn) bool {
	var sent turn
	var leftover string
	t.c.update(func() {
		if t.c.Ledger.next() == next {
			next.State, next.From = api.TurnSending, time.Now()
			sent, leftover = *next, t.c.Ledger.Leftover
		}
	})
	if sent.Text == "" {
		return false
	}
	t.c.persist()
	if now := t.look(); !now.resting() || now.Box.Draft != "" { // saving took time
		t.c.update(next.requeue)
		return false
	}
	for _, piece := range t.adapter.Pastes(sent.Text, sent.Command) {
		t.send(engine.Paste(piece))
	}
	joined := func(s scene) bool {
		return leftover != "" && !sent.inBox(t.keys, s.Box) && shows(t.keys, s.Draft, leftover+sent.Text)
	}
	now, _ := t.until(patience, func(s scene) bool { return s.Dialog != nil || sent.inBox(t.keys, s.Box) || joined(s) })
	if joined(now) { // the interrupted prompt came back late; both are ours to clear
		t.c.update(func() { t.c.Ledger.Leftover = leftover + sent.Text; next.requeue() })
		return false
	}
	t.dropped = now.Dialog != nil
	return true
}

func (t *turn) requeue() {
	if t.State == api.TurnSending {
		t.State = api.TurnQueued
	}
}

// submit presses Enter while the box shows the prompt, until the agent confirms it.
// It reports false when no key can help. After a dialog or another turn has
// come between, it is called again.
func (t *typist) submit(next *turn) bool {
	var warm time.Time
	t.c.locked(func() { warm = t.firstReady.Add(t.keys.Warmup) })
	for t.pause(time.Until(warm)) {
		var sent turn
		t.c.locked(func() { sent = *next })
		now := t.look()
		switch {
		case sent.State != api.TurnSending, !now.resting():
			return true
		case now.Box.Draft == "" && sent.Enters == 0 && t.dropped:
			t.c.update(next.requeue) // a dialog ate the paste, and nothing was submitted
			return true
		case !sent.inBox(t.keys, now.Box), sent.Enters >= maxEnters:
			return false
		}
		t.c.locked(func() { next.Enters++ })
		t.press(t.keys.Submit)
		if sent.Command {
			t.awaitCommand(next)
		} else {
			t.until(retryTime, t.moved(next))
		}
	}
	return true
}

// moved is true once the agent has confirmed a prompt or is otherwise engaged.
func (t *typist) moved(next *turn) func(scene) bool {
	return func(s scene) (moved bool) {
		t.c.locked(func() { moved = next.State != api.TurnSending })
		return moved || s.Question != nil || s.State == api.StateExited
	}
}

// awaitCommand ends a command that left the box and started no turn, as most do.
func (t *typist) awaitCommand(next *turn) {
	var sent turn
	t.c.locked(func() { sent = *next })
	if _, taken := t.until(retryTime, func(s scene) bool { return !sent.inBox(t.keys, s.Box) }); !taken {
		return
	}
	now, _ := t.until(commandTime, func(s scene) bool { return s.InTurn || s.State == api.StateExited })
	t.c.update(func() {
		if next.State == api.TurnSending && !now.InTurn && t.ctx.Err() == nil {
			next.SessionID = api.NullString(now.Session)
			t.c.Ledger.start(next, next.From)
			t.c.Ledger.end(next, api.TurnDone, time.Now())
		}
	})
}

// giveUp fails a prompt that the agent has not confirmed, after a last wait for that.
func (t *typist) giveUp(next *turn) {
	if now, moved := t.until(lastWait, t.moved(next)); moved || now.InTurn || t.ctx.Err() != nil {
		return
	}
	t.c.update(func() {
		if next.State == api.TurnSending {
			next.Error = &api.Failure{Kind: api.FailureOther, Text: "the agent did not confirm the prompt, and it is not sent again; see `hailmux read " + t.c.cfg.Pane + "`"}
			t.c.Ledger.end(next, api.TurnFailed, time.Now())
		}
	})
}
