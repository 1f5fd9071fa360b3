package typing

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

const (
	// openWait is how long the list may take to open before the input box is tested.
	openWait = time.Second
	// moveWait is how long an arrow may show no effect before it counts as being at the end.
	moveWait = 3 * time.Second
	// maxPickerRows and maxPickerPages bound the search for a row.
	maxPickerRows  = 100
	maxPickerPages = 3
)

// ErrNotListed says that the agent's own list cannot make a switch for one session, and nothing was changed.
var ErrNotListed = errors.New("the agent's list of models does not offer that")

// errNoEffort says that the model which was picked lacks an effort.
var errNoEffort = errors.New("the model has no such effort")

// Pick is a switch of model or effort.
type Pick struct {
	// Model and Effort are what is asked for. Either may be "".
	Model, Effort string
	// EffortBefore is the session's, which a new model gets if it has it and Effort is "".
	EffortBefore string
	// EffortTaken is set by the job to the effort that went with the model, if the list showed one.
	EffortTaken string
}

// Pick makes a switch in the agent's own list of models. Enter there can rewrite
// the user's default, so it is pressed only where the list says that it opens a
// page, and never twice. Whatever goes wrong, the job tries to close the list.
func (k *Keyboard) Pick(p *Pick) *Job {
	return k.start(func() error {
		if err := k.openPicker(); err != nil {
			return err
		}
		err := k.chooseModel(p)
		if errors.Is(err, errNoEffort) {
			err = api.Errorf(api.CodeRefused, "%s does not offer %s effort with that model", k.agent.Label, p.Effort)
		}
		if closed := k.closePicker(); closed != nil {
			return closed
		}
		return err
	})
}

func (k *Keyboard) openPicker() error {
	keys := k.Keys.Picker
	k.pauseUntil(k.readyAt.Add(k.Keys.Warmup))
	if !k.scene.Resting() {
		return ErrLater
	}
	open := chord(keys.Open)
	if len(open) == 0 {
		open = chord(k.Keys.Submit)
		if len(open) == 0 || keys.Command == "" {
			return ErrNotListed
		}
		if err := k.typeCommand(keys.Command); err != nil {
			return err
		}
	}
	if !k.do(step{press: open, expect: k.hasDialog, within: openWait}) {
		if err := k.awaitLatePicker(); err != nil {
			return err
		}
	}
	k.Leftover = strings.TrimSuffix(k.Leftover, keys.Command)
	k.await(redrawWait, func() bool { return k.scene.Picker != nil }) // It may be half drawn.
	k.awaitHearing()
	return nil
}

// awaitLatePicker tells a slow agent from one that has no list: that one shows a later key in its box.
func (k *Keyboard) awaitLatePicker() error {
	if !k.await(echoTimeout, func() bool { return k.hasDialog() || k.scene.Box != nil }) {
		return k.unconfirmed("the agent did not open its list of models")
	}
	if k.hasDialog() {
		return nil
	}
	_, err := k.testBox()
	if k.hasDialog() {
		return nil
	}
	if err == nil && k.holdsLeftover() { // The command was not taken.
		return ErrLater
	}
	return cmp.Or(err, ErrNotListed)
}

func (k *Keyboard) hasDialog() bool { return k.scene.atDialog() }

// typeCommand returns once the box holds a command and nothing else.
func (k *Keyboard) typeCommand(command string) error {
	p := turnless{text: command, isCommand: true}
	if err := k.emptyBox(p); err != nil {
		return err
	}
	if err := k.paste(p); err != nil {
		return err
	}
	k.pauseUntil(k.scene.Now.Add(k.Keys.PasteSettle))
	if !k.scene.Resting() || !k.inBox(p) {
		return ErrLater
	}
	return nil
}

// chooseModel goes to the model and the effort, and takes them for the session.
func (k *Keyboard) chooseModel(p *Pick) error {
	isModel := func(row *agent.Picker) bool {
		if p.Model == "" {
			return row.Current
		}
		return strings.EqualFold(row.Model, p.Model)
	}
	if err := k.seekRow(isModel); err != nil {
		return err
	}
	if err := k.chooseEffort(p); err != nil {
		return err
	}
	row := k.scene.Picker
	if err := k.checkPicker(); err != nil {
		return err
	}
	if !row.Keeps {
		return ErrNotListed
	}
	p.EffortTaken = row.Effort + row.Dial
	closed := func() bool { return k.scene.Picker == nil && (k.scene.Box != nil || k.hasDialog()) }
	if !k.do(step{press: chord(k.Keys.Picker.Keep), expect: closed, within: echoTimeout}) {
		return k.unconfirmed("the agent's list of models did not take the choice")
	}
	if k.hasDialog() && !k.scene.InTurn {
		return api.Errorf(api.CodeRefused, "%s wants that switch confirmed; make it in the pane", k.agent.Label)
	}
	return nil
}

