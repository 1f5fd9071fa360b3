package display

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	// unknown stands for a coordinate of the cursor that cannot be relied on.
	unknown = -1
	// A run of unchanged cells shorter than this is written again, and a run
	// of blanks shorter than this is written out, since a sequence costs as much.
	shortRun     = 6
	maxTitleCols = 200
)

const (
	// A frame between these is shown all at once, with the cursor hidden.
	beginFrame = ansi.SetModeSynchronizedOutput + ansi.HideCursor
	endFrame   = ansi.ResetModeSynchronizedOutput

	endLink     = "\x1b]8;;\x1b\\"
	clearScreen = ansi.ResetModeAutoWrap + endLink + ansi.ResetStyle + ansi.EraseEntireScreen
	mouseOff    = ansi.ResetModeMouseAnyEvent + ansi.ResetModeMouseButtonEvent + ansi.ResetModeMouseNormal

	// These are the final bytes of two CSI sequences.
	eraseCharacters = 'X'
	cursorToColumn  = 'G'
)

// extras are what a terminal shows besides its cells.
type extras struct {
	cursor engine.Cursor
	// atCaret says that the cursor is where typing goes, even if it is hidden.
	// An input method opens its window there.
	atCaret bool
	mouse   engine.MouseTracking
	keypad  bool // the application keypad
	title   string
}

// painter knows what the terminal shows, and writes what makes that a canvas.
type painter struct {
	profile colorprofile.Profile
	out     []byte

	// The rest is the terminal's state.
	shown  []engine.Cell // nil when nothing is known
	extras extras
	x, y   int
	look   engine.Cell // the last cell written in this frame
	pen    engine.Style
	link   string
}

// forget makes the next frame start from a cleared screen.
func (p *painter) forget() { p.shown = nil }

// paint returns the bytes of one frame, valid until the next call.
func (p *painter) paint(c *canvas, extra extras) []byte {
	p.out = append(p.out[:0], beginFrame...)
	fresh := p.shown == nil
	if fresh {
		p.write(clearScreen)
		p.shown = make([]engine.Cell, len(c.cells))
		p.x = unknown
		p.y = unknown
	}
	paintedRows := 0
	for y, dirty := range c.dirty {
		if !dirty && !fresh {
			continue
		}
		want := c.row(y)
		have := p.shown[y*c.cols:][:c.cols]
		if !slices.Equal(want, have) {
			p.paintRow(y, want, have, &c.table)
			paintedRows++
		}
	}
	clear(c.dirty)
	p.setLook(engine.Cell{}, &c.table)
	c.sweep(p.shown)

	// One row, such as an echo, cannot tear, so it needs no brackets.
	if paintedRows <= 1 && !fresh {
		p.paintExtras(extra, false)
		return p.out[len(beginFrame):]
	}
	p.extras.cursor.Visible = false // beginFrame has hidden it.
	p.paintExtras(extra, fresh)
	p.write(endFrame)
	return p.out
}

func (p *painter) write(sequence string) { p.out = append(p.out, sequence...) }

// paintRow writes the cells of want that differ from have. At least one does.
func (p *painter) paintRow(y int, want, have []engine.Cell, table *engine.Table) {
	damagedUntil := 0 // The terminal may have drawn over the cells before this one.
	end := len(want)
	for want[end-1] == have[end-1] {
		end--
	}
	for x := 0; x < end; {
		cell := want[x]
		if cell == have[x] && x >= damagedUntil {
			x++
			continue
		}
		p.advance(x, y, want)
		p.setLook(cell, table)
		width := max(cell.Width(), 1)
		r, single := cell.Rune()
		switch {
		case cell == engine.Cell{}:
			width = p.erase(want[x:end])
		case single && hasSureWidth(r):
			p.out = utf8.AppendRune(p.out, r)
			p.x += width
		default:
			covered := p.writeDoubtful(cell, table)
			damagedUntil = max(damagedUntil, x+covered)
			end = min(max(end, damagedUntil), len(want))
		}
		x += width
	}
	if p.x >= len(want) {
		p.x = unknown
	}
	copy(have, want[:end])
}

// erase writes the blanks that begin cells, and returns how many.
func (p *painter) erase(cells []engine.Cell) int {
	n := 1
	for n < len(cells) && cells[n] == (engine.Cell{}) {
		n++
	}
	if n < shortRun {
		p.out = append(p.out, ' ')
		p.x++
		return 1
	}
	p.csi(n, eraseCharacters)
	return n
}

// writeDoubtful writes a grapheme whose width terminals disagree on: over
// blanks in case it comes out narrow, and without trusting where it leaves the
// cursor. It returns how many columns it may have covered.
func (p *painter) writeDoubtful(cell engine.Cell, table *engine.Table) int {
	p.write("  "[:cell.Width()])
	p.csi(p.x+1, cursorToColumn)
	start := len(p.out)
	p.out = table.AppendText(p.out, cell)
	p.x = unknown
	return 2 * utf8.RuneCount(p.out[start:])
}

