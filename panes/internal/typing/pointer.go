package typing

import (
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// hasPointer reports whether arrow keys have a visible effect on a dialog.
func hasPointer(d *agent.Dialog) bool {
	return d != nil && d.Highlighted >= 0 && (len(d.Choices) > 1 || d.Pointer() > 1 || d.Cut)
}

// mayBeAtEnd reports whether there may be no row below the pointer, though there is one above.
func mayBeAtEnd(d *agent.Dialog) bool {
	return d.Highlighted == len(d.Choices)-1 && (d.Highlighted > 0 || d.Pointer() > 1)
}

// arrows names the keys that move a dialog's pointer to the next choice and to the one before.
func arrows(d *agent.Dialog) (next, previous string) {
	if d.Across {
		return "Right", "Left"
	}
	return "Down", "Up"
}

// arrow presses an arrow key, and reports whether this dialog's pointer moved.
func (k *Keyboard) arrow(name string) bool {
	g := &k.guard
	before := g.dialog.Pointer()
	serial := g.dialogs
	same := func() bool { return g.dialog != nil && g.dialogs == serial }
	g.nudge()
	k.do(step{
		press:  chord(name),
		expect: func() bool { return !same() || g.dialog.Pointer() != before },
		within: echoTimeout,
	})
	return same() && g.dialog.Pointer() != before
}

// awaitHearing returns once no dialog is so new that it ignores keys.
func (k *Keyboard) awaitHearing() {
	for k.scene.atDialog() || k.scene.Question != nil {
		hearsAt := k.guard.dialogAt.Add(k.Keys.Deaf)
		if !k.scene.Now.Before(hearsAt) {
			return
		}
		k.pauseUntil(hearsAt)
	}
}

// testDialog moves the pointer away and back. If it reports true, the agent has
// read every earlier key, and the dialog on the screen is the one that it has open.
func (k *Keyboard) testDialog() bool {
	g := &k.guard
	k.awaitHearing()
	// A move by somebody else's key can pass for that of an arrow here, which is then still out.
	if g.unseenMoves > 0 {
		defer func() { g.strayArrow = true }()
	}
	for echoes := g.echoes; g.echoes == echoes; {
		if !hasPointer(g.dialog) {
			return false
		}
		away, back := arrows(g.dialog)
		if mayBeAtEnd(g.dialog) {
			away, back = back, away
		}
		serial := g.dialogs
		if !k.arrow(away) {
			k.undoArrow(back, serial)
			return false
		}
		if !k.arrow(back) {
			return false
		}
	}
	return true
}

// undoArrow makes up for an arrow that did not move the pointer it was meant
// for, so that no pointer is left on an option that somebody does not expect.
func (k *Keyboard) undoArrow(back string, serial int) {
	g := &k.guard
	if g.dialogs == serial { // the agent has yet to read it
		g.unseenMoves = min(g.unseenMoves+2, maxUnseenMoves)
		// The next job's arrow must not share a frame with this one, or neither would show.
		k.press(chord(back)...)
		k.pauseUntil(k.scene.Now.Add(redrawWait))
		return
	}
	g.unproven = true
	g.strayArrow = true
	onSecondRow := func() bool { return g.dialog != nil && (g.dialog.Highlighted == 1 || g.dialog.Pointer() == 2) }
	if g.dialog != nil && k.await(redrawWait, onSecondRow) { // the next dialog got it
		_, previous := arrows(g.dialog)
		k.arrow(previous)
	}
}

// pointAt moves the pointer to a row.
func (k *Keyboard) pointAt(row int) error {
	for range 2 * len(k.guard.dialog.Choices) {
		dialog := k.guard.dialog
		if row < 0 {
			break
		}
		if dialog.Highlighted == row {
			return nil
		}
		key, previous := arrows(dialog)
		if dialog.Highlighted > row {
			key = previous
		}
		if !k.arrow(key) {
			break
		}
	}
	return api.Errorf(api.CodeFailed, "cannot reach that option in pane %s, so nothing was answered; answer it there", k.pane)
}

// RecheckAt is when [Keyboard.Recheck] is due, or zero.
func (k *Keyboard) RecheckAt() time.Time {
	a := k.guard.answering
	if a == nil || a.rechecked || !k.scene.atDialog() || !hasPointer(k.scene.Dialog) {
		return time.Time{}
	}
	return a.at.Add(recheckDelay)
}

// RecheckSoon asks for another test, since somebody is waiting for the dialog.
func (k *Keyboard) RecheckSoon() {
	if a := k.guard.answering; a != nil {
		a.rechecked = false
	}
}

// Recheck tests a dialog that has stayed on the screen after a committing key.
// If it responds, it is a new question: the key did nothing, or its twin has followed.
func (k *Keyboard) Recheck() *Job {
	k.guard.answering.rechecked = true
	return k.start(func() error {
		k.testDialog()
		return nil
	})
}
