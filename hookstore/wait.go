package hookstore

import "time"

// wait is how long the fold gives a second witness before it does without.
type wait struct {
	length time.Duration
	// meaning is what it shows when the wait runs out. `hailmux explain` prints it.
	meaning string
}

// The waits of the start.
var (
	// A dialog can cover the input box a moment after it is first drawn, or a
	// moment after the first hook.
	dialogAfterBoxWait  = wait{500 * time.Millisecond, "the input box stayed"}
	dialogAfterHookWait = wait{500 * time.Millisecond, "no dialog followed the first hook"}
	// An agent can draw its box long before it takes input.
	loadingWait = wait{30 * time.Second, "the input box stayed"}
	// A new version may draw a box that is not recognised.
	missingBoxWait = wait{2500 * time.Millisecond, "no input box appeared"}
	// A screen that seems to expect a key may only be a slow step of the start.
	stuckStartWait = wait{2500 * time.Millisecond, "the start stopped at a screen that is not known"}
)

// The waits of the screen.
var (
	// After lost output the screen is out of date until the agent draws it again.
	redrawWait = wait{1200 * time.Millisecond, "the screen is up to date again"}
	// A screen can be read between being erased and being drawn.
	halfDrawnWait = wait{300 * time.Millisecond, "the screen stayed without box or dialog"}
)

// The waits of a turn.
var (
	// The output often shows work just before the hook that names the prompt.
	promptHookWait = wait{300 * time.Millisecond, "the work went on with no hook"}
	// Some versions report work until their MCP servers have started.
	startWorkWait = wait{time.Minute, "the work went on with no prompt"}
	// A /command can show a spinner without being a turn.
	commandHookWait = wait{2500 * time.Millisecond, "the work went on with no hook"}
	// The title or the screen can come to rest before the hook that says why.
	stopHookWait = wait{500 * time.Millisecond, "the agent came to rest with no hook"}
	// An answer can pause while it is written, with no spinner above a draft.
	stillScreenWait = wait{10 * time.Second, "the screen stayed still, with no sign of work"}
	// The output lags behind a stop, so work just after it may not be new work.
	nextTurnWait = wait{300 * time.Millisecond, "the work went on after the turn"}
	// One witness has seen the end, and another should.
	endWitnessWait = wait{300 * time.Millisecond, "nothing contradicted the turn's end"}
	// On a busy machine the report of an interrupt comes long after its hook.
	interruptReportWait = wait{5 * time.Second, "no report followed the interrupt"}
	// A verdict, a subagent's result or a queued prompt may follow the end.
	doubtfulEndWait = wait{500 * time.Millisecond, "nothing contradicted the turn's end"}
	// A subagent whose request failed either tries again or ends without a hook.
	subagentRetryWait = wait{10 * time.Second, "a subagent that failed did not try again"}
	// Nothing tells of a scheduled prompt that a person has removed.
	scheduledPromptWait = wait{2 * time.Minute, "a scheduled prompt did not come"}
)

// The waits of a question.
var (
	// An agent holds a dialog back for up to a second after a keystroke.
	dialogDrawWait = wait{1200 * time.Millisecond, "no dialog appeared"}
	// During the start, a report can come just before its dialog.
	startDialogWait = wait{300 * time.Millisecond, "no dialog appeared"}
	// A dialog can be drawn before its hook arrives.
	requestHookWait = wait{300 * time.Millisecond, "no hook described the dialog"}
	// A question that the agent does not wait for lapses when the turn ends,
	// which may be at once.
	asyncQuestionWait = wait{300 * time.Millisecond, "the turn did not end with its question"}
	// An answered dialog stays until the next redraw. If it outlasts that, it asks anew.
	answeredDialogWait = wait{1200 * time.Millisecond, "the dialog stayed"}
	// After a denial an agent shows work for an instant, and then ends the turn.
	possibleDenialWait = wait{500 * time.Millisecond, "the work went on after the answer"}
	// When hailmux itself sent the denial, that end is worth a longer wait.
	knownDenialWait = wait{2500 * time.Millisecond, "the work went on after the answer"}
	// A dialog between turns may lead to a turn or to a new conversation.
	dialogEffectWait = wait{500 * time.Millisecond, "nothing followed the answer"}
)

// How far apart two signals can be and still be about the same thing. Nothing
// happens when one of these runs out, so they need no tick.
const (
	// A process's first hook can come this long after its output shows the turn.
	firstHookLag = 300 * time.Millisecond
	// A prompt's hook can come this long after another hook of its turn.
	promptHookLag = 1200 * time.Millisecond
	// A stop's hook can come this long after the output has ended the turn.
	stopHookLag = 2500 * time.Millisecond
	// A verdict can come this long after its stop.
	verdictLag = 1200 * time.Millisecond
	// A stop can come this long after its own verdict, since hooks run side by side.
	overtakenStopLag = 500 * time.Millisecond
	// The notice that a dialog waits can come this long after its answer.
	noticeLag = 500 * time.Millisecond
	// The title can spin this long at the start with no turn behind it.
	startSpinnerTime = 500 * time.Millisecond
)

// deadline is the end of a wait. The zero value is one that has passed.
type deadline struct {
	at      time.Time
	meaning string
}

func (w wait) from(start time.Time) deadline {
	return deadline{at: start.Add(w.length), meaning: w.meaning}
}

// Deadline says when a [Tick] is due unless another signal comes first, and
// what its coming will mean. The time is zero if nothing is awaited.
func (f *Fold) Deadline() (time.Time, string) {
	return f.nextTick.at, f.nextTick.meaning
}

func (f *Fold) isAhead(due deadline) bool {
	return f.now.Before(due.at)
}

// requestTick has the settle steps run again at a deadline that is ahead. Only
// the earliest is kept, since each step that still waits then asks again.
func (f *Fold) requestTick(due deadline) {
	if f.nextTick.at.IsZero() || due.at.Before(f.nextTick.at) {
		f.nextTick = due
	}
}
