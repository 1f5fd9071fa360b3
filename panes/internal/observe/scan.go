package observe

import "time"

// The screen is read once output has paused, and under steady output at least
// every scanLimit. With no output it is never read.
const (
	ScanPause = 3 * time.Millisecond
	scanLimit = 50 * time.Millisecond
	// An agent that streams draws many frames a second, and none of them says anything new.
	streamingScanDelay = time.Second
	// stirTime is how long after a signal or a key the screen may still show what came of it.
	// It must outlast the pause in which a typist's keys are kept from a new dialog.
	stirTime = time.Second
)

// ScanDelay is the least time from a screen's first unread output until it is read.
func ScanDelay(isStreaming bool) time.Duration {
	if isStreaming {
		return streamingScanDelay
	}
	return ScanPause
}

// ScanAt is when to read a screen, given its first and its last output since it was read.
func ScanAt(first, last time.Time) time.Time {
	if limit := first.Add(scanLimit); limit.Before(last.Add(ScanPause)) {
		return limit
	}
	return last.Add(ScanPause)
}

// Stir says that the screen may be about to show something new, as after a key.
func (t *Tracker) Stir(now time.Time) { t.stirredAt = now }

// IsStreaming reports whether the agent has only worked on for a while, and
// will say so itself when it stops or asks.
func (t *Tracker) IsStreaming(now time.Time) bool {
	return t.Fold.ReportsWork() && now.Sub(t.stirredAt) >= stirTime
}
