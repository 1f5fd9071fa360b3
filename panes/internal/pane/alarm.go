package pane

import (
	"time"

	"github.com/hailmux/hailmux/internal/sys/clock"
)

// alarm wakes the loop when a usage limit or a snooze ends, or a scheduled prompt
// is due. Unlike the loop's timer, it counts the time that the machine sleeps.
type alarm struct {
	at   time.Time
	stop func() // nil while it is not set
	// isContinuing is set from when it has rung for a usage limit until the continuation is queued.
	isContinuing bool
}

func (p *Pane) nextAlarm() time.Time {
	switch {
	case !p.isInService():
		return time.Time{}
	case p.alarm.isContinuing:
		return clock.Earliest(p.talk.SendsAt(), p.record.Inbox.Deadline())
	}
	return clock.Earliest(p.talk.DueAt(), p.talk.SendsAt(), p.record.Inbox.Deadline())
}

func (p *Pane) setAlarm(at time.Time) {
	if at.Equal(p.alarm.at) {
		return
	}
	if p.alarm.stop != nil {
		p.alarm.stop()
		p.alarm.stop = nil
	}
	p.alarm.at = at
	if !at.IsZero() {
		// Setting it anew allows for a clock that was put back just as it rang.
		p.alarm.stop = clock.Alarm(at, func() { p.do(func() { p.setAlarm(time.Time{}) }) })
	}
}
