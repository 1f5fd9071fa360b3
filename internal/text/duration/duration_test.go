package duration

import (
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0": 0, "30": 30 * time.Second, "0.3": 300 * time.Millisecond, "90s": 90 * time.Second, "250ms": 250 * time.Millisecond,
		" 5 M": 5 * time.Minute, "1h 30m": 90 * time.Minute, "1.5d": 36 * time.Hour, "2W": 14 * 24 * time.Hour,
	} {
		if got, ok := Parse(text); !ok || got != want {
			t.Errorf("Parse(%q) = %v, %v; want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "d", "soon", "-1", "-5m", "-2d", "2dw", "nan", "inf", "1e30", "99999999w"} {
		if got, ok := Parse(text); ok {
			t.Errorf("Parse(%q) = %v", text, got)
		}
	}
}
