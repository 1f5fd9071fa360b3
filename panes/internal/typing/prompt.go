package typing

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
)

const (
	// strayWait is how long a paste may go unseen before stray output is suspected.
	strayWait = 2 * time.Second
	// swallowWait is how long a prompt may stay in the box after its submit key
	// before the box is tested.
	swallowWait = 3 * time.Second
	// maxSubmits is the first submit key, and two more for one that was provably swallowed.
	maxSubmits = 3
	// saveTimeout is how long a prompt waits for the disk.
	saveTimeout = time.Minute
)

// ErrLater says that a prompt was not submitted, and can be tried again once
// whatever came between is gone.
var ErrLater = errors.New("something came between")

// Prompt is a prompt on its way to the agent, as its queue sees it.
type Prompt interface {
	Text() (text string, command bool)
	// Images are the paths of those that go with it.
	Images() []string
	// Steers reports whether it is for the running turn, and so need not wait for the agent to rest.
	Steers() bool
	// MarkPasted and MarkSubmitted note what is about to happen, for a later server.
	// MarkPasted reports false if the prompt has been withdrawn.
	MarkPasted() bool
	MarkSubmitted()
	// Saved reports whether the last mark is stored, or why it cannot be.
	Saved() (bool, error)
	// Confirmed reports whether the agent has said that it took the prompt.
	Confirmed() bool
}

// Send types a prompt. It is pasted only into an empty box, submitted only
// while the box shows it and nothing else, and each step is saved first. The
// job ends without an error once the submit key is out.
func (k *Keyboard) Send(p Prompt) *Job {
	return k.start(func() error {
		if len(k.submitKey(p)) == 0 {
			return api.Errorf(api.CodeRefused, "the prompt was not sent: %s has no key that submits one", k.agent.Label)
		}
		if err := k.emptyBox(p); err != nil {
			return notSent(err)
		}
		if err := k.paste(p); err != nil {
			return notSent(err)
		}
		k.pauseUntil(k.readyAt.Add(k.Keys.Warmup))
		k.pauseUntil(k.scene.Now.Add(k.Keys.PasteSettle))
		p.MarkSubmitted()
		isSaved := k.awaitSaved(p)
		if !isSaved || !k.mayGoOn(p) || !k.inBox(p) {
			return ErrLater
		}
		return k.submit(p)
	})
}

func notSent(err error) error {
	if errors.Is(err, ErrLater) {
		return err
	}
	return api.Errorf(api.CodeOf(err), "the prompt was not sent: %v", err)
}

func (k *Keyboard) submitKey(p Prompt) []engine.Input {
	if _, command := p.Text(); command {
		return chord(k.Keys.Submit)
	}
	return chord(cmp.Or(k.Keys.SubmitPrompt, k.Keys.Submit))
}

// awaitSaved waits for the prompt's last mark to be stored, and reports whether it was.
func (k *Keyboard) awaitSaved(p Prompt) bool {
	k.await(saveTimeout, func() bool {
		saved, err := p.Saved()
		return saved || err != nil
	})
	saved, _ := p.Saved()
	return saved
}

// paste returns once the box shows the prompt.
func (k *Keyboard) paste(p Prompt) error {
	// The rest of the text would go to whatever the first line leads to, which may be a dialog.
	if text, _ := p.Text(); k.scene.Box != nil && k.scene.Box.Unbracketed && strings.ContainsAny(text, "\n\t") {
		return api.Errorf(api.CodeRefused, "%s takes a pasted line break or tab for a key; send one line", k.agent.Label)
	}
	if isWanted := p.MarkPasted(); !isWanted {
		return ErrLater
	}
	isSaved := k.awaitSaved(p)
	if !isSaved || !k.mayBegin(p) {
		return ErrLater
	}
	earlier := k.Leftover
	k.realDraft = ""
	k.guard.drafted = false
	if err := k.attachAll(p); err != nil {
		k.guard.unproven = true
		return err
	}
	return k.pasteText(p, earlier)
}

// pasteText is for a box that may get an earlier prompt back.
func (k *Keyboard) pasteText(p Prompt, earlier string) error {
	text, command := p.Text()
	pieces := k.agent.Pastes(text, command)
	if k.scene.Box.FoldsLines && strings.Contains(text, "\n") {
		pieces = []string{strings.Join(pieces, "")}
	}
	var pastes []engine.Input
	for _, piece := range pieces {
		pastes = append(pastes, engine.Paste(piece))
	}
	k.Leftover = earlier + text

	// An interrupted prompt can come back into the box just before the paste.
	joined := func() bool { return earlier != "" && k.showsWith(p, k.Leftover, false) }
	settled := func() bool { return k.inBox(p) || joined() || k.isCovered(p) }
	if !k.do(step{press: pastes, expect: settled, within: strayWait}) {
		k.out.Repaint = true
		k.await(echoTimeout, settled)
	}
	if k.inBox(p) {
		k.Leftover = text
		return nil
	}
	k.guard.unproven = true
	if settled() {
		return ErrLater
	}
	return k.unconfirmed("the agent's input box does not show it")
}

func (k *Keyboard) inBox(p Prompt) bool {
	text, command := p.Text()
	return k.showsWith(p, text, command)
}

// showsWith reports whether the box shows a text after any images of the prompt's.
func (k *Keyboard) showsWith(p Prompt, text string, command bool) bool {
	if len(p.Images()) > 0 {
		return k.showsAfterImages(text)
	}
	return k.Shows(text, command)
}

// Shows reports whether the box shows a prompt. A command may have a hint after it.
func (k *Keyboard) Shows(text string, command bool) bool {
	box := k.scene.Box
	if box == nil || box.AtStart { // a suggestion may read just like the prompt
		return false
	}
	return shows(k.Keys, box, text) || command && strings.HasPrefix(skeleton(box.Draft), skeleton(text))
}

// submit presses the key again only after a test of the box has shown that the
// agent read the last one and kept the prompt. If another turn has begun
// meanwhile, the prompt waits for its end.
func (k *Keyboard) submit(p Prompt) error {
	gone := func() bool { return p.Confirmed() || !k.inBox(p) }
	// A box that is drawn anew, as at an agent's start, can be empty for a moment and then have the prompt again.
	_, command := p.Text()
	taken := func() bool {
		hasHadEffect := command || k.scene.InTurn || k.scene.Dialog != nil
		return p.Confirmed() || (gone() && hasHadEffect)
	}
	for submits := 1; ; submits++ {
		key := k.submitKey(p)
		if k.scene.Resting() {
			k.guard.blind.submitted = true
		} else {
			key = chord(k.Keys.Steer)
		}
		wasTaken := k.do(step{press: key, expect: taken, within: swallowWait})
		if wasTaken || gone() {
			break
		}
		if submits == maxSubmits {
			return nil
		}
		if _, err := k.testBox(); err != nil {
			k.guard.unproven = true
			return nil
		}
		if gone() {
			return nil
		}
		if !k.mayGoOn(p) {
			return ErrLater
		}
	}
	// A hook can confirm the prompt before the screen shows that it has left the box.
	k.guard.unproven = k.guard.unproven || k.inBox(p)
	return nil
}
