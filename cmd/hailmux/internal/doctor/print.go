package doctor

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/text/plain"
)

var statusColors = map[Status]ansi.BasicColor{statusOK: ansi.Green, statusNote: ansi.Yellow, statusFail: ansi.Red}

// Text lays the report out in columns, in the terminal's own colours, wrapped to width unless that is 0.
func (r Report) Text(width int) string {
	var rows [][]string
	counts := map[Status]int{}
	for _, c := range r.Checks {
		counts[c.Status]++
		status := ansi.Style{}.ForegroundColor(statusColors[c.Status]).Styled(string(c.Status))
		name := ansi.Style{}.Bold().Styled(plain.Line(c.Name))
		rows = append(rows, []string{status, name, plain.Line(c.Detail)})
		if c.Remedy != "" {
			remedy := ansi.Style{}.ForegroundColor(ansi.Cyan).Styled("-> " + plain.Line(string(c.Remedy)))
			rows = append(rows, []string{"", "", remedy})
		}
	}
	table := strings.Join(output.Columns(rows, width), "\n")
	return fmt.Sprintf("%s\n\n%d ok, %d to note, %d failed\n", table, counts[statusOK], counts[statusNote], counts[statusFail])
}
