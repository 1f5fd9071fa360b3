package turns

import (
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/clock"
)

// IsScheduled reports whether a prompt waits for its time. Until then nothing else holds or releases it.
func (t *Turn) IsScheduled() bool { return t.HeldBy == api.HeldByTime }

// Scheduled counts the prompts that wait for their time, and returns the earliest of those times, or zero.
func (q *Queue) Scheduled() (count int, next time.Time) {
	for _, t := range q.waiting {
		if t.IsScheduled() {
			count++
			next = clock.Earliest(next, *t.SendAt)
		}
	}
	return count, next
}

// ReleaseDue moves the prompts whose time has come to the end of the queue, the earliest first.
func (q *Queue) ReleaseDue(now time.Time) {
	isNotDue := func(t *Turn) bool { return !t.IsScheduled() || now.Before(*t.SendAt) }
	due := slices.DeleteFunc(slices.Clone(q.waiting), isNotDue)
	slices.SortStableFunc(due, func(a, b *Turn) int { return a.SendAt.Compare(*b.SendAt) })
	for _, t := range due {
		t.HeldBy = ""
		q.dequeue(t)
		q.enqueue(t)
		q.record(t)
	}
}
