package observe

import "time"

// The screen is read once output has paused, and under steady output at least
// every scanLimit. With no output it is never read.
const (
	ScanPause = 3 * time.Millisecond
	scanLimit = 50 * time.Millisecond
)

// ScanAt is when to read a screen, given its first and its last output since it was read.
func ScanAt(first, last time.Time) time.Time {
	if limit := first.Add(scanLimit); limit.Before(last.Add(ScanPause)) {
		return limit
	}
	return last.Add(ScanPause)
}
