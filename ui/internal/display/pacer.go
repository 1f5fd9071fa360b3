package display

import "time"

const (
	// Output is drawn at once after a quiet spell. While it goes on, the gap
	// between frames doubles from the shortest to the longest.
	shortestFrameGap = 2 * time.Millisecond
	longestFrameGap  = 16 * time.Millisecond
	quietSpell       = 2 * longestFrameGap

	// That the kernel took a frame says little, since SSH alone buffers
	// megabytes. So a question goes out after every probeBytes, and its answer
	// says that the terminal has read that far.
	probe      = "\x1b[c"
	probeBytes = 16 << 10
	// With maxUnanswered probes out, output waits. With maxUnansweredUrgent,
	// even an echo or a new scene does.
	maxUnanswered       = 2
	maxUnansweredUrgent = 4
	// After probeTimeout without news, the answers count as lost.
	probeTimeout = 3 * time.Second
)

// pacer says when to draw output that nobody typed.
type pacer struct {
	lastFrame time.Time
	gap       time.Duration

	bytesUntilProbe int
	lastProbeNews   time.Time // when a probe last went out or was answered
	unanswered      int
	answers         bool // the terminal is known to answer probes
}

// admit returns how long a frame has to wait. With no wait, it counts as drawn.
func (p *pacer) admit(now time.Time) (wait time.Duration) {
	if p.answers && p.unanswered >= maxUnanswered {
		silence := now.Sub(p.lastProbeNews)
		if silence < probeTimeout {
			return probeTimeout - silence
		}
		p.answers = false
		p.unanswered = 0
	}
	quiet := now.Sub(p.lastFrame)
	if quiet < p.gap {
		return p.gap - quiet
	}
	p.lastFrame = now
	if quiet > quietSpell {
		p.gap = shortestFrameGap
	} else {
		p.gap = min(2*p.gap, longestFrameGap)
	}
	return 0
}

// addProbe counts the bytes of any frame, and adds a probe when one is due.
func (p *pacer) addProbe(frame []byte) []byte {
	p.bytesUntilProbe -= len(frame)
	if p.bytesUntilProbe >= 0 {
		return frame
	}
	p.bytesUntilProbe = probeBytes
	p.lastProbeNews = time.Now()
	p.unanswered++
	return append(frame, probe...)
}

func (p *pacer) answered() {
	p.answers = true
	p.unanswered = max(p.unanswered-1, 0)
	p.lastProbeNews = time.Now()
}

// swamped reports whether the terminal is too far behind for any frame.
func (p *pacer) swamped() bool { return p.answers && p.unanswered >= maxUnansweredUrgent }
