package copymode

import (
	"strconv"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
)

// A find is one of vi's f, F, t and T with its character.
type find struct{ kind, char string }

func (f find) reversed() find {
	f.kind = map[string]string{"f": "F", "F": "f", "t": "T", "T": "t"}[f.kind]
	return f
}

// findInRow moves along the row to the count-th character. A t or T that is
// made again passes the character at which it has stopped.
func (m *Mode) findInRow(src Source, f find, count int, again bool) {
	if f.kind == "" {
		return
	}
	dir := +1
	if f.kind == "F" || f.kind == "T" {
		dir = -1
	}
	stopsShort := f.kind == "t" || f.kind == "T"
	w := walkFrom(src, m.cursor)
	if stopsShort && again {
		w.step(dir)
	}
	for count > 0 {
		moved := w.step(dir)
		if !moved || w.pos.Line != m.cursor.Line {
			return
		}
		if w.cell() == f.char {
			count--
		}
	}
	if stopsShort {
		w.step(-dir)
	}
	m.cursor = w.pos
}

// matchingBracket returns the partner of the first bracket from p on in its
// row, or of the first closing one before p. With none it returns p.
func matchingBracket(src Source, p Pos, dir int) Pos {
	const opening, closing = "([{", ")]}"
	// The pane waits meanwhile, so a bracket that never closes is given up.
	const maxLines = 2000
	wanted := opening + closing
	if dir < 0 {
		wanted = closing
	}
	w := walkFrom(src, p)
	for len(w.cell()) != 1 || !strings.Contains(wanted, w.cell()) {
		if !w.step(dir) || w.pos.Line != p.Line {
			return p
		}
	}

	bracket := w.cell()
	var partner string
	if i := strings.Index(opening, bracket); i >= 0 {
		partner = closing[i : i+1]
		dir = +1
	} else {
		i = strings.Index(closing, bracket)
		partner = opening[i : i+1]
		dir = -1
	}
	for depth := 1; w.step(dir) && (w.pos.Line-p.Line)*dir <= maxLines; {
		switch w.cell() {
		case bracket:
			depth++
		case partner:
			depth--
		}
		if depth == 0 {
			return w.pos
		}
	}
	return p
}

// searchWord searches for the word under the cursor.
func (m *Mode) searchWord(src Source, backward bool) {
	from := runEnd(src, m.cursor, -1, wordClass)
	word := Selection{from: from, to: runEnd(src, m.cursor, +1, wordClass), unit: chars}.text(src)
	if word == "" || len(word) > maxQuery {
		return
	}
	m.search = search{query: word, backward: backward}
	m.findNext(src, from, backward)
}

// jumpToMark trades the cursor and the mark.
func (m *Mode) jumpToMark(src Source) {
	if m.mark == nil {
		return
	}
	there := *m.mark
	m.mark = new(m.cursor)
	m.moveTo(src, there)
}

// linePromptKey takes a key of the prompt for a line. As in the corner of the
// pane, lines are counted upwards from the live screen.
func (m *Mode) linePromptKey(src Source, key uv.Key) {
	const maxDigits = 7
	digits := *m.linePrompt
	switch name := key.String(); {
	case name == "enter":
		m.linePrompt = nil
		if lines, err := strconv.Atoi(digits); err == nil {
			_, top, _ := src.Bounds()
			m.Scroll(src, top-lines-m.top)
		}
	case name == "esc" || name == "ctrl+c" || name == "ctrl+g":
		m.linePrompt = nil
	case name == "backspace" && digits != "":
		m.linePrompt = new(digits[:len(digits)-1])
	case len(name) == 1 && "0" <= name && name <= "9" && len(digits) < maxDigits:
		m.linePrompt = new(digits + name)
	}
}
