package sim

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	cursor     = "\x1b[7m \x1b[m"
	badge      = " · simulated" // ends the last row, since the banner scrolls away
	detailRows = 5              // of a tool's output
)

// screen is what the terminal shows.
type screen struct {
	width int
	rows  []string
}

// draw rewrites the rows that have changed.
func (a *actor) draw() {
	width, height, err := term.GetSize(1)
	if err != nil || width < 1 || height < 1 {
		return
	}
	var out strings.Builder
	if width != a.width || height != len(a.rows) {
		a.width, a.rows = width, make([]string, height)
		out.WriteString("\x1b[2J")
	}
	bottom := tail(a.bottom(height), height)
	top := tail(a.conversation(height), max(height-len(bottom)-1, 0))
	for i, row := range slices.Concat(top, make([]string, height-len(top)-len(bottom)), bottom) {
		if row == dialect.Rule || row == dialect.Dashes {
			row = dialect.Grey.On(strings.Repeat(row, width))
		}
		if row = ansi.Truncate(row, width, ""); row != a.rows[i] {
			a.rows[i] = row
			fmt.Fprintf(&out, "\x1b[%d;1H\x1b[m\x1b[K%s", i+1, row)
		}
	}
	if out.Len() > 0 {
		fmt.Fprint(a.Terminal, "\x1b[?2026h"+out.String()+"\x1b[?2026l")
	}
}

// conversation returns at least its last height rows, and the banner if that is among them.
func (a *actor) conversation(height int) (rows []string) {
	for _, line := range slices.Backward(a.Past) {
		if rows = slices.Concat([]string{""}, a.entry(line), rows); len(rows) > height {
			return rows
		}
	}
	logo := func(i int) string { return a.look.Accent.On(a.look.Logo[i]) + "  " }
	return slices.Concat([]string{
		logo(0) + dialect.Bold.On(a.label) + a.look.Accent.On(" (simulated)"),
		logo(1) + dialect.Grey.On("scripted answers, no model"),
		logo(2) + dialect.Grey.On(plain.Line(strings.Replace(a.Cwd, a.Getenv("HOME"), "~", 1))),
	}, rows)
}

func (a *actor) entry(line dialect.Line) []string {
	text := plain.Text(line.Text)
	switch line.Moment {
	case dialect.Prompted:
		return a.hang(dialect.Faint.On(a.look.Pointer+" "), text, dialect.Bold)
	case dialect.Said:
		return a.hang(a.look.Accent.On(a.look.Bullet+" "), text, "")
	case dialect.Calling:
		rows := a.hang(dialect.Green.On(a.look.Bullet+" "), text, "")
		if line.Done == nil || line.Done.Output == "" {
			return rows
		}
		detail := a.hang(dialect.Grey.On("  └ "), plain.Text(line.Done.Output), dialect.Grey)
		if line.Done.Verb == script.Write {
			detail = append(detail, line.Done.Subject("   ")...)
		}
		return append(rows, detail[:min(len(detail), detailRows)]...)
	}
	return []string{line.Text} // the dialect's own words
}

// hang wraps text beside a mark.
func (a *actor) hang(mark, text string, ink dialect.Ink) []string {
	indent := ansi.StringWidth(mark)
	rows := strings.Split(ansi.Wrap(strings.ReplaceAll(text, "\t", "    "), max(a.width-indent-1, 1), ""), "\n")
	for i, row := range rows {
		rows[i], mark = mark+ink.On(row), strings.Repeat(" ", indent)
	}
	return rows
}

// bottom returns the rows of the dialog, or of the input box.
func (a *actor) bottom(height int) []string {
	if a.dialog != nil {
		return a.dialogRows()
	}
	var spinner []string
	elapsed, working := time.Since(a.began), !a.began.IsZero()
	if working {
		spinner = []string{a.look.Spinner(int(elapsed/frameTime), int(elapsed.Seconds())), ""}
	}
	box := a.hang("  ", plain.Text(a.draft), "")
	box = tail(box, max(height/2, 1))
	box[0] = a.look.Pointer + box[0][1:]
	if a.draft == "" && a.look.Placeholder != "" {
		box[0] += dialect.Faint.On(a.look.Placeholder)
	} else {
		box[len(box)-1] += cursor
	}
	below := a.look.Below(working)
	if last := &below[len(below)-1]; a.quitting {
		*last = dialect.Grey.On("  Press Ctrl+C again to exit")
	} else {
		*last += a.look.Accent.On(badge)
	}
	return slices.Concat(spinner, a.look.Above, box, below)
}

func (a *actor) dialogRows() (rows []string) {
	d := a.dialog
	for _, row := range d.Head {
		rows = append(rows, strings.Split(ansi.Hardwrap(row, a.width, true), "\n")...)
	}
	for i, option := range d.Options {
		pointer, number, ink := " ", "", dialect.Ink("")
		if i == d.at {
			pointer, ink = a.look.Pointer, a.look.Accent
		}
		if !d.Bare {
			number = fmt.Sprint(i+1, ". ")
		}
		if option.Typed && d.typed != "" {
			option.Label = plain.Line(d.typed)
		}
		rows = append(rows, a.hang(d.Indent+ink.On(pointer+" "+number), option.Label, ink)...)
		if option.Note != "" {
			rows = append(rows, d.Indent+"     "+dialect.Grey.On(option.Note))
		}
	}
	return append(rows, "", dialect.Grey.On(d.Hint)+a.look.Accent.On(badge))
}

func tail(rows []string, n int) []string { return rows[max(len(rows)-n, 0):] }
