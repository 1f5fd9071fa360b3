package conversation

import (
	"context"
	"log/slog"
	"reflect"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/wire"
)

func (c *Conversation) answer(ctx context.Context, p wire.AnswerParams) (none wire.Nothing, err error) {
	if err := checkAnswer(p); err != nil {
		return none, err
	}
	// The answer is bound to its question before it waits for the keyboard.
	t, q := c.agent(), c.Status().Question
	switch {
	case t == nil || q == nil:
		return none, wire.Errorf(wire.CodeNoQuestion, "%[1]s has no open question; wait for one with `hailmux wait %[1]s --for question`", c.cfg.Pane)
	case p.Question != "" && p.Question != q.ID:
		return none, errQuestionGone(p.Question)
	}
	release, err := t.take(ctx)
	if err != nil {
		return none, err
	}
	defer release()
	if err := t.guard(ctx); err != nil {
		return none, err
	}
	return none, t.answer(q, p)
}

func errQuestionGone(id string) error {
	return wire.Errorf(wire.CodeNoQuestion, "question %s was answered or replaced, so this answer was not given; see `hailmux ls`", id)
}

// answer gives one answer, with the keyboard held.
func (t *typist) answer(q *wire.Question, p wire.AnswerParams) error {
	d := &dialog{t: t, id: q.ID}
	if err := d.open(); err != nil {
		return err
	}
	if len(q.Options) == 0 {
		q = d.now.Question
	}
	plan, err := choose(q, d.now.Dialog, p)
	if err != nil {
		return err
	}
	if err := d.fill(plan); err != nil {
		return err
	}
	if err := d.close(plan.finalKey); err != nil {
		return err
	}
	if plan.followUp != "" {
		return t.followUp(plan.followUp)
	}
	return t.handIn(q)
}

// followUp puts the instruction that goes with a denial first in the queue,
// after the denial has ended the turn and held the rest.
func (t *typist) followUp(text string) (err error) {
	t.until(retryTime, func(scene) (ended bool) {
		t.c.locked(func() { ended = t.c.Ledger.Running == nil })
		return ended
	})
	t.c.update(func() {
		l := &t.c.Ledger
		var next *turn
		if next, err = l.enqueue(wire.SendParams{Text: text}); err == nil {
			l.dequeue(next)
			l.Queue = slices.Insert(l.Queue, 0, next)
		}
	})
	return err
}

// handIn submits a form whose last question was just answered, if the agent shows it for review.
func (t *typist) handIn(answered *wire.Question) error {
	if answered.Kind != wire.KindQuestion {
		return nil
	}
	now := t.look()
	if now.Question == nil || now.Dialog == nil || len(now.Dialog.Choices) == 0 || !now.Dialog.Choices[0].Submit {
		return nil
	}
	d := &dialog{t: t, id: now.Question.ID, now: now}
	if err := d.fill(plan{}); err != nil {
		return err
	}
	return d.close("Enter")
}

func (t *typist) acceptTrust() {
	var q *wire.Question
	t.c.locked(func() { q = t.trust })
	if q == nil {
		return
	}
	err := t.answer(q, wire.AnswerParams{Effect: wire.EffectAllow})
	if err != nil && wire.CodeOf(err) != wire.CodeNoQuestion && t.ctx.Err() == nil {
		slog.Warn("the folder-trust dialog is left to a person", "pane", t.c.cfg.Pane, "cause", err)
		status := t.observer.Status()
		t.c.update(func() { t.c.Trusting = false; t.c.track(t, status, nil) })
	}
}

// restoreDraft brings back the draft that an answer put aside.
func (t *typist) restoreDraft() {
	t.until(retryTime, scene.atBox)
	t.exclusively(func() {
		if now := t.look(); now.atBox() && now.Box.Draft == "" {
			t.press(t.keys.Restore)
			t.until(retryTime, func(s scene) bool { return s.Draft != "" })
			t.c.update(func() { t.c.Stashed = false })
		}
	})
}

// dialog works one question's dialog. Each key is pressed only if that question
// still stands on the screen, and is seen to take effect before the next.
type dialog struct {
	t   *typist
	id  string
	now scene
}

func (d *dialog) stands(s scene) bool { return s.Question != nil && s.Question.ID == d.id }

// expect waits for the dialog to satisfy shown.
func (d *dialog) expect(shown func(*agent.Dialog) bool) error {
	var ok bool
	d.now, ok = d.t.until(patience, func(s scene) bool { return !d.stands(s) || s.Dialog != nil && shown(s.Dialog) })
	switch {
	case !d.stands(d.now):
		return errQuestionGone(d.id)
	case !ok:
		return wire.Errorf(wire.CodeFailed, "the dialog in %[1]s does not respond as expected; answer it there, or see `hailmux read %[1]s`", d.t.c.cfg.Pane)
	}
	return nil
}

// step sends one input and waits for the dialog to change.
func (d *dialog) step(in engine.Input) error {
	before := d.now.Dialog
	d.t.send(in)
	return d.expect(func(after *agent.Dialog) bool { return !reflect.DeepEqual(before, after) })
}

// steady waits until the dialog has stopped changing: a hook can announce a
// question while the screen still shows the one before.
func (d *dialog) steady() error {
	for {
		before := d.now.Dialog
		d.t.pause(steadyTime)
		if err := d.expect(func(*agent.Dialog) bool { return true }); err != nil || reflect.DeepEqual(before, d.now.Dialog) {
			return err
		}
	}
}

// open waits until the dialog is on the screen and takes keys.
func (d *dialog) open() error {
	var answered bool
	d.t.c.locked(func() { answered = d.t.answered == d.id })
	if answered {
		return errQuestionGone(d.id)
	}
	d.now = d.t.look()
	if err := d.steady(); err != nil || !d.now.Dialog.Folded {
		return err
	}
	if d.t.keys.Unfold == "" {
		return wire.Errorf(wire.CodeRefused, "the dialog in %s takes no answer until its input box is empty; send or clear the draft", d.t.c.cfg.Pane)
	}
	d.t.c.update(func() { d.t.c.Stashed = d.t.keys.Restore != "" })
	d.t.press(d.t.keys.Unfold)
	if err := d.expect(func(shown *agent.Dialog) bool { return !shown.Folded }); err != nil {
		return err
	}
	return d.steady()
}

// fill does all of a plan but its final key.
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
	if p.finalKey == "Escape" || p.text != "" && p.row == p.textRow {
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
	return d.steady()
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
	return wire.Errorf(wire.CodeFailed, "cannot reach that option in %s; answer it there", d.t.c.cfg.Pane)
}

// close presses the final key, once, and waits for the question to go.
func (d *dialog) close(finalKey string) error {
	t, chosen := d.t, d.now.Dialog
	if now := t.look(); !d.stands(now) || now.Dialog == nil || now.Dialog.Highlighted != chosen.Highlighted {
		return errQuestionGone(d.id)
	}
	t.c.locked(func() { t.answered = d.id })
	t.press(finalKey)
	_, closed := t.until(patience, func(s scene) (closed bool) {
		t.c.locked(func() { closed = !d.stands(scene{Status: t.c.saved.Status}) })
		return closed && !d.stands(s)
	})
	if !closed {
		t.c.locked(func() { t.answered = "" })
		return wire.Errorf(wire.CodeFailed, "the question in %[1]s is still open after its answer; see `hailmux read %[1]s`", t.c.cfg.Pane)
	}
	return nil
}
