package run

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// stallTime runs a watch with a limit of a minute on an agent whose last sign
// of life comes after busy, and returns when the watch gave up.
func stallTime(t *testing.T, skew, busy time.Duration, drive func(chan<- api.State)) (after time.Duration, queries int) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		w := &idleWatch{
			limit:   time.Minute,
			stalled: func() { after = time.Since(began) },
			life: func(context.Context) (time.Time, error) {
				queries++
				return began.Add(min(time.Since(began), busy) + skew), nil
			},
		}
		states := make(chan api.State)
		go drive(states)
		w.run(t.Context(), states)
	})
	return after, queries
}

func TestTheIdleLimitCountsFromTheLastSignOfLifeOnAnyClock(t *testing.T) {
	for _, skew := range []time.Duration{0, time.Hour, -time.Hour} {
		after, queries := stallTime(t, skew, 150*time.Second, func(chan<- api.State) {})
		if after != 210*time.Second || queries > 5 {
			t.Errorf("with a clock %s ahead it stalled after %s and %d queries", skew, after, queries)
		}
	}
}

func TestTimeAtAQuestionIsNotIdle(t *testing.T) {
	after, _ := stallTime(t, 0, 0, func(states chan<- api.State) {
		states <- api.StateQuestion
		time.Sleep(time.Hour)
		states <- api.StateWorking
	})
	if after != time.Hour+time.Minute {
		t.Errorf("it stalled after %s", after)
	}
}
