package conversation

import (
	"context"
	"log/slog"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
)

func (c *Conversation) answer(ctx context.Context, p api.AnswerParams) (none api.Nothing, err error) {
	if err := checkAnswer(p); err != nil {
		return none, err
	}
	// The answer is bound to its question before it waits for the keyboard.
	t, q := c.agent(), c.Status().Question
	switch {
	case t == nil || q == nil:
		return none, api.Errorf(api.CodeNoQuestion, "%[1]s has no open question; wait for one with `hailmux wait %[1]s --for question`", c.cfg.Pane)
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
	return api.Errorf(api.CodeNoQuestion, "question %s was answered or replaced, so this answer was not given; see `hailmux ls`", id)
}

// answer gives one answer, with the keyboard held.
func (t *typist) answer(q *api.Question, p api.AnswerParams) error {
	d := t.dialog(q)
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
	if err := d.carryOut(plan); err != nil {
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
		if next, err = l.enqueue(api.SendParams{Text: text}); err == nil {
			l.dequeue(next)
			l.Queue = slices.Insert(l.Queue, 0, next)
		}
	})
	return err
}

// handIn submits a form whose last question was just answered, if the agent shows it for review.
func (t *typist) handIn(answered *api.Question) error {
	if answered.Kind != api.KindQuestion {
		return nil
	}
	now := t.look()
	if now.Question == nil || now.Dialog == nil || len(now.Dialog.Choices) == 0 || !now.Dialog.Choices[0].Submit {
		return nil
	}
	d := t.dialog(now.Question)
	if err := d.open(); err != nil {
		return err
	}
	return d.carryOut(plan{})
}

func (t *typist) acceptTrust() {
	var q *api.Question
	t.c.locked(func() { q = t.trust })
	if q == nil {
		return
	}
	err := t.answer(q, api.AnswerParams{Effect: api.EffectAllow})
	if err != nil && api.CodeOf(err) != api.CodeNoQuestion && t.ctx.Err() == nil {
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
