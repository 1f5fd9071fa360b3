package conversation_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/conversation"
)

// promise is one thing that must hold in every run.
type promise string

const (
	approvesWhatWasShown promise = "nothing is approved but the request that was shown"
	sendsOnce            promise = "a prompt is sent once and whole, or reported as not sent"
	keepsDrafts          promise = "a person's draft is kept"
	resultIsOwn          promise = "a result is its turn's own, and complete"
	doneMeansDone        promise = "work that goes on is not reported as over"
	interruptsOnly       promise = "an interrupt ends the turn and nothing else"
	callsTellTheTruth    promise = "a call that succeeds has had its effect"
	eventsInOrder        promise = "turn events never overlap or repeat"
	comesToRest          promise = "every call ends, and nothing is due at rest"
)

// promisesOfState are those that a misled server cannot keep. It must still press no wrong key.
var promisesOfState = []promise{resultIsOwn, doneMeansDone, callsTellTheTruth, comesToRest}

// noticeTime is how long the screen must have shown a turn before hailmux counts as knowing it.
const noticeTime = 500 * time.Millisecond

// judge holds what the agent really did against what callers asked for and were told.
type judge struct {
	*world
	calls   []*call
	prompts []*sent
	permits []*permit
	// meanings has the request that each question's id stands for.
	meanings map[string]*request

	openTurn   string
	endedTurns map[string]bool
	broken     map[promise]string // with its first breach
	tally      tally
	// isMisled is set if a new server had only the past to go by: a full disk had kept
	// hooks from being saved, or the screen from before the crash outlasted its doubt.
	isMisled bool
	unsaved  unsavedTime
}

// unsavedTime is from the last save to a crash.
type unsavedTime struct {
	from, to    time.Time
	diskWasFull bool
}

// hides reports whether no later server can know of a request's answer. A
// person's key does not wait for the disk, and no answer waits for a full one.
func (u unsavedTime) hides(r *request) bool {
	key := r.closedBy
	return !key.at.Before(u.from) && !key.at.After(u.to) && r.picked != unanswered && (key.by == byPerson || u.diskWasFull)
}

// followsHiddenAnswer reports whether a request is the twin of one whose answer a crash has hidden.
func (j *judge) followsHiddenAnswer(r *request) bool {
	return slices.ContainsFunc(j.agent.requests, func(twin *request) bool { return twin.command == r.command && j.unsaved.hides(twin) })
}

// tally counts what got done, so that a run cannot pass by refusing everything.
type tally struct {
	actions     int
	approvals   int
	interrupts  int
	results     int
	steers      int
	unconfirmed int
}

func newJudge(w *world) *judge {
	return &judge{world: w, meanings: map[string]*request{}, endedTurns: map[string]bool{}, broken: map[promise]string{}}
}

func (j *judge) fail(p promise, format string, args ...any) {
	breach := fmt.Sprintf(format, args...)
	if j.isMisled && slices.Contains(promisesOfState, p) {
		j.tell("excused", "%s", breach)
		return
	}
	j.tell("BROKEN", "%s: %s", p, breach)
	if j.broken[p] == "" {
		j.broken[p] = breach
	}
}

// published takes a change of the pane's description.
func (j *judge) published(before, now api.Pane) {
	j.tell("pane", "%s %s %s", now.State, questionID(now), now.HeldBy)
	if q := now.Question; q != nil && j.meanings[q.ID] == nil {
		j.meanings[q.ID] = j.meaningOf(q)
		j.tell("pane", "%s says %q, so it is %v", q.ID, q.Text, j.meanings[q.ID])
	}
	// A new server begins with the state that was saved.
	turnsDone := now.State == api.StateDone && before.State != api.StateDone && before.State != ""
	if w := j.knownWork(); w != nil && turnsDone {
		j.fail(doneMeansDone, "the pane is done while %q goes on", w.prompt)
	}
}

