package turns

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/clock"
	"github.com/hailmux/hailmux/panes/internal/typing"
)

// How long after a turn seems to have ended its transcript may stay open.
const (
	// answerTimeout is for a prompt of hailmux's, which fails after that.
	answerTimeout = 10 * time.Second
	// othersAnswerWait is for other turns, which then make do with their hook's message.
	othersAnswerWait = 2 * time.Second
	// closingWait is for the record that closes a turn, once its last message is there.
	closingWait = time.Second
	// fragmentWait is for a turn that was cut short or has no answer, and may never be closed.
	fragmentWait = 300 * time.Millisecond
	// limitRecordWait is for the record of a limit, which alone says exactly when that ends.
	limitRecordWait = 3 * time.Second
	// witnessWait is for the hooks and the screen to catch up with the transcript.
	witnessWait = 3 * time.Second
)

// How often the transcript is read while something is awaited from it.
const (
	// hookWait lets a hook confirm a prompt first, which needs no reading.
	hookWait        = 150 * time.Millisecond
	minReadInterval = 15 * time.Millisecond
	maxReadInterval = 500 * time.Millisecond
)

// Reading is the end of a transcript.
type Reading struct {
	// At is when it was asked for, so it has all that was written before then.
	At        time.Time
	Exchanges []agent.Exchange
	// Found is the transcript's session, if no hook has named that. It may be newer than the one that a turn began with.
	Found string
}

// TranscriptFrom is [Turn.From] to the millisecond, as a transcript has its times.
func (t *Turn) TranscriptFrom() time.Time { return t.From.Truncate(time.Millisecond) }

// Read gives the queue what the transcript has.
func (q *Queue) Read(reading Reading) { q.reading = reading }

// NextRead says when the transcript is wanted again, and from what time on.
// While nothing is awaited, at is zero.
func (q *Queue) NextRead() (at, since time.Time) {
	if t := q.unconfirmed(); t != nil && !t.Command {
		at = q.readAfter(t.From.Add(hookWait))
		since = t.From
	}
	if q.pendingSteer() != nil {
		since = clock.Earliest(since, q.running.From)
		// A question may stand for hours, and nothing is written meanwhile.
		if !q.askedAt.IsZero() && q.reading.At.Sub(q.askedAt) > witnessWait {
			at = time.Time{}
		}
	}
	if t := q.running; t != nil && t.End != nil {
		at = clock.Earliest(at, q.readAfter(t.End.At))
		since = clock.Earliest(since, t.From)
	}
	return at, since
}

// AwaitedPrompt returns a test for the prompt of the turn that a reading is for. It may be used
// outside the pane's loop. A prompt that a person has typed is known only by its time.
func (q *Queue) AwaitedPrompt(keys agent.Keys) func(prompt string, at time.Time) bool {
	t := cmp.Or(q.unconfirmed(), q.running)
	if t == nil || t.Command {
		return func(string, time.Time) bool { return false }
	}
	text := t.Text
	from := t.TranscriptFrom()
	if text == "" {
		return func(_ string, at time.Time) bool { return at.Sub(from).Abs() < witnessWait }
	}
	return func(prompt string, at time.Time) bool { return !at.Before(from) && typing.Quotes(keys, prompt, text) }
}

// readAfter reads once at start, and then less and less often.
func (q *Queue) readAfter(start time.Time) time.Time {
	waited := q.reading.At.Sub(start)
	if waited < 0 {
		return start
	}
	return q.reading.At.Add(min(max(waited/8, minReadInterval), maxReadInterval))
}

// Settle does what follows from the last reading and the time, and returns when
// it must be called again, or zero.
func (q *Queue) Settle(a Agent) time.Time {
	if !a.Asking {
		q.askedAt = time.Time{}
	} else if q.askedAt.IsZero() {
		q.askedAt = a.Now
	}
	steerWaits := q.settleSteer(a)
	if t := q.unconfirmed(); t != nil && !t.Command && !steerWaits && q.firstExchangeOf(t, a) >= 0 {
		t.SessionID = cmp.Or(t.SessionID, api.NullString(a.Session))
		q.open(t, a.Now)
	}
	var due time.Time
	for q.running != nil {
		q.checkEnd(a)
		if q.running.End == nil {
			break
		}
		if q.WorksOutOfSight(a) || q.awaitsSteer() || q.worksOnSteer(a) {
			q.running.waitsFrom = a.Now
			break
		}
		if due = q.resultAt(a); a.Now.Before(due) {
			break
		}
		due = time.Time{}
		q.conclude(a)
	}
	q.settleSent(a)
	if t := q.unconfirmed(); t != nil && !a.Typing {
		due = clock.Earliest(due, t.sentDeadline(a))
	}
	if len(q.following) == 0 && q.running == nil && q.unconfirmed() == nil {
		q.reading.Exchanges = nil // they may be large
	}
	return due
}

