package memory

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestMemoryIsShedAfterABurstAndNowAndThenDuringALongOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		acts := make(chan time.Duration, 100)
		d := debouncer{act: func() { acts <- time.Since(began) }}
		const gap = 120 * time.Millisecond
		for range 101 {
			d.note()
			time.Sleep(gap)
		}
		time.Sleep(time.Hour)
		var got []time.Duration
		for len(acts) > 0 {
			got = append(got, <-acts)
		}
		if want := []time.Duration{maxPutOff, 100*gap + settleTime}; !slices.Equal(got, want) {
			t.Errorf("it was shed after %v, want %v", got, want)
		}
	})
}
