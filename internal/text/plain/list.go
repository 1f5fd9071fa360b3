package plain

import (
	"fmt"
	"strconv"
	"strings"
)

// Count writes a number with a noun that takes -s in the plural.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Some lists the first names, up to limit, and counts the rest.
func Some(names []string, limit int) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}

// List quotes the first 20 names for a sentence, and counts the rest.
func List(names []string) string {
	const maxNamed = 20
	var quoted []string
	for _, name := range names {
		quoted = append(quoted, strconv.Quote(name))
	}
	return Some(quoted, maxNamed)
}

// Indent sets a program's output off from a prompt's own words.
func Indent(text string) string { return "    " + strings.ReplaceAll(text, "\n", "\n    ") }
