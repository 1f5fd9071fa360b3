package output

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	columnGap = 2
	// minWrapWidth is the narrowest column that is worth wrapping. With less
	// room, the terminal does it.
	minWrapWidth = 30
)

// Table writes rows to stdout in columns. The cells may hold any text.
func Table(rows [][]string) error {
	if len(rows) == 0 {
		return nil
	}
	safe := make([][]string, len(rows))
	for i, row := range rows {
		for _, cell := range row {
			safe[i] = append(safe[i], plain.Line(cell))
		}
	}
	return Line(strings.Join(Columns(safe, 0), "\n"))
}

// Columns aligns rows of equal length, and returns the text of each. The cells
// must be safe to show, and may have styles. The last column is wrapped so that
// a row fits in width, unless that is 0.
func Columns(rows [][]string, width int) []string {
	if len(rows) == 0 {
		return nil
	}
	last := len(rows[0]) - 1
	widths := make([]int, last)
	for _, row := range rows {
		for i, cell := range row[:last] {
			widths[i] = max(widths[i], ansi.StringWidth(cell)+columnGap)
		}
	}
	margin := 0
	for _, w := range widths {
		margin += w
	}

	texts := make([]string, len(rows))
	for r, row := range rows {
		var text strings.Builder
		for i, cell := range row[:last] {
			text.WriteString(cell)
			text.WriteString(strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)))
		}
		text.WriteString(wrap(row[last], margin, width))
		texts[r] = strings.TrimRight(text.String(), " ")
	}
	return texts
}

func wrap(cell string, margin, width int) string {
	room := width - margin
	if room < minWrapWidth {
		return cell
	}
	return strings.ReplaceAll(ansi.Wrap(cell, room, ""), "\n", "\n"+strings.Repeat(" ", margin))
}
