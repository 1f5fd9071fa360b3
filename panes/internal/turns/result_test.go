package turns

import (
	"testing"
	"time"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// ongoing is a queue with one prompt of hailmux's, whose turn has started.
type ongoing struct {
	Queue
	agent Agent
	turn  *Turn
}

func submit(t *testing.T, text string) *ongoing {
	o := &ongoing{agent: Agent{Now: start, HasTranscripts: true}}
	o.turn = add(t, &o.Queue, text)
	o.MarkPasted(o.turn, start)
	o.MarkSubmitted(o.turn, start)
	return o
}

func begin(t *testing.T, text string) *ongoing {
	o := submit(t, text)
	o.agent.Working = true
	o.Take(hookstore.Edge{Kind: hookstore.TurnStarted, At: start, Text: text}, o.agent)
	return o
}

// stop has a hook end the turn, ten seconds after its start.
func (o *ongoing) stop(agentTurn, lastMessage string) {
	o.agent.Now = start.Add(10 * time.Second)
	o.agent.Working = false
	o.Take(hookstore.Edge{Kind: hookstore.TurnEnded, At: o.agent.Now, Outcome: hookstore.Done, Turn: agentTurn, Text: lastMessage}, o.agent)
}

func (o *ongoing) readAfter(delay time.Duration, exchanges ...agent.Exchange) {
	o.agent.Now = o.agent.Now.Add(delay)
	o.Read(Reading{At: o.agent.Now, Exchanges: exchanges})
	o.Settle(o.agent)
}

// exchange is one that began at that second and is done. With no prompt, the agent began it.
func exchange(id string, second int, prompt string, answers ...string) agent.Exchange {
	e := agent.Exchange{ID: id, Began: start.Add(time.Duration(second) * time.Second), Answers: answers, Outcome: api.TurnDone}
	if prompt != "" {
		e.Prompts = []string{prompt}
	}
	return e
}

func unfinished(e agent.Exchange) agent.Exchange {
	e.Outcome = ""
	return e
}

func TestAResultIsEveryMessageOfItsOwnExchange(t *testing.T) {
	o := begin(t, "ours")
	o.stop("b", "second")
	o.readAfter(0, exchange("a", -5, "ours", "old"), exchange("b", 1, "ours", "first", "second"), exchange("c", 9, "theirs", "new"))
	want(t, "the answer", o.turn.Response, "first\n\nsecond")
}

func TestATurnBelongsToTheSessionInWhichItIsFound(t *testing.T) {
	o := begin(t, "ours")
	o.turn.SessionID = "cleared"
	o.stop("", "")
	o.Read(Reading{At: o.agent.Now, Exchanges: []agent.Exchange{exchange("", 1, "ours", "ok")}, Found: "new"})
	o.Settle(o.agent)
	want(t, "the session", o.turn.SessionID, "new")
}

func TestAResultWaitsForALastMessageThatRepeatsTheOneBefore(t *testing.T) {
	o := begin(t, "ours")
	o.stop("a", "ok")
	atTool := unfinished(exchange("a", 1, "ours", "ok"))
	atTool.AtTool = true
	o.readAfter(2*closingWait, atTool)
	want(t, "the state", o.turn.State, api.TurnRunning)
	o.readAfter(0, exchange("a", 1, "ours", "ok", "ok"))
	want(t, "the answer", o.turn.Response, "ok\n\nok")
}

func TestAGoalsResultHasAllOfItsExchanges(t *testing.T) {
	o := begin(t, "/goal pass the tests")
	o.stop("b", "they pass")
	first := exchange("a", 1, "", "one fails")
	o.readAfter(0, first)
	want(t, "the state without the last exchange", o.turn.State, api.TurnRunning)
	o.readAfter(0, first, exchange("b", 5, "", "they pass"))
	want(t, "the answer", o.turn.Response, "one fails\n\nthey pass")
}

func TestACommandThatStartsNoTurnIsDone(t *testing.T) {
	o := submit(t, "/model")
	o.readAfter(commandWait)
	want(t, "the state", o.turn.State, api.TurnDone)
}

func TestASideChatsEndIsNotTheTurns(t *testing.T) {
	o := begin(t, "ours")
	o.agent.Covered = true
	o.stop("", "")
	o.readAfter(time.Minute, unfinished(exchange("a", 1, "ours", "first")))
	want(t, "the state", o.turn.State, api.TurnRunning)
	o.readAfter(time.Second, exchange("a", 1, "ours", "first", "second"))
	want(t, "the answer", o.turn.Response, "first\n\nsecond")
}

func TestASideChatsWorkIsNoTurn(t *testing.T) {
	var q Queue
	q.Take(hookstore.Edge{Kind: hookstore.TurnStarted, At: start}, Agent{Now: start, Working: true, Covered: true})
	want(t, "the running turn", q.Running(), nil)
}

func TestAResultWaitsForItsSubagentsThoughAHookHasEndedIt(t *testing.T) {
	o := begin(t, "ours")
	o.stop("a", "started it")
	delegated := exchange("a", 1, "ours", "started it")
	delegated.Delegated = true
	o.readAfter(2*closingWait, delegated)
	want(t, "the state", o.turn.State, api.TurnRunning)
	o.readAfter(time.Second, delegated, exchange("b", 12, "", "it is done"))
	want(t, "the answer", o.turn.Response, "started it\n\nit is done")
}

func TestAnInterruptOfLaterWorkIsNotTheTurns(t *testing.T) {
	o := begin(t, "ours")
	o.stop("a", "")
	o.Take(hookstore.Edge{Kind: hookstore.TurnStarted, At: o.agent.Now}, o.agent)
	o.Take(hookstore.Edge{Kind: hookstore.TurnEnded, At: o.agent.Now, Outcome: hookstore.Interrupted}, o.agent)
	o.readAfter(2 * fragmentWait)
	want(t, "the state without a transcript", o.turn.State, api.TurnRunning)
	o.readAfter(time.Second, exchange("a", 1, "ours", "the answer"), unfinished(exchange("b", 10, "")))
	want(t, "the state", o.turn.State, api.TurnDone)
}

func TestTheEndOfTheExchangeBeforeIsNotTheTurns(t *testing.T) {
	o := begin(t, "ours")
	o.stop("a", "the job has ended")
	o.agent.Working = true
	o.readAfter(time.Minute, exchange("a", 0, "", "the job has ended"), unfinished(exchange("b", 9, "ours")))
	want(t, "the state", o.turn.State, api.TurnRunning)
}

func TestWithoutTranscriptsTheHooksMessageIsTheAnswer(t *testing.T) {
	o := begin(t, "ours")
	o.agent.HasTranscripts = false
	o.stop("", "the last message")
	o.Settle(o.agent)
	want(t, "the state", o.turn.State, api.TurnDone)
	want(t, "the answer", o.turn.Response, "the last message")
}

// cutShort ends the work that runs now with an outcome other than done.
func (o *ongoing) cutShort(outcome hookstore.Outcome, agentTurn string) {
	o.agent.Working = false
	o.Take(hookstore.Edge{Kind: hookstore.TurnEnded, At: o.agent.Now, Outcome: outcome, Turn: agentTurn}, o.agent)
}

// restart replaces the queue by what its journal has, after that long with no server.
func (o *ongoing) restart(downtime time.Duration) {
	o.agent.Now = o.agent.Now.Add(downtime)
	restored, _ := Restore(Snapshot{}, o.TakeNews().Entries, o.agent.Now)
	o.Queue = *restored
	o.turn = o.running
}

func TestAnInterruptOfLaterWorkIsNotThatOfATurnWithSubagents(t *testing.T) {
	o := begin(t, "ours")
	o.stop("", "")
	o.Take(hookstore.Edge{Kind: hookstore.TurnStarted, At: o.agent.Now}, o.agent)
	o.cutShort(hookstore.Interrupted, "")
	delegated := exchange("a", 1, "ours", "the answer")
	delegated.Delegated = true
	o.readAfter(2*fragmentWait, delegated)
	o.readAfter(time.Second, exchange("a", 1, "ours", "the answer"))
	want(t, "the state", o.turn.State, api.TurnDone)
}

func TestTheErrorOfLaterWorkDoesNotOverruleTheTranscriptsInterrupt(t *testing.T) {
	o := begin(t, "ours")
	o.agent.Now = start.Add(10 * time.Second)
	o.cutShort(hookstore.Failed, "")
	interrupted := exchange("a", 1, "ours")
	interrupted.Outcome = api.TurnInterrupted
	o.readAfter(0, interrupted, unfinished(exchange("b", 5, "ours")))
	want(t, "the state", o.turn.State, api.TurnInterrupted)
}

func TestANewServerKnowsTheEndOfLaterWorkFromTheTurns(t *testing.T) {
	o := begin(t, "ours")
	o.Take(hookstore.Edge{Kind: hookstore.PromptTaken, At: start, Text: "ours", Turn: "a"}, o.agent)
	o.restart(10 * time.Second)
	o.cutShort(hookstore.Failed, "b")
	o.readAfter(2 * fragmentWait)
	o.readAfter(time.Second, exchange("a", 1, "ours", "the answer"))
	want(t, "the state", o.turn.State, api.TurnDone)
}

func TestANewServerReadsTheTranscriptBeforeItGivesUpOnAnAnswer(t *testing.T) {
	o := begin(t, "ours")
	o.stop("a", "second")
	o.restart(time.Hour)
	o.Settle(o.agent)
	o.readAfter(time.Millisecond, exchange("a", 1, "ours", "first", "second"))
	want(t, "the answer", o.turn.Response, "first\n\nsecond")
}

func TestAPresumedInterruptWaitsForTheTranscriptUnlessThePromptIsPutBack(t *testing.T) {
	for putBack, state := range map[bool]api.TurnState{false: api.TurnRunning, true: api.TurnInterrupted} {
		o := begin(t, "ours")
		o.agent.Now = start.Add(10 * time.Second)
		o.Take(hookstore.Edge{Kind: hookstore.TurnEnded, At: o.agent.Now, Outcome: hookstore.Interrupted, Presumed: true}, o.agent)
		o.agent.InBox = putBack
		o.readAfter(time.Second, unfinished(exchange("a", 1, "ours")))
		want(t, "the state", o.turn.State, state)
	}
}

func TestAPromptThatWaitedBehindInterruptedWorkRunsOn(t *testing.T) {
	o := begin(t, "ours")
	o.agent.Now = start.Add(10 * time.Second)
	o.cutShort(hookstore.Interrupted, "a")
	o.agent.Working = true
	o.Take(hookstore.Edge{Kind: hookstore.TurnStarted, At: o.agent.Now}, o.agent)
	before := exchange("a", 0, "")
	o.readAfter(time.Second, before, unfinished(exchange("b", 10, "ours")))
	want(t, "the state", o.turn.State, api.TurnRunning)

	o.agent.Working = false
	o.Take(hookstore.Edge{Kind: hookstore.TurnEnded, At: o.agent.Now, Outcome: hookstore.Done, Turn: "b"}, o.agent)
	o.readAfter(0, before, exchange("b", 10, "ours", "the answer"))
	want(t, "the answer", o.turn.Response, "the answer")
	want(t, "the running turn", o.Running(), nil)
}

func TestATurnThatIsNotClosedIsNotDoneWhileTheAgentAsks(t *testing.T) {
	o := begin(t, "ours")
	o.stop("a", "started it")
	o.agent.Asking = true
	o.readAfter(2*closingWait, unfinished(exchange("a", 1, "ours", "started it")))
	want(t, "the state", o.turn.State, api.TurnRunning)
}

func TestWorkAfterTheInterruptOfATurnsSubagentsIsNotTheirResult(t *testing.T) {
	o := begin(t, "ours")
	o.agent.Now = start.Add(10 * time.Second)
	o.Take(hookstore.Edge{Kind: hookstore.TurnEnded, At: o.agent.Now, Outcome: hookstore.Interrupted, Presumed: true}, o.agent)
	delegated := exchange("a", 1, "ours", "started it")
	delegated.Delegated = true
	o.readAfter(2*time.Second, delegated, exchange("b", 11, "", "a job has ended"))
	want(t, "the state", o.turn.State, api.TurnInterrupted)
	want(t, "the answer", o.turn.Response, "started it")
}

func TestATurnWaitsForASubagentThatOnlyItsTranscriptShows(t *testing.T) {
	delegating := exchange("a", 1, "ours", "spawned")
	delegating.Delegated = true
	delegating.SubagentWorks = true
	waiting := func() *ongoing {
		o := begin(t, "ours")
		o.stop("", "")
		o.readAfter(time.Hour, delegating)
		want(t, "the state while it works", o.turn.State, api.TurnRunning)
		return o
	}
	o := waiting()
	o.readAfter(time.Second, exchange("a", 1, "ours", "spawned"))
	want(t, "the state once it has ended", o.turn.State, api.TurnDone)

	o = waiting()
	o.LeaveSubagents(o.agent)
	o.readAfter(time.Second, delegating)
	want(t, "the state after an interrupt", o.turn.State, api.TurnInterrupted)
}

func TestACommandThatGivesATaskIsNeverDoneByTimeAlone(t *testing.T) {
	slow := func() *ongoing {
		o := submit(t, "/goal pass the tests")
		o.agent.Keys.Task = func(name, _ string) bool { return name == "/goal" }
		o.readAfter(confirmTimeout - time.Second)
		want(t, "the state before any work shows", o.turn.State, api.TurnSending)
		return o
	}
	o := slow()
	o.readAfter(time.Second)
	want(t, "the state if none ever does", o.turn.State, api.TurnFailed)

	o = slow()
	o.agent.Working = true
	o.readAfter(0)
	o.agent.Working = false
	o.readAfter(taskCommandWait)
	want(t, "the state after a moment of work", o.turn.State, api.TurnDone)
}
