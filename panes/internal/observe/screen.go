package observe

import (
	"strings"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent"
)

// readScreen copies the terminal's visible rows for an agent's reader.
func readScreen(terminal *engine.Terminal) (screen agent.Screen) {
	terminal.Read(func(s engine.Screen) {
		screen = make(agent.Screen, s.Rows)
		var text, solid []byte
		for y := range screen {
			row := s.Row(y)
			text, solid = text[:0], solid[:0]
			for _, cell := range row.Cells {
				start := len(text)
				text = row.Table.AppendText(text, cell)
				if cell.Style().Attrs&engine.Dim == 0 {
					solid = append(solid, text[start:]...)
				} else if len(text) > start {
					solid = append(solid, ' ')
				}
			}
			screen[y] = agent.Row{
				Text:   strings.TrimRight(string(text), " "),
				Solid:  strings.TrimRight(string(solid), " "),
				Cursor: s.Cursor.Visible && s.Cursor.Y == y,
			}
		}
	})
	return screen
}
