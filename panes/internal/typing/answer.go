package typing

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

const (
	// closeTimeout is how long a dialog gets to close after its answer.
	closeTimeout = 10 * time.Second
	// twinWait is how long it may stay before it is suspected to be the next one, which looks the same.
	twinWait = 1500 * time.Millisecond
	// settleWait is how long the screen and the state get to agree that it has.
	settleWait = 3 * time.Second
	// textEchoWait is how long a free answer gets to show, in a dialog that shows it at all.
	textEchoWait = time.Second
)

// Answer is an answer to one question.
type Answer struct {
	Question *api.Question
	Params   api.AnswerParams
	// Turn is the turn to stop, if nothing else denies the question.
	Turn Turn
	// Decide, if set, gives the answer to the hook that waits with this very
	// request. It reports false if that hook has gone.
	Decide func(allow bool) bool
	// Save, if set, has the keyboard saved. What it returns reports whether that is done, or has failed.
	Save func() (over func() bool)
	// Denied is called with the text, if any, that should follow a denial as a prompt.
	Denied func(followUp string) error
}

// QuestionGone is the error for an answer that was not given, since its question is over.
func QuestionGone(id string) error {
	return api.Errorf(api.CodeNoQuestion, "question %s was answered or replaced, so this answer was not given; see `hailmux ls`", id)
}

// Answer gives an answer. Its committing key is pressed once, and only at the
// dialog of that question.
func (k *Keyboard) Answer(a Answer) *Job {
	return k.start(func() error {
		if err := k.answer(a); err != nil {
			return err
		}
		if !k.showsReview() || k.scene.Question.Kind != a.Question.Kind {
			return nil
		}
		// The last question of a form is followed by a page that hands it in, and some agents confirm other answers too.
		always := a.Params.Always && a.Params.Effect != api.EffectDeny
		err := k.answer(Answer{Question: k.scene.Question, Params: api.AnswerParams{Options: []int{1}, Always: always}})
		if err == nil && always { // The page before may come back for a moment.
			k.await(twinWait, func() bool { return k.scene.Question == nil })
		}
		return err
	})
}

func (k *Keyboard) showsReview() bool {
	dialog := k.scene.Dialog
	return k.scene.Question != nil && dialog != nil && len(dialog.Choices) > 0 && dialog.Choices[0].Submit
}

func (k *Keyboard) answer(a Answer) error {
	q := a.Question
	dialog, err := k.findDialog(q)
	if err != nil {
		return err
	}
	if a.Params.Effect == api.EffectDeny && dialog.Aside {
		return k.denyByInterrupt(a)
	}
	if dialog.Folded && len(dialog.Choices) == 0 {
		if err := k.unfold(q); err != nil {
			return err
		}
	}
	if len(q.Options) == 0 { // it was announced before it was drawn
		q = k.scene.Question
	}
	plan, err := choose(q, k.scene.Dialog, a.Params)
	if err != nil {
		return err
	}
	if plan.yesOrNo && a.Decide != nil {
		if hookTookIt := a.Decide(!plan.denies); hookTookIt {
			return k.commit(q, plan, nil, a.Denied)
		}
	}
	return k.answerWithKeys(q, plan, a)
}

// findDialog waits for the dialog of q. A short pane shows nothing of one that is folded.
func (k *Keyboard) findDialog(q *api.Question) (*agent.Dialog, error) {
	showsOnlyBox := k.scene.Box != nil && k.scene.Dialog == nil
	if k.Keys.AsksAside && showsOnlyBox && k.stands(q) && q.Kind == api.KindQuestion && q.Tool != "" {
		return &agent.Dialog{Folded: true, Aside: true}, nil
	}
	err := k.awaitDialog(q, func() bool { return true })
	return k.scene.Dialog, err
}

// denyByInterrupt denies a question that the agent does not wait for.
func (k *Keyboard) denyByInterrupt(a Answer) error {
	if !k.scene.InTurn {
		return k.nothingToStop()
	}
	followUpErr := a.Denied(freeText(a.Params))
	return cmp.Or(k.interrupt(a.Turn), followUpErr)
}

func (k *Keyboard) nothingToStop() error {
	return api.Errorf(api.CodeRefused, "the question in pane %s has no No, and no turn to stop; choose an option, or answer with --text", k.pane)
}

