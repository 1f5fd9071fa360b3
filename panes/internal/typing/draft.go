package typing

import "time"

// HoldsDraft reports whether the agent may have text of somebody's that is not
// sent. It presses no key, so only what looks like a suggestion in every way counts as none.
func (k *Keyboard) HoldsDraft(scene Scene) bool {
	g := &k.guard
	hasUnshownText := g.unproven && g.typedLast && g.blind.text != ""
	box := scene.Box
	if k.Stashed || hasUnshownText || box != nil && box.Stashed {
		return true
	}
	if box == nil || box.Draft == "" {
		return false
	}
	return !box.AtStart || g.drafted || box.Draft == k.realDraft
}

// HoldsOthersDraft is like HoldsDraft, but does not count a prompt of hailmux's own that an interrupt has put back.
func (k *Keyboard) HoldsOthersDraft(scene Scene) bool {
	if k.isLeftover(scene.Box) {
		box := *scene.Box
		box.Draft = ""
		scene.Box = &box
	}
	return k.HoldsDraft(scene)
}

// TouchedAt is when somebody else last pressed a key.
func (k *Keyboard) TouchedAt() time.Time { return k.guard.touchedAt }
