package hookstore

import (
	"cmp"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

func (s Sight) apply(f *Fold) {
	if f.known.PendingSight == nil {
		f.known.PendingSince = f.now
	}
	sight := agent.Sight(s)
	f.known.PendingSight = &sight
}

// settleSight believes the newest screen, unless it may be left over from
// before a gap, or be half drawn.
func (f *Fold) settleSight() {
	if f.awaitsRedraw() {
		f.requestTick(redrawWait.from(f.known.GapAt))
		f.takeWorkAfterGap()
		return
	}
	pending := f.known.PendingSight
	if pending == nil {
		return
	}
	opensCut := pending.Sure && pending.Dialog != nil && pending.Dialog.Cut && f.known.Sight.Dialog == nil
	hasLostItsShape := isRecognised(f.known.Sight) && !isRecognised(*pending)
	mayBeHalfDrawn := hasLostItsShape || opensCut
	if due := halfDrawnWait.from(f.known.PendingSince); mayBeHalfDrawn && f.isAhead(due) {
		f.requestTick(due)
		return
	}
	f.known.PendingSight = nil
	f.believeSight(*pending)
}

// takeWorkAfterGap begins a turn whose start was lost. With no hooks, a short one
// would otherwise be over before the screen is believed, and leave no trace.
func (f *Fold) takeWorkAfterGap() {
	pending := f.known.PendingSight
	showsWork := pending != nil && pending.Sure && pending.Activity == agent.Busy
	if showsWork && f.known.Turn == nil && !f.HasHooks() {
		f.beginTurn("", f.now)
		f.known.Turn.SeenInTitleOrScreen = true
	}
}

func isRecognised(sight agent.Sight) bool {
	return sight.Box != nil || sight.Dialog != nil || sight.Boxless || sight.Sure && sight.Activity == agent.Busy
}

func (f *Fold) believeSight(sight agent.Sight) {
	previous := f.known.Sight
	f.known.Sight = sight
	if sight.Progress != previous.Progress || sight.Unread != previous.Unread {
		f.known.ProgressAt = f.now
		f.known.Status.Life = f.now
	}
	if sight.Dialog == nil {
		f.takeMissingDialog()
	}
	if sight.Box != nil {
		f.takeBox(previous)
	}
	if sight.Box != nil || sight.Sure {
		f.takeActivity(previous)
	}
	if f.known.PendingSince.Before(redrawWait.from(f.known.GapAt).at) {
		f.catchUp(previous)
	}
}

// catchUp takes the first screen after a gap, in which whatever told of a
// turn's start or of an answer may have been lost.
func (f *Fold) catchUp(previous agent.Sight) {
	dialog := f.known.Sight.Dialog
	if dialog == nil && f.known.Sight.Box != nil {
		f.dropRequests(func(r request) bool { return r.At.Before(f.known.GapAt) })
	}
	if isPutByTurn(dialog) && previous.Dialog == nil && !f.reportsRest() {
		f.noteUnconfirmedWork()
	}
}

// isAskedByTurn reports whether only a running turn asks questions of this kind.
func isAskedByTurn(kind api.QuestionKind) bool {
	return kind == api.KindPermission || kind == api.KindQuestion
}

func isPutByTurn(dialog *agent.Dialog) bool { return dialog != nil && isAskedByTurn(dialog.Kind) }

// takeMissingDialog takes a dialog that has left the screen as answered. In a
// turn the input box must be back, since another view may only cover the dialog.
func (f *Fold) takeMissingDialog() {
	f.known.AnsweredDialog = nil
	hadDialog := f.known.Open != nil && f.known.Open.Dialog != nil
	mayBeCovered := f.known.Turn != nil && !isRecognised(f.known.Sight)
	if hadDialog && !mayBeCovered {
		f.markAnswered()
	}
}

// takeBox reads the input box and what stands around it.
func (f *Fold) takeBox(previous agent.Sight) {
	sight := f.known.Sight
	draft := sight.Box.Draft
	f.known.FirstBoxAt = cmp.Or(f.known.FirstBoxAt, f.now)
	if draft != "" {
		f.known.HadDraft = true
		f.known.DraftWasCommand = strings.HasPrefix(draft, "/")
	}
	// Hooks name the mode too, so a screen that has not changed must not overrule them.
	if sight.Mode != previous.Mode {
		f.known.Status.Mode = cmp.Or(sight.Mode, f.known.Status.Mode)
	}
	// A draft or a spinner hides the count of jobs, so zero means nothing there.
	showsJobCount := sight.Jobs > 0 || (draft == "" && sight.Activity == agent.Resting)
	if showsJobCount && sight.Jobs != f.known.ScreenJobs {
		f.known.ScreenJobs = sight.Jobs
		f.takeJobCount(sight.Jobs)
	}
	// A report of an error can come without words, and before the screen has them.
	failureLacksText := f.known.RestState == api.StateError && (f.known.RestFailure == nil || f.known.RestFailure.Text == "")
	if failureLacksText && sight.Failure != nil {
		f.known.RestFailure = sight.Failure
	}
}

// takeActivity takes the screen's word that a turn has begun, where nothing else would tell.
func (f *Fold) takeActivity(previous agent.Sight) {
	sight := f.known.Sight
	// A turn can get to its first dialog before anything has shown its work.
	if sight.Sure && isPutByTurn(sight.Dialog) && previous.Dialog == nil && f.hasStarted() && !f.HasHooks() {
		f.noteUnconfirmedWork()
	}
	becameActive := isActive(sight.Activity) && !isActive(previous.Activity)
	hasBetterWitness := f.hasReport() || f.known.Title.Activity != ""
	if becameActive && !hasBetterWitness && (f.hasStarted() || sight.Sure) {
		f.noteUnconfirmedWork()
	}
}

func (f *Fold) hasSeenBox() bool {
	return !f.known.FirstBoxAt.IsZero()
}
