package copymode

import (
	"slices"
	"strings"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	maxQuery = 256 // bytes
	// nearRows is how far around a row its matches are looked for, so that one
	// that wraps is found without reading all of a very long line.
	nearRows = 2
)

// search is for literal text. It ignores case unless the query has a capital.
type search struct {
	query    string
	backward bool
	shown    bool // matches are marked
	missed   bool // the last search found nothing
	typing   bool // the prompt is open
	origin   Pos  // of the cursor, when the prompt opened
}

// Prompt opens the search prompt. A backward search goes towards older lines.
func (m *Mode) Prompt(backward bool) {
	m.search = search{backward: backward, typing: true, origin: m.cursor}
}

// Status returns the line to show for the search, if any, and whether it is being typed.
func (m *Mode) Status() (text string, typing bool) {
	s := m.search
	switch {
	case m.linePrompt != nil:
		return "lines up: " + *m.linePrompt, true
	case s.typing && s.backward:
		return "search up: " + s.query, true
	case s.typing:
		return "search down: " + s.query, true
	case s.missed:
		return "not found: " + s.query, false
	}
	return "", false
}

// Paste adds text to the open prompt.
func (m *Mode) Paste(src Source, text string) {
	if m.search.typing && len(m.search.query)+len(text) <= maxQuery {
		m.retype(src, m.search.query+plain.Line(text))
	}
}

func (m *Mode) promptKey(src Source, key uv.Key) {
	query := m.search.query
	switch key.String() {
	case "enter":
		m.search.typing = false
	case "ctrl+r", "ctrl+s":
		m.search.backward = key.String() == "ctrl+r"
		m.findNext(src, m.cursor, m.search.backward)
	case "esc", "ctrl+c", "ctrl+g":
		m.retype(src, "")
		m.search.typing = false
	case "backspace", "ctrl+h":
		_, size := utf8.DecodeLastRuneInString(query)
		m.retype(src, query[:len(query)-size])
	case "ctrl+u":
		m.retype(src, "")
	default:
		if key.Text != "" && len(query) < maxQuery {
			m.retype(src, query+key.Text)
		}
	}
}

// retype searches again from where the prompt opened.
func (m *Mode) retype(src Source, query string) {
	m.search.query = query
	m.search.missed = false
	m.moveTo(src, m.search.origin)
	m.findNext(src, m.cursor, m.search.backward)
}

// findNext moves to the nearest match after from, going round at the ends.
func (m *Mode) findNext(src Source, from Pos, backward bool) {
	if m.search.query == "" {
		return
	}
	first, _, end := src.Bounds()
	m.search.shown = true
	m.search.missed = false
	total := end - first
	line := from.Line
	// The line that the search starts in is read twice, the second time whole.
	for linesRead := 0; linesRead <= total; {
		start := logicalStart(src, line)
		last := logicalEnd(src, line)
		found := matches(src, start, last, m.search.query)
		if backward {
			slices.Reverse(found)
		}
		for _, match := range found {
			if linesRead > 0 || isAhead(match.from, from, backward) {
				m.moveTo(src, m.stopAt(src, match, backward))
				return
			}
		}
		linesRead += last - start + 1
		next := last + 1
		if backward {
			next = start - 1
		}
		line = first + (next-first+total)%total
	}
	m.search.missed = true
}

// stopAt returns where a search leaves the cursor. Emacs goes past the match, so that a selection includes it.
func (m *Mode) stopAt(src Source, match Selection, backward bool) Pos {
	if m.style == Emacs && !backward {
		return rightOf(src, match.to)
	}
	return match.from
}

// isAhead reports whether a search from a position meets p before it goes round.
func isAhead(p, from Pos, backward bool) bool {
	if backward {
		return p.before(from)
	}
	return from.before(p)
}

// Matches returns the columns of a line that match the search.
func (m *Mode) Matches(src Source, line int) []Span {
	if !m.search.shown || m.search.query == "" {
		return nil
	}
	first, _, end := src.Bounds()
	var spans []Span
	start := max(line-nearRows, first)
	last := min(line+nearRows, end-1)
	for _, match := range matches(src, start, last, m.search.query) {
		if span := match.On(line); span != (Span{}) {
			spans = append(spans, span)
		}
	}
	return spans
}

// matches finds query in the lines from start to last.
func matches(src Source, start, last int, query string) []Selection {
	fold := func(s string) string { return s }
	if query == strings.ToLower(query) {
		fold = strings.ToLower
	}
	var rows []Line
	var joined strings.Builder
	for n := start; n <= last; n++ {
		row := src.Line(n)
		rows = append(rows, row)
		for _, cell := range row.Cells {
			joined.WriteString(fold(cell))
		}
		if !row.Wrapped {
			joined.WriteByte('\n')
		}
	}
	text := joined.String()
	if !strings.Contains(text, query) {
		return nil
	}
	cellOf := cellsByByte(rows, start, fold)
	var found []Selection
	for at := 0; ; at += len(query) {
		skip := strings.Index(text[at:], query)
		if skip < 0 {
			return found
		}
		at += skip
		found = append(found, Selection{from: cellOf[at], to: cellOf[at+len(query)-1], unit: chars})
	}
}

// cellsByByte returns the cell that each byte of the joined rows came from.
func cellsByByte(rows []Line, firstLine int, fold func(string) string) []Pos {
	var cells []Pos
	for i, row := range rows {
		for col, cell := range row.Cells {
			for range len(fold(cell)) {
				cells = append(cells, Pos{firstLine + i, col})
			}
		}
		if !row.Wrapped {
			cells = append(cells, Pos{}) // This is the line break.
		}
	}
	return cells
}