func (k *Keyboard) answerWithKeys(q *api.Question, p plan, a Answer) error {
	if k.scene.Dialog.Folded {
		if err := k.unfold(q); err != nil {
			return err
		}
	}
	// After a crash, the id must not be good for the dialog's twin.
	k.guard.nextSpent = q.ID
	defer func() { k.guard.nextSpent = "" }()
	if a.Save != nil {
		k.await(echoTimeout, a.Save())
	}
	othersMoved := k.guard.unseenMoves > 0
	if err := k.proveDialog(q); err != nil {
		return err
	}
	key, err := k.prepare(q, p, othersMoved)
	if err != nil {
		return err
	}
	serial := k.guard.dialogs
	if err := k.commit(q, p, key, a.Denied); err != nil {
		return err
	}
	// Any other dialog that stays is its own twin, but a form stays when it objects to a field.
	isField := func(c agent.Choice) bool { return c.Field }
	if d := k.guard.dialog; d != nil && k.guard.dialogs == serial && slices.ContainsFunc(d.Choices, isField) {
		return k.unconfirmed("the form is still open, so a field may be missing or wrong; fill it in with `hailmux keys`, or deny")
	}
	return nil
}

// stands reports whether q is still the open question, and has had no committing key.
func (k *Keyboard) stands(q *api.Question) bool {
	open := k.scene.Question
	return open != nil && open.ID == q.ID && !k.Spent(q.ID)
}

// awaitDialog waits until the dialog of q is on the screen, and ready is true.
func (k *Keyboard) awaitDialog(q *api.Question, ready func() bool) error {
	shown := k.await(echoTimeout, func() bool { return !k.stands(q) || k.scene.Dialog != nil && ready() })
	if !k.stands(q) {
		return QuestionGone(q.ID)
	}
	if !shown {
		return api.Errorf(api.CodeFailed, "the dialog in pane %[1]s does not respond as expected, so nothing was answered; see `hailmux read %[1]s`", k.pane)
	}
	return nil
}

// unfold makes a dialog that waits above the input box take keys.
func (k *Keyboard) unfold(q *api.Question) error {
	drafted := k.draft() != ""
	stashes := k.Keys.Restore != ""
	if drafted && (k.Keys.Unfold == "" || k.Stashed) { // There is room for one draft to be put aside.
		return api.Errorf(api.CodeRefused, "the dialog in pane %s takes no answer until its input box is empty; send or clear the draft", k.pane)
	}
	// With nothing to put aside, such a dialog unfolds by itself once the typing has stopped.
	if drafted || !stashes {
		k.Stashed = stashes
		k.press(chord(k.Keys.Unfold)...)
	}
	return k.awaitDialog(q, func() bool { return !k.scene.Dialog.Folded })
}

// proveDialog returns nil if the dialog on the screen is the one that the agent has open, and is q's.
func (k *Keyboard) proveDialog(q *api.Question) error {
	var proven bool
	if hasPointer(k.scene.Dialog) {
		proven = k.testDialog()
	} else { // there is nothing to test it with, so no key may be out
		k.awaitHearing()
		proven = k.guard.answering == nil && k.guard.unseenMoves == 0
	}
	if !k.stands(q) {
		return QuestionGone(q.ID)
	}
	if !proven || k.guard.answering != nil || !k.scene.atDialog() {
		return k.unconfirmed("the dialog does not respond, so nothing was answered")
	}
	return nil
}

// prepare does all of a plan but its committing key, which it returns.
func (k *Keyboard) prepare(q *api.Question, p plan, othersMoved bool) ([]engine.Input, error) {
	dialog := k.scene.Dialog
	if p.cancel && !k.scene.InTurn {
		return nil, k.nothingToStop()
	}
	if p.cancel {
		return chord("Escape"), nil
	}
	row := p.lastRow(dialog)
	if row < 0 && dialog.Multi && dialog.SubmitKey != "" {
		return chord(dialog.SubmitKey), k.fill(q, p)
	}
	if row < 0 {
		return nil, notShown(p.last.Option)
	}
	if keys := dialog.Choices[row].Keys; keys != "" {
		return chord(keys), nil
	}
	// A digit names its option wherever the pointer is, and cannot submit a draft.
	number := dialog.Choices[row].Number
	takesDigits := !dialog.NoDigits && (dialog.Kind == api.KindPermission || dialog.Kind == api.KindQuestion)
	isOneChoice := !dialog.Multi && p.text == "" && !pointsAtText(dialog)
	if takesDigits && isOneChoice && number >= 1 && number <= 9 {
		return chord(strconv.Itoa(number)), nil
	}
	if othersMoved && approves(dialog) {
		return nil, api.Errorf(api.CodeRefused, "somebody has pressed keys in this dialog, so its pointer cannot be trusted; answer it in pane %s", k.pane)
	}
	if err := k.fill(q, p); err != nil {
		return nil, err
	}
	if p.last.Effect != api.EffectText {
		if err := k.moveTo(q, p.lastRow(k.scene.Dialog)); err != nil {
			return nil, err
		}
	}
	if now := k.scene.Dialog; p.text == "" && (now.Highlighted < 0 || now.Highlighted != p.lastRow(now)) {
		return nil, QuestionGone(q.ID)
	}
	return chord("Enter"), nil
}

