package typing

import "github.com/hailmux/hailmux/engine"

// blindKeys are other people's keys for the input box that the agent has not
// been seen to read. A dialog that opens first would take them for its answer.
type blindKeys struct {
	enters int
	text   string // what was typed after the last Enter, and has not shown
	draft  string // what the box showed before that
	inTurn bool
	// submitted is set from a prompt of hailmux's until a turn starts.
	submitted bool
}

func (b *blindKeys) note(key engine.Input) {
	if IsEnter(key) {
		b.enters++
		b.text = ""
	} else {
		b.text += textOf(key)
	}
}

// see takes the start of a turn as the effect of one Enter, unless it is that of hailmux's prompt.
func (b *blindKeys) see(scene Scene) {
	if scene.InTurn && !b.inTurn {
		if !b.submitted {
			b.enters = max(b.enters-1, 0)
		}
		b.submitted = false
	}
	b.inTurn = scene.InTurn
	if scene.Box == nil {
		return
	}
	shown := skeleton(scene.Box.Draft)
	if shown != b.draft && shown == b.draft+skeleton(b.text) {
		b.text = ""
	}
	if b.text == "" {
		b.draft = shown
	}
}

func (b *blindKeys) areOut() bool { return b.enters > 0 || b.text != "" }

func (b *blindKeys) forget() {
	b.enters = 0
	b.text = ""
}
