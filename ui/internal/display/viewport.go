package display

import (
	"fmt"
	"image"
	"sync/atomic"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/display/copymode"
)

// viewport is one pane as one terminal sees it.
type viewport struct {
	id      string
	screen  *engine.Terminal
	unwatch func()
	damaged atomic.Bool  // it changed since it was drawn
	echoes  atomic.Int32 // this many changes are drawn at once

	// The compositor's lock guards the rest.
	area     image.Rectangle // on the canvas
	origin   image.Point     // the screen's cell at the area's corner
	stamps   []uint64        // those of the rows on the canvas, and 0 for a row to draw again
	copyMode copymode.Mode
	// These are as the screen had them when it was last read.
	epoch  int
	cursor engine.Cursor
	modes  engine.Modes
}

// read calls fn with the part of the pane that fits the area.
func (v *viewport) read(fn func(*source)) {
	v.screen.Read(func(s engine.Screen) {
		if s.Epoch != v.epoch {
			v.copyMode.Leave() // Its line numbers mean nothing now.
		}
		origin := corner(s, v.area.Size())
		if origin.X != v.origin.X {
			clear(v.stamps)
		}
		v.epoch = s.Epoch
		v.origin = origin
		v.modes = s.Modes
		fn(&source{Screen: s, top: s.Top + origin.Y, rows: min(s.Rows, v.area.Dy())})
	})
}

// corner picks what to show of a screen larger than size: the cursor, and as
// much as possible of what stands below it.
func corner(s engine.Screen, size image.Point) image.Point {
	last := s.Rows - 1
	for s.Rows > size.Y && last > s.Cursor.Y && s.Row(last).String() == "" {
		last--
	}
	x := max(0, s.Cursor.X-size.X+1)
	y := max(0, min(last-size.Y+1, s.Cursor.Y))
	return image.Pt(x, y)
}

// draw puts the rows that changed on the canvas.
func (v *viewport) draw(c *canvas, scene *Scene) {
	v.damaged.Store(false)
	v.read(func(src *source) {
		top := v.copyMode.Top(src)
		v.drawRows(c, scene, src, top)
		v.cursor = src.Cursor
		v.placeCursor(src.Cursor.X-v.origin.X, src.Top+src.Cursor.Y-top)
		if v.copyMode.Active() {
			v.drawCopyMode(c, src, highlight(scene.Match))
		}
	})
}

// drawRows draws the screen's lines from top on.
func (v *viewport) drawRows(c *canvas, scene *Scene, src *source, top int) {
	marked := v.copyMode.Active()
	selection := v.copyMode.Selection(src)
	for y := range v.stamps {
		row := src.Screen.Line(top + y)
		if marked {
			row.Stamp = 0 // Marks change while the row does not.
		}
		if row.Stamp != 0 && row.Stamp == v.stamps[y] {
			continue
		}
		v.stamps[y] = row.Stamp
		visible := row.Cells[min(v.origin.X, len(row.Cells)):]
		cells := c.put(v.area.Min.X, v.area.Min.Y+y, v.area.Dx(), visible, row.Table)
		if marked {
			v.mark(cells, highlight(scene.Match), v.copyMode.Matches(src, top+y)...)
			v.mark(cells, highlight(scene.Selection), selection.On(top+y))
		}
		if scene.Dim {
			fade(cells)
		}
	}
}

// mark gives spans of a row a style. A wide character is marked whole.
func (v *viewport) mark(cells []engine.Cell, style engine.Style, spans ...copymode.Span) {
	for _, span := range spans {
		from := max(span.From-v.origin.X, 0)
		to := min(span.To-v.origin.X, len(cells))
		if from >= to {
			continue
		}
		if cells[from].Width() == 0 {
			from--
		}
		if cells[to-1].Width() == 2 {
			to++
		}
		for x := from; x < to; x++ {
			cells[x] = cells[x].WithStyle(style)
		}
	}
}

// drawCopyMode adds copy mode's cursor, its place in the scrollback and its search line.
func (v *viewport) drawCopyMode(c *canvas, src *source, style engine.Style) {
	top := v.copyMode.Top(src)
	at := v.copyMode.Cursor()
	if v.copyMode.HasKeys() {
		x := max(0, min(at.Col-v.origin.X, v.area.Dx()-1))
		v.cursor = engine.Cursor{Visible: true}
		v.placeCursor(x, at.Line-top)
	}
	if top < src.top || v.copyMode.HasKeys() {
		place := v.label(c, style, fmt.Sprintf(" %d/%d ", src.top-top, src.top-src.First))
		c.put(v.area.Max.X-len(place), v.area.Min.Y, len(place), place, nil)
	}

	status, typing := v.copyMode.Status()
	if status == "" {
		return
	}
	y := v.area.Dy() - 1
	if at.Line-top == y {
		y = 0 // The bottom row holds the match.
	}
	search := v.label(c, style, " "+plain.Text(status)+" ")
	c.put(v.area.Min.X, v.area.Min.Y+y, len(search), search, nil)
	if typing {
		v.placeCursor(len(search)-1, y)
	}
}

// label returns the cells of a text, or of as much of its end as fits the area.
func (v *viewport) label(c *canvas, style engine.Style, text string) []engine.Cell {
	pen := engine.AppendSGR(nil, engine.Style{}, style)
	cells := c.parse(string(pen) + text)
	return cells[max(0, len(cells)-v.area.Dx()):]
}

// placeCursor takes a position in the area. Outside it the cursor is hidden.
func (v *viewport) placeCursor(x, y int) {
	at := v.area.Min.Add(image.Pt(x, y))
	v.cursor.X = at.X
	v.cursor.Y = at.Y
	v.cursor.Visible = v.cursor.Visible && at.In(v.area)
}

// source is a locked screen as copy mode reads it.
type source struct {
	engine.Screen
	top, rows int // the part that fits the area
}

func (s *source) Bounds() (first, top, end int) { return s.First, s.top, s.top + s.rows }

func (s *source) Line(n int) copymode.Line {
	row := s.Screen.Line(n)
	line := copymode.Line{Cells: make([]string, len(row.Cells)), Wrapped: row.Wrapped}
	for x, cell := range row.Cells {
		line.Cells[x] = row.Table.Text(cell)
	}
	return line
}
