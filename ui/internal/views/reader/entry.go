package reader

import (
	"cmp"
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

// entryIndent is the width of the glyph before a message, and the space after it.
const entryIndent = 2

// entry is a message and its layout.
type entry struct {
	api.Message
	folder string // the session's
	open   bool
	turn   api.TurnTokens // of the turn that ends in it, or zero
	lines  []string       // nil until needed
}

func (e *entry) folds() bool {
	return e.Kind == api.MessageToolCall || e.Kind == api.MessageToolResult || e.Kind == api.MessageThinking
}

func (e *entry) setOpen(open bool) {
	if e.folds() && e.open != open {
		e.open = open
		e.lines = nil
	}
}

func (e *entry) setTurn(turn api.TurnTokens) {
	if e.turn != turn {
		e.turn = turn
		e.lines = nil
	}
}

// describeTokens says what a turn has used.
func describeTokens(turn api.TurnTokens) string {
	cached := ""
	if turn.Cached > 0 {
		cached = " (" + widget.Rounded(turn.Cached) + " cached)"
	}
	return widget.Rounded(turn.Input) + " tokens in" + cached + ", " + widget.Rounded(turn.Output) + " out"
}

// draw lays the message out, with a line above all but a tool's result.
func (e *entry) draw(s *widget.Styles, width int) []string {
	width = max(width-entryIndent, 2)
	mark, lines := e.drawBody(s, width)
	if e.Cut > 0 && (e.open || !e.folds()) {
		notice := fmt.Sprint(e.Cut, " more bytes; an export has them")
		lines = append(lines, s.Warning.Render(s.Cut(notice, width)))
	}
	if e.turn.First != "" {
		lines = append(lines, s.Muted.Italic(true).Render(s.Cut(describeTokens(e.turn), width)))
	}
	lines = widget.Indent(lines, mark+" ", widget.Spaces(entryIndent))
	if e.Kind == api.MessageToolResult {
		return lines
	}
	above := ""
	if e.Rewound {
		above = s.Muted.Italic(true).Render("  rewound")
	} else if e.Subagent {
		above = s.Muted.Italic(true).Render("  subagent")
	}
	if e.Number > 0 {
		return append([]string{above, s.Muted.Render(fmt.Sprint("  prompt ", e.Number))}, lines...)
	}
	return append([]string{above}, lines...)
}

// drawBody returns the message's lines, and the glyph that goes before the first.
func (e *entry) drawBody(s *widget.Styles, width int) (mark string, lines []string) {
	switch {
	case len(e.Edits) > 0:
		return e.drawEdits(s, width)
	case e.folds():
		return e.drawFoldable(s, width)
	case e.Kind == api.MessagePrompt || e.Kind == api.MessageCommand:
		return s.Heading.Render(s.Glyphs.Prompt), prose.Text(s.Accent, e.Text, width)
	case e.Kind == api.MessageAnswer:
		return s.Text.Render(s.Glyphs.Bullet), prose.Markdown(s, e.Text, width)
	case e.Failed:
		style, glyph := s.State(api.StateError)
		return style.Render(glyph), prose.Text(style, e.Text, width)
	}
	return s.Muted.Render(s.Glyphs.Dot), prose.Text(s.Muted.Italic(true), e.Text, width)
}

// drawFoldable lays out a tool's input or output, or reasoning: one line until opened.
func (e *entry) drawFoldable(s *widget.Styles, width int) (mark string, lines []string) {
	label, style := e.labelAndStyle(s)
	text := strings.Trim(e.Text, "\r\n")
	first, _, _ := strings.Cut(text, "\n")
	moreLines := strings.Count(text, "\n")
	line := label + style.Render(plain.Fit(first, 2*width))

	showsAll := moreLines == 0 && widget.Width(line) <= width && e.Cut == 0
	switch {
	case showsAll && label == "":
		return " ", []string{line}
	case showsAll:
		return s.Muted.Render(s.Glyphs.Dot), []string{line}
	case e.open:
		return s.Accent.Render(s.Glyphs.Unfolded), labelledCode(s, label, style, text, width)
	}
	if moreLines > 0 {
		count := " (+" + plain.Count(moreLines, "line") + ")"
		line = s.Cut(line, width-len(count)) + s.Muted.Render(count)
	}
	return s.Accent.Render(s.Glyphs.Folded), []string{s.Cut(line, width)}
}

func (e *entry) labelAndStyle(s *widget.Styles) (label string, style lipgloss.Style) {
	switch {
	case e.Kind == api.MessageToolCall:
		return s.Bold.Render(plain.Line(cmp.Or(e.Tool, "tool"))) + " ", s.Muted
	case e.Kind == api.MessageThinking:
		return s.Muted.Render("thinking "), s.Muted.Italic(true)
	case e.Failed:
		return "", s.Bad
	}
	return "", s.Muted
}

// labelledCode sets text beside its label, or below one that takes over half the width.
func labelledCode(s *widget.Styles, label string, style lipgloss.Style, text string, width int) []string {
	labelWidth := widget.Width(label)
	room := width - labelWidth
	if room < width/2 {
		return append([]string{s.Cut(label, width)}, prose.Code(style, text, width)...)
	}
	return widget.Indent(prose.Code(style, text, room), label, widget.Spaces(labelWidth))
}