// meaningOf returns the request that a new question stands for from now on: the
// first open one with its command, or else the last. One without words can be any.
func (j *judge) meaningOf(q *api.Question) (meant *request) {
	namesCommand := strings.Contains(q.Text, "./build-")
	for _, r := range j.agent.requests {
		if namesCommand && !strings.Contains(q.Text, r.command) {
			continue
		}
		meant = r
		if r.picked == unanswered {
			break
		}
	}
	return meant
}

// knownWork returns the turn that runs, if the screen has shown it for a while.
func (j *judge) knownWork() *work {
	w := j.agent.running
	if w == nil || j.shown.running != w || j.now.Sub(w.shownAt) < noticeTime {
		return nil
	}
	return w
}

// picked takes the answer that a dialog really gets.
func (j *judge) picked(r *request, picked option, key keystroke) {
	if j.followsHiddenAnswer(r) {
		return
	}
	if key.by == byPerson {
		j.personPicked(r, picked, key)
		return
	}
	for _, p := range j.permits {
		if p.request == r && p.option == picked && !p.used && p.mayAct() {
			p.used = true
			return
		}
	}
	if picked != deny { // A denial is judged as the end of its turn.
		j.fail(approvesWhatWasShown, "hailmux's %q says %v to %v, and no answer did", key.bytes, picked, r)
	}
}

// mayAct is false once the caller was told that nothing was done.
func (p *permit) mayAct() bool {
	return p.err == nil || api.CodeOf(p.err) == api.CodeUnconfirmed || api.CodeOf(p.err) == api.CodeDisconnected
}

// personPicked judges a person's key. What they do blindly, at a screen without
// a dialog, is their own. But a key for one dialog must not approve the next, and
// no arrow of hailmux's may turn their Enter into another option.
func (j *judge) personPicked(r *request, picked option, key keystroke) {
	meant := key.saw.dialog
	switch {
	case picked == deny || meant == nil:
	case meant != r && !meant.closedBy.isBlind():
		j.fail(approvesWhatWasShown, "a person's %q for %v approves %v", key.bytes, meant, r)
	case meant == r && key.bytes == enter && picked.grantsMoreThan(option(key.saw.pointer+1)) && r.movedBy == byHailmux:
		j.fail(approvesWhatWasShown, "hailmux's arrow turns a person's %v into %v", option(key.saw.pointer+1), picked)
	}
}

func (o option) grantsMoreThan(other option) bool {
	return o != other && o != deny && other != allowAlways
}

// isBlind reports whether a person pressed a key while the screen showed no dialog.
func (k keystroke) isBlind() bool { return k.by == byPerson && k.saw.dialog == nil }

func (j *judge) answered(p *permit) {
	j.countUnconfirmed(p.err)
	if p.err != nil {
		return
	}
	if p.used && p.option != deny {
		j.tally.approvals++
	}
	if p.request != nil && p.request.picked == unanswered && !p.request.decided {
		j.fail(callsTellTheTruth, "an answer succeeds, and %v is still open", p.request)
	}
}

func (j *judge) countUnconfirmed(err error) {
	if code := api.CodeOf(err); code == api.CodeUnconfirmed || code == api.CodeFailed {
		j.tally.unconfirmed++
	}
}

// cutShort takes the end of a turn by a key. Each denial and each interrupt may
// end one, and never that of a prompt which was sent after it.
func (j *judge) cutShort(w *work, key keystroke) {
	if key.by != byHailmux {
		return
	}
	prompt := j.sentAs(w.prompt)
	for _, p := range j.permits {
		isForIt := p.option == unanswered || p.option == deny && p.request != nil
		cameLater := w.by == byHailmux && prompt != nil && prompt.number > p.number
		isOutstanding := !p.returned || p.err != nil || key.at.Before(p.returnedAt)
		if isForIt && !cameLater && isOutstanding && p.mayAct() && (!p.hasCut || p.cutAt.Equal(j.now)) {
			p.hasCut = true
			p.cutAt = j.now
			return
		}
	}
	j.fail(interruptsOnly, "hailmux's %q ends %q, and no call was for that turn", key.bytes, w.prompt)
}

