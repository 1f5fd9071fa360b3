package clock_test

import (
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/sys/clock"
)

func TestAnAlarmRingsAtItsTimeOrAtOnceIfThatHasPassed(t *testing.T) {
	for _, ahead := range []time.Duration{-time.Hour, 20 * time.Millisecond} {
		at := time.Now().Add(ahead).Round(0)
		rang := make(chan time.Time, 1)
		stop := clock.Alarm(at, func() { rang <- time.Now() })
		if got := <-rang; got.Before(at) {
			t.Errorf("the alarm for %v rang at %v", at, got)
		}
		stop()
	}
}
