package conversation_test

import (
	"math/rand/v2"
	"slices"
	"sort"
	"time"
)

// clock runs events in the order of their times, and no real time passes.
type clock struct {
	now    time.Time
	events []event // the next one is first
	random *rand.Rand
}

type event struct {
	at     time.Time
	happen func()
}

func newClock(seed uint64) *clock {
	return &clock{now: time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC), random: rand.New(rand.NewPCG(seed, 0))}
}

func (c *clock) at(at time.Time, happen func()) {
	if at.Before(c.now) {
		at = c.now
	}
	place := sort.Search(len(c.events), func(i int) bool { return c.events[i].at.After(at) })
	c.events = slices.Insert(c.events, place, event{at, happen})
}

func (c *clock) after(delay time.Duration, happen func()) { c.at(c.now.Add(delay), happen) }

// runUntil lets time pass until reached is true or the limit is over, and reports whether it is true.
func (c *clock) runUntil(limit time.Duration, reached func() bool) bool {
	end := c.now.Add(limit)
	for !reached() {
		if len(c.events) == 0 || c.events[0].at.After(end) {
			c.now = end
			return false
		}
		next := c.events[0]
		c.events = c.events[1:]
		c.now = next.at
		next.happen()
	}
	return true
}

func (c *clock) run(span time.Duration) { c.runUntil(span, func() bool { return false }) }

// within returns a random time below the limit.
func (c *clock) within(limit time.Duration) time.Duration {
	return time.Duration(c.random.Float64() * float64(limit))
}

func (c *clock) chance(odds float64) bool { return c.random.Float64() < odds }

func oneOf[T any](c *clock, choices ...T) T { return choices[c.random.IntN(len(choices))] }
