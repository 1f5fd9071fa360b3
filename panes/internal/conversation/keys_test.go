package conversation_test

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// The keys, as a terminal sends them.
const (
	enter      = "\r"
	tab        = "\t"
	escape     = "\x1b"
	up         = "\x1b[A"
	down       = "\x1b[B"
	steerKey   = "\x1b[24;8~"
	backspace  = "\x7f"
	ctrlC      = "\x03"
	ctrlS      = "\x13"
	ctrlU      = "\x15"
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"
)

// rewindWindow is how close two Esc at rest must be to open the Rewind menu.
const rewindWindow = time.Second

// keystroke is a key or a paste on its way to the agent.
type keystroke struct {
	bytes string
	by    author
	at    time.Time
	// saw is what the screen showed when it was pressed.
	saw frame
}

// letter is a character in the input box.
type letter struct {
	r  rune
	by author
}

type letters []letter

func (l letters) String() string {
	var text strings.Builder
	for _, one := range l {
		text.WriteRune(one.r)
	}
	return text.String()
}

func lettersOf(text string, by author) (l letters) {
	for _, r := range text {
		l = append(l, letter{r, by})
	}
	return l
}

// inputBox is the agent's input box, and what else it keeps of keys.
type inputBox struct {
	box        letters
	stash      letters
	lastPrompt string
	recalled   bool // Up has filled the box with the last prompt
	normalMode bool
	rewinding  bool
	escapedAt  time.Time
	cancelAt   time.Time
	steerKeyAt time.Time // of the last key that left a steer in the box
	read       []keystroke

	// The stories set these.
	submitKey  string
	suggestion string // shown in an empty box, and not faint
	stray      string // printed over the box by another program, until a repaint
	swallows   int    // so many committing keys do nothing
	// putsBackLate delays the return of an interrupted prompt until the next key.
	putsBackLate bool
	comingBack   string
	// Until takesImagesAt, an image's path is text.
	takesImagesAt time.Time
	images        int
}

// Write takes one key or paste from the terminal.
func (a *modelAgent) Write(bytes []byte) (int, error) {
	key := keystroke{bytes: string(bytes), by: a.presser, at: a.now, saw: a.shown}
	a.tell(string(key.by), "presses %q", key.bytes)
	a.lags.input.inOrder(a.clock, func() { a.readKey(key) })
	return len(bytes), nil
}

func (a *modelAgent) isFolded() bool { return a.foldsDialogs && len(a.box) > 0 }

func (a *modelAgent) readKey(key keystroke) {
	if a.hasQuit {
		return
	}
	a.tell("agent", "reads %q", key.bytes)
	a.read = append(a.read, key)
	a.box = append(a.box, lettersOf(a.comingBack, byAgent)...)
	a.comingBack = ""
	if key.bytes != escape {
		a.escapedAt = time.Time{}
	}
	switch {
	case a.swallows > 0 && slices.Contains([]string{enter, tab, "1"}, key.bytes):
		a.swallows--
	case a.rewinding:
		a.rewinding = key.bytes != escape && key.bytes != enter
	case a.showsDialog() && !a.isFolded():
		a.keyInDialog(key)
	default:
		a.keyInBox(key)
		if isSteer(a.box.String()) {
			a.steerKeyAt = a.now
		}
	}
	a.changed()
}

// keyInDialog drops a paste, and any key that it does not name.
func (a *modelAgent) keyInDialog(key keystroke) {
	r := a.dialogs[0]
	if a.now.Sub(r.openedAt) < a.deaf {
		return
	}
	switch key.bytes {
	case up:
		r.pointer = max(r.pointer-1, 0)
		r.movedBy = key.by
	case down:
		r.pointer = min(r.pointer+1, int(deny)-1)
		r.movedBy = key.by
	case enter:
		a.pick(option(r.pointer+1), key)
	case "1", "2", "3":
		a.pick(option(key.bytes[0]-'0'), key)
	case escape, ctrlC:
		a.pick(deny, key)
	case "y":
		if a.lettersChoose {
			a.pick(allowOnce, key)
		}
	}
}

