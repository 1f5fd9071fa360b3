package inbox

import (
	"fmt"
	"time"
)

const (
	// leastAbsence is how long no terminal must be used for a person to count as away.
	leastAbsence = 10 * time.Minute
	// recalledFor is how long after their return an absence is still worth telling.
	recalledFor = 10 * time.Minute
)

// Absence is a stretch in which nobody used a terminal. The zero value is none.
type Absence struct{ From, To time.Time }

// IsAway reports whether a person who last used a terminal at that time is away by now.
func IsAway(last, now time.Time) bool { return now.Sub(last) >= leastAbsence }

// Between returns the absence between two uses of a terminal, if they are far enough apart.
func Between(last, now time.Time) (Absence, bool) {
	return Absence{From: last, To: now}, !last.IsZero() && IsAway(last, now)
}

// IsRecent reports whether the person has only just come back.
func (a Absence) IsRecent(now time.Time) bool { return !a.To.IsZero() && now.Sub(a.To) < recalledFor }

// String says how long it was, such as "Away 47 min".
func (a Absence) String() string {
	const day = 24 * time.Hour
	switch length := a.To.Sub(a.From); {
	case length < 2*time.Hour:
		return fmt.Sprintf("Away %d min", length/time.Minute)
	case length < 2*day:
		return fmt.Sprintf("Away %d hours", length/time.Hour)
	default:
		return fmt.Sprintf("Away %d days", length/day)
	}
}
