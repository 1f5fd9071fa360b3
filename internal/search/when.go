package search

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/text/duration"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

var (
	errNoTime    = errors.New(`want an age such as 3h or "2 weeks ago", or a date such as monday, "jan 5" or 2026-01-05`)
	errAmbiguous = errors.New("either number could be the month; write the date as in 2026-01-05")
)

// ParseTime reads a time in the past, in any letter case: an age, a day or a
// longer period, which stands for its start, a time of day, or a day and a time.
func ParseTime(text string, now time.Time) (time.Time, error) {
	if when, err := time.Parse(time.RFC3339, strings.ToUpper(text)); err == nil {
		return when, nil
	}
	text = strings.ToLower(strings.TrimSpace(text))
	dayText, clock := cutClock(text)
	day, err := parseDay(dayText, now)
	if err == nil {
		return time.Date(day.Year(), day.Month(), day.Day(), clock.Hour(), clock.Minute(), clock.Second(), 0, now.Location()), nil
	}
	if when, ok := parseAge(text, now); ok {
		return when, nil
	}
	return time.Time{}, err
}

var trailingClock = lazy.Regexp(`(?:^| at | |t)(\d\d?(?::\d\d){0,2} ?[ap]m|\d\d?(?::\d\d){1,2})$`)

// cutClock cuts a time of day from the end of text. Without one, it returns midnight.
func cutClock(text string) (day string, clock time.Time) {
	found := trailingClock().FindStringSubmatch(text)
	if found == nil {
		return text, time.Time{}
	}
	for _, layout := range []string{"15:04", "15:04:05", "3pm", "3:04pm", "3:04:05pm"} {
		if clock, err := time.Parse(layout, strings.ReplaceAll(found[1], " ", "")); err == nil {
			if found[0] == text {
				return "today", clock
			}
			return strings.TrimSuffix(text, found[0]), clock
		}
	}
	return text, time.Time{}
}

var datePart = lazy.Regexp(`(\d+)(?:st|nd|rd|th)?|[^\d\s,./_-]+`)

// parseDay returns a time on the day that text names.
func parseDay(text string, now time.Time) (time.Time, error) {
	var parts []string
	for _, found := range datePart().FindAllStringSubmatch(text, -1) {
		part := cmp.Or(found[1], found[0])
		if part == "sept" {
			part = "sep"
		}
		parts = append(parts, part)
	}
	spaced := strings.Join(parts, " ")
	if day, ok := namedDay(spaced, now); ok {
		return day, nil
	}
	if day, ok := parseAny(spaced, "2006 1 2", "2006 1", "2006", "20060102", "Jan 2 2006", "2 Jan 2006", "2006 Jan 2", "Jan 2006"); ok {
		return day, nil
	}
	if day, ok := parseAny(spaced, "Jan 2", "2 Jan", "Jan"); ok {
		return latest(day.Month(), day.Day(), now), nil
	}
	dayFirst, mayBeDayFirst := parseAny(spaced, "2 1 2006")
	monthFirst, mayBeMonthFirst := parseAny(spaced, "1 2 2006")
	switch {
	case mayBeDayFirst && (!mayBeMonthFirst || dayFirst.Equal(monthFirst) || strings.Contains(text, ".")):
		return dayFirst, nil
	case mayBeDayFirst:
		return time.Time{}, errAmbiguous
	case mayBeMonthFirst:
		return monthFirst, nil
	}
	return time.Time{}, errNoTime
}

// parseAny tries each layout, also with the month's whole name. Its years are
// those that a session can have, so that 3600 is left to be a number of seconds.
func parseAny(text string, layouts ...string) (time.Time, bool) {
	for _, short := range layouts {
		for _, layout := range []string{short, strings.Replace(short, "Jan", "January", 1)} {
			day, err := time.Parse(layout, text)
			if err == nil && (!strings.Contains(layout, "2006") || day.Year() >= 1970 && day.Year() < 2200) {
				return day, true
			}
		}
	}
	return time.Time{}, false
}

// latest returns the last time that a date came round, today included.
func latest(month time.Month, day int, now time.Time) time.Time {
	for year := now.Year(); ; year-- {
		date := time.Date(year, month, day, 0, 0, 0, 0, now.Location())
		if !date.After(now) && date.Day() == day { // Not every year has a February 29.
			return date
		}
	}
}

// namedDay reads today, monday, last week and the like. A week begins on Monday.
func namedDay(text string, now time.Time) (time.Time, bool) {
	name, isLast := strings.CutPrefix(text, "last ")
	name, isThis := strings.CutPrefix(name, "this ")
	back := 0
	if isLast {
		back = 1
	}
	daysSince := func(day time.Weekday, skip int) int { return (int(now.Weekday()-day)+7-skip)%7 + skip }
	for day := time.Sunday; day <= time.Saturday; day++ {
		if len(name) >= 3 && strings.HasPrefix(strings.ToLower(day.String()), name) {
			return now.AddDate(0, 0, -daysSince(day, back)), true
		}
	}
	switch {
	case text == "today":
		return now, true
	case text == "yesterday":
		return now.AddDate(0, 0, -1), true
	case !isLast && !isThis:
	case name == "week":
		return now.AddDate(0, 0, -daysSince(time.Monday, 0)-7*back), true
	case name == "month":
		return now.AddDate(0, -back, 1-now.Day()), true
	case name == "year":
		return now.AddDate(-back, 0, 1-now.YearDay()), true
	}
	return time.Time{}, false
}

var ageInWords = lazy.Regexp(`^(?:(?:last|past)[ ._-])?(\d{1,4}|an?\b|one\b)[ ._-]?([a-z]+?)s?(?:[ ._-]?ago)?$`)

// parseAge reads 3 days ago, 2mo and the like, and any duration.
func parseAge(text string, now time.Time) (time.Time, bool) {
	if found := ageInWords().FindStringSubmatch(text); found != nil {
		count, err := strconv.Atoi(found[1])
		if err != nil { // It is a word for one.
			count = 1
		}
		is := func(units ...string) bool { return slices.Contains(units, found[2]) }
		switch {
		case is("sec", "second"):
			return now.Add(-time.Duration(count) * time.Second), true
		case is("min", "minute"):
			return now.Add(-time.Duration(count) * time.Minute), true
		case is("hr", "hour"):
			return now.Add(-time.Duration(count) * time.Hour), true
		case is("day"):
			return now.AddDate(0, 0, -count), true
		case is("wk", "week"):
			return now.AddDate(0, 0, -7*count), true
		case is("mo", "month"):
			return now.AddDate(0, -count, 0), true
		case is("y", "yr", "year"):
			return now.AddDate(-min(count, now.Year()), 0, 0), true
		}
	}
	// A duration's spaces are ignored, which would make one number of two.
	if strings.Contains(text, " ") && strings.Trim(text, "0123456789. ") == "" {
		return time.Time{}, false
	}
	age, ok := duration.Parse(strings.TrimSuffix(text, " ago"))
	return now.Add(-age), ok
}
