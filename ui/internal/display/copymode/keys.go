package copymode

import (
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
)

const maxCount = 9999

// Key takes one key while the mode has the keys, and returns any text to copy.
func (m *Mode) Key(src Source, key uv.Key) (copied string) {
	m.pin(src)
	m.moveTo(src, m.cursor) // old lines may have gone since the last key
	if m.search.typing {
		m.promptKey(src, key)
		return ""
	}
	name := key.String()
	if m.pending == "" && m.countDigit(name) {
		return ""
	}
	count := max(m.count, 1)
	if m.pending != "" {
		m.find(src, m.pending, key.Text, count)
		name = ""
	}
	copied = m.command(src, name, count)
	if m.pending == "" {
		m.count = 0
	}
	return copied
}

func (m *Mode) countDigit(name string) bool {
	if len(name) != 1 || name < "0" || name > "9" || name == "0" && m.count == 0 {
		return false
	}
	m.count = min(m.count*10+int(name[0]-'0'), maxCount)
	return true
}

func (m *Mode) command(src Source, name string, count int) (copied string) {
	switch name {
	case "q", "ctrl+c":
		m.Leave()
	case "esc":
		if m.unit == none {
			m.Leave()
		}
		m.unit = none
	case "v", "space":
		m.toggle(chars)
	case "V":
		m.toggle(lines)
	case "ctrl+v":
		m.toggle(block)
	case "o":
		if m.unit != none {
			other := m.anchor
			m.anchor = m.cursor
			m.moveTo(src, other)
		}
	case "y", "Y", "enter":
		if m.unit == none && name != "enter" {
			m.toggle(lines)
		}
		copied = m.Selection(src).text(src)
		m.Leave()
	case "/", "?":
		m.Prompt(name == "?")
	case "f", "F", "t", "T":
		m.pending = name
	default:
		m.repeat(src, name, count)
	}
	return copied
}

// repeat makes a motion count times. The pane waits meanwhile, so whole laps
// are left out, such as those of a search that goes round.
func (m *Mode) repeat(src Source, name string, count int) {
	type place struct {
		cursor Pos
		top    int
	}
	for leftAt := map[place]int{}; count > 0; count-- {
		at := place{m.cursor, m.top}
		if before, seen := leftAt[at]; seen {
			if count %= before - count; count == 0 {
				return
			}
			clear(leftAt)
		}
		leftAt[at] = count
		m.move(src, name)
	}
}

func (m *Mode) toggle(u unit) {
	switch m.unit {
	case u:
		m.unit = none
	case none:
		m.unit, m.anchor = u, m.cursor
	default:
		m.unit = u
	}
}

func (m *Mode) move(src Source, name string) {
	_, top, end := src.Bounds()
	rows := end - top
	page := func(lines int) {
		to := Pos{m.cursor.Line + lines, m.cursor.Col}
		m.Scroll(src, lines)
		m.moveTo(src, to)
	}
	switch name {
	case "ctrl+y":
		m.Scroll(src, -1)
	case "ctrl+e":
		m.Scroll(src, +1)
	case "ctrl+u":
		page(-rows / 2)
	case "ctrl+d":
		page(rows / 2)
	case "ctrl+b", "pgup":
		page(-rows)
	case "ctrl+f", "pgdown":
		page(rows)
	case "n", "N":
		m.findNext(src, m.cursor, m.search.back == (name == "n"))
	default:
		m.moveTo(src, m.target(src, name))
	}
}

// target returns where a motion leads; for any other key, the cursor.
func (m *Mode) target(src Source, name string) Pos {
	first, top, end := src.Bounds()
	p, line := m.cursor, src.Line(m.cursor.Line)
	class := wordClass
	if name == strings.ToUpper(name) {
		class = bigWordClass
	}
	switch name {
	case "h", "left":
		p = walkFrom(src, Pos{p.Line, max(walkFrom(src, p).pos.Col-1, 0)}).pos
	case "l", "right":
		if w := walkFrom(src, p); w.step(+1) && (w.pos.Line == p.Line || line.Wrapped) {
			p = w.pos
		}
	case "k", "up":
		p.Line--
	case "j", "down":
		p.Line++
	case "0", "home":
		p.Col = 0
	case "^":
		p.Col = line.indent()
	case "$", "end":
		p.Col = line.width() - 1
	case "w", "W":
		p = nextWord(src, runEnd(src, p, +1, class), +1)
	case "e", "E":
		p = runEnd(src, nextWord(src, p, +1), +1, class)
	case "b", "B":
		p = runEnd(src, nextWord(src, p, -1), -1, class)
	case "{":
		p = Pos{paragraph(src, p.Line, -1), 0}
	case "}":
		p = Pos{paragraph(src, p.Line, +1), 0}
	case "g":
		p = Pos{first, 0}
	case "G":
		p = Pos{end - 1, 0}
	case "H":
		p = Pos{m.top, 0}
	case "M":
		p = Pos{m.top + (end-top)/2, 0}
	case "L":
		p = Pos{m.top + end - top - 1, 0}
	}
	return p
}

// find moves along the row to the count-th char, as vi's f, F, t and T do.
func (m *Mode) find(src Source, kind, char string, count int) {
	m.pending = ""
	dir := +1
	if kind == "F" || kind == "T" {
		dir = -1
	}
	w := walkFrom(src, m.cursor)
	for count > 0 && w.step(dir) && w.pos.Line == m.cursor.Line {
		if w.cell() == char {
			count--
		}
	}
	if count > 0 {
		return
	}
	if kind == "t" || kind == "T" {
		w.step(-dir)
	}
	m.cursor = w.pos
}
