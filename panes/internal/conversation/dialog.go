package conversation

import (
	"reflect"
	"strings"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// dialog works one question's dialog. Each key is pressed only if that question
// still stands on the screen, and is seen to take effect before the next.
type dialog struct {
	t    *typist
	id   string
	text string // the question's skeleton; empty while it is not known
	now  scene
}

func (t *typist) dialog(q *api.Question) *dialog {
	return &dialog{t: t, id: q.ID, text: skeleton(q.Text)}
}

func (d *dialog) stands(s scene) bool {
	return s.Question != nil && s.Question.ID == d.id && (d.text == "" || skeleton(s.Question.Text) == d.text)
}

func anyDialog(*agent.Dialog) bool { return true }

// expect waits for the dialog to satisfy shown.
func (d *dialog) expect(shown func(*agent.Dialog) bool) error {
	var ok bool
	d.now, ok = d.t.until(patience, func(s scene) bool { return !d.stands(s) || s.Dialog != nil && shown(s.Dialog) })
	switch {
	case !d.stands(d.now):
		return errQuestionGone(d.id)
	case !ok:
		return api.Errorf(api.CodeFailed, "the dialog in %[1]s does not respond as expected; answer it there, or see `hailmux read %[1]s`", d.t.c.cfg.Pane)
	}
	return nil
}

// step sends one input and waits for the dialog to change.
func (d *dialog) step(in engine.Input) error {
	before := d.now.Dialog
	d.t.send(in)
	return d.expect(func(after *agent.Dialog) bool { return !reflect.DeepEqual(before, after) })
}

// steady waits until the dialog has stood unchanged for that long: a hook can
// announce a question while the screen still shows the one before.
func (d *dialog) steady(span time.Duration) error {
	for {
		before := d.now.Dialog
		d.t.pause(span)
		if err := d.expect(anyDialog); err != nil || reflect.DeepEqual(before, d.now.Dialog) {
			return err
		}
	}
}

// open waits until the dialog is on the screen and takes keys. No wait may come
// between this and the first key, since the rows are chosen from what it saw.
func (d *dialog) open() error {
	var answered bool
	d.t.c.locked(func() { answered = d.t.answered == d.id })
	if answered {
		return errQuestionGone(d.id)
	}
	if err := d.expect(anyDialog); err != nil {
		return err
	}
	span := max(steadyTime, d.t.keys.Deaf)
	if err := d.steady(span); err != nil || !d.now.Dialog.Folded {
		return err
	}
	keys, drafted := d.t.keys, d.now.Box != nil && d.now.Box.Draft != ""
	switch {
	case keys.Unfold == "" && drafted:
		return api.Errorf(api.CodeRefused, "the dialog in %s takes no answer until its input box is empty; send or clear the draft", d.t.c.cfg.Pane)
	case keys.Restore != "" && drafted:
		d.t.c.update(func() { d.t.c.Stashed = true })
		d.t.press(keys.Unfold)
	case keys.Restore == "" && keys.Unfold != "":
		d.t.press(keys.Unfold)
	}
	if err := d.expect(func(shown *agent.Dialog) bool { return !shown.Folded }); err != nil {
		return err
	}
	return d.steady(span)
}

// carryOut gives an answer. An Enter that the dialog ignored is pressed again,
// but only once an arrow has proved that it was read and this dialog still stands.
func (d *dialog) carryOut(p plan) error {
	if p.cancel {
		return d.cancel()
	}
	if err := d.fill(p); err != nil {
		return err
	}
	for tries := 1; ; tries++ {
		closed, err := d.close()
		if closed || err != nil {
			return err
		}
		if tries < maxEnters {
			err = d.probe(p.row)
		}
		switch {
		case !d.stands(d.now): // the key was only slow
			d.awaitClosed()
			return nil
		case err != nil || tries == maxEnters:
			d.t.c.locked(func() { d.t.answered = "" })
			return api.Errorf(api.CodeFailed, "the question in %[1]s is still open after its answer; see `hailmux read %[1]s`", d.t.c.cfg.Pane)
		}
	}
}

// cancel denies a question that has no No, by stopping its turn.
func (d *dialog) cancel() error {
	pane := d.t.c.cfg.Pane
	if !d.now.InTurn {
		return api.Errorf(api.CodeRefused, "the question in %s has no No, and no turn to stop; choose an option, or answer with --text", pane)
	}
	if err := d.t.interrupt(); err != nil || d.awaitClosed() {
		return err
	}
	return api.Errorf(api.CodeFailed, "the turn in %s was stopped, but its question is still open; choose an option, or answer with --text", pane)
}

// probe moves the pointer, and then to row.
func (d *dialog) probe(row int) error {
	if err := d.expect(anyDialog); err != nil {
		return err
	}
	arrow := "Down"
	if d.now.Dialog.Highlighted == len(d.now.Dialog.Choices)-1 {
		arrow = "Up"
	}
	if err := d.step(key(arrow)); err != nil {
		return err
	}
	return d.pointAt(row)
}

// fill does all of a plan but its Enter.
func (d *dialog) fill(p plan) error {
	for _, row := range p.toggles {
		if err := d.pointAt(row); err != nil {
			return err
		}
		if err := d.step(key("Space")); err != nil {
			return err
		}
	}
	if p.text != "" {
		if err := d.write(p.textRow, p.text); err != nil {
			return err
		}
	}
	if p.text != "" && p.row == p.textRow {
		return nil
	}
	return d.pointAt(p.row)
}

// write types a free answer, as one line, and waits to see its end.
func (d *dialog) write(row int, text string) error {
	const tail = 10
	if err := d.pointAt(row); err != nil {
		return err
	}
	before := d.now.Dialog
	if open := d.t.keys.Type[before.Choices[row].Label]; open != "" {
		d.t.press(open)
	}
	d.t.send(engine.Paste(strings.Join(strings.Fields(text), " ")))
	end := skeleton(text)
	end = end[max(0, len(end)-tail):]
	if err := d.expect(func(after *agent.Dialog) bool {
		return !reflect.DeepEqual(before, after) || strings.Contains(skeleton(d.t.terminal.Text(engine.TextOptions{})), end)
	}); err != nil {
		return err
	}
	return d.steady(steadyTime)
}

// pointAt moves the pointer to a row, which must still do what it did.
func (d *dialog) pointAt(row int) error {
	rows := d.now.Dialog.Choices
	for range 2 * len(rows) {
		shown, arrow := d.now.Dialog, "Down"
		switch {
		case shown.Highlighted == row && row < len(rows) && shown.Choices[row].Effect == rows[row].Effect:
			return nil
		case shown.Highlighted > row:
			arrow = "Up"
		}
		if err := d.step(key(arrow)); err != nil {
			return err
		}
	}
	return api.Errorf(api.CodeFailed, "cannot reach that option in %s; answer it there", d.t.c.cfg.Pane)
}

// close presses Enter, and reports whether the question went.
func (d *dialog) close() (bool, error) {
	t, chosen := d.t, d.now.Dialog
	if now := t.look(); !d.stands(now) || now.Dialog == nil || chosen.Highlighted < 0 || now.Dialog.Highlighted != chosen.Highlighted ||
		now.Dialog.Choices[chosen.Highlighted].Effect != chosen.Choices[chosen.Highlighted].Effect {
		return false, errQuestionGone(d.id)
	}
	t.c.locked(func() { t.answered = d.id })
	if chosen.Choices[chosen.Highlighted].Effect == api.EffectDeny {
		t.observer.Interrupted() // so that the instant of work after a denial is not shown
	}
	t.press("Enter")
	return d.awaitClosed(), nil
}

// awaitClosed waits until callers, too, would see that the question has gone.
func (d *dialog) awaitClosed() (closed bool) {
	d.now, closed = d.t.until(retryTime, func(s scene) bool { return !d.stands(s) && !d.stands(scene{Status: d.t.c.Status()}) })
	return closed
}