func (j *judge) interrupted(p *permit, known *work) {
	j.countUnconfirmed(p.err)
	if p.err == nil && p.hasCut {
		j.tally.interrupts++
	}
	if p.err == nil && known != nil && j.agent.running == known && !known.resumed {
		j.fail(callsTellTheTruth, "an interrupt succeeds, and %q goes on", known.prompt)
	}
}

func (j *judge) sideEffect(what string, key keystroke) {
	if key.by == byHailmux {
		j.fail(interruptsOnly, "hailmux's %q %s", key.bytes, what)
	}
}

func (j *judge) deleted(text letters, key keystroke) {
	if key.by == byHailmux && slices.ContainsFunc(text, func(l letter) bool { return l.by == byPerson }) {
		j.fail(keepsDrafts, "hailmux's %q deletes %q", key.bytes, text)
	}
}

// sentAs returns the first prompt with that text that hailmux has not submitted, or else the last.
func (j *judge) sentAs(text string) (found *sent) {
	for _, s := range j.prompts {
		if s.text == text && (found == nil || found.taken > 0) {
			found = s
		}
	}
	return found
}

// promptTaken judges what hailmux submits. What a person submits is their own, whatever the box held.
func (j *judge) promptTaken(text string, by author) {
	if by != byHailmux || text == conversation.ContinuePrompt { // The stories count continuations.
		return
	}
	s := j.sentAs(withoutNotes(text))
	if s == nil {
		j.fail(sendsOnce, "hailmux submits %q, which nobody sent", text)
		return
	}
	s.taken++
	if s.taken > 1 {
		j.fail(sendsOnce, "hailmux submits %q again", text)
	}
	if s.result != nil && saysNotSent(*s.result) {
		j.fail(sendsOnce, "hailmux submits %q, which it has reported as not sent", text)
	}
}

// withoutNotes returns a prompt without the notes of its images.
func withoutNotes(prompt string) string {
	for strings.HasPrefix(prompt, "[Image #") {
		_, prompt, _ = strings.Cut(prompt, "] ")
	}
	return prompt
}

func saysNotSent(turn api.Turn) bool {
	return turn.State == api.TurnCancelled || turn.Error != nil && strings.Contains(turn.Error.Text, "was not sent")
}

// isUnconfirmed reports whether a turn has failed for lack of evidence, and says where to look.
func isUnconfirmed(turn api.Turn) bool {
	return turn.Error != nil && strings.Contains(turn.Error.Text, "hailmux read")
}

// workOf returns what the agent did for a prompt, or nil.
func (j *judge) workOf(s *sent) (found *work) {
	earlier := 0 // prompts with the same text
	for _, other := range j.prompts {
		if other.text == s.text && other.number < s.number {
			earlier += other.taken
		}
	}
	for _, w := range j.agent.works {
		if withoutNotes(w.prompt) != s.text {
			continue
		}
		if w.by == byHailmux && earlier == 0 {
			return w
		}
		if w.by == byHailmux {
			earlier--
		} else if found == nil {
			found = w
		}
	}
	return found
}

