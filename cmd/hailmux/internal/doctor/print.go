package doctor

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	statusWidth = len("fail")
	gap         = 2
	minText     = 30 // with less room than this, the terminal does the wrapping
)

// Text lays the report out in columns, in the terminal's own colours, wrapped to width unless that is 0.
func (r Report) Text(width int) string {
	colors := map[Status]ansi.BasicColor{OK: ansi.Green, Note: ansi.Yellow, Fail: ansi.Red}
	nameWidth, counts := 0, map[Status]int{}
	for _, c := range r.Checks {
		nameWidth = max(nameWidth, ansi.StringWidth(plain.Line(c.Name)))
		counts[c.Status]++
	}
	margin := statusWidth + gap + nameWidth + gap
	wrap := func(text string) string {
		if text = plain.Line(text); width-margin >= minText {
			text = ansi.Wrap(text, width-margin, "")
		}
		return strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", margin))
	}
	var out strings.Builder
	for _, c := range r.Checks {
		status := ansi.Style{}.ForegroundColor(colors[c.Status]).Styled(pad(string(c.Status), statusWidth))
		fmt.Fprintln(&out, status+ansi.Style{}.Bold().Styled(pad(plain.Line(c.Name), nameWidth))+wrap(c.Detail))
		if c.Remedy != "" {
			fmt.Fprintln(&out, strings.Repeat(" ", margin)+ansi.Style{}.ForegroundColor(ansi.Cyan).Styled(wrap("-> "+string(c.Remedy))))
		}
	}
	fmt.Fprintf(&out, "\n%d ok, %d to note, %d failed\n", counts[OK], counts[Note], counts[Fail])
	return out.String()
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", width-ansi.StringWidth(text)+gap)
}
