package tomlfile

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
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
