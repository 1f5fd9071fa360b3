package search

import (
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

func TestTimesAreReadAsPeopleWriteThem(t *testing.T) {
	now := time.Date(2026, 1, 15, 10, 0, 0, 0, time.UTC) // a Thursday
	for want, texts := range map[string]string{
		"2026-01-15 09:58:30": "90|90s|90 seconds ago",
		"2026-01-15 09:00:00": "3600|1h|60m|60 min|an hour ago|1H ago|9:00|9am|today at 9 AM|2026-01-15T10:00:00+01:00|2026-01-15t09:00|2026-01-15 09:00:00",
		"2026-01-15 00:00:00": "today|Today|thursday",
		"2026-01-14 15:30:00": "yesterday 15:30|Wed 3:30pm|jan 14, 15:30",
		"2026-01-13 10:00:00": "2d|2D|2days|2 days ago|2.days.ago|2-days-ago|last 2 days",
		"2026-01-12 00:00:00": "monday|Mon|last monday|this week",
		"2026-01-08 10:00:00": "1w|a week ago|one week",
		"2026-01-08 00:00:00": "last thursday|last-thurs",
		"2026-01-05 00:00:00": "2026-01-05|2026-1-5|2026/01/05|2026.1.5|20260105|5.1.2026|jan 5|Jan5|5 January|5th jan|January 5th, 2026|05-JAN-2026|last week",
		"2026-01-01 00:00:00": "2026|2026-01|jan|January 2026|this month|this year|1/1/2026",
		"2025-12-24 00:00:00": "dec 24|12/24/2025|24/12/2025",
		"2025-12-01 00:00:00": "last month|december",
		"2025-11-15 10:00:00": "2mo|2 months ago",
		"2025-09-01 00:00:00": "sept|september|1 Sept. 2025",
		"2025-08-01 00:00:00": "august|august 1st",
		"2025-01-15 10:00:00": "1y|a year ago",
		"2025-01-01 00:00:00": "last year",
		"2024-02-29 00:00:00": "feb 29",
	} {
		for text := range strings.SplitSeq(texts, "|") {
			if got, err := ParseTime(text, now); err != nil || got.UTC().Format(time.DateTime) != want {
				t.Errorf("%q is %v, %v; want %s", text, got, err, want)
			}
		}
	}
	for _, text := range []string{"", "-2d", "NaN", "1e99w", "soon", "1/5/2026", "feb 30", "2026-13-01", "25:00", "2026 500", "week", "a"} {
		if got, err := ParseTime(text, now); err == nil {
			t.Errorf("%q is %v", text, got)
		}
	}
}

func TestATimeOfSeveralWordsNeedsNoQuotes(t *testing.T) {
	for text, terms := range map[string]int{
		"since:3 days ago": 0, "SINCE:last week retry": 1, `a since:"Jan 5" b`: 2, "since:jan 5 2026 error 500": 2, "since:2026 500": 1, "since:2d may": 1,
	} {
		if q := Parse(api.Query{Text: text}); q.Since.IsZero() || len(q.Terms) != terms {
			t.Errorf("%q is since %v, with %d terms", text, q.Since, len(q.Terms))
		}
	}
}