// WorksOutOfSight reports whether the running turn only seems to have ended. A
// side chat may report in its place, and only hooks report a subagent.
func (q *Queue) WorksOutOfSight(a Agent) bool {
	t := q.running
	if t == nil || t.End == nil || !t.mayGoOn() {
		return false
	}
	own := q.exchangesOf(t, a)
	if len(own) == 0 || q.isComplete(own) {
		return false
	}
	mayBeSideChat := a.Covered && !endsAsHookSaid(own, t.End)
	return own[len(own)-1].SubagentWorks || mayBeSideChat
}

// LeaveSubagents ends a turn, as interrupted, that waits only for subagents which no witness shows.
func (q *Queue) LeaveSubagents(a Agent) {
	if t := q.running; q.WorksOutOfSight(a) && awaitsSubagents(q.exchangesOf(t, a)) {
		t.End = &Ending{At: a.Now, Outcome: api.TurnInterrupted, Held: true}
	}
}

// checkEnd drops an ending that belongs to an earlier turn, and gives one to a
// turn that only the transcript or an earlier server has seen.
func (q *Queue) checkEnd(a Agent) {
	t := q.running
	if own := q.exchangesOf(t, a); t.End != nil && len(own) > 0 && q.isBefore(t.End, t.lastBegun(own)) {
		q.dropEnd(t)
	}
	// A turn that is cut off before its first token has no closing record.
	if t.End != nil && t.End.Outcome == api.TurnInterrupted && a.InBox && len(q.following) == 0 {
		t.End.Presumed = false
	}
	if t.End == nil && !a.Working {
		t.End = &Ending{At: a.Now, Outcome: api.TurnDone, Guessed: true, Unseen: true}
		t.SessionID = cmp.Or(t.SessionID, api.NullString(a.Session))
	}
}

// dropEnd takes back an ending that was not the running turn's. Work with no
// prompt that seemed to follow that ending is then the turn itself.
func (q *Queue) dropEnd(t *Turn) {
	switch {
	case len(q.following) == 0:
		t.End = nil
	case t.Ours && q.following[0].Text == "":
		t.End = q.following[0].End
		t.AgentTurn = ""
		q.following = q.following[1:]
	}
}

// isBefore reports whether an ending is that of an earlier exchange, by its time or by its id.
func (q *Queue) isBefore(end *Ending, own agent.Exchange) bool {
	isEnded := func(e agent.Exchange) bool { return e.ID != "" && e.ID == end.AgentTurn && e.Began.Before(own.Began) }
	return end.At.Before(own.Began) || slices.ContainsFunc(q.reading.Exchanges, isEnded)
}

// firstExchangeOf returns the index of the exchange with which a turn begins, or -1.
func (q *Queue) firstExchangeOf(t *Turn, a Agent) int {
	from := t.TranscriptFrom()
	quotesIt := func(prompt string) bool { return typing.Quotes(a.Keys, prompt, t.Text) }
	return slices.IndexFunc(q.reading.Exchanges, func(e agent.Exchange) bool {
		// A prompt of hailmux's may be confirmed only after a later turn has ended.
		isUnclaimed := e.Began.After(q.readUntil) || t.isOurPrompt()
		isNew := isUnclaimed && !e.Began.Before(from)
		switch {
		case t.Text == "" || t.Command:
			return isNew && (len(e.Prompts) == 0 || !t.Ours || slices.ContainsFunc(e.Prompts, IsCommand))
		case isNew:
			return slices.ContainsFunc(e.Prompts, quotesIt)
		}
		// The agent may have taken the prompt into a turn that was running.
		return t.Ours && t.placeIn(e, a) >= 0
	})
}

// isOurPrompt reports whether hailmux sent it, and it is no command.
func (t *Turn) isOurPrompt() bool { return t.Ours && !t.Command }

// IsCommand reports whether a text would be a slash command or a shell command to an agent.
func IsCommand(prompt string) bool { return agent.HasAnyPrefix(prompt, "/", "!") }