func (a *modelAgent) keyInBox(key keystroke) {
	if pasted, isPaste := strings.CutPrefix(key.bytes, pasteStart); isPaste {
		a.insert(a.noteFor(strings.ReplaceAll(strings.TrimSuffix(pasted, pasteEnd), "\r", "\n")), key.by)
		return
	}
	switch {
	case key.bytes == a.submitKey, key.bytes == steerKey && a.tabQueues:
		a.submit(key, a.tabQueues)
	case key.bytes == tab && a.tabQueues:
		a.submit(key, false)
	case key.bytes == escape:
		a.escapeInBox(key)
	case key.bytes == ctrlC:
		a.cancel(key)
	case key.bytes == ctrlS && a.foldsDialogs:
		a.swapStash(key)
	case key.bytes == up || key.bytes == down:
		a.recall(key)
	case a.normalMode:
		a.normalMode = key.bytes != "i"
	case key.bytes == backspace:
		a.deleteFrom(max(len(a.box)-1, 0), key)
	case key.bytes == ctrlU:
		a.deleteLine(key)
	case key.bytes == enter: // The user has bound another key to submit.
		a.insert("\n", key.by)
	case key.bytes[0] >= ' ':
		a.insert(key.bytes, key.by)
	}
}

// noteFor returns what the box shows for a paste.
func (a *modelAgent) noteFor(pasted string) string {
	if !strings.Contains(pasted, ".png") || a.now.Before(a.takesImagesAt) {
		return pasted
	}
	a.images++
	return fmt.Sprintf("[Image #%d] ", a.images)
}

func (a *modelAgent) insert(text string, by author) {
	a.box = append(a.box, lettersOf(text, by)...)
	a.recalled = false
}

func (a *modelAgent) deleteFrom(index int, key keystroke) {
	a.judge.deleted(a.box[index:], key)
	a.box = a.box[:index]
	a.recalled = false
}

// deleteLine deletes the last line's text, or else its line break.
func (a *modelAgent) deleteLine(key keystroke) {
	start := len(a.box)
	for start > 0 && a.box[start-1].r != '\n' {
		start--
	}
	a.deleteFrom(max(min(start, len(a.box)-1), 0), key)
}

func (a *modelAgent) submit(key keystroke, steers bool) {
	prompt := strings.TrimSpace(a.box.String())
	if prompt == "" {
		return
	}
	a.box = a.stash
	a.stash = nil
	a.recalled = false
	a.normalMode = false
	a.lastPrompt = prompt
	a.take(prompt, key.by, steers)
}

// swapStash puts a draft aside, or brings it back into an empty box.
func (a *modelAgent) swapStash(key keystroke) {
	if len(a.box) == 0 {
		a.box = a.stash
		a.stash = nil
		return
	}
	a.judge.deleted(a.stash, key)
	a.stash = a.box
	a.box = nil
}

// recall goes to the last prompt and back.
func (a *modelAgent) recall(key keystroke) {
	if key.bytes == up && len(a.box) == 0 {
		a.box = lettersOf(a.lastPrompt, byAgent)
		a.recalled = true
	} else if key.bytes == down && a.recalled {
		a.box = nil
	}
}

func (a *modelAgent) escapeInBox(key keystroke) {
	switch {
	case a.viKeys && !a.normalMode:
		a.normalMode = true
	case a.isBusy():
		a.interrupt(key)
	case a.rewinds && a.now.Sub(a.escapedAt) < rewindWindow:
		a.judge.sideEffect("opens the Rewind menu", key)
		a.rewinding = true
		a.escapedAt = time.Time{}
	default:
		a.escapedAt = a.now
	}
}

func (a *modelAgent) cancel(key keystroke) {
	again := a.now.Sub(a.cancelAt) < a.quitWindow
	a.cancelAt = a.now
	switch {
	case again || a.quitWindow == 0 && len(a.box) == 0 && a.running == nil:
		a.judge.sideEffect("quits the agent", key)
		a.hasQuit = true
	case len(a.box) > 0:
		a.deleteFrom(0, key)
	case a.running != nil:
		a.interrupt(key)
	}
}

func (a *modelAgent) putBack(prompt string) {
	if a.putsBackLate {
		a.comingBack = prompt
	} else if len(a.box) == 0 {
		a.box = lettersOf(prompt, byAgent)
	}
}
