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
	return m.blocks(m.parse(parser.DefaultBlockParsers()...), width, true)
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
	return m.inline(m.parse(util.Prioritized(parser.NewParagraphParser(), 0)), style)
}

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
	bar := m.Border.Render(m.Glyphs.Frame.Vertical) + " "
	switch node := node.(type) {
	case *ast.Heading:
		return wrap(m.inline(node, m.Heading), width)
	case *ast.ThematicBreak:
		return []string{m.Rule(width)}
	case *ast.Blockquote:
		return Indent(m.blocks(node, width-2, true), bar, bar)
	case *ast.List:
		return m.list(node, width)
	case *ast.FencedCodeBlock:
		if string(node.Language(m.source)) == "diff" {
			return Indent(Diff(m.Styles, m.raw(node), width-2), bar, bar)
		}
		return Indent(Code(m.Text, m.raw(node), width-2), bar, bar)
	case *ast.CodeBlock, *ast.HTMLBlock:
		return Code(m.Text, m.raw(node), width)
	}
	if rows := tableRows(m.raw(node)); rows != nil {
		return table(m.Styles, rows, width)
	}
	return wrap(m.inline(node, m.Text), width)
}

func (m markdown) raw(node ast.Node) string {
	source := string(node.Lines().Value(m.source))
	if html, ok := node.(*ast.HTMLBlock); ok && html.HasClosure() {
		source += string(html.ClosureLine.Value(m.source))
	}
	return source
}

func (m markdown) list(list *ast.List, width int) (lines []string) {
	for n, item := list.Start, list.FirstChild(); item != nil; n, item = n+1, item.NextSibling() {
		marker := m.Glyphs.Bullet + " "
		if list.IsOrdered() {
			marker = fmt.Sprint(n, ". ")
		}
		indent := widget.Width(marker)
		lines = append(lines, Indent(m.blocks(item, width-indent, !list.IsTight), m.Accent.Render(marker), widget.Spaces(indent))...)
	}
	return lines
}

func (m markdown) inline(parent ast.Node, style lipgloss.Style) string {
	var out strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			value := node.Segment.Value(m.source)
			if !node.IsRaw() {
				value = util.UnescapePunctuations(value)
			}
			out.WriteString(style.Render(strings.ReplaceAll(string(value), "\n", " ")))
			if node.SoftLineBreak() || node.HardLineBreak() {
				out.WriteByte('\n') // as the agents themselves show it
			}
		case *ast.CodeSpan:
			out.WriteString(m.inline(node, style.Foreground(m.Theme.Accent)))
		case *ast.Emphasis:
			if node.Level > 1 {
				out.WriteString(m.inline(node, style.Bold(true)))
			} else {
				out.WriteString(m.inline(node, style.Italic(true)))
			}
		case *ast.Link:
			out.WriteString(m.inline(node, style) + m.Muted.Render(" ("+string(node.Destination)+")"))
		case *ast.AutoLink:
			out.WriteString(style.Render(string(node.Label(m.source))))
		case *ast.RawHTML: // usually a type's parameter, not HTML
			out.WriteString(style.Render(strings.ReplaceAll(string(node.Segments.Value(m.source)), "\n", " ")))
		default:
			out.WriteString(m.inline(node, style))
		}
	}
	return out.String()
}

// wrap carries a style that a break interrupts over to the next line.
func wrap(styled string, width int) []string {
	return strings.Split(lipgloss.Wrap(styled, width, ""), "\n")
}
