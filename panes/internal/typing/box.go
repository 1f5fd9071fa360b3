package typing

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

const (
	// mark is pasted and deleted again to test the input box. A dialog ignores
	// a paste, and no agent gives this character a meaning.
	mark = "~"
	// redrawWait is how long clearing or repainting gets to change the box.
	redrawWait = 500 * time.Millisecond
)

// Obstacle says what on the screen keeps a prompt from an agent, or is "".
func (k *Keyboard) Obstacle() api.NullString {
	switch box := k.scene.Box; {
	case box == nil, k.agent.WhyNoPrompts() != "":
		return api.HeldByScreen
	case box.Draft == "":
		return ""
	case box.Draft == k.realDraft, k.guard.drafted && !box.AtStart:
		return api.HeldByDraft
	}
	return "" // it may be ours, a suggestion or stray output, which the job finds out
}

// emptyBox returns once the box is known to hold nobody's text.
func (k *Keyboard) emptyBox(p Prompt) error {
	if err := CheckAgent(k.agent); err != nil {
		return err
	}
	// Keys that delete cannot be taken back, so the screen must be up to date. But
	// a box whose end is out of sight would not show the test.
	if k.holdsLeftover() && k.guard.unproven && !k.scene.Box.Clipped {
		if _, err := k.testBox(); err != nil {
			return err
		}
	}
	if k.holdsLeftover() {
		k.clearBox()
	}
	if k.mayBegin(p) && k.draft() != "" {
		k.repaint(p)
	}
	if !k.mayBegin(p) {
		return ErrLater
	}
	if k.draft() == "" && !k.guard.unproven {
		return nil
	}
	// Typing replaces a suggestion, and joins a draft.
	shown, err := k.testBox()
	if err != nil {
		return err
	}
	if strings.TrimSpace(shown) == mark {
		return nil
	}
	if k.holdsLeftover() { // it came back while the box was tested
		return ErrLater
	}
	k.realDraft = k.draft()
	return ErrLater
}

func (k *Keyboard) draft() string {
	if k.scene.Box == nil {
		return ""
	}
	return k.scene.Box.Draft
}

// holdsLeftover reports whether all that the box shows is text of hailmux's own.
func (k *Keyboard) holdsLeftover() bool { return k.isLeftover(k.scene.Box) }

func (k *Keyboard) isLeftover(box *agent.Box) bool {
	if box == nil || box.Draft == "" || k.guard.drafted {
		return false
	}
	unmarked := strings.TrimRight(box.Draft, mark) // A crash can come in the middle of a test.
	if unmarked == "" {
		return true
	}
	return k.Leftover != "" && (shows(k.Keys, box, k.Leftover) || strings.Contains(skeleton(k.Leftover), skeleton(unmarked)))
}

// clearBox deletes line after line. Ctrl+C would be quicker, but it quits an
// agent that gets it twice or in an empty box, and nobody can know that it will not.
func (k *Keyboard) clearBox() {
	if !k.enterInsertMode() {
		return
	}
	k.press(chord("End")...)
	for end := k.scene.Now.Add(echoTimeout); k.scene.atBox() && k.draft() != "" && k.scene.Now.Before(end); {
		before := *k.scene.Box
		rows := strings.Count(before.Draft, "\n") + 1
		changed := k.do(step{
			press:  slices.Repeat(chord(k.Keys.ClearLine), 2*rows), // a row's text, then its line break
			expect: func() bool { return k.draft() != before.Draft },
			within: redrawWait,
		})
		if !changed && !before.Scrolled {
			break
		}
	}
	k.guard.unproven = true
}

// repaint removes what another writer has printed over the box.
func (k *Keyboard) repaint(p Prompt) {
	before := k.draft()
	k.out.Repaint = true
	k.await(redrawWait, func() bool { return k.scene.Box != nil && k.draft() != before })
	k.await(redrawWait, func() bool { return k.mayBegin(p) })
}

// testBox pastes the mark and deletes it again. It returns what the box showed
// in between, which is provably newer than every earlier key.
func (k *Keyboard) testBox() (shown string, err error) {
	if err := CheckAgent(k.agent); err != nil {
		return "", err
	}
	if !k.enterInsertMode() {
		return "", ErrLater
	}
	before := k.draft()
	echoed := func() bool {
		replacedSuggestion := k.draft() == mark && before != mark
		return strings.Count(k.draft(), mark) > strings.Count(before, mark) || replacedSuggestion
	}
	k.do(step{
		press:  []engine.Input{engine.Paste(mark)},
		expect: func() bool { return echoed() || k.scene.atDialog() },
		within: echoTimeout,
	})
	if !echoed() || k.inNormalMode() {
		k.Leftover += mark
		if k.scene.atDialog() || echoed() {
			return "", ErrLater
		}
		return "", k.unconfirmed("the agent's input box does not respond")
	}
	shown = k.draft()
	k.do(step{
		press:  chord("BSpace"),
		expect: func() bool { return k.scene.Box != nil && k.draft() != shown || k.scene.atDialog() },
		within: echoTimeout,
	})
	k.guard.unproven = false
	k.guard.escaped = false
	k.guard.blind.forget()
	return shown, nil
}

func (k *Keyboard) inNormalMode() bool {
	return k.modal && k.scene.Box != nil && k.scene.Box.Editing != agent.Inserting
}

// enterInsertMode lets keys delete text in a box with vi keys, and reports
// whether the box is still there.
func (k *Keyboard) enterInsertMode() bool {
	if !k.inNormalMode() {
		return k.scene.Box != nil
	}
	before := k.draft()
	k.do(step{
		press:  chord("i"),
		expect: func() bool { return !k.inNormalMode() || k.draft() != before },
		within: echoTimeout,
	})
	if typed := k.draft(); k.inNormalMode() && typed != before { // the user has turned the vi keys off
		k.modal = false
		k.do(step{press: chord("BSpace"), expect: func() bool { return k.draft() != typed }, within: echoTimeout})
	}
	return k.scene.Box != nil && !k.inNormalMode()
}

// RestoreDraft brings back the draft that an answer put aside.
func (k *Keyboard) RestoreDraft() *Job {
	return k.start(func() error {
		// In a box that has text, the same key puts that aside, and the draft is gone.
		if k.guard.unproven {
			if _, err := k.testBox(); err != nil {
				k.Stashed = errors.Is(err, ErrLater) // A box that does not respond is not tested again and again.
				return nil
			}
		}
		if !k.CanRestoreDraft() {
			return nil
		}
		k.Stashed = false
		k.guard.drafted = true
		k.do(step{press: chord(k.Keys.Restore), expect: func() bool { return k.draft() != "" }, within: echoTimeout})
		return nil
	})
}

// CanRestoreDraft reports whether a draft is put aside, and the box has room for it.
func (k *Keyboard) CanRestoreDraft() bool {
	return k.Stashed && k.scene.atBox() && k.draft() == ""
}
