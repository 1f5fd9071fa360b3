package search

import (
	"testing"
	"time"
)

func TestParseTime(t *testing.T) {
	now := time.Date(2026, 1, 15, 10, 0, 0, 0, time.UTC)
	for text, want := range map[string]time.Duration{"90": 90 * time.Second, "5m": 5 * time.Minute, "2d": 2 * 24 * time.Hour, "1w": 7 * 24 * time.Hour,
		"today": 10 * time.Hour, "yesterday": 34 * time.Hour, "2026-01-14": 34 * time.Hour, "2026-01-15T10:00:00+01:00": time.Hour} {
		if got, err := ParseTime(text, now); err != nil || now.Sub(got) != want {
			t.Errorf("%s is %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "-2d", "NaN", "1e99w", "soon"} {
		if got, err := ParseTime(text, now); err == nil {
			t.Errorf("%q is %v", text, got)
		}
	}
}
