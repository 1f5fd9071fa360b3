// Package clock works with deadlines, where the zero time means never.
package clock

import "time"

// Earliest returns the first of the deadlines, or zero if there is none.
func Earliest(deadlines ...time.Time) time.Time {
	var earliest time.Time
	for _, deadline := range deadlines {
		if !deadline.IsZero() && (earliest.IsZero() || deadline.Before(earliest)) {
			earliest = deadline
		}
	}
	return earliest
}

// Due reports whether there is a deadline, and it has come.
func Due(deadline, now time.Time) bool {
	return !deadline.IsZero() && !now.Before(deadline)
}

// Later returns the later of two times.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
