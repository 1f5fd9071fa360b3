package hookstore

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

var numberedRow = lazy.Regexp(`^\d+( |$)`)

// dialogNotes returns what a dialog says besides a request's text and detail,
// such as a warning or a reason. Rows are left out only where together they
// repeat one of those, and only once, so that no command can hide a warning by
// quoting it.
func dialogNotes(dialog, text, detail string) string {
	rows := strings.Split(dialog, "\n")
	if from, to, found := findRepeat(rows, text); found {
		rows = slices.Delete(rows, from, to)
	}

	unnumbered := make([]string, len(rows))
	for i, row := range rows {
		unnumbered[i] = numberedRow().ReplaceAllString(row, "")
	}
	from, to, found := findRepeat(unnumbered, detail)
	// A diff that shows more lines than the request has stays in one piece.
	isNumbered := func(i int) bool { return i >= 0 && i < len(rows) && unnumbered[i] != rows[i] }
	if found && !isNumbered(from-1) && !isNumbered(to) {
		rows = slices.Delete(rows, from, to)
	}
	// Of several blank rows together, one is enough.
	rows = slices.CompactFunc(rows, func(a, b string) bool { return a == "" && b == "" })
	return strings.TrimSpace(strings.Join(rows, "\n"))
}

// findRepeat finds the first rows that spell all of text. At the very top, where
// a short pane cuts a dialog off, its end is enough.
func findRepeat(rows []string, text string) (from, to int, found bool) {
	// No screen holds more, and a file's whole text would be slow to go through.
	const maxShown = 64 << 10
	whole := undecorated(text[max(0, len(text)-maxShown):])
	bare := make([]string, len(rows))
	for i, row := range rows {
		bare[i] = undecorated(row)
	}
	for from := range bare {
		rest := whole
		for to := from; bare[from] != "" && to < len(bare) && strings.HasPrefix(rest, bare[to]); to++ {
			rest = rest[len(bare[to]):]
			if rest == "" {
				return from, to + 1, true
			}
		}
	}
	top := ""
	for i, row := range bare {
		top += row
		if len(top) > len(whole) {
			break
		}
		if row != "" && strings.HasSuffix(whole, top) {
			return 0, i + 1, true
		}
	}
	return 0, 0, false
}

// undecorated drops what a dialog may add to a text or take from it: wrapping,
// a shell's prompt, the mark of an added line, and those of Markdown.
func undecorated(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("$+#*`", r) {
			return -1
		}
		return r
	}, agent.Squeeze(text))
}
