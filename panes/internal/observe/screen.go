package observe

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent"
)

// readScreen copies the terminal's visible rows for an agent's reader.
func readScreen(terminal *engine.Terminal, withShades bool) (screen agent.Screen) {
	terminal.Read(func(s engine.Screen) {
		screen = make(agent.Screen, s.Rows)
		var text, solid []byte
		for y := range screen {
			text, solid = appendRow(text[:0], solid[:0], s.Row(y))
			screen[y].Text = strings.TrimRight(string(text), " ")
			screen[y].Solid = strings.TrimRight(string(solid), " ")
			screen[y].Wrapped = y > 0 && s.Row(y-1).Wrapped
			screen[y].BoldEnd = boldEnd(s.Row(y))
			if withShades {
				screen[y].Shades = shades(s.Row(y))
			}
		}
		caret := &screen[s.Cursor.Y]
		caret.Caret = true
		caret.Column = s.Cursor.X
		caret.Cursor = s.Cursor.Visible
	})
	return screen
}

// appendRow appends a row's text twice: whole, and with blanks for its faint cells.
func appendRow(text, solid []byte, row engine.Row) (_, _ []byte) {
	for _, cell := range row.Cells {
		start := len(text)
		text = row.Table.AppendText(text, cell)
		if cell.Style().Attrs&engine.Dim == 0 {
			solid = append(solid, text[start:]...)
			continue
		}
		for range cell.Width() {
			solid = append(solid, ' ')
		}
	}
	return text, solid
}

func shades(row engine.Row) (columns []int) {
	for x := 1; x < len(row.Cells); x++ {
		if row.Cells[x].Style().Bg != row.Cells[x-1].Style().Bg {
			columns = append(columns, x)
		}
	}
	return columns
}

func boldEnd(row engine.Row) int {
	for x, cell := range slices.Backward(row.Cells) {
		if cell.Style().Attrs&engine.Bold != 0 {
			return x + 1
		}
	}
	return 0
}
