package typing

import (
	"errors"
	"slices"
	"time"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

const (
	// typingPause is how long a person must stop before hailmux takes the keyboard.
	typingPause = 300 * time.Millisecond
	// recheckDelay is how long a dialog may stay after a committing key before
	// an arrow key tests whether the agent has read that far.
	recheckDelay = 500 * time.Millisecond
	// maxUnseenMoves bounds the arrows that such a test takes.
	maxUnseenMoves = 12
)

// The reasons why somebody's key is not passed on.
var (
	ErrTyping     = errors.New("hailmux is typing into this pane")
	errAnswering  = api.Errorf(api.CodeRefused, "this question already has an answer on its way; if it stays, press an arrow key")
	errTwoAnswers = api.Errorf(api.CodeRefused, "the first of these keys answers the question, and a later one could approve the next; send them apart")
	errPointer    = api.Errorf(api.CodeRefused, "this dialog's pointer may be about to move; press an arrow key first")
	errRedrawing  = api.Errorf(api.CodeRefused, "this dialog may be out of date after the server's restart; try again in a second")
)

// guard keeps track of the keys that the agent has not been seen to read.
type guard struct {
	// answering is nil unless a committing key is out.
	answering *answering
	// spent is the id of the last question that got a committing key.
	spent string
	// nextSpent is the id of a question that is about to get one, which a later server must know.
	nextSpent string
	// taken is true if the agent acted on that key, as far as could be seen.
	taken bool

	touchedAt time.Time // somebody else's last key
	unproven  bool      // the input box may not show all keys yet
	drafted   bool      // somebody has edited the box since it was last seen to empty
	typedLast bool      // their last key was text, so it has not emptied the box
	escaped   bool      // a key that may end the running turn is out
	blind     blindKeys
	// strayArrow is set while an arrow from a job that has ended may yet move a pointer.
	strayArrow bool

	draft       string
	question    string // the id of the last one
	dialog      *agent.Dialog
	dialogs     int       // counts them, since two can look the same
	dialogAt    time.Time // when it appeared
	viewMoved   bool      // since then, a resize or a scroll has changed what is in sight
	unseenMoves int       // others' keys at it that may yet move its pointer
	echoes      int       // moves of its pointer that none of those can explain
}

// answering is a committing key at a dialog, from when it is pressed until the agent is seen to have read it.
type answering struct {
	at time.Time
	// movesBefore counts the unseen moves from before the key. Each of them can
	// move the pointer once, so only a move after that many is newer than the key.
	movesBefore int
	nudged      bool // an arrow has followed the key
	rechecked   bool
	// beforeQuestion is set until the dialog that got the key has a question to spend.
	beforeQuestion bool
}

// Saved is the part of a keyboard that outlives the server.
type Saved struct {
	// Spent is the id of a question whose answer the agent has not acknowledged.
	Spent   string `json:"spent,omitempty"`
	Drafted bool   `json:"drafted,omitempty"`
	// Modal is set for a box with vi keys, which may show nothing of them while they do not insert.
	Modal bool `json:"modal,omitempty"`
}

// Save returns what [Keyboard.Restore] needs.
func (k *Keyboard) Save() Saved {
	saved := Saved{Spent: k.guard.nextSpent, Drafted: k.guard.drafted, Modal: k.modal}
	if k.guard.answering != nil {
		saved.Spent = k.guard.spent
	}
	return saved
}

// Restore takes up an agent from an earlier server, whose last keys may still be unread.
func (k *Keyboard) Restore(saved Saved, now time.Time) {
	k.guard = guard{spent: saved.Spent, drafted: saved.Drafted, unproven: true, escaped: true}
	k.modal = saved.Modal
	if saved.Spent != "" {
		k.guard.answering = &answering{at: now}
	}
}

// Admit is the one check on the keys of a person or a script, which go to the
// agent together or not at all.
func (k *Keyboard) Admit(keys ...engine.Input) error {
	if k.job != nil {
		return ErrTyping
	}
	g := &k.guard
	if k.wouldApprove(k.scene.DoubtedDialog, keys) {
		return errRedrawing
	}
	if g.answering != nil && k.wouldApprove(g.dialog, keys) {
		k.RecheckSoon()
		return errAnswering
	}
	if k.scene.atDialog() && k.wouldApprove(g.dialog, k.afterCommitting(keys)) {
		return errTwoAnswers
	}
	if g.strayArrow && approves(g.dialog) && slices.ContainsFunc(keys, IsEnter) {
		return errPointer
	}
	for _, key := range keys {
		k.note(key)
	}
	return nil
}

func (k *Keyboard) wouldApprove(dialog *agent.Dialog, keys []engine.Input) bool {
	return approves(dialog) && slices.ContainsFunc(keys, func(key engine.Input) bool { return k.chooses(dialog, key) })
}

// afterCommitting returns the keys that follow the first one that can close the dialog.
func (k *Keyboard) afterCommitting(keys []engine.Input) []engine.Input {
	var single []engine.Input
	for _, key := range keys {
		text, isText := key.(engine.Text)
		if !isText {
			single = append(single, key)
		}
		for _, r := range text {
			single = append(single, engine.Text(string(r)))
		}
	}
	for i, key := range single {
		if cancels(key) || k.chooses(k.guard.dialog, key) {
			return single[i+1:]
		}
	}
	return nil
}

func (k *Keyboard) note(key engine.Input) {
	g := &k.guard
	g.touchedAt = k.scene.Now
	g.unproven = true
	if cancels(key) && k.scene.InTurn {
		g.escaped = true
	}
	_, isPaste := key.(engine.Paste)
	if isPaste || textOf(key) != "" {
		g.typedLast = true
	} else if !cancels(key) {
		g.typedLast = false
	}
	if g.typedLast { // The dialog on the screen may be gone, and then the box gets the text.
		g.drafted = true
	}
	switch {
	case !k.scene.atDialog():
		if !cancels(key) && !IsEnter(key) {
			g.drafted = true
		}
		g.blind.note(key)
		if k.scene.DoubtedDialog != nil && textOf(key) == "" {
			g.expectMove()
		}
	case cancels(key) || k.chooses(g.dialog, key):
		g.commit(k.scene)
	case textOf(key) == "":
		g.expectMove()
		g.nudge()
	}
}

func (g *guard) expectMove() { g.unseenMoves = min(g.unseenMoves+1, maxUnseenMoves) }

// chooses reports whether a key can pick an option of a dialog.
func (k *Keyboard) chooses(dialog *agent.Dialog, in engine.Input) bool {
	if dialog == nil {
		return false
	}
	switch in := in.(type) {
	case engine.Mouse:
		return true
	case engine.Key:
		// Shift+Tab accepts all edits of a session in some dialogs.
		if IsEnter(in) || in.Code == uv.KeyTab && in.Mod.Contains(uv.ModShift) {
			return true
		}
	}
	lettersChoose := k.Keys.LettersChoose && approves(dialog)
	hasHotkeys := len(dialog.Choices) > 0 && !pointsAtText(dialog)
	for _, r := range textOf(in) {
		isHotkey := unicode.IsDigit(r) || (lettersChoose && unicode.IsLetter(r))
		if r == '\r' || r == '\n' || (hasHotkeys && isHotkey) {
			return true
		}
	}
	return false
}

// commit notes a committing key at the dialog on the screen.
func (g *guard) commit(scene Scene) {
	g.answering = &answering{at: scene.Now, movesBefore: g.unseenMoves, beforeQuestion: scene.Question == nil}
	g.taken = false
	g.spend(scene.Question)
}

func (g *guard) spend(q *api.Question) {
	if q != nil {
		g.spent = q.ID
	}
}

func (g *guard) nudge() {
	if g.answering != nil {
		g.answering.nudged = true
	}
}

// ViewMoved says that the pane was resized or scrolled, which changes the
// screen though the agent has read no key.
func (k *Keyboard) ViewMoved() { k.guard.viewMoved = true }

// see looks for evidence in a scene. It returns a signal if the dialog of a
// spent question still stands, and is therefore a new question.
func (g *guard) see(scene Scene) (renewal hookstore.Renewed, due bool) {
	// Only an interrupt leaves the agent idle. A turn that ends by itself has not
	// used the key, and a second Esc straight after that one would open a menu.
	g.escaped = g.escaped && scene.State != api.StateIdle
	g.strayArrow = g.strayArrow && scene.InTurn
	g.blind.see(scene)
	if q := scene.Question; q != nil && q.ID != g.question { // A twin is as new as any dialog.
		g.question = q.ID
		g.dialogAt = scene.Now
	}
	if scene.Box != nil {
		emptied := g.draft != "" && scene.Box.Draft == ""
		// A screen that lags may show an emptying from before their last text.
		if emptied && !g.typedLast && g.blind.text == "" {
			g.drafted = false
		}
		g.draft = scene.Box.Draft
	}
	// A screen with neither box nor dialog is half drawn or covered, and proves nothing.
	if scene.Box != nil || scene.Dialog != nil {
		g.seeDialog(scene)
	}
	if scene.atDialog() && g.blind.areOut() {
		g.blind.forget()
		// Such a key may answer this dialog, and then nothing shows that its twin has followed.
		if approves(scene.Dialog) && !scene.ReportsAnswers {
			g.commit(scene)
		}
	}
	if a := g.answering; a != nil && a.beforeQuestion && scene.Question != nil {
		a.beforeQuestion = false
		g.spend(scene.Question)
	}
	stands := scene.Dialog != nil && scene.Question != nil && scene.Question.ID == g.spent
	if !stands || g.answering != nil {
		return renewal, false
	}
	g.spent = ""
	return hookstore.Renewed{Answered: g.taken}, true
}

func (g *guard) seeDialog(scene Scene) {
	before, now := g.dialog, scene.Dialog
	g.dialog = now
	switch {
	case now == nil:
		g.replaced(scene)
	case before == nil && g.answering != nil:
		// This is a new server's first look, so there is nothing to compare with.
		g.dialogAt = scene.Now
	case before == nil:
		// Keys that were pressed while it was in doubt may yet move its pointer.
		moves := g.unseenMoves
		g.replaced(scene)
		g.unseenMoves = moves
	case !before.Resembles(now):
		g.replaced(scene)
	case now.Receipts > before.Receipts && !g.viewMoved:
		g.replaced(scene)
		g.spend(scene.Question)
	case now.Pointer() != before.Pointer() || now.Multi && !slices.Equal(now.Choices, before.Choices):
		g.moved(scene)
	}
}

// replaced takes note that the dialog has closed, and perhaps another has opened.
func (g *guard) replaced(scene Scene) {
	if g.answering != nil {
		g.answering = nil
		g.taken = true
	}
	g.dialogs++
	g.dialogAt = scene.Now
	g.viewMoved = false
	g.unseenMoves = 0
}

// moved takes note that the dialog has responded to a key that did not close it.
func (g *guard) moved(scene Scene) {
	g.strayArrow = false
	if g.unseenMoves > 0 {
		g.unseenMoves--
	} else {
		g.echoes++
	}
	switch a := g.answering; {
	case a == nil:
	case a.movesBefore > 0:
		a.movesBefore--
	case a.nudged || scene.Dialog.Multi:
		g.answering = nil
		g.spend(scene.Question)
	}
}

// Spent reports whether a question has had a committing key, so that it takes no other answer.
func (k *Keyboard) Spent(question string) bool { return question == k.guard.spent }

// FreeAt is when other people will have been still for long enough that a job may start.
func (k *Keyboard) FreeAt() time.Time { return k.guard.touchedAt.Add(typingPause) }

// approves reports whether a dialog can grant something.
func approves(d *agent.Dialog) bool {
	return d != nil && (d.Kind == api.KindPermission || rowWith(d, api.EffectAllow) >= 0 || rowWith(d, api.EffectAlways) >= 0)
}

func pointsAtText(d *agent.Dialog) bool {
	if d.Highlighted < 0 {
		return false
	}
	choice := d.Choices[d.Highlighted]
	return choice.Effect == api.EffectText || choice.Field
}