var sureWidthRanges = [...][2]rune{
	{0x2500, 0x259f}, // box drawing and blocks
	{0x4e00, 0x9fa5}, // Han
	{0x3041, 0x3096}, // hiragana
	{0x30a1, 0x30fe}, // katakana
	{0xac00, 0xd7a3}, // Hangul
	{0xff01, 0xff5e}, // full-width forms
	{0x0391, 0x0482}, // Greek and Cyrillic
	{0x048a, 0x0556}, // Cyrillic and Armenian capitals
	{0x0561, 0x0587}, // Armenian small letters
	{0x2010, 0x2027}, // punctuation
	{0x2800, 0x28ff}, // Braille
}

// hasSureWidth reports whether every terminal gives r the width that we do,
// and keeps it apart from its neighbours.
func hasSureWidth(r rune) bool {
	const (
		softHyphen     = 0xad
		firstCombining = 0x300
	)
	if r < firstCombining {
		return r != softHyphen
	}
	for _, span := range &sureWidthRanges {
		if span[0] <= r && r <= span[1] {
			return true
		}
	}
	return false
}

// advance brings the cursor to x, over the cells of row where that is shorter.
func (p *painter) advance(x, y int, row []engine.Cell) {
	if p.y == y && p.x != unknown && x-p.x < shortRun {
		for p.x < x && row[p.x].SameLook(p.look) {
			r, _ := row[p.x].Rune()
			if r >= utf8.RuneSelf || row[p.x].Width() != 1 {
				break
			}
			p.out = append(p.out, byte(r))
			p.x++
		}
	}
	p.moveTo(x, y)
}

func (p *painter) moveTo(x, y int) {
	switch {
	case y != p.y:
		p.write("\x1b[")
		p.writeNumber(y + 1)
		p.write(";")
		p.writeNumber(x + 1)
		p.write("H")
	case x != p.x:
		p.csi(x+1, cursorToColumn)
	}
	p.x = x
	p.y = y
}

// csi writes a sequence with one number. Unlike package ansi, it allocates nothing.
func (p *painter) csi(n int, final byte) {
	p.write("\x1b[")
	p.writeNumber(n)
	p.out = append(p.out, final)
}

func (p *painter) writeNumber(n int) { p.out = strconv.AppendInt(p.out, int64(n), 10) }

func (p *painter) setLook(cell engine.Cell, table *engine.Table) {
	if cell.SameLook(p.look) {
		return
	}
	pen := degrade(cell.Style(), p.profile)
	link := table.Link(cell)
	p.out = engine.AppendSGR(p.out, p.pen, pen)
	if link != p.link {
		p.setLink(link)
	}
	p.look = cell
	p.pen = pen
	p.link = link
}

// setLink starts a link, or ends one. A terminal highlights the pieces of a
// link together only if they share an id, and a frame writes a link in as many
// pieces as it has rows and changes. So the id is made from the target.
func (p *painter) setLink(target string) {
	if target == "" {
		p.write(endLink)
		return
	}
	p.out = fmt.Appendf(p.out, "\x1b]8;id=%x;%s\x1b\\", crc32.ChecksumIEEE([]byte(target)), target)
}

// paintExtras writes those that changed, or all of them.
func (p *painter) paintExtras(extra extras, all bool) {
	if extra.mouse != p.extras.mouse || all {
		p.setMouse(extra.mouse)
	}
	if extra.keypad != p.extras.keypad || all {
		p.setKeypad(extra.keypad)
	}
	if extra.title != p.extras.title {
		p.setTitle(extra.title)
	}
	if extra.atCaret {
		p.moveTo(extra.cursor.X, extra.cursor.Y)
	}
	p.setCursor(extra.cursor, all)
}

func (p *painter) setMouse(tracking engine.MouseTracking) {
	p.extras.mouse = tracking
	p.write(mouseOff)
	if tracking != engine.MouseOff {
		p.write(ansi.SetModeMouseNormal)
		p.write(ansi.SetMode(ansi.DECMode(tracking)))
		p.write(ansi.SetModeMouseExtSgr)
	}
}

func (p *painter) setKeypad(application bool) {
	p.extras.keypad = application
	if application {
		p.write(ansi.KeypadApplicationMode)
	} else {
		p.write(ansi.KeypadNumericMode)
	}
}

func (p *painter) setTitle(title string) {
	p.extras.title = title
	p.write("\x1b]2;" + plain.Fit(title, maxTitleCols) + "\x1b\\")
}

func (p *painter) setCursor(cursor engine.Cursor, all bool) {
	was := p.extras.cursor
	if !cursor.Visible {
		cursor.Shape = was.Shape // Nobody would see a change.
	}
	if cursor.Shape != was.Shape || all {
		p.write(ansi.SetCursorStyle(int(cursor.Shape)))
	}
	switch {
	case cursor.Visible && !was.Visible:
		p.write(ansi.ShowCursor)
	case !cursor.Visible && was.Visible:
		p.write(ansi.HideCursor)
	}
	p.extras.cursor = cursor
}