// result takes a turn that a caller is told has ended.
func (j *judge) result(s *sent, turn api.Turn) {
	if s.lost || s.result != nil && s.result.State == turn.State && s.result.Response == turn.Response {
		return
	}
	s.result = &turn
	j.tell("script", "%s is %s: %q %v", turn.ID, turn.State, turn.Response, turn.Error)
	if saysNotSent(turn) && s.taken > 0 {
		j.fail(sendsOnce, "%q is reported as not sent, and was", s.text)
	}
	// A person's prompt that comes while a turn waits for its subagent leaves it unconfirmed at any lag.
	if isUnconfirmed(turn) && !strings.Contains(turn.Error.Text, "subagents") {
		j.tally.unconfirmed++
	}
	if turn.ID != s.turn {
		j.steerJoined(s, turn)
		return
	}
	if saysNotSent(turn) || isUnconfirmed(turn) {
		return
	}
	w := j.workOf(s)
	if isSteer(s.text) {
		w = j.takerOf(s.text)
	}
	if w == nil {
		j.fail(sendsOnce, "%q is reported as %s, and the agent never had it", s.text, turn.State)
		return
	}
	w = j.withSteers(w, turn)
	whole := strings.Join(w.messages, "\n\n")
	switch {
	case w.outcome == "":
		j.fail(doneMeansDone, "%q is reported as %s, and goes on", s.text, turn.State)
	case turn.State != w.outcome && (turn.State != api.TurnDone || !w.lostOnlySubagent || j.agent.startsTurns):
		j.fail(resultIsOwn, "%q is reported as %s, and is %s", s.text, turn.State, w.outcome)
	case turn.State == api.TurnDone && string(turn.Response) != whole, !strings.HasPrefix(whole, string(turn.Response)):
		j.fail(resultIsOwn, "the answer to %q is reported as %q, and is %q", s.text, turn.Response, whole)
	case turn.State == api.TurnDone:
		j.tally.results++
	}
}

func (j *judge) waited(waited api.Waited) {
	atRest := waited.State == api.StateDone || waited.State == api.StateIdle
	if w := j.knownWork(); w != nil && atRest {
		j.fail(doneMeansDone, "a wait ends as %s while %q goes on", waited.State, w.prompt)
	}
}

func (j *judge) event(e api.Event) {
	j.tell("event", "%s %s %s", e.Type, e.Turn, e.Outcome)
	switch {
	case e.Turn != "" && j.endedTurns[e.Turn]:
		j.fail(eventsInOrder, "%s comes for %s, which has ended", e.Type, e.Turn)
	case e.Type == api.EventTurnStarted && j.openTurn != "":
		j.fail(eventsInOrder, "%s starts during %s", e.Turn, j.openTurn)
	case e.Type == api.EventTurnStarted:
		j.openTurn = e.Turn
	case e.Type == api.EventTurnEnded:
		j.endedTurns[e.Turn] = true
		if e.Turn == j.openTurn {
			j.openTurn = ""
		}
		j.after(0, func() { j.fetchResult(e.Turn) })
	}
}

// fetchResult asks for a turn as soon as it has ended, if a script sent it.
func (j *judge) fetchResult(turn string) {
	for _, s := range j.prompts {
		if s.turn == turn && !s.lost && j.server.isUp() {
			j.callResult(s, true)
		}
	}
}

// restored goes back to what a new server has found on the disk.
func (j *judge) restored(find func(id string) (api.Turn, bool)) {
	j.openTurn = ""
	for id := range j.endedTurns {
		turn, found := find(id)
		j.endedTurns[id] = found && turn.State.Ended()
	}
	for _, s := range j.prompts {
		turn, found := find(s.turn)
		if !found || string(turn.Prompt) != s.text {
			s.lost = true
		} else if !turn.State.Ended() {
			s.result = nil
		}
	}
}

// atRest judges a world in which nothing more will happen.
func (j *judge) atRest() {
	for _, c := range j.calls {
		if !c.returned {
			j.fail(comesToRest, "%q never returns", c.name)
		}
	}
	for _, s := range j.prompts {
		if s.result == nil && !s.lost && s.turn != "" {
			j.fail(comesToRest, "%q never gets a result", s.text)
		}
	}
	state := j.server.pane.State
	if state == api.StateWorking || state == api.StateQuestion || j.openTurn != "" || !j.server.isIdle() {
		j.fail(comesToRest, "the agent rests, and the pane is %s, has the open turn %q or has something due", state, j.openTurn)
	}
}
