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
	pressed := keyname.Of(tea.KeyPressMsg(key))
	name := m.style.command(pressed)
	digit, isDigit := m.style.countDigit(pressed, m.count > 0)
	count := max(m.count, 1)
	switch {
	case m.search.typing:
		m.promptKey(src, key)
	case m.linePrompt != nil:
		m.linePromptKey(src, key)
	case m.pendingFind != "":
		m.lastFind = find{m.pendingFind, key.Text}
		m.findInRow(src, m.lastFind, count, false)
		m.pendingFind = ""
		m.count = 0
	case isDigit:
		m.count = min(m.count*10+digit, maxCount)
	case name == "f" || name == "F" || name == "t" || name == "T":
		m.pendingFind = name
	default:
		m.count = 0
		return m.command(src, name, count)
	}
	return ""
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
	case beginSelection:
		m.unit = none
		m.toggle(m.unitToBegin())
	case clearSelection:
		m.unit = none
	case selectOrRectangle:
		if m.unit == none {
			m.toggle(m.unitToBegin())
		} else {
			m.toggleRectangle()
		}
	case toggleRectangle:
		m.toggleRectangle()
	case "o":
		m.swapEnds(src)
	case "y", "Y":
		if m.unit == none {
			m.toggle(lines)
		}
		return m.copyAndLeave(src)
	case "D":
		m.unit = chars
		m.anchor = m.cursor
		m.cursor = Pos{logicalEnd(src, m.cursor.Line), lineEnd}
		return m.copyAndLeave(src)
	case "enter", "ctrl+j":
		return m.copyAndLeave(src)
	case "*", "#":
		m.searchWord(src, name == "#")
	case ";":
		m.findInRow(src, m.lastFind, count, true)
	case ",":
		m.findInRow(src, m.lastFind.reversed(), count, true)
	case ":":
		m.linePrompt = new("")
	case "X":
		m.mark = new(m.cursor)
	case "alt+x":
		m.jumpToMark(src)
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

// toggleRectangle changes the shape of the selection, or of the next one, as tmux does.
func (m *Mode) toggleRectangle() {
	m.rectangle = !m.rectangle
	if m.unit != none {
		m.unit = m.unitToBegin()
	}
}

func (m *Mode) unitToBegin() unit {
	if m.rectangle {
		return block
	}
	return chars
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
	case "ctrl+y", "ctrl+up", "K":
		m.Scroll(src, -1)
	case "ctrl+e", "ctrl+down", "J":
		m.Scroll(src, +1)
	case "z":
		m.Scroll(src, m.cursor.Line-rows/2-m.top)
	case "ctrl+u":
		page(-rows / 2)
	case "ctrl+d":
		page(rows / 2)
	case "ctrl+b", "pgup":
		page(-rows)
	case "ctrl+f", "pgdown":
		page(rows)
	case "k", "up":
		m.changeLine(src, -1)
	case "j", "down":
		m.changeLine(src, +1)
	case "n":
		m.findNext(src, m.cursor, m.search.backward)
	case "N":
		m.findNext(src, m.cursor, !m.search.backward)
	default:
		m.moveTo(src, m.target(src, name))
	}
}

// changeLine moves the cursor up or down. In tmux's styles it stays within the
// text, and from the end of a line, as at a prompt, it goes to the end of the next.
func (m *Mode) changeLine(src Source, dir int) {
	from := m.cursor
	m.moveTo(src, Pos{from.Line + dir, from.Col})
	if m.style == Vi || m.unit == block {
		return
	}
	// Right at the end it keeps its goal, since a short line may have put it there.
	if width := src.Line(from.Line).width(); from.Col < width {
		m.goalCol = from.Col
	} else if from.Col > width {
		m.goalCol = lineEnd
	}
	m.cursor.Col = min(m.goalCol, src.Line(m.cursor.Line).width())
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
	case "h", "left", "backspace", "ctrl+h":
		p = leftOf(src, p)
	case "l", "right":
		p = rightOf(src, p)
	case "0", "home":
		p.Col = 0
	case "^":
		p.Col = line.indent()
	case "$", "end":
		p.Col = line.width() - 1
	case pastLineEnd:
		p.Col = line.width()
	case pastWordEnd:
		if wordClass(line.at(p.Col)) == blank {
			p = nextWord(src, p, +1)
		}
		p = rightOf(src, runEnd(src, p, +1, wordClass))
	case "%":
		p = matchingBracket(src, p, +1)
	case previousBracket:
		p = matchingBracket(src, p, -1)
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