// chooseEffort begins at a model's row. An effort that nobody asked for gives way to the model's usual one.
func (k *Keyboard) chooseEffort(p *Pick) error {
	set, usual := k.turnDial, k.scene.Picker.Dial
	if k.scene.Picker.Leads {
		if err := k.turnPage(); err != nil {
			return err
		}
		set, usual = k.seekEffort, k.scene.Picker.Effort
	}
	if p.Effort != "" {
		return set(p.Effort)
	}
	if p.EffortBefore == "" || usual == "" {
		return nil
	}
	if err := set(p.EffortBefore); !errors.Is(err, errNoEffort) {
		return err
	}
	return set(usual)
}

// checkPicker says why no key may go to the list now, or returns nil.
func (k *Keyboard) checkPicker() error {
	switch {
	case k.scene.InTurn: // The agent has begun one by itself, and may be about to ask for a permission.
		return ErrLater
	case k.scene.Picker == nil && k.hasDialog() && !approves(k.scene.Dialog):
		return ErrNotListed
	case k.scene.Picker == nil:
		return ErrLater
	}
	return nil
}

// pressInPicker presses a key, and reports whether the list has changed. Without an error, it is still open.
func (k *Keyboard) pressInPicker(name string, within time.Duration) (changed bool, err error) {
	if err := k.checkPicker(); err != nil {
		return false, err
	}
	before := *k.scene.Picker
	differs := func() bool { return k.scene.Picker == nil || *k.scene.Picker != before }
	changed = k.do(step{press: chord(name), expect: differs, within: within})
	if k.scene.Picker == nil && !k.await(redrawWait, func() bool { return k.scene.Picker != nil }) {
		k.guard.strayArrow = true // Whatever took its place may get the key.
		k.guard.unproven = true
	}
	return changed, k.checkPicker()
}

// seekRow moves the pointer to a row of the page. Below the last row comes the first.
func (k *Keyboard) seekRow(matches func(*agent.Picker) bool) error {
	if err := k.checkPicker(); err != nil {
		return err
	}
	first := k.scene.Picker.Row
	for range maxPickerRows {
		if matches(k.scene.Picker) {
			return nil
		}
		if k.scene.Picker.Alone {
			break
		}
		moved, err := k.pressInPicker("Down", echoTimeout)
		if err != nil {
			return err
		}
		if !moved {
			return k.unconfirmed("the agent's list of models does not respond")
		}
		if k.scene.Picker.Row == first {
			break
		}
	}
	return ErrNotListed
}

// turnPage opens the page that the row under the pointer leads to.
func (k *Keyboard) turnPage() error {
	from := k.scene.Picker.Page
	if !k.scene.Picker.Leads {
		return ErrNotListed
	}
	if _, err := k.pressInPicker("Enter", echoTimeout); err != nil {
		return err
	}
	k.awaitHearing()
	if err := k.checkPicker(); err != nil {
		return err
	}
	if k.scene.Picker.Page == from {
		return k.unconfirmed("the agent's list of models does not respond")
	}
	return nil
}

// seekEffort moves to an effort's row, on this page or on one of more efforts. It stays on this page if there is none.
func (k *Keyboard) seekEffort(effort string) error {
	isEffort := func(row *agent.Picker) bool { return row.Effort == effort }
	err := k.seekRow(isEffort)
	if !errors.Is(err, ErrNotListed) {
		return err
	}
	if err = k.seekRow(func(row *agent.Picker) bool { return row.More }); err == nil {
		if err := k.turnPage(); err != nil {
			return err
		}
		if err = k.seekRow(isEffort); errors.Is(err, ErrNotListed) {
			_, _ = k.pressInPicker("Escape", echoTimeout) // The next key checks the list again.
		}
	}
	if errors.Is(err, ErrNotListed) {
		return errNoEffort
	}
	return err
}

// turnDial sets the effort beside a model's row.
func (k *Keyboard) turnDial(effort string) error {
	efforts := k.agent.Program.Efforts
	for range efforts {
		dial := k.scene.Picker.Dial
		if dial == effort {
			return nil
		}
		if k.scene.Picker.NoEfforts {
			break
		}
		if dial == "" {
			return ErrNotListed // The pane may be too short to show it.
		}
		key := "Right"
		if slices.Index(efforts, dial) > slices.Index(efforts, effort) {
			key = "Left"
		}
		moved, err := k.pressInPicker(key, moveWait)
		if err != nil {
			return err
		}
		if !moved {
			break
		}
	}
	return errNoEffort
}

// closePicker leaves the list page by page, and returns once the agent is seen to be at its input box, or in a turn.
func (k *Keyboard) closePicker() error {
	isOurs := func() bool {
		return k.scene.Picker != nil || k.hasDialog() && !k.scene.InTurn && k.scene.Dialog.Kind == api.KindDialog
	}
	for range maxPickerPages {
		if !isOurs() {
			break
		}
		text := k.scene.Dialog.Text
		// An Esc too many would interrupt a turn or open a menu, so each must show its effect.
		left := func() bool { return k.scene.Box != nil || k.hasDialog() && k.scene.Dialog.Text != text }
		if !k.do(step{press: chord("Escape"), expect: left, within: echoTimeout}) {
			break
		}
	}
	if !k.await(redrawWait, func() bool { return k.scene.atBox() || k.scene.InTurn }) && isOurs() {
		return k.unconfirmed("the agent's list of models stays open")
	}
	return nil
}
