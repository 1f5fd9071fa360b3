package prose

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/ui/internal/widget"
)

// maxColumns is more than a screen can align; a wider table stays as written.
const maxColumns = 24

// tableRows returns the cells of a paragraph that is a table, heading first.
// goldmark's own tables would add their patterns to the start of every hook.
func tableRows(paragraph string) (rows [][]string) {
	lines := strings.Split(strings.TrimSpace(paragraph), "\n")
	if len(lines) < 2 || !strings.Contains(lines[1], "|") || !strings.Contains(lines[1], "-") || strings.Trim(lines[1], "|-: ") != "" {
		return nil
	}
	for _, line := range slices.Delete(lines, 1, 2) {
		cells := strings.Split(strings.Trim(strings.ReplaceAll(strings.TrimSpace(line), `\|`, "\x00"), "|"), "|")
		if len(cells) > maxColumns {
			return nil
		}
		for i, cell := range cells {
			cells[i] = strings.ReplaceAll(strings.TrimSpace(cell), "\x00", "|")
		}
		rows = append(rows, cells)
	}
	return rows
}

// table aligns rows in columns, and wraps the widest until all fit.
func table(s *widget.Styles, rows [][]string, width int) (lines []string) {
	const gap, narrowest = 2, 4
	var widths []int
	for r, row := range rows {
		style := s.Text.Bold(r == 0)
		for c, cell := range row {
			if c == len(widths) {
				widths = append(widths, 1)
			}
			row[c] = markdown{s, []byte(cell)}.cell(style)
			widths[c] = max(widths[c], min(widget.Width(row[c]), width))
		}
	}
	total := gap * (len(widths) - 1)
	for _, w := range widths {
		total += w
	}
	for ; total > width && slices.Max(widths) > narrowest; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	for r, row := range rows {
		var block []string
		for c, left := 0, 0; c < len(row); c, left = c+1, left+widths[c]+gap {
			for i, part := range wrap(row[c], widths[c]) {
				if i == len(block) {
					block = append(block, "")
				}
				block[i] = s.Cut(s.Fit(block[i], left)+part, width)
			}
		}
		if lines = append(lines, block...); r == 0 {
			lines = append(lines, s.Rule(min(total, width)))
		}
	}
	return lines
}
