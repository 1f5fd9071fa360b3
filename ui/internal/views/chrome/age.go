package chrome

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// setAge fills in the words that depend on the time.
func (sum *Summary) setAge(p *api.Pane, now time.Time) {
	word := ShortWord(p)
	span, changesAt := age(p.Since, now)
	switch {
	case word == "" && sum.Command != "":
		sum.Status = "running"
	case p.StaleSince != nil:
		sum.Status = word
	case restsSuspended(p) && !isLimited(p):
		sum.Status = resumesWhenOpened
	case p.State == api.StateSuspended, wasInterrupted(p): // Doing says it all.
	case p.State == api.StateExited:
		sum.Status = sum.Word
	case isLimited(p):
		sum.Status = word
		if p.ContinuesAt == nil && p.LimitedUntil != nil && p.LimitedUntil.After(now) {
			sum.ChangesAt = *p.LimitedUntil
		}
	case p.State == api.StateWorking:
		if span == "" {
			span, changesAt = ageInSeconds(p.Since, now)
		}
		sum.Age = span
		sum.Status = word + " " + span
	case p.State == api.StateQuestion:
		sum.Age = strings.TrimSpace("waiting " + span)
		sum.Status = sum.Age
	case p.State != api.StateIdle && (sum.State == api.StateDone || sum.State == api.StateError):
		sum.Age = "just now"
		if span != "" {
			sum.Age = span + " ago"
		}
		sum.Status = word + " " + sum.Age
	default:
		sum.Status = word
	}
	if sum.Age != "" {
		sum.ChangesAt = changesAt
	}
	sum.Status = cmp.Or(describePorts(p), sum.Status)
}

// ShortStatus is for a row that has no room for Status.
func (sum *Summary) ShortStatus() string {
	if sum.Status == resumesWhenOpened {
		return "suspended"
	}
	return sum.Status[strings.IndexByte(sum.Status, ' ')+1:] // The glyph tells the state.
}

// age writes the time since a moment in its largest unit, or "" for less than a
// minute, and says when that changes. All ages move on the minute, so however
// many are on show, they wake the server at most once in it.
func age(since, now time.Time) (span string, changesAt time.Time) {
	const day = 24 * time.Hour
	elapsed := max(now.Truncate(time.Minute).Sub(since), 0)
	unit, letter := time.Minute, "m"
	if elapsed >= day {
		unit, letter = day, "d"
	} else if elapsed >= time.Hour {
		unit, letter = time.Hour, "h"
	}
	if elapsed >= unit {
		span = fmt.Sprintf("%d%s", elapsed/unit, letter)
	}
	next := since.Add(elapsed.Truncate(unit)).Add(unit)
	return span, next.Add(time.Minute - 1).Truncate(time.Minute)
}

// ageInSeconds moves on the second, so that all panes share one new picture.
func ageInSeconds(since, now time.Time) (span string, changesAt time.Time) {
	second := now.Truncate(time.Second)
	elapsed := max(second.Sub(since), 0)
	return fmt.Sprintf("%ds", elapsed/time.Second), second.Add(time.Second)
}
