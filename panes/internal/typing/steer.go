package typing

// Steerable reports whether a prompt would go to the running turn.
func (s Scene) Steerable() bool { return s.atBox() && s.InTurn && !s.Ending }

// mayBegin reports whether the box is there for a prompt.
func (k *Keyboard) mayBegin(p Prompt) bool {
	return k.scene.Resting() || p.Steers() && k.scene.atBox() && k.scene.InTurn
}

// mayGoOn is mayBegin for a prompt that is in the box. In a turn a dialog can come at any time.
// One that the text has folded takes no key, and could not be answered if the text stayed.
func (k *Keyboard) mayGoOn(p Prompt) bool {
	staysFolded := k.scene.Box != nil && !k.scene.atDialog() && !k.Keys.AsksAside
	return k.mayBegin(p) || p.Steers() && staysFolded && k.scene.InTurn
}

// isCovered reports whether a dialog has come between a prompt and the box.
func (k *Keyboard) isCovered(p Prompt) bool {
	if p.Steers() {
		return k.scene.atDialog()
	}
	return k.scene.Dialog != nil
}
