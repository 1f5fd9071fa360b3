package display

import (
	"image"
	"strings"

	"github.com/hailmux/hailmux/engine"
)

const (
	// A larger terminal is used only up to this size, which is also a pane's limit.
	maxCols = 2000
	maxRows = 1000
	// maxParsedLines of layers are remembered.
	maxParsedLines = 4 * maxRows
	// resetParser cancels any unfinished sequence, resets the terminal and turns off wrapping.
	resetParser = "\x18\x1bc\x1b[?7l"
)

// canvas is the picture that the terminal should show.
type canvas struct {
	cols, rows int
	cells      []engine.Cell
	dirty      []bool // by row: it may differ from what was painted
	table      engine.Table

	parser       *engine.Terminal
	parsed       map[string][]engine.Cell // the lines of this scene's layers
	parsedBefore map[string][]engine.Cell // and those of the last scene's
}

func newCanvas(cols, rows int) *canvas {
	return &canvas{
		cols:         cols,
		rows:         rows,
		cells:        make([]engine.Cell, cols*rows),
		dirty:        make([]bool, rows),
		parser:       engine.New(maxCols, 1, 0),
		parsed:       map[string][]engine.Cell{},
		parsedBefore: map[string][]engine.Cell{},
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
	clear(c.parsedBefore)
	c.parsed, c.parsedBefore = c.parsedBefore, c.parsed
}

// put fills width columns from x with cells, padded with blanks, and returns
// those of them that are on the canvas. Half a wide character becomes a blank.
func (c *canvas) put(x, y, width int, cells []engine.Cell, from *engine.Table) []engine.Cell {
	start := max(x, 0)
	end := min(x+width, c.cols)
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
				drawn := c.put(layer.X, y, len(cells), cells, nil)
				if faint {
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
	if cells, known := c.parsed[line]; known {
		return cells
	}
	cells, known := c.parsedBefore[line]
	if !known {
		cells = c.emulate(line)
	}
	c.parsed[line] = cells
	return cells
}

func (c *canvas) emulate(line string) []engine.Cell {
	var cells []engine.Cell
	_, _ = c.parser.Write([]byte(resetParser + line))
	c.parser.Read(func(s engine.Screen) {
		row := s.Row(0)
		cells = make([]engine.Cell, s.Cursor.X)
		copy(cells, row.Cells)
		c.table.Adopt(cells, row.Table)
	})
	return cells
}

// sweep bounds the table and the parsed lines. Painted holds the table's only other cells.
func (c *canvas) sweep(painted []engine.Cell) {
	if c.table.NeedsSweep() || len(c.parsed) > maxParsedLines {
		c.table.Sweep(c.cells, painted)
		clear(c.parsed)
		clear(c.parsedBefore)
	}
}

// fade dims text, and takes away the backgrounds that would still glare.
func fade(cells []engine.Cell) {
	for i, cell := range cells {
		style := cell.Style()
		if style.Bg != 0 {
			style.Fg = 0
			style.Bg = 0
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
	at := l.Y
	for line := range strings.SplitSeq(l.Text, "\n") {
		if at == y {
			return line
		}
		at++
	}
	return ""
}
