package copymode

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/ui/internal/keyname"
)

const maxCount = 9999

// Key takes one key while the mode has the keys, and returns any text to copy.
func (m *Mode) Key(src Source, key uv.Key) (copied string) {
	m.pin(src)
	m.moveTo(src, m.cursor) // Old lines may have gone since the last key.
	name := keyname.Of(tea.KeyPressMsg(key))
	count := max(m.count, 1)
	switch {
	case m.search.typing:
		m.promptKey(src, key)
	case m.pendingFind != "":
		m.findInRow(src, m.pendingFind, key.Text, count)
		m.pendingFind = ""
		m.count = 0
	case m.isCountDigit(name):
		m.count = min(m.count*10+int(name[0]-'0'), maxCount)
	case name == "f" || name == "F" || name == "t" || name == "T":
		m.pendingFind = name
	default:
		m.count = 0
		return m.command(src, name, count)
	}
	return ""
}

// isCountDigit reports whether a key is part of a count. A leading 0 is a motion.
func (m *Mode) isCountDigit(name string) bool {
	if name == "0" {
		return m.count > 0
	}
	return len(name) == 1 && "1" <= name && name <= "9"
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
		m.swapEnds(src)
	case "y", "Y":
		if m.unit == none {
			m.toggle(lines)
		}
		return m.copyAndLeave(src)
	case "enter":
		return m.copyAndLeave(src)
	case "/", "?":
		m.Prompt(name == "?")
	default:
		m.repeat(src, name, count)
	}
	return ""
}

func (m *Mode) swapEnds(src Source) {
	if m.unit == none {
		return
	}
	other := m.anchor
	m.anchor = m.cursor
	m.moveTo(src, other)
}

func (m *Mode) copyAndLeave(src Source) string {
	text := m.Selection(src).text(src)
	m.Leave()
	return text
}

// repeat makes a motion count times. The pane waits meanwhile, so whole laps
// are left out, such as those of a search that goes round.
func (m *Mode) repeat(src Source, name string, count int) {
	type place struct {
		cursor Pos
		top    int
	}
	countAt := map[place]int{} // what was left to do at each place
	for ; count > 0; count-- {
		here := place{m.cursor, m.top}
		if countBefore, seen := countAt[here]; seen {
			lap := countBefore - count
			count %= lap
			clear(countAt)
		}
		if count == 0 {
			return
		}
		countAt[here] = count
		m.move(src, name)
	}
}

// toggle starts a selection, changes its unit or ends it, as vi's v does.
func (m *Mode) toggle(u unit) {
	switch m.unit {
	case u:
		m.unit = none
	case none:
		m.unit = u
		m.anchor = m.cursor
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
	case "n":
		m.findNext(src, m.cursor, m.search.backward)
	case "N":
		m.findNext(src, m.cursor, !m.search.backward)
	default:
		m.moveTo(src, m.target(src, name))
	}
}

// target returns where a motion leads. Any other key leaves the cursor where it is.
func (m *Mode) target(src Source, name string) Pos {
	first, top, end := src.Bounds()
	p := m.cursor
	line := src.Line(p.Line)
	class := wordClass
	if name == strings.ToUpper(name) {
		class = bigWordClass
	}
	switch name {
	case "h", "left":
		p = leftOf(src, p)
	case "l", "right":
		p = rightOf(src, p)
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

// findInRow moves along the row to the count-th char, as vi's f, F, t and T do.
func (m *Mode) findInRow(src Source, kind, char string, count int) {
	dir := +1
	if kind == "F" || kind == "T" {
		dir = -1
	}
	w := walkFrom(src, m.cursor)
	for count > 0 {
		moved := w.step(dir)
		if !moved || w.pos.Line != m.cursor.Line {
			return
		}
		if w.cell() == char {
			count--
		}
	}
	if kind == "t" || kind == "T" {
		w.step(-dir)
	}
	m.cursor = w.pos
}