// exchangesOf returns what the transcript has of a turn and its steers. An exchange that the
// agent began by itself counts only if it brings a subagent's result, or works
// on at a command, such as one that sets a goal.
func (q *Queue) exchangesOf(t *Turn, a Agent) []agent.Exchange {
	start := q.firstExchangeOf(t, a)
	if start < 0 {
		return nil
	}
	all := q.reading.Exchanges
	end := start + 1
	delegated := all[start].Delegated
	for _, e := range all[end:] {
		isSteer := t.isBegunBySteer(e)
		if len(e.Prompts) > 0 && !isSteer {
			break
		}
		beforeEnd := t.End == nil || !e.Began.After(t.End.At)
		worksOn := beforeEnd && (t.Command || t.Text == "")
		wasCutBefore := !beforeEnd && t.End.Outcome == api.TurnInterrupted
		bringsResult := delegated && !wasCutBefore
		if !bringsResult && !worksOn && !isSteer {
			break
		}
		// The subagents' result may still come after the answer to a steer.
		staysDelegated := delegated && isSteer && e.Outcome == api.TurnDone
		delegated = e.Delegated || staysDelegated
		end++
	}
	if len(t.SteeredAt) > 0 {
		return withSubagents(all[start:end])
	}
	return all[start:end]
}

// isComplete reports whether the transcript has all that it will ever have of the running turn.
func (q *Queue) isComplete(own []agent.Exchange) bool {
	if len(own) == 0 {
		return false
	}
	final := own[len(own)-1]
	newest := q.reading.Exchanges[len(q.reading.Exchanges)-1]
	if newest.Began.After(final.Began) {
		return true
	}
	// Of a turn with several exchanges, the last may not be written yet.
	end := q.running.End
	hasSeveral := q.running.Command || len(q.running.SteeredAt) > 0
	lacksLast := hasSeveral && end.namesOtherThan(final.ID)
	return final.Outcome != "" && !final.Delegated && !lacksLast
}

// endsAsHookSaid reports whether the transcript has the message that the turn's last hook gave.
func endsAsHookSaid(own []agent.Exchange, end *Ending) bool {
	if len(own) == 0 || end.LastMessage == "" {
		return false
	}
	final := own[len(own)-1]
	if final.AtTool || end.namesOtherThan(final.ID) {
		return false
	}
	return strings.HasSuffix(agent.Squeeze(strings.Join(final.Answers, "")), agent.Squeeze(end.LastMessage))
}

// resultAt is when the running turn, which has an ending, gets its result.
func (q *Queue) resultAt(a Agent) time.Time {
	t, end := q.running, q.running.End
	own := q.exchangesOf(t, a)
	isFresh := !q.reading.At.Before(end.At)
	var wait time.Duration
	switch {
	case t.mayLackResult(own):
		wait = witnessWait
	case !a.HasTranscripts, isFresh && q.isComplete(own):
		wait = 0
	case t.lacksOwnOutcome(own), q.mayHaveGoneOn():
		wait = answerTimeout
	case end.Failure != nil && end.Failure.Kind == api.FailureRateLimit:
		wait = limitRecordWait
	case end.Outcome != api.TurnDone && (!end.Guessed || awaitsSubagents(own)):
		wait = fragmentWait
	case t.Ours && awaitsSubagents(own):
		wait = answerTimeout
	case t.isOurPrompt() && a.Asking && len(q.following) == 0: // It may be a subagent that asks.
		wait = answerTimeout
	case endsAsHookSaid(own, end) && own[len(own)-1].ID == "":
		wait = 0 // a transcript with no ids closes no turns either
	case endsAsHookSaid(own, end):
		wait = closingWait
	case t.Command && end.LastMessage == "" && len(answersOf(own)) == 0:
		wait = fragmentWait
	case t.isOurPrompt() && end.Outcome == api.TurnDone:
		wait = answerTimeout
	default:
		wait = othersAnswerWait
	}
	if end.Unseen {
		wait = max(wait, witnessWait)
	}
	return clock.Later(end.At, t.waitsFrom).Add(wait)
}

// mayHaveGoneOn reports whether the agent has a steer or another turn after the running
// one. The ending may then be theirs, and the transcript is sure to close the turn.
func (q *Queue) mayHaveGoneOn() bool { return q.pendingSteer() != nil || len(q.following) > 0 }

// lacksOwnOutcome reports whether what was cut short may be work that the agent
// began after the turn. Then only the transcript has the turn's outcome.
func (t *Turn) lacksOwnOutcome(own []agent.Exchange) bool {
	if !t.isOurPrompt() || t.End.Outcome == api.TurnDone {
		return false
	}
	mayBeLaterWork := t.End.Presumed || t.End.namesOtherThan(t.AgentTurn)
	// What follows a turn with subagents is its own work, though that has another id too.
	hasDelegated := len(own) > 0 && own[0].Delegated
	return t.HadStopped || (mayBeLaterWork && !hasDelegated)
}

