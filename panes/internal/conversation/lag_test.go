package conversation_test

import (
	"fmt"
	"time"
)

// lag is the delay on one of the ways between hailmux, the agent and the disk.
type lag struct {
	least     time.Duration
	usual     time.Duration // a random part of it is added
	stallOdds float64
	stall     time.Duration // and with those odds, a random part of this

	last time.Time // when the last thing that keeps its order arrives
}

func (l *lag) draw(c *clock) time.Duration {
	delay := l.least + c.within(l.usual)
	if c.chance(l.stallOdds) {
		delay += c.within(l.stall)
	}
	return delay
}

// inOrder delays something that cannot overtake what went before it.
func (l *lag) inOrder(c *clock, arrive func()) {
	if at := c.now.Add(l.draw(c)); at.After(l.last) {
		l.last = at
	}
	c.at(l.last, arrive)
}

// lags are independent of each other.
type lags struct {
	input      lag // until the agent reads a key
	paint      lag // until it draws a change; its status sequences do not wait for that
	output     lag // until hailmux has what it wrote to the terminal
	hooks      lag // these overtake each other
	transcript lag
	disk       lag
}

func (l *lags) all() []*lag {
	return []*lag{&l.input, &l.paint, &l.output, &l.hooks, &l.transcript, &l.disk}
}

// calm makes the lags those of a machine with little to do.
func (l *lags) calm() {
	for _, one := range l.all() {
		*one = lag{usual: 20 * time.Millisecond, last: one.last}
	}
	l.transcript.usual = 200 * time.Millisecond
}

// roughen gives each lag a size of its own. A few stalls outlast all of hailmux's timeouts.
func (l *lags) roughen(c *clock) {
	for _, one := range l.all() {
		one.usual = oneOf(c, 2*time.Millisecond, 20*time.Millisecond, 100*time.Millisecond, 500*time.Millisecond)
		one.stallOdds = oneOf(c, 0, 0.03, 0.1)
		one.stall = oneOf(c, time.Second, 3*time.Second, 3*time.Second, 6*time.Second, 25*time.Second)
	}
}

func (l lag) String() string {
	return fmt.Sprintf("%v, %.0f%% up to %v", l.usual, 100*l.stallOdds, l.stall)
}
