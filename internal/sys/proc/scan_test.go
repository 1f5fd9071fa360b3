package proc

import (
	"sync"
	"testing"
	"time"
)

func TestCallersShareAScanButNeverOneThatBeganBeforeThem(t *testing.T) {
	const callers = 200
	var shared sharedScan[int]
	count := func(last int) int { return last + 1 }
	var waiting, done sync.WaitGroup
	waiting.Add(callers)

	shared.get(func(last int) int {
		for range callers {
			done.Go(func() {
				waiting.Done()
				if scan := shared.get(count); scan == 1 {
					t.Error("a caller got a scan that was under way when it came")
				}
			})
		}
		waiting.Wait()
		return count(last)
	})
	done.Wait()

	if scans := shared.get(count); scans > callers/10 {
		t.Errorf("%d callers took %d scans", callers, scans)
	}
}

func TestALeadersParentIsRememberedOnlyForAMoment(t *testing.T) {
	const madeUp = -1
	last := listSessions(sessionTable{})
	for leader := range last.parents {
		last.parents[leader] = madeUp
	}
	remembered := func(at time.Time) (count int) {
		last.parentsAt = at
		for _, parent := range listSessions(last).parents {
			if parent == madeUp {
				count++
			}
		}
		return count
	}
	if count := remembered(time.Now().Add(time.Hour)); count != len(last.parents) {
		t.Errorf("at once, %d of %d are remembered", count, len(last.parents))
	}
	if count := remembered(time.Now().Add(-parentsMaxAge)); count > 0 {
		t.Errorf("later, %d are remembered", count)
	}
}
