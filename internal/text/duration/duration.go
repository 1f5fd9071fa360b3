// Package duration reads a length of time as a person writes it, in a flag, the config or a query.
package duration

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// extraUnits are those that [time.ParseDuration] lacks.
var extraUnits = map[string]time.Duration{
	"":  time.Second,
	"d": 24 * time.Hour,
	"w": 7 * 24 * time.Hour,
}

// Parse reads 90s, 5m, 1h30m, 2d, 1w or bare seconds, ignoring spaces and letter
// case. It refuses a negative time. The caller words the error, with examples that suit it.
func Parse(text string) (length time.Duration, ok bool) {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if length, err := time.ParseDuration(text); err == nil {
		return length, length >= 0
	}
	number := strings.TrimRight(text, "dw")
	unit, known := extraUnits[text[len(number):]]
	count, err := strconv.ParseFloat(number, 64)
	if !known || err != nil {
		return 0, false
	}
	nanoseconds := math.Round(count * float64(unit))
	if nanoseconds >= 0 && nanoseconds < math.MaxInt64 { // Both are false for NaN.
		return time.Duration(nanoseconds), true
	}
	return 0, false
}
