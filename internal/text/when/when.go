// Package when reads and writes a time in the future as a person does.
package when

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/text/duration"
)

// Examples shows the forms that [Parse] reads.
const Examples = "15:30, 9am, tomorrow 9:00, fri 5pm, in 20m"

// Parse reads a time of day with or without its day, a delay, or an RFC 3339
// time. A time of day and a weekday mean the next one, in the zone of now.
func Parse(text string, now time.Time) (time.Time, error) {
	at, ok := parse(strings.TrimSpace(text), now)
	if !ok {
		return time.Time{}, fmt.Errorf("%.40q is not a time such as %s or %s", text, Examples, now.AddDate(0, 0, 1).Format("2006-01-02 09:00"))
	}
	if at.Before(now) {
		return time.Time{}, fmt.Errorf("%s has passed", at.Format("2006-01-02 15:04"))
	}
	return at.Round(0), nil
}

func parse(text string, now time.Time) (time.Time, bool) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if at, err := time.ParseInLocation(layout, strings.ToUpper(text), now.Location()); err == nil {
			return at, true
		}
	}
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(text, ",", " ")))
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains([]string{"at", "on", "in", "and"}, word) })
	if len(words) == 0 {
		return time.Time{}, false
	}
	if delay, ok := parseDelay(strings.Join(words, "")); ok {
		return now.Add(delay), true
	}
	last := len(words) - 1
	if at, ok := onDay(words[0], words[1:], now); ok {
		return at, true
	}
	if at, ok := onDay(words[last], words[:last], now); ok {
		return at, true
	}
	return onDay("", words, now)
}

// parseDelay refuses a bare number, which could as well be an hour of the day.
func parseDelay(text string) (time.Duration, bool) {
	text = strings.TrimPrefix(text, "+")
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return 0, false
	}
	units := strings.NewReplacer(
		"anhour", "1h", "seconds", "s", "second", "s", "secs", "s", "sec", "s", "minutes", "m", "minute", "m", "mins", "m", "min", "m",
		"hours", "h", "hour", "h", "hrs", "h", "hr", "h", "days", "d", "day", "d", "weeks", "w", "week", "w",
	)
	return duration.Parse(units.Replace(text))
}

// onDay joins a day, which may be "", and a time of day.
func onDay(day string, clockWords []string, now time.Time) (time.Time, bool) {
	clock, ok := parseClock(strings.Join(clockWords, ""))
	if !ok {
		return time.Time{}, false
	}
	// By the calendar, since a day on which the clocks change does not have 24 hours.
	after := func(date time.Time, days int) time.Time {
		return time.Date(date.Year(), date.Month(), date.Day()+days, clock.Hour(), clock.Minute(), clock.Second(), 0, now.Location())
	}
	switch day {
	case "today":
		return after(now, 0), true
	case "tomorrow":
		return after(now, 1), true
	}
	if date, err := time.Parse(time.DateOnly, day); err == nil {
		return after(date, 0), true
	}
	for days := range 8 {
		at := after(now, days)
		isThatDay := day == "" || len(day) >= 3 && strings.HasPrefix(strings.ToLower(at.Weekday().String()), day)
		if isThatDay && at.After(now) {
			return at, true
		}
	}
	return time.Time{}, false
}

func parseClock(text string) (time.Time, bool) {
	text = strings.NewReplacer("noon", "12:00", "midnight", "0:00", "a.m.", "am", "p.m.", "pm", ".", ":").Replace(text)
	for _, layout := range []string{"15:04", "15:04:05", "3pm", "3:04pm"} {
		if clock, err := time.Parse(layout, text); err == nil {
			return clock, true
		}
	}
	return time.Time{}, false
}

// Format writes a time as briefly as it can be told from now, in a form that [Parse] reads.
func Format(at, now time.Time) string {
	at = at.In(now.Location())
	daysAhead := func(days int) bool { return at.Format(time.DateOnly) == now.AddDate(0, 0, days).Format(time.DateOnly) }
	switch {
	case daysAhead(0):
		return at.Format("15:04")
	case daysAhead(1):
		return at.Format("tomorrow 15:04")
	case at.After(now) && at.Before(now.AddDate(0, 0, 6)):
		return at.Format("Mon 15:04")
	}
	return at.Format("2006-01-02 15:04")
}
