// Package copymode is a person's place in one pane's scrollback: what is in
// view, selected and searched for. It draws nothing and holds no text.
//
// mode.go has the view and the mouse, keys.go the vi keys, style.go those of tmux,
// motion.go the steps through text, jump.go the longer moves, selection.go the selection, and search.go the search.
package copymode

// Source is a pane's text, held still for the length of one call.
type Source interface {
	// Bounds gives the numbers of the oldest line, of the screen's top line
	// and of the line after the last. A line keeps its number as it scrolls.
	Bounds() (first, top, end int)
	Line(n int) Line
}

// Line is one row.
type Line struct {
	// Cells has a grapheme for each column, and "" for the second half of a
	// wide one. Blanks at the end may be left out.
	Cells []string
	// Wrapped says that the text goes on in the next row.
	Wrapped bool
}

// Pos is a cell, by line number and column.
type Pos struct{ Line, Col int }

func (p Pos) before(q Pos) bool { return p.Line < q.Line || p.Line == q.Line && p.Col < q.Col }

// Mode is the state. Its zero value shows the live screen with nothing selected.
type Mode struct {
	style   Style
	hasKeys bool // the keyboard drives it, not only the mouse
	pinned  bool // top holds, whatever the pane prints
	top     int  // the first line in view, while pinned

	cursor    Pos
	goalCol   int // in tmux's styles, the column to return to after a short line
	anchor    Pos // the other end of the selection
	unit      unit
	rectangle bool // in tmux's styles, a selection begins as a block
	pressed   bool // a button is down, and nothing need be selected yet
	wasPinned bool // before that press

	count       int    // typed before a motion
	pendingFind string // f, F, t or T, waiting for its character
	lastFind    find
	mark        *Pos    // nil until it is set
	linePrompt  *string // the digits typed so far; nil while the prompt is shut
	search      search
}

// An Opening is what the mode does first.
type Opening int

// The openings.
const (
	AtCursor Opening = iota
	AtSearch
	PageUp
)

// Start gives the keyboard to the mode, with its cursor at the given cell of the view.
func (m *Mode) Start(src Source, col, row int) {
	if m.hasKeys {
		return
	}
	m.pin(src)
	m.hasKeys = true
	m.unit = none
	m.cursor = Pos{m.top + row, col}
}

// Open is [Mode.Start] with a style of keys, and a first step.
func (m *Mode) Open(src Source, col, row int, style Style, how Opening) {
	m.Start(src, col, row)
	m.style = style
	m.goalCol = lineEnd
	switch how {
	case AtSearch:
		m.Prompt(true)
	case PageUp:
		m.move(src, "pgup")
	case AtCursor:
	}
}

// HasKeys reports whether keys belong to the mode rather than to the pane.
func (m *Mode) HasKeys() bool { return m.hasKeys }

// Active reports whether the pane looks any different for the mode.
func (m *Mode) Active() bool { return m.hasKeys || m.pinned || m.pressed || m.unit != none }

// Leave returns to the live screen. Only the last search is kept, for n and N.
func (m *Mode) Leave() {
	last := search{query: m.search.query, backward: m.search.backward}
	*m = Mode{search: last}
}

// Top returns the first line in view.
func (m *Mode) Top(src Source) int {
	first, top, _ := src.Bounds()
	if !m.pinned {
		return top
	}
	return clamp(m.top, first, top)
}

// Cursor returns the keyboard's position.
func (m *Mode) Cursor() Pos { return m.cursor }

// Scroll moves the view down by lines, or up if negative. Without the
// keyboard, reaching the bottom returns to the live screen.
func (m *Mode) Scroll(src Source, lines int) {
	first, top, end := src.Bounds()
	m.pin(src)
	m.top = clamp(m.top+lines, first, top)
	switch {
	case m.hasKeys:
		rows := end - top
		m.cursor.Line = clamp(m.cursor.Line, m.top, m.top+rows-1)
	case m.pressed:
		m.wasPinned = m.top < top
	case m.top == top:
		m.Leave()
	}
}

// Press begins a selection at a cell of the view: of characters once the mouse
// moves, of words on a second click, of lines on a third.
func (m *Mode) Press(src Source, col, row, clicks int) {
	m.pressed = true
	m.wasPinned = m.pinned
	m.pin(src)
	m.cursor = Pos{m.top + row, col}
	m.anchor = m.cursor
	units := []unit{none, words, lines}
	m.unit = units[(clicks-1)%len(units)]
}

// Drag extends the selection. A row outside the view scrolls it.
func (m *Mode) Drag(src Source, col, row int) {
	if !m.pressed {
		return
	}
	m.moveTo(src, Pos{m.Top(src) + row, col})
	if m.unit == none && m.cursor != m.anchor {
		m.unit = chars
	}
}

// Release ends a drag and returns the selected text, which stays marked.
func (m *Mode) Release(src Source) string {
	if !m.pressed {
		return ""
	}
	m.pressed = false
	m.pinned = m.wasPinned
	return m.Selection(src).text(src)
}

// pin keeps the view where it is while the pane prints.
func (m *Mode) pin(src Source) {
	m.top = m.Top(src)
	m.pinned = true
}

// moveTo puts the cursor at p, scrolling as little as possible.
func (m *Mode) moveTo(src Source, p Pos) {
	first, top, end := src.Bounds()
	m.cursor = Pos{clamp(p.Line, first, end-1), max(p.Col, 0)}
	rows := end - top
	if m.cursor.Line < m.top || m.cursor.Line >= m.top+rows {
		nearestTop := clamp(m.top, m.cursor.Line-rows+1, m.cursor.Line)
		m.Scroll(src, nearestTop-m.Top(src))
	}
}

func clamp(n, low, high int) int { return max(low, min(n, high)) }
