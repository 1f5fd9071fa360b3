package sim

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	// caretMark is a style that changes nothing. The hidden cursor is left where it stands.
	caretMark = "\x1b[27;27m"
	cursor    = caretMark + "\x1b[7m \x1b[m"
	// badge ends the last row, since the banner that says the same scrolls away.
	badge             = " · simulated"
	maxToolOutputRows = 5
)

// screen is what the terminal shows.
type screen struct {
	width int
	rows  []string
}

// draw rewrites the rows that have changed.
func (p *process) draw() {
	width, height, err := term.GetSize(syscall.Stdout)
	if err != nil || width < 1 || height < 1 {
		return
	}
	var out strings.Builder
	if width != p.width || height != len(p.rows) {
		p.screen = screen{width: width, rows: make([]string, height)}
		out.WriteString(ansi.EraseEntireScreen)
	}
	caret := ""
	for i, row := range p.layOut(height) {
		if before, _, found := strings.Cut(row, caretMark); found {
			caret = ansi.CursorPosition(ansi.StringWidth(before)+1, i+1)
		}
		if row == dialect.Rule || row == dialect.Dashes {
			row = dialect.Grey.On(strings.Repeat(row, width))
		}
		row = ansi.Truncate(row, width, "")
		if row != p.rows[i] {
			p.rows[i] = row
			out.WriteString(ansi.CursorPosition(1, i+1) + ansi.ResetStyle + ansi.EraseLineRight + row)
		}
	}
	if out.Len() > 0 {
		fmt.Fprint(p.Terminal, ansi.SetModeSynchronizedOutput+out.String()+caret+ansi.ResetModeSynchronizedOutput)
	}
}

// layOut returns every row: the end of the conversation, a gap, and the dialog or the input box.
func (p *process) layOut(height int) []string {
	var bottom []string
	if p.dialog != nil {
		bottom = p.dialogRows()
	} else {
		bottom = slices.Concat(p.spinnerRows(), p.look.AboveBox, p.boxRows(height), p.footerRows())
	}
	bottom = lastRows(bottom, height)
	top := lastRows(p.conversationRows(height), max(height-len(bottom)-1, 0))
	gap := make([]string, height-len(top)-len(bottom))
	return slices.Concat(top, gap, bottom)
}

// conversationRows returns at least the last height rows, and the banner if that is among them.
func (p *process) conversationRows(height int) []string {
	var rows []string
	for _, line := range slices.Backward(p.Lines) {
		rows = slices.Concat([]string{""}, p.lineRows(line), rows)
		if len(rows) > height {
			return rows
		}
	}
	return append(p.bannerRows(), rows...)
}

func (p *process) bannerRows() []string {
	folder := strings.Replace(p.Cwd, agent.EnvValue(p.Env, "HOME"), "~", 1)
	rows := []string{
		dialect.Bold.On(p.label) + p.look.Accent.On(" (simulated)"),
		dialect.Grey.On("scripted answers, no model"),
		dialect.Grey.On(plain.Line(folder)),
	}
	for i, logo := range p.look.Logo {
		rows[i] = p.look.Accent.On(logo) + "  " + rows[i]
	}
	return rows
}

func (p *process) lineRows(line dialect.Line) []string {
	text := plain.Text(line.Text)
	switch line.Kind {
	case dialect.Prompted:
		return p.wrapBeside(dialect.Faint.On(p.look.Pointer+" "), text, dialect.Bold)
	case dialect.Said:
		return p.wrapBeside(p.look.Accent.On(p.look.Bullet+" "), text, "")
	case dialect.Calling:
		rows := p.wrapBeside(dialect.Green.On(p.look.Bullet+" "), text, "")
		return append(rows, p.outputRows(line.Done)...)
	}
	return []string{line.Text} // The dialect has styled these itself.
}

func (p *process) outputRows(call *dialect.Call) []string {
	if call == nil || call.Output == "" {
		return nil
	}
	rows := p.wrapBeside(dialect.Grey.On("  └ "), plain.Text(call.Output), dialect.Grey)
	if call.Verb == script.Write {
		rows = append(rows, call.Preview("   ")...)
	}
	return rows[:min(len(rows), maxToolOutputRows)]
}

func (p *process) spinnerRows() []string {
	if !p.working() {
		return nil
	}
	elapsed := time.Since(p.turnBegan)
	return []string{p.look.SpinnerRow(int(elapsed/spinnerInterval), int(elapsed.Seconds())), ""}
}

// boxRows shows the end of the draft, in at most half of the screen.
func (p *process) boxRows(height int) []string {
	rows := p.wrapBeside("  ", plain.Text(p.draft), "")
	rows = lastRows(rows, max(height/2, 1))
	rows[0] = p.look.Pointer + strings.TrimPrefix(rows[0], " ")
	if p.draft == "" && p.look.Placeholder != "" {
		rows[0] += caretMark + dialect.Faint.On(p.look.Placeholder)
	} else {
		rows[len(rows)-1] += cursor
	}
	return rows
}

func (p *process) footerRows() []string {
	rows := p.look.BelowBox(p.Session, p.working())
	last := len(rows) - 1
	if p.quitting {
		rows[last] = dialect.Grey.On("  Press Ctrl+C again to exit")
	} else {
		rows[last] += p.look.Accent.On(badge)
	}
	return rows
}

func (p *process) dialogRows() []string {
	var rows []string
	for _, row := range p.dialog.Head {
		rows = append(rows, strings.Split(ansi.Hardwrap(row, p.width, true), "\n")...)
	}
	for i := range p.dialog.Options {
		rows = append(rows, p.optionRows(i)...)
	}
	return append(rows, "", dialect.Grey.On(p.dialog.Hint)+p.look.Accent.On(badge))
}

func (p *process) optionRows(i int) []string {
	d := p.dialog
	option := d.Options[i]
	mark := "  "
	var ink dialect.Ink
	if i == d.highlighted {
		mark = p.look.Pointer + " "
		ink = p.look.Accent
	}
	if !d.Unnumbered {
		mark += fmt.Sprintf("%d. ", i+1)
	}
	label := option.Label
	if option.Typed && d.typed != "" {
		label = plain.Line(d.typed)
	}
	rows := p.wrapBeside(d.Indent+ink.On(mark), label, ink)
	if option.Note != "" {
		rows = append(rows, d.Indent+"     "+dialect.Grey.On(option.Note))
	}
	return rows
}

// wrapBeside wraps text so that it stands to the right of a mark.
func (p *process) wrapBeside(mark, text string, ink dialect.Ink) []string {
	indent := ansi.StringWidth(mark)
	text = strings.ReplaceAll(text, "\t", "    ")
	text = ansi.Wrap(text, max(p.width-indent-1, 1), "")
	var rows []string
	for row := range strings.SplitSeq(text, "\n") {
		rows = append(rows, mark+ink.On(row))
		mark = strings.Repeat(" ", indent)
	}
	return rows
}

func lastRows(rows []string, n int) []string { return rows[max(len(rows)-n, 0):] }
