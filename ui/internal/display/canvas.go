package display

import (
	"image"
	"strings"

	"github.com/hailmux/hailmux/engine"
)

const (
	maxCols, maxRows = 2000, 1000  // of a terminal that is drawn in full, as of a pane
	maxLines         = 4 * maxRows // that are kept parsed
)

// canvas is the picture that the terminal should show.
type canvas struct {
	cols, rows int
	cells      []engine.Cell
	dirty      []bool // by row: it may differ from what was painted
	table      engine.Table

	parser       *engine.Terminal
	lines, stale map[string][]engine.Cell // of this scene's layers, and the last one's
}

func newCanvas(cols, rows int) *canvas {
	return &canvas{
		cols: cols, rows: rows, cells: make([]engine.Cell, cols*rows), dirty: make([]bool, rows),
		parser: engine.New(maxCols, 1, 0),
		lines:  map[string][]engine.Cell{}, stale: map[string][]engine.Cell{},
	}
}

func (c *canvas) bounds() image.Rectangle { return image.Rect(0, 0, c.cols, c.rows) }

func (c *canvas) row(y int) []engine.Cell { return c.cells[y*c.cols:][:c.cols] }

// wipe begins a new scene.
func (c *canvas) wipe() {
	clear(c.cells)
	for y := range c.dirty {
		c.dirty[y] = true
	}
	clear(c.stale)
	c.lines, c.stale = c.stale, c.lines
}

// put fills width columns from x with cells, padded with blanks, and returns
// those of them that are on the canvas. Half a wide character becomes a blank.
func (c *canvas) put(x, y, width int, cells []engine.Cell, from *engine.Table) []engine.Cell {
	start, end := max(x, 0), min(x+width, c.cols)
	if y < 0 || y >= c.rows || start >= end {
		return nil
	}
	row := c.row(y)
	target := row[start:end]
	n := copy(target, cells[min(start-x, len(cells)):])
	clear(target[n:])
	c.table.Adopt(target[:n], from)
	for _, edge := range [...]int{start, end} {
		if edge > 0 && row[edge-1].Width() == 2 {
			row[edge-1] = row[edge-1].Erased()
		}
		if edge < c.cols && row[edge].Width() == 0 {
			row[edge] = row[edge].Erased()
		}
	}
	c.dirty[y] = true
	return target
}

// putLayers draws layers on the rows that are dirty.
func (c *canvas) putLayers(layers []Layer, faint bool) {
	for _, layer := range layers {
		y := layer.Y
		for line := range strings.SplitSeq(layer.Text, "\n") {
			if y >= 0 && y < c.rows && c.dirty[y] && line != "" {
				cells := c.parse(line)
				if drawn := c.put(layer.X, y, len(cells), cells, nil); faint {
					fade(drawn)
				}
			}
			y++
		}
	}
}

// parse turns a styled line into cells. The panes' emulator does it, so the two
// agree on every width and no control code gets through.
func (c *canvas) parse(line string) []engine.Cell {
	cells, known := c.lines[line]
	if known {
		return cells
	}
	if cells, known = c.stale[line]; !known {
		_, _ = c.parser.Write([]byte("\x18\x1bc\x1b[?7l" + line)) // from a reset, without wrapping
		c.parser.Read(func(s engine.Screen) {
			row := s.Row(0)
			cells = make([]engine.Cell, s.Cursor.X)
			copy(cells, row.Cells)
			c.table.Adopt(cells, row.Table)
		})
	}
	c.lines[line] = cells
	return cells
}

// sweep bounds the table and the parsed lines. Painted holds the table's only other cells.
func (c *canvas) sweep(painted []engine.Cell) {
	if c.table.NeedsSweep() || len(c.lines) > maxLines {
		c.table.Sweep(c.cells, painted)
		clear(c.lines)
		clear(c.stale)
	}
}

// fade dims text, and takes away the backgrounds that would still glare.
func fade(cells []engine.Cell) {
	for i, cell := range cells {
		style := cell.Style()
		if style.Bg != 0 {
			style.Fg, style.Bg = 0, 0
		}
		style.Attrs = style.Attrs&^(engine.Bold|engine.Reverse) | engine.Dim
		if cell.IsBlank() {
			style = engine.Style{}
		}
		cells[i] = cell.WithStyle(style)
	}
}

// line returns the layer's text on row y of the canvas.
func (l Layer) line(y int) string {
	for line := range strings.SplitSeq(l.Text, "\n") {
		if y == l.Y {
			return line
		}
		y--
	}
	return ""
}
