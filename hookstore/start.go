package hookstore

import "github.com/hailmux/hailmux/internal/api"

func (f *Fold) hasStarted() bool {
	return f.known.RestState != ""
}

// settleStart ends the start-up of an agent that does not report its end.
func (f *Fold) settleStart() {
	sight := f.known.Sight
	isAsking := sight.Dialog != nil || f.known.Report.State == api.StateQuestion
	if f.hasStarted() || isAsking {
		return
	}
	var due deadline
	switch {
	case sight.Loading && (f.known.FirstTitleAt.IsZero() || sight.Sure):
		// An agent that draws its box early sets its title once it has loaded.
		due = loadingWait.from(f.known.FirstBoxAt)
	case sight.Box != nil:
		due = dialogAfterBoxWait.from(f.known.FirstBoxAt)
	case sight.Boxless: // There is none to wait for.
	case f.HasHooks():
		due = dialogAfterHookWait.from(f.known.FirstHookAt)
	default:
		return
	}
	if f.isAhead(due) {
		f.requestTick(due)
		return
	}
	f.setRestState(api.StateIdle, nil)
}

// reportMayShowLoading reports whether the work that is reported may be the start
// of the agent's MCP servers. As a turn, that would end interrupted and hold the queue.
func (f *Fold) reportMayShowLoading() bool {
	isUntouched := !f.known.HadDraft && !f.HasHooks() && f.known.LastEndAt.IsZero()
	sight := f.known.Sight
	return isUntouched && f.known.Report.State == api.StateWorking && sight.Box != nil && !isActive(sight.Activity)
}

// settleReady decides whether a prompt may be typed. At a dialog the Enter
// after it would choose an option, so any doubt about the screen means no.
func (f *Fold) settleReady() {
	status := &f.known.Status
	status.Ready = false
	isAtRest := status.State == f.known.RestState && !f.hasUnconfirmedWork()
	if !isAtRest || f.known.Sight.Dialog != nil {
		return
	}
	if f.hasSeenBox() {
		status.Ready = f.known.Sight.Box != nil && f.known.PendingSight == nil
		return
	}
	if due := missingBoxWait.from(f.known.StartedAt); f.isAhead(due) {
		f.requestTick(due)
		return
	}
	status.Ready = true
}
