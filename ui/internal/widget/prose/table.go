package prose

// Tables are read and laid out here, not by a library. Importing goldmark's
// extensions compiles their patterns at every start of the binary, each hook's
// included, and lipgloss's table cuts headings off where this wraps them.

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/ui/internal/widget"
)

const (
	// maxColumns is more than a screen can align. A wider table stays as written.
	maxColumns     = 24
	columnGap      = 2
	minColumnWidth = 4
)

// parseTable returns the cells of a paragraph that is a table, heading first.
// It returns nil for any other paragraph.
func parseTable(paragraph string) [][]string {
	lines := strings.Split(strings.TrimSpace(paragraph), "\n")
	if len(lines) < 2 || !isDelimiterRow(lines[1]) {
		return nil
	}
	var rows [][]string
	for _, line := range slices.Delete(lines, 1, 2) {
		cells := splitCells(line)
		if len(cells) > maxColumns {
			return nil
		}
		rows = append(rows, cells)
	}
	return rows
}

// isDelimiterRow reports whether a line is like "| --- | :-: |".
func isDelimiterRow(line string) bool {
	return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|-: ") == ""
}

func splitCells(line string) []string {
	// The text holds no control codes by now, so one can stand in for an escaped bar.
	const escapedBar = "\x00"
	line = strings.ReplaceAll(strings.TrimSpace(line), `\|`, escapedBar)
	cells := strings.Split(strings.Trim(line, "|"), "|")
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(strings.TrimSpace(cell), escapedBar, "|")
	}
	return cells
}

// drawTable aligns rows in columns, with a rule under the heading.
func drawTable(s *widget.Styles, rows [][]string, width int) []string {
	for r, row := range rows {
		style := s.Text.Bold(r == 0)
		for c, cell := range row {
			row[c] = markdown{s, []byte(cell)}.cell(style)
		}
	}
	columns := columnWidths(rows, width)
	lines := drawTableRow(s, rows[0], columns, width)
	lines = append(lines, s.Rule(min(tableWidth(columns), width)))
	for _, row := range rows[1:] {
		lines = append(lines, drawTableRow(s, row, columns, width)...)
	}
	return lines
}

// columnWidths gives each column what its cells need, and then narrows the
// widest until all fit.
func columnWidths(rows [][]string, width int) []int {
	var columns []int
	for _, row := range rows {
		for c, cell := range row {
			if c == len(columns) {
				columns = append(columns, 1)
			}
			columns[c] = max(columns[c], min(widget.Width(cell), width))
		}
	}
	for tableWidth(columns) > width && slices.Max(columns) > minColumnWidth {
		widest := slices.Index(columns, slices.Max(columns))
		columns[widest]--
	}
	return columns
}

func tableWidth(columns []int) int {
	total := columnGap * (len(columns) - 1)
	for _, column := range columns {
		total += column
	}
	return total
}

// drawTableRow returns as many lines as the row's tallest cell needs.
func drawTableRow(s *widget.Styles, row []string, columns []int, width int) []string {
	var lines []string
	left := 0
	for c, cell := range row {
		for i, part := range wrapStyled(cell, columns[c]) {
			if i == len(lines) {
				lines = append(lines, "")
			}
			lines[i] = s.Cut(s.Fit(lines[i], left)+part, width)
		}
		left += columns[c] + columnGap
	}
	return lines
}
