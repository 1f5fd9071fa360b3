package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/hailmux/hailmux/internal/text/tomledit"
)

// Text reads any single value as text, so that quotes around a number or a boolean do no harm.
func Text(raw any) (string, error) {
	switch raw := raw.(type) {
	case []any, map[string]any:
		return "", errors.New("should be one value, not a list or a table")
	case float64:
		return strconv.FormatFloat(raw, 'f', -1, 64), nil
	default:
		return strings.ReplaceAll(fmt.Sprint(raw), "\r\n", "\n"), nil
	}
}

// Bool reads the usual words for true and false.
func Bool(text string) (bool, error) {
	switch Fold(text) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, fmt.Errorf("%q should be true or false", text)
}

// LineOf returns the line of the first statement that shares the most of key.
func LineOf(data []byte, key []string) int {
	offset := 0
	most := 0
	for _, s := range tomledit.Statements(data) {
		if n := commonParts(s.Key, key); n > most {
			offset = s.Start
			most = n
		}
	}
	return 1 + bytes.Count(data[:offset], []byte("\n"))
}

// commonParts counts the leading parts that two keys have in common, in any letter case.
func commonParts(a, b []string) (n int) {
	for n < min(len(a), len(b)) && strings.EqualFold(a[n], b[n]) {
		n++
	}
	return n
}
