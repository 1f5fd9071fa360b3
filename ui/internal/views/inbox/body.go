package inbox

import (
	"cmp"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

// body remembers the lines of an item's text, which may be long.
type body struct {
	source bodySource
	cached []string
}

// bodySource is all that the lines depend on.
type bodySource struct {
	styles  *widget.Styles
	item    *item
	text    string
	notes   string
	detail  string
	options string // in full, if there is no room for that below
	width   int
}

func (b *body) lines(s *widget.Styles, it *item, options string, width int) []string {
	source := bodySource{styles: s, item: it, text: it.text(), options: options, width: width}
	if q := it.pane.Question; q != nil {
		source.notes = q.Notes
		source.detail = q.Detail
	}
	if source != b.source {
		b.source = source
		b.cached = source.draw()
	}
	return b.cached
}

func (b bodySource) draw() []string {
	s := b.styles
	pane := b.item.pane
	var lines []string
	switch {
	case pane.Question != nil && pane.Question.Kind == api.KindPermission:
		lines = prose.Code(s.Bold, b.text, b.width) // A command is shown exactly.
	case pane.Question != nil || pane.Error != nil:
		lines = prose.Text(s.Text, b.text, b.width)
	default:
		lines = prose.Markdown(s, cmp.Or(b.text, "The agent left no message."), b.width)
	}
	// The notes come before a diff of any length, since they may hold a warning.
	if b.notes != "" {
		lines = append(lines, "")
		lines = append(lines, prose.Text(s.Warning, b.notes, b.width)...)
	}
	if strings.TrimSpace(b.detail) != "" {
		lines = append(lines, "")
		lines = append(lines, s.Quote(prose.Diff(s, b.detail, b.width-2))...)
	}
	if b.options != "" {
		lines = append(lines, "")
		lines = append(lines, strings.Split(b.options, "\n")...)
	}
	return lines
}
