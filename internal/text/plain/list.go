package plain

import (
	"fmt"
	"strconv"
	"strings"
)

// List quotes the first 20 names for a sentence, and counts the rest.
func List(names []string) string {
	const maxNamed = 20
	var quoted []string
	for _, name := range names[:min(len(names), maxNamed)] {
		quoted = append(quoted, strconv.Quote(name))
	}
	if len(names) > maxNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-maxNamed)
	}
	return strings.Join(quoted, ", ")
}

// Indent sets a program's output off from a prompt's own words.
func Indent(text string) string { return "    " + strings.ReplaceAll(text, "\n", "\n    ") }
