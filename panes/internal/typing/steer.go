package typing

import (
	"time"

	"github.com/hailmux/hailmux/engine"
)

// maxRenewals bounds the tests of the box before one key that steers.
const maxRenewals = 3

// Steerable reports whether a prompt would go to the running turn.
func (s Scene) Steerable() bool { return s.atBox() && s.InTurn && !s.Ending }

// mayBegin reports whether the box is there for a prompt.
func (k *Keyboard) mayBegin(p Prompt) bool {
	return k.scene.Resting() || p.Steers() && k.scene.atBox() && k.scene.InTurn
}

// mayGoOn is mayBegin for a prompt that is in the box. In a turn a dialog can come at any time.
// One that the text has folded takes no key, and could not be answered if the text stayed.
func (k *Keyboard) mayGoOn(p Prompt) bool {
	staysFolded := k.scene.Box != nil && !k.scene.atDialog() && k.Keys.DialogDelay == 0
	return k.mayBegin(p) || p.Steers() && staysFolded && k.scene.InTurn
}

// isCovered reports whether a dialog has come between a prompt and the box.
func (k *Keyboard) isCovered(p Prompt) bool {
	if p.Steers() {
		return k.scene.atDialog()
	}
	return k.scene.Dialog != nil
}

// steerKey returns the key for the running turn, or nil if a dialog might get it.
// An agent that holds its dialogs back after a key opens none for that long after
// echoed, which is when a key was pressed whose effect the box has shown.
func (k *Keyboard) steerKey(p Prompt, echoed time.Time) []engine.Input {
	delay := k.Keys.DialogDelay
	for renewals := 0; delay > 0 && k.scene.Now.Sub(echoed) > delay/2; renewals++ {
		echoed = k.scene.Now
		if renewals == maxRenewals {
			return nil
		}
		if _, err := k.testBox(); err != nil || !k.mayGoOn(p) || !k.inBox(p) {
			return nil
		}
	}
	return chord(k.Keys.Steer)
}
