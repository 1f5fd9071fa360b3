package diff

import (
	"fmt"
	"image/color"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/themes"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// How much of a side's colour lies behind its lines, and behind the words that changed.
const (
	lineTint = 0.11
	wordTint = 0.30
)

// Matches are the bytes of a line that a search has found, each as a start and an end.
type Matches [][]int

// Find returns where a pattern matches the row's line. All rows of a line have the same matches.
func (r Row) Find(pattern *regexp.Regexp) Matches {
	if pattern == nil {
		return nil
	}
	return pattern.FindAllStringIndex(r.text, -1)
}

// HasStartOf reports whether the first of a line's matches begins on this row.
func (r Row) HasStartOf(found Matches) bool {
	return len(found) > 0 && r.start <= found[0][0] && found[0][0] < r.end
}

// Paint draws a row, exactly as wide as it was wrapped for.
func (d *Diff) Paint(s *widget.Styles, row Row, found Matches, width int) string {
	line := d.Lines[row.line]
	if line.Kind == Heading {
		return paintHeading(s, row.text, d.Gutter(), width)
	}
	p := newPen(s.Theme, line.Kind)
	if row.start == 0 && d.digits > 0 {
		p.write(p.style(remark), fmt.Sprintf("%*d ", d.digits, line.Number))
	} else {
		p.write(p.style(remark), widget.Spaces(d.digits+1))
	}
	// Every row has the sign, since without colour nothing else tells the sides apart.
	p.write(p.signStyle(), p.sign+" "+widget.Spaces(row.indent))

	text := row.text[row.start:row.end]
	looks := d.looksOf(row, found)
	for start := 0; start < len(text); {
		end := endOfLook(text, looks, start)
		p.write(p.style(looks[start]), text[start:end])
		start = end
	}
	p.write(p.style(ordinary), widget.Spaces(width-d.Gutter()-row.indent-widget.Width(text)))
	return p.out.String()
}

func paintHeading(s *widget.Styles, text string, gutter, width int) string {
	text = s.Cut(text, width-gutter-2)
	if text == "" {
		return s.Rule(width)
	}
	return s.Rule(gutter-1) + " " + s.Muted.Render(text) + " " + s.Rule(width-gutter-widget.Width(text)-1)
}

func (d *Diff) looksOf(row Row, found Matches) []look {
	looks := make([]look, row.end-row.start)
	if all := d.looks[row.line]; all != nil {
		copy(looks, all[row.start:])
	}
	for _, match := range found {
		start := max(match[0], row.start)
		end := min(match[1], row.end)
		if start < end {
			setFlag(looks[start-row.start:end-row.start], foundFlag)
		}
	}
	return looks
}

// endOfLook never ends inside a character, which a change of style would break in two.
func endOfLook(text string, looks []look, start int) int {
	end := start
	for end < len(text) && looks[end] == looks[start] {
		size, _ := firstCharacter(text[end:])
		end += size
	}
	return end
}

// A pen writes one row of one side.
type pen struct {
	theme      *themes.Theme
	sign       string
	side       color.Color // nil for a line that has not changed
	line, word color.Color // the backgrounds, which only true colour has
	styles     map[look]string
	out        strings.Builder
}

func newPen(theme *themes.Theme, kind string) *pen {
	p := &pen{theme: theme, sign: " ", styles: map[look]string{}}
	switch kind {
	case Added:
		p.sign = kind
		p.side = theme.Done
	case Removed:
		p.sign = kind
		p.side = theme.Error
	}
	p.line = theme.Tint(p.side, lineTint)
	p.word = theme.Tint(p.side, wordTint)
	return p
}

func (p *pen) write(style, text string) {
	p.out.WriteString(style)
	p.out.WriteString(text)
	p.out.WriteString(ansi.ResetStyle)
}

func (p *pen) signStyle() string { return sequence(coloured(p.side, p.line)) }

func (p *pen) style(l look) string {
	if known, found := p.styles[l]; found {
		return known
	}
	style := coloured(p.foreground(l), p.line)
	switch {
	case l&foundFlag != 0:
		style = coloured(p.theme.Question, nil).Bold().Reverse(true)
	case l&changedFlag != 0 && p.word != nil:
		style = coloured(p.foreground(l), p.word)
	case l&changedFlag != 0:
		style = style.Bold().Underline(true)
	}
	p.styles[l] = sequence(style)
	return p.styles[l]
}

// foreground leaves green and red to the two sides.
func (p *pen) foreground(l look) color.Color {
	hasBackground := p.line != nil
	switch syntax := l & syntaxMask; {
	case syntax == remark && l&changedFlag == 0: // It would be too faint on a changed word.
		return p.theme.Muted
	case p.sign == Removed && !hasBackground:
		return p.side
	case syntax == keyword:
		return p.theme.Accent
	case syntax == name:
		return p.theme.Working
	case syntax == literal:
		return p.theme.Question
	case p.sign == Added && !hasBackground:
		return p.side
	}
	return p.theme.Text
}

func coloured(foreground, background color.Color) (style ansi.Style) {
	if foreground != nil {
		style = style.ForegroundColor(foreground)
	}
	if background != nil {
		style = style.BackgroundColor(background)
	}
	return style
}

func sequence(style ansi.Style) string {
	if len(style) == 0 {
		return ""
	}
	return style.String()
}
