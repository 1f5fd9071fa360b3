package reader

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

// entry is a message and its layout.
type entry struct {
	api.Message
	open  bool
	lines []string // nil until needed
}

func (e *entry) folds() bool {
	return e.Kind == api.MessageToolCall || e.Kind == api.MessageToolResult || e.Kind == api.MessageThinking
}

func (e *entry) setOpen(open bool) {
	if e.folds() && e.open != open {
		e.open, e.lines = open, nil
	}
}

// draw lays the message out, with a blank line above all but a tool's result.
func (e *entry) draw(s *widget.Styles, width int) []string {
	const indent = 2
	width = max(width-indent, 2)
	var mark string
	var lines []string
	switch {
	case e.folds():
		mark, lines = e.drawFolded(s, width)
	case e.Kind == api.MessagePrompt || e.Kind == api.MessageCommand:
		mark, lines = s.Heading.Render(s.Glyphs.Prompt), prose.Text(s.Accent, e.Text, width)
	case e.Kind == api.MessageAnswer:
		mark, lines = s.Text.Render(s.Glyphs.Bullet), prose.Markdown(s, e.Text, width)
	case e.Failed:
		style, glyph := s.State(api.StateError)
		mark, lines = style.Render(glyph), prose.Text(style, e.Text, width)
	default:
		mark, lines = s.Muted.Render(s.Glyphs.Dot), prose.Text(s.Muted.Italic(true), e.Text, width)
	}
	if e.Cut > 0 && (e.open || !e.folds()) {
		lines = append(lines, s.Warning.Render(s.Cut(fmt.Sprint(e.Cut, " more bytes; an export has them"), width)))
	}
	lines = prose.Indent(lines, mark+" ", widget.Spaces(indent))
	if e.Kind == api.MessageToolResult {
		return lines
	}
	above := ""
	if e.Rewound {
		above = s.Muted.Italic(true).Render("  rewound")
	} else if e.Subagent {
		above = s.Muted.Italic(true).Render("  subagent")
	}
	return append([]string{above}, lines...)
}

// drawFolded lays out a tool's input or output, or reasoning: one line until opened.
func (e *entry) drawFolded(s *widget.Styles, width int) (mark string, lines []string) {
	label, style := "", s.Muted
	switch {
	case e.Kind == api.MessageToolCall:
		label = s.Bold.Render(plain.Line(cmp.Or(e.Tool, "tool"))) + " "
	case e.Kind == api.MessageThinking:
		label, style = s.Muted.Render("thinking "), style.Italic(true)
	case e.Failed:
		style = s.Bad
	}
	text := strings.Trim(e.Text, "\r\n")
	first, _, _ := strings.Cut(text, "\n")
	more, room := strings.Count(text, "\n"), width-widget.Width(label)
	line := label + style.Render(plain.Fit(first, 2*width))
	switch {
	case more == 0 && widget.Width(line) <= width && e.Cut == 0:
		if mark = " "; label != "" {
			mark = s.Muted.Render(s.Glyphs.Dot)
		}
		return mark, []string{line}
	case e.open && room < width/2:
		return s.Accent.Render(s.Glyphs.Unfolded), append([]string{s.Cut(label, width)}, prose.Code(style, text, width)...)
	case e.open:
		return s.Accent.Render(s.Glyphs.Unfolded), prose.Indent(prose.Code(style, text, room), label, widget.Spaces(width-room))
	case more > 0:
		count := " (+" + widget.Count(more, "line") + ")"
		line = s.Cut(line, width-len(count)) + s.Muted.Render(count)
	}
	return s.Accent.Render(s.Glyphs.Folded), []string{s.Cut(line, width)}
}
