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
	area   image.Rectangle
	mode   copymode.Mode
	epoch  int
	origin image.Point // the screen's cell at the area's corner
	stamps []uint64    // of the rows on the canvas; 0 for any to draw again
	cursor engine.Cursor
	modes  engine.Modes
}

// read calls fn with the part of the pane that fits the area.
func (v *viewport) read(fn func(*source)) {
	v.screen.Read(func(s engine.Screen) {
		if s.Epoch != v.epoch {
			v.mode.Leave() // its line numbers mean nothing now
		}
		origin := corner(s, v.area.Size())
		if origin.X != v.origin.X {
			clear(v.stamps)
		}
		v.epoch, v.origin, v.modes = s.Epoch, origin, s.Modes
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
	return image.Pt(max(0, s.Cursor.X-size.X+1), max(0, min(last-size.Y+1, s.Cursor.Y)))
}

// draw puts the rows that changed on the canvas.
func (v *viewport) draw(c *canvas, scene *Scene) {
	v.damaged.Store(false)
	v.read(func(src *source) {
		top, marked := v.mode.Top(src), v.mode.Active()
		selection := v.mode.Selection(src)
		for y := range v.stamps {
			row := src.Screen.Line(top + y)
			if marked {
				row.Stamp = 0
			}
			if row.Stamp != 0 && row.Stamp == v.stamps[y] {
				continue
			}
			v.stamps[y] = row.Stamp
			cells := c.put(v.area.Min.X, v.area.Min.Y+y, v.area.Dx(), row.Cells[min(v.origin.X, len(row.Cells)):], row.Table)
			if marked {
				v.mark(cells, highlight(scene.Match), v.mode.Matches(src, top+y)...)
				v.mark(cells, highlight(scene.Selection), selection.On(top+y))
			}
			if scene.Dim {
				fade(cells)
			}
		}
		v.cursor = src.Cursor
		v.placeCursor(src.Cursor.X-v.origin.X, src.Top+src.Cursor.Y-top)
		if marked {
			v.drawMode(c, src, highlight(scene.Match))
		}
	})
}

func (v *viewport) mark(cells []engine.Cell, style engine.Style, spans ...copymode.Span) {
	for _, span := range spans {
		from, to := max(span.From-v.origin.X, 0), min(span.To-v.origin.X, len(cells))
		if from >= to {
			continue
		}
		if cells[from].Width() == 0 {
			from--
		}
		for x := from; x < to+cells[to-1].Width()/2; x++ {
			cells[x] = cells[x].WithStyle(style)
		}
	}
}

// drawMode adds copy mode's cursor, its place in the scrollback and its search line.
func (v *viewport) drawMode(c *canvas, src *source, style engine.Style) {
	label := func(text string, right bool, y int) int {
		cells := c.parse(string(engine.AppendSGR(nil, engine.Style{}, style)) + text)
		cells = cells[max(0, len(cells)-v.area.Dx()):]
		x := v.area.Min.X
		if right {
			x = v.area.Max.X - len(cells)
		}
		c.put(x, v.area.Min.Y+y, len(cells), cells, nil)
		return len(cells)
	}
	top := v.mode.Top(src)
	at := v.mode.Cursor()
	if v.mode.HasKeys() {
		v.cursor = engine.Cursor{Visible: true}
		v.placeCursor(max(0, min(at.Col-v.origin.X, v.area.Dx()-1)), at.Line-top)
	}
	if top < src.top || v.mode.HasKeys() {
		label(fmt.Sprintf(" %d/%d ", src.top-top, src.top-src.First), true, 0)
	}
	if status, typing := v.mode.Status(); status != "" {
		y := v.area.Dy() - 1
		if at.Line-top == y {
			y = 0 // rather than over the match
		}
		if width := label(" "+plain.Text(status)+" ", false, y); typing {
			v.placeCursor(width-1, y)
		}
	}
}

// placeCursor takes a position in the area; outside it the cursor is hidden.
func (v *viewport) placeCursor(x, y int) {
	at := v.area.Min.Add(image.Pt(x, y))
	v.cursor.X, v.cursor.Y, v.cursor.Visible = at.X, at.Y, v.cursor.Visible && at.In(v.area)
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