// fill ticks the options of a plan, and types its text.
func (k *Keyboard) fill(q *api.Question, p plan) error {
	for _, row := range p.toggles(k.scene.Dialog) {
		if err := k.moveTo(q, row); err != nil {
			return err
		}
		if err := k.change(q, cmp.Or(k.scene.Dialog.TickKey, "Space")); err != nil {
			return err
		}
	}
	if p.text == "" {
		return nil
	}
	if err := k.write(q, rowWith(k.scene.Dialog, api.EffectText), p.text); err != nil {
		return err
	}
	if d := k.scene.Dialog; d.Multi && d.TypeKey != "" {
		return k.change(q, d.TypeKey)
	}
	return nil
}

// change presses a key that changes the choice at the pointer, and waits until that shows.
func (k *Keyboard) change(q *api.Question, key string) error {
	before := k.scene.Dialog.Choices
	k.press(chord(key)...)
	return k.awaitDialog(q, func() bool { return !slices.Equal(before, k.scene.Dialog.Choices) })
}

func (k *Keyboard) moveTo(q *api.Question, row int) error {
	err := k.pointAt(row)
	if !k.stands(q) || !k.scene.atDialog() {
		return QuestionGone(q.ID)
	}
	return err
}

// write types a free answer, as one line.
func (k *Keyboard) write(q *api.Question, row int, text string) error {
	if err := k.moveTo(q, row); err != nil {
		return err
	}
	if key := k.scene.Dialog.TypeKey; key != "" { // A paste is lost until the field has opened.
		if err := k.change(q, key); err != nil {
			return err
		}
		k.pauseUntil(k.scene.Now.Add(k.Keys.PasteSettle))
	}
	before := k.scene.Dialog.Choices
	k.press(chord(k.Keys.Type[before[row].Label])...)
	k.do(step{
		press:  []engine.Input{engine.Paste(strings.Join(strings.Fields(text), " "))},
		expect: func() bool { return k.scene.Dialog != nil && !slices.Equal(before, k.scene.Dialog.Choices) },
		within: textEchoWait,
	})
	k.pauseUntil(k.scene.Now.Add(k.Keys.PasteSettle))
	return k.awaitDialog(q, func() bool { return true })
}

// commit presses the committing key, if the hook has not been given the answer
// instead, and returns once the question has closed.
func (k *Keyboard) commit(q *api.Question, p plan, key []engine.Input, denied func(string) error) error {
	g := &k.guard
	g.commit(k.scene)
	if p.denies {
		// The agent works for an instant after a denial, which this keeps from showing.
		k.out.Signals = append(k.out.Signals, hookstore.Interrupt{})
		g.escaped = true
		g.unproven = true
	}
	var followUpErr error
	if p.denies && denied != nil {
		followUpErr = denied(p.followUp)
	}
	closed := func() bool { return k.scene.Question == nil || k.scene.Question.ID != q.ID }
	acknowledged := func() bool { return g.answering == nil }
	confirmed := func() bool { return closed() || acknowledged() }
	deadline := k.scene.Now.Add(closeTimeout)
	wasConfirmed := k.do(step{press: key, expect: confirmed, within: twinWait})
	// A short pane shows no sign that a dialog has given way to its twin. The dialog
	// took keys just before this one, so if an arrow moves a pointer now, that is the twin's.
	if !wasConfirmed && key != nil && approves(g.dialog) && k.scene.atDialog() {
		g.taken = true
		k.testDialog()
	}
	if !k.await(deadline.Sub(k.scene.Now), confirmed) {
		g.taken = false
		return k.unconfirmed("the agent did not confirm the answer, and it is not given again")
	}
	k.await(settleWait, func() bool { return closed() && acknowledged() })
	if p.denies { // The next dialog may show for a moment, until the turn's end withdraws it.
		k.await(twinWait, func() bool { return k.scene.Question == nil })
	}
	return followUpErr
}