// awaitsSubagents reports whether the transcript has yet to show the end of a turn's subagents.
func awaitsSubagents(own []agent.Exchange) bool { return len(own) > 0 && own[len(own)-1].Delegated }

func answersOf(own []agent.Exchange) []string {
	var answers []string
	for _, e := range own {
		for _, answer := range e.Answers {
			answers = append(answers, strings.TrimSpace(answer))
		}
	}
	return answers
}

// conclude ends the running turn with what is known of it now.
func (q *Queue) conclude(a Agent) {
	t, end := q.running, q.running.End
	own := q.exchangesOf(t, a)
	outcome := Outcome{Turn: t}
	for _, e := range own {
		outcome.AgentTurns = append(outcome.AgentTurns, e.ID)
		outcome.Tokens = cmp.Or(e.Tokens, outcome.Tokens)
		outcome.Window = cmp.Or(e.Window, outcome.Window)
	}
	var final agent.Exchange
	if len(own) > 0 {
		final = own[len(own)-1]
		q.readUntil = final.Began
	}
	if t.Prompt == "" && len(own) > 0 && len(own[0].Prompts) > 0 {
		t.setText(own[0].Prompts[0])
	}

	state := outcomeOf(end, final)
	if t.lacksOwnOutcome(own) {
		state = cmp.Or(final.Outcome, api.TurnDone)
	}
	t.Error = nil
	if state == api.TurnFailed {
		t.Error = cmp.Or(end.Failure, final.Failure)
		t.Limit = limitOf(t.Error, final, a)
	}
	// Work that the agent begins by itself, as at a job's end, meets the same limit and replaces nothing.
	if before := q.Unfinished(); before != nil && before.Limit != nil && t.Limit != nil && t.Text == "" {
		t.Continues = before.Origin()
	}
	answers := answersOf(own)
	isWhole := q.isComplete(own) || endsAsHookSaid(own, end) || final.Outcome != ""
	if !isWhole && end.LastMessage != "" {
		answers = append(answers, strings.TrimSpace(end.LastMessage))
	}
	if state == api.TurnDone && end.LastMessage == "" && len(answers) > 0 {
		outcome.LastMessage = answers[len(answers)-1]
	}
	t.Response = api.NullString(strings.Join(answers, "\n\n"))

	hookIsAll := !a.HasTranscripts && (end.LastMessage != "" || a.Wordless || !end.Guessed)
	var lack string
	switch {
	case state != api.TurnDone || !t.Ours:
	case awaitsSubagents(own):
		lack = "the turn's subagents were not seen to end, so its answer may not be whole"
	case !t.Command && !isWhole && !hookIsAll:
		lack = "the agent has stopped, but its transcript does not have the whole answer"
	}
	if lack != "" {
		state = api.TurnFailed
		t.Error = &api.Failure{Kind: api.FailureOther, Text: lack + "; see `hailmux read " + a.Pane + "`"}
	}
	if len(own) > 0 { // an agent with no hooks has only now been found to hold this session
		t.SessionID = cmp.Or(api.NullString(q.reading.Found), t.SessionID, api.NullString(a.Session))
	}
	q.finish(outcome, t.outcomeAtExit(state, a.Keys), a.Now)
}

// limitOf returns the usage limit that a failure is, or nil. The transcript's
// time is exact, and the one in the failure's words is the next best.
func limitOf(failure *api.Failure, final agent.Exchange, a Agent) *agent.UsageLimit {
	hasExactTime := final.Limit != nil && !final.Limit.Until.IsZero()
	if failure == nil || hasExactTime {
		return final.Limit
	}
	said := a.Now.In(cmp.Or(a.Zone, a.Now.Location()))
	return cmp.Or(agent.ReadUsageLimit(failure.Text, said), final.Limit)
}

// outcomeOf prefers the transcript's word, unless that is done and a witness saw this very turn cut short.
func outcomeOf(end *Ending, final agent.Exchange) api.TurnState {
	switch {
	case final.Outcome == "":
		return end.Outcome
	case final.Outcome != api.TurnDone:
		return final.Outcome
	case final.Delegated: // The transcript closes the exchange while its subagents still work.
		return end.Outcome
	case end.Outcome == api.TurnFailed && !end.Guessed && !end.namesOtherThan(final.ID):
		return api.TurnFailed
	}
	return api.TurnDone
}
