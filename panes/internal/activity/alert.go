package activity

import (
	"cmp"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/clock"
)

// Bell is the notification that a bell stands for.
const Bell = "Rang the bell"

const (
	// alertDelay makes one alert of a bell, a notification and a failure that come together.
	alertDelay = 200 * time.Millisecond
	// agentAlertDelay is how long an agent's state may lag the bell that it rings for it.
	agentAlertDelay = 2 * time.Second
	// A pane may raise alertBurst alerts at once, and then one in each alertInterval.
	alertBurst    = 5
	alertInterval = 30 * time.Second
)

// alerts holds the one alert that waits. What comes meanwhile joins it.
type alerts struct {
	dueAt time.Time
	text  string // of a notification
	// turn is when the agent that sent the notification began to work, or zero for another program.
	turn time.Time
	// paidAt is when the alerts so far would all have been raised, at one in each interval.
	paidAt time.Time
}

func (a *alerts) raise(now time.Time) {
	if !a.dueAt.IsZero() {
		return
	}
	allowedAt := a.paidAt.Add(-(alertBurst - 1) * alertInterval)
	a.dueAt = clock.Later(now.Add(alertDelay), allowedAt)
}

func (t *Tracker) raiseFailure(now time.Time) {
	t.Notification = ""
	t.alerts.raise(now)
}

// Notify takes a notification, or [Bell], from a pane that stands as described.
// An agent rings when it asks or has finished, and hailmux announces both by
// itself. So from an agent, only what comes in the middle of its work counts.
func (t *Tracker) Notify(text string, pane *api.Pane, now time.Time) {
	a := &t.alerts
	if pane.Agent != "" {
		if pane.State != api.StateWorking {
			return
		}
		a.turn = pane.Since
		now = now.Add(agentAlertDelay)
	}
	if text != Bell || a.text == "" {
		a.text = text
	}
	a.raise(now)
}

// TakeAlert reports whether a person is to be called now, to a pane that stands as described.
func (t *Tracker) TakeAlert(pane *api.Pane, isInSight bool, now time.Time) bool {
	due := t.alerts
	if !clock.Due(due.dueAt, now) {
		return false
	}
	t.alerts = alerts{paidAt: due.paidAt}
	isAboutItsState := !due.turn.IsZero() && !due.turn.Equal(pane.Since)
	if isInSight || isAboutItsState {
		return false
	}
	hasJustFailed := t.Command.wantsAttention() && t.Command.Since.After(due.dueAt.Add(-alertInterval))
	if due.text != Bell || !hasJustFailed {
		t.Notification = cmp.Or(due.text, t.Notification)
	}
	if !t.WantsAttention() {
		return false
	}
	t.alerts.paidAt = clock.Later(due.paidAt, now).Add(alertInterval)
	return true
}

// WantsAttention reports whether there is something that a person should see.
func (t *Tracker) WantsAttention() bool {
	return t.Notification != "" || t.Command.wantsAttention() || t.Report.State.WantsAttention()
}
