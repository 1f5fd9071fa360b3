package typing

import (
	"errors"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

const (
	// turnStartWait is how long after a turn shows the agent may still lose an interrupt.
	turnStartWait = 2 * time.Second
	// othersKeyWait is how long somebody else's key gets to end the turn.
	othersKeyWait = time.Second
	// maxLayers is how many things Esc may close first: a picker or an opened question, and insert mode.
	maxLayers = 2
)

// Turn is the turn that an interrupt is for.
type Turn struct {
	Began time.Time
	// Taken reports whether the agent has said that the turn runs.
	Taken func() bool
	// Over reports whether it has ended, even if another has followed.
	Over func() bool
	// Asks reports whether a hook has tied the open question to this very turn.
	Asks func() bool
}

// Interrupt ends a turn. Its key is pressed only during that turn, and never
// while an earlier one may be unread: at rest, two of them open a menu.
func (k *Keyboard) Interrupt(turn Turn) *Job {
	return k.start(func() error { return k.interrupt(turn) })
}

func (k *Keyboard) interrupt(turn Turn) error {
	if len(chord(k.Keys.Interrupt)) == 0 {
		return api.Errorf(api.CodeRefused, "%s has no key that interrupts a turn", k.agent.Label)
	}
	// An agent can report work before it has a turn to stop. A key just then
	// is lost, and can use up the only one that it heeds in that turn.
	k.await(turn.Began.Add(turnStartWait).Sub(k.scene.Now), func() bool {
		return turn.Taken() || turn.Over() || k.scene.Question != nil
	})
	for range maxLayers + 1 {
		if err := k.awaitEarlierKeys(turn); err != nil {
			return err
		}
		k.awaitHearing()
		k.await(echoTimeout, func() bool { return turn.Over() || !k.scene.Ending })
		if turn.Over() {
			break
		}
		if needsAnother := k.escape(turn); !needsAnother {
			break
		}
	}
	if turn.Over() {
		return nil
	}
	return k.unconfirmed("the agent did not confirm the interrupt, and it is not repeated")
}

// awaitEarlierKeys returns nil once the turn is over, or a key would reach it.
func (k *Keyboard) awaitEarlierKeys(turn Turn) error {
	g := &k.guard
	// A panel or a side chat would take the key for itself.
	uncovered := func() bool { return k.scene.Box != nil || k.scene.Dialog != nil || k.needsNoBox() }
	if !k.await(othersKeyWait, func() bool { return turn.Over() || uncovered() }) {
		return api.Errorf(api.CodeRefused, "something covers the agent's input box, and would get the interrupt; close it in pane %s", k.pane)
	}
	noKeyIsOut := func() bool { return !g.escaped && g.answering == nil }
	isSettled := k.await(othersKeyWait, func() bool { return turn.Over() || noKeyIsOut() })
	hasNothingToTest := k.needsNoBox() && k.scene.Box == nil && (k.scene.Dialog == nil || k.readyAt.IsZero())
	if isSettled || hasNothingToTest {
		return nil
	}
	for range maxLayers { // the dialog may close, or one may open, while it is tested
		err := k.testScreen()
		if err == nil || turn.Over() {
			// The agent has read the earlier key, and may be acting on it.
			k.await(redrawWait, turn.Over)
			return nil
		}
		if !errors.Is(err, ErrLater) {
			break
		}
	}
	return k.unconfirmed("the agent has not read an earlier key, so the interrupt was not sent")
}

// testScreen tests the dialog, or else the input box. If it returns nil, the agent has read every earlier key.
func (k *Keyboard) testScreen() error {
	if !k.scene.atDialog() {
		_, err := k.testBox()
		return err
	}
	if responds := k.testDialog(); !responds {
		return ErrLater
	}
	return nil
}

// needsNoBox reports whether a screen without the input box is no sign that something covers it.
func (k *Keyboard) needsNoBox() bool { return k.readyAt.IsZero() || k.Keys.BoxHides }

// escape presses the key once. It reports whether that was seen to close
// something else, or to be ignored, so that the turn needs another.
func (k *Keyboard) escape(turn Turn) bool {
	g, before := &k.guard, k.scene
	key := chord(k.Keys.Interrupt)
	if before.atDialog() {
		key = chord("Escape")
		g.commit(before)
	}
	g.escaped = true
	g.unproven = true
	k.out.Signals = append(k.out.Signals, hookstore.Interrupt{})
	if key = k.pressAllButLast(key, turn); key == nil {
		return false
	}

	closedOther := func() bool {
		if k.scene.Box == nil || !cancels(key[0]) {
			return false
		}
		if before.atDialog() {
			folded := before.Dialog.Aside && k.scene.Dialog != nil && k.scene.Dialog.Folded
			closedMenu := before.Dialog.Kind == api.KindDialog && k.scene.Dialog == nil
			return folded || closedMenu
		}
		return before.Box != nil && before.Box.Editing == agent.Inserting && k.scene.Box.Editing != agent.Inserting
	}
	serial := g.dialogs
	metDeafDialog := func() bool { return k.Keys.Deaf > 0 && k.scene.atDialog() && g.dialogs != serial && turn.Asks() }
	k.do(step{press: key, expect: func() bool { return turn.Over() || closedOther() || metDeafDialog() }, within: echoTimeout})
	if !closedOther() && !metDeafDialog() {
		return false
	}
	if hasEnded := k.await(redrawWait, turn.Over); hasEnded {
		return false
	}
	if !closedOther() {
		// If the turn's dialog responds to a later key, the agent has read this one and ignored it.
		responds := k.testDialog()
		if !responds || !turn.Asks() {
			k.await(echoTimeout, turn.Over)
			return false
		}
	}
	g.escaped = false
	return true
}

// pressAllButLast is for an agent that wants a pause between the keys of an
// interrupt. It returns the keys that are left, or nil if the turn has ended.
func (k *Keyboard) pressAllButLast(keys []engine.Input, turn Turn) []engine.Input {
	for ; k.Keys.InterruptPause > 0 && len(keys) > 1; keys = keys[1:] {
		if k.do(step{press: keys[:1], expect: turn.Over, within: k.Keys.InterruptPause}) {
			return nil
		}
	}
	return keys
}
