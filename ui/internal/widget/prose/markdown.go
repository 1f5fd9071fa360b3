package prose

import (
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/hailmux/hailmux/ui/internal/widget"
)

// Markdown renders source within width.
func Markdown(s *widget.Styles, source string, width int) []string {
	m := markdown{s, []byte(clean(source))}
	document := m.parse(parser.DefaultBlockParsers()...)
	return m.blocks(document, width, true)
}

type markdown struct {
	*widget.Styles
	source []byte
}

func (m markdown) parse(blocks ...util.PrioritizedValue) ast.Node {
	p := parser.NewParser(parser.WithBlockParsers(blocks...), parser.WithInlineParsers(parser.DefaultInlineParsers()...))
	return p.Parse(text.NewReader(m.source))
}

// cell renders the source as one line, with no blocks in it.
func (m markdown) cell(style lipgloss.Style) string {
	onlyParagraphs := util.Prioritized(parser.NewParagraphParser(), 0)
	return m.inline(m.parse(onlyParagraphs), style)
}

// blocks renders a node's children, with a blank line between them if spaced.
func (m markdown) blocks(parent ast.Node, width int, spaced bool) (lines []string) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if spaced && len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, m.block(node, max(width, 2))...)
	}
	if len(lines) == 0 {
		return []string{""}
	}
	return lines
}

func (m markdown) block(node ast.Node, width int) []string {
	switch node := node.(type) {
	case *ast.Heading:
		return wrapStyled(m.inline(node, m.Heading), width)
	case *ast.ThematicBreak:
		return []string{m.Rule(width)}
	case *ast.Blockquote:
		return m.Quote(m.blocks(node, width-2, true))
	case *ast.List:
		return m.list(node, width)
	case *ast.FencedCodeBlock:
		if string(node.Language(m.source)) == "diff" {
			return m.Quote(Diff(m.Styles, m.raw(node), width-2))
		}
		return m.Quote(Code(m.Text, m.raw(node), width-2))
	case *ast.CodeBlock, *ast.HTMLBlock:
		return Code(m.Text, m.raw(node), width)
	}
	if rows := parseTable(m.raw(node)); rows != nil {
		return drawTable(m.Styles, rows, width)
	}
	return wrapStyled(m.inline(node, m.Text), width)
}

// raw returns a block as it was written.
func (m markdown) raw(node ast.Node) string {
	source := string(node.Lines().Value(m.source))
	if html, ok := node.(*ast.HTMLBlock); ok && html.HasClosure() {
		source += string(html.ClosureLine.Value(m.source))
	}
	return source
}

func (m markdown) list(list *ast.List, width int) (lines []string) {
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := m.Glyphs.Bullet + " "
		if list.IsOrdered() {
			marker = fmt.Sprint(number, ". ")
			number++
		}
		indent := widget.Width(marker)
		body := m.blocks(item, width-indent, !list.IsTight)
		lines = append(lines, widget.Indent(body, m.Accent.Render(marker), widget.Spaces(indent))...)
	}
	return lines
}

func (m markdown) inline(parent ast.Node, style lipgloss.Style) string {
	var out strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		out.WriteString(m.span(node, style))
	}
	return out.String()
}

func (m markdown) span(node ast.Node, style lipgloss.Style) string {
	switch node := node.(type) {
	case *ast.Text:
		return m.text(node, style)
	case *ast.CodeSpan:
		return m.inline(node, style.Foreground(m.Theme.Accent))
	case *ast.Emphasis:
		if node.Level > 1 {
			return m.inline(node, style.Bold(true))
		}
		return m.inline(node, style.Italic(true))
	case *ast.Link:
		return m.inline(node, style) + m.Muted.Render(" ("+string(node.Destination)+")")
	case *ast.AutoLink:
		return style.Render(string(node.Label(m.source)))
	case *ast.RawHTML:
		// This is usually a type's parameter, as in Vec<T>, so it is kept.
		return style.Render(oneLine(node.Segments.Value(m.source)))
	}
	return m.inline(node, style)
}

func (m markdown) text(node *ast.Text, style lipgloss.Style) string {
	value := node.Segment.Value(m.source)
	if !node.IsRaw() {
		value = util.UnescapePunctuations(value)
	}
	rendered := style.Render(oneLine(value))
	if node.SoftLineBreak() || node.HardLineBreak() {
		return rendered + "\n" // The agents themselves keep soft breaks too.
	}
	return rendered
}

func oneLine(source []byte) string { return strings.ReplaceAll(string(source), "\n", " ") }

// wrapStyled carries a style that a break interrupts over to the next line.
func wrapStyled(styled string, width int) []string {
	return strings.Split(lipgloss.Wrap(styled, width, ""), "\n")
}
