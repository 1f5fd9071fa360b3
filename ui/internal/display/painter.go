package display

import (
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/charmbracelet/colorprofile"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	unknown = -1
	// A run of unchanged cells shorter than this is written again, and a run
	// of blanks shorter than this is written out, since a sequence costs as much.
	shortRun = 6
	maxTitle = 200 // columns
)

// trimmings are what a terminal shows besides its cells.
type trimmings struct {
	cursor engine.Cursor
	mouse  engine.MouseTracking
	keypad bool // the application keypad
	title  string
}

// painter knows what the terminal shows, and writes what makes that a canvas.
type painter struct {
	profile colorprofile.Profile
	out     []byte

	shown []engine.Cell // nil when nothing is known
	trim  trimmings
	x, y  int
	look  engine.Cell // the last cell written, in this frame
	pen   engine.Style
	link  string
}

// forget makes the next frame start from a cleared screen.
func (p *painter) forget() { p.shown = nil }

// paint returns the bytes of one frame, valid until the next call.
func (p *painter) paint(c *canvas, trim trimmings) []byte {
	const begin, end = "\x1b[?2026h\x1b[?25l", "\x1b[?2026l"
	p.out = append(p.out[:0], begin...)
	fresh, rows := p.shown == nil, 0
	if fresh {
		p.out = append(p.out, "\x1b[?7l\x1b]8;;\x1b\\\x1b[m\x1b[2J"...) // no wrapping, link or style
		p.shown, p.x, p.y = make([]engine.Cell, len(c.cells)), unknown, unknown
	}
	for y, dirty := range c.dirty {
		if want, have := c.row(y), p.shown[y*c.cols:][:c.cols]; (dirty || fresh) && !slices.Equal(want, have) {
			p.paintRow(y, want, have, &c.table)
			rows++
		}
	}
	clear(c.dirty)
	p.setLook(engine.Cell{}, &c.table)
	c.sweep(p.shown)

	// One row, such as an echo, cannot tear: it goes bare.
	if rows <= 1 && !fresh {
		p.paintTrimmings(trim, false)
		return p.out[len(begin):]
	}
	p.trim.cursor.Visible = false
	p.paintTrimmings(trim, fresh)
	p.out = append(p.out, end...)
	return p.out
}

// paintRow needs rows that differ.
func (p *painter) paintRow(y int, want, have []engine.Cell, table *engine.Table) {
	damaged := 0 // the terminal may have drawn over the cells before this one
	end := len(want)
	for want[end-1] == have[end-1] {
		end--
	}
	for x := 0; x < end; {
		cell := want[x]
		if cell == have[x] && x >= damaged {
			x++
			continue
		}
		p.advance(x, y, want)
		p.setLook(cell, table)
		width := max(cell.Width(), 1)
		switch r, single := cell.Rune(); {
		case cell == engine.Cell{}:
			width = p.erase(want[x:end])
		case single && hasSureWidth(r):
			p.out = utf8.AppendRune(p.out, r)
			p.x += width
		default:
			damaged = max(damaged, x+p.writeDoubtful(cell, table))
			end = min(max(end, damaged), len(want))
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
		p.out, p.x = append(p.out, ' '), p.x+1
		return 1
	}
	p.csi(n, 'X')
	return n
}

// writeDoubtful writes a grapheme whose width terminals disagree on: over
// blanks in case it comes out narrow, and without trusting where it leaves the
// cursor. It returns how many columns it may have covered.
func (p *painter) writeDoubtful(cell engine.Cell, table *engine.Table) int {
	p.out = append(p.out, "  "[:cell.Width()]...)
	p.csi(p.x+1, 'G')
	start := len(p.out)
	p.out, p.x = table.AppendText(p.out, cell), unknown
	return 2 * utf8.RuneCount(p.out[start:])
}

// hasSureWidth reports whether every terminal gives r the width that we do,
// and keeps it apart from its neighbours.
func hasSureWidth(r rune) bool {
	if r < 0x300 {
		return r != 0xad
	}
	for _, span := range [...][2]rune{
		{0x2500, 0x259f},                                     // box drawing and blocks
		{0x4e00, 0x9fa5}, {0x3041, 0x3096}, {0x30a1, 0x30fe}, // Han and kana
		{0xac00, 0xd7a3}, {0xff01, 0xff5e}, // Hangul; full-width forms
		{0x391, 0x482}, {0x48a, 0x556}, {0x561, 0x587}, // Greek, Cyrillic and Armenian
		{0x2010, 0x2027}, {0x2800, 0x28ff}, // punctuation; Braille
	} {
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
			p.out, p.x = append(p.out, byte(r)), p.x+1
		}
	}
	p.moveTo(x, y)
}

func (p *painter) moveTo(x, y int) {
	switch {
	case y != p.y:
		p.out = strconv.AppendInt(append(p.out, "\x1b["...), int64(y+1), 10)
		p.out = append(strconv.AppendInt(append(p.out, ';'), int64(x+1), 10), 'H')
	case x != p.x:
		p.csi(x+1, 'G')
	}
	p.x, p.y = x, y
}

func (p *painter) csi(n int, final byte) {
	p.out = append(strconv.AppendInt(append(p.out, "\x1b["...), int64(n), 10), final)
}

func (p *painter) setLook(cell engine.Cell, table *engine.Table) {
	if cell.SameLook(p.look) {
		return
	}
	pen, link := degrade(cell.Style(), p.profile), table.Link(cell)
	p.out = engine.AppendSGR(p.out, p.pen, pen)
	if link != p.link {
		p.out = engine.AppendLink(p.out, link)
	}
	p.look, p.pen, p.link = cell, pen, link
}

// paintTrimmings writes those that changed, or all of them.
func (p *painter) paintTrimmings(trim trimmings, all bool) {
	was := p.trim
	if trim.mouse != was.mouse || all {
		p.out = append(p.out, "\x1b[?1003l\x1b[?1002l\x1b[?1000l"...)
		if trim.mouse != engine.MouseOff {
			p.out = append(p.out, "\x1b[?1000h\x1b[?"+strconv.Itoa(int(trim.mouse))+"h\x1b[?1006h"...)
		}
	}
	switch {
	case trim.keypad == was.keypad && !all:
	case trim.keypad:
		p.out = append(p.out, "\x1b="...)
	default:
		p.out = append(p.out, "\x1b>"...)
	}
	if trim.title != was.title {
		p.out = append(p.out, "\x1b]2;"+plain.Fit(trim.title, maxTitle)+"\x1b\\"...)
	}
	if !trim.cursor.Visible {
		trim.cursor.Shape = was.cursor.Shape
	} else {
		p.moveTo(trim.cursor.X, trim.cursor.Y)
	}
	if trim.cursor.Shape != was.cursor.Shape || all {
		p.out = append(p.out, 0x1b, '[', '0'+trim.cursor.Shape, ' ', 'q')
	}
	switch {
	case trim.cursor.Visible && !was.cursor.Visible:
		p.out = append(p.out, "\x1b[?25h"...)
	case !trim.cursor.Visible && was.cursor.Visible:
		p.out = append(p.out, "\x1b[?25l"...)
	}
	p.trim = trim
}
