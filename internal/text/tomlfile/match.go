package tomlfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxListed is the most names that an error lists.
const maxListed = 20

// Match finds written among names, in any letter case and with - or _ alike.
// Its error offers the nearest name.
func Match(what, written string, names []string) (string, error) {
	if slices.Contains(names, written) {
		return written, nil
	}
	if len(names) == 0 {
		return "", fmt.Errorf("unknown %s %q; the config has none", what, written)
	}
	want := Fold(written)
	distance := func(name string) int { return levenshtein.ComputeDistance(want, Fold(name)) }
	nearest := slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
	switch edits := distance(nearest); {
	case edits == 0:
		return nearest, nil
	case edits <= len(want)/2 || len(names) > maxListed:
		return "", fmt.Errorf("unknown %s %q; did you mean %q?", what, written, nearest)
	default:
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })
		return "", fmt.Errorf("unknown %s %q; here you can use %s", what, written, strings.Join(names, ", "))
	}
}

// Fold returns a name as it is compared.
func Fold(s string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(s)), "-", "_")
}
