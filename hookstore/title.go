package hookstore

import (
	"cmp"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

func (t Title) apply(f *Fold) {
	previous := f.known.Title.Activity
	f.known.Title = agent.Title(t)
	f.known.TitleIsStale = false
	f.known.FirstTitleAt = cmp.Or(f.known.FirstTitleAt, f.now)

	// Some agents fire no hook for a new conversation until its first prompt.
	// Until then, the only sign of it is that the title loses its topic.
	lostTopic := t.Fresh && f.known.Status.Title != ""
	if lostTopic && f.known.Turn == nil && f.hasStarted() {
		f.forgetConversation()
		f.setRestState(api.StateIdle, nil)
	}
	f.known.Status.Title = cmp.Or(t.Topic, f.known.Status.Title)

	if f.titleShowsAnswer(previous) {
		f.markAnswered()
	}
	becameActive := isActive(t.Activity) && !isActive(previous)
	if becameActive && !f.hasReport() && !f.titleMayShowLoading() {
		f.noteUnconfirmedWork()
	}
}

// titleShowsAnswer reports whether the title's change of activity means that
// the open question has been answered.
func (f *Fold) titleShowsAnswer(previous agent.Activity) bool {
	current := f.known.Title.Activity
	if previous == agent.Asking {
		return current != agent.Asking
	}
	// Some titles rest during a dialog. The dialog is the better witness, if it was seen.
	resumed := previous == agent.Resting && current == agent.Busy
	return resumed && f.known.Open != nil && f.known.Open.Dialog == nil
}

// titleMayShowLoading reports whether a spinner in the title may be the agent's own start.
func (f *Fold) titleMayShowLoading() bool {
	if f.known.Title.Sure {
		return false
	}
	if !f.hasStarted() {
		return true
	}
	return f.known.Title.Topic == "" && f.now.Sub(f.known.FirstTitleAt) < startSpinnerTime
}

// isActive reports whether a title or a screen shows a turn, at work or asking.
func isActive(activity agent.Activity) bool {
	return activity != "" && activity != agent.Resting
}
