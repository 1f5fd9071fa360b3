package config

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// match finds written among names, in any letter case and with - or _ alike.
// Its error offers the nearest name.
func match(what, written string, names []string) (string, error) {
	if slices.Contains(names, written) {
		return written, nil
	}
	if len(names) == 0 {
		return "", fmt.Errorf("unknown %s %q; the config has none", what, written)
	}
	want := fold(written)
	nearest := slices.MinFunc(names, func(a, b string) int { return edits(want, fold(a)) - edits(want, fold(b)) })
	switch n := edits(want, fold(nearest)); {
	case n == 0:
		return nearest, nil
	case n <= len(want)/2 || len(names) > 20:
		return "", fmt.Errorf("unknown %s %q; did you mean %q?", what, written, nearest)
	default:
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })
		return "", fmt.Errorf("unknown %s %q; here you can use %s", what, written, strings.Join(names, ", "))
	}
}

func fold(s string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(s)), "-", "_")
}

// edits is the Levenshtein distance between a and b.
func edits(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

var keyNames = []string{
	"space", "enter", "tab", "esc", "backspace", "delete", "insert", "up", "down", "left", "right", "home", "end",
	"pgup", "pgdown", "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12",
}

// parseKey spells a key as bubbletea does. It also takes tmux's "C-a" and "^A".
func parseKey(written string) (string, error) {
	held, key := cutModifiers(written)
	aliases := map[string]string{" ": "space", "escape": "esc", "return": "enter", "pageup": "pgup", "pagedown": "pgdown"}
	if alias, ok := aliases[strings.ToLower(key)]; ok {
		key = alias
	}
	switch {
	case utf8.RuneCountInString(key) != 1:
		var err error
		if key, err = match("key", key, keyNames); err != nil {
			return "", fmt.Errorf(`%q is not a key; write one like "ctrl+a", "R", "space" or "shift+left"`, written)
		}
	case len(held) == 1 && held["shift"]:
		return strings.ToUpper(key), nil
	case len(held) > 0:
		key = strings.ToLower(key)
	}
	for _, modifier := range []string{"super", "shift", "alt", "ctrl"} {
		if held[modifier] {
			key = modifier + "+" + key
		}
	}
	return key, nil
}

func cutModifiers(key string) (held map[string]bool, rest string) {
	modifiers := map[string]string{
		"ctrl": "ctrl", "control": "ctrl", "c": "ctrl", "alt": "alt", "meta": "alt", "m": "alt",
		"shift": "shift", "s": "shift", "super": "super",
	}
	held = map[string]bool{}
	if len(key) > 1 && key[0] == '^' {
		held["ctrl"], key = true, key[1:]
	}
	for {
		i := strings.IndexAny(key, "+-")
		if i < 0 || i == len(key)-1 || modifiers[strings.ToLower(key[:i])] == "" {
			return held, key
		}
		held[modifiers[strings.ToLower(key[:i])]], key = true, key[i+1:]
	}
}
