package clock

import (
	"log/slog"
	"time"
)

// Alarm calls ring, in a goroutine of its own, once the wall clock reaches a time.
// Go's timers stand still while the machine sleeps, and this one does not. It costs no wake-up
// before then. After stop, which may be called only once, a ring may still be under way.
func Alarm(at time.Time, ring func()) (stop func()) {
	stop, err := kernelAlarm(at, ring)
	if err == nil {
		return stop
	}
	slog.Warn("an alarm will be late if the machine sleeps", "cause", err)
	timer := time.AfterFunc(time.Until(at), ring)
	return func() { timer.Stop() }
}
