package display

import "time"

const (
	// Output is drawn at once after a quiet spell. While it goes on, the gap
	// between frames doubles from the shortest to the longest.
	shortestGap, longestGap = 2 * time.Millisecond, 16 * time.Millisecond

	// That the kernel took a frame says little: SSH alone buffers megabytes.
	// So a question goes out every probeEvery bytes, and its answer says that
	// the terminal has read that far.
	probe         = "\x1b[c"
	probeEvery    = 16 << 10
	maxUnanswered = 2 // before output waits
	maxUrgent     = 4 // before even an echo or a new scene does
	answerLimit   = 3 * time.Second
)

// pacer says when to draw output that nobody typed.
type pacer struct {
	lastFrame time.Time
	gap       time.Duration

	untilProbe int       // bytes
	lastSign   time.Time // of a probe or an answer
	unanswered int
	answers    bool // the terminal is known to
}

// admit returns how long a frame has to wait. With no wait, it counts as drawn.
func (p *pacer) admit(now time.Time) (wait time.Duration) {
	if p.answers && p.unanswered >= maxUnanswered {
		if wait = answerLimit - now.Sub(p.lastSign); wait > 0 {
			return wait
		}
		p.answers, p.unanswered = false, 0
	}
	quiet := now.Sub(p.lastFrame)
	if quiet < p.gap {
		return p.gap - quiet
	}
	if p.lastFrame, p.gap = now, min(2*p.gap, longestGap); quiet > 2*longestGap {
		p.gap = shortestGap
	}
	return 0
}

// mark counts the bytes of any frame, and adds a probe when one is due.
func (p *pacer) mark(frame []byte) []byte {
	if p.untilProbe -= len(frame); p.untilProbe >= 0 {
		return frame
	}
	p.untilProbe, p.lastSign = probeEvery, time.Now()
	p.unanswered++
	return append(frame, probe...)
}

func (p *pacer) answered() {
	p.answers, p.unanswered, p.lastSign = true, max(p.unanswered-1, 0), time.Now()
}

// swamped reports whether the terminal is too far behind for any frame.
func (p *pacer) swamped() bool { return p.answers && p.unanswered >= maxUrgent }
