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

func (b *body) lines(s *widget.Styles, it *item, text, options string, width int) []string {
	source := bodySource{styles: s, item: it, text: text, options: options, width: width}
	if q := it.question(); q != nil {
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
	it := b.item
	q := it.question()
	var lines []string
	switch {
	case q != nil && q.Kind == api.KindPermission, it.isCutOffCommand():
		lines = prose.Code(s.Bold, b.text, b.width) // A command is shown exactly.
	case it.showsAnswer():
		lines = prose.Markdown(s, b.text, b.width)
	default:
		lines = prose.Text(s.Text, b.text, b.width)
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

func (it *item) isCutOffCommand() bool {
	return it.Kind == api.ItemInterrupted && it.pane.Agent == "" && it.pane.Activity != nil
}

func (it *item) hasFailure() bool {
	return (it.Kind == api.ItemFailed || it.Kind == api.ItemError) && it.pane.Activity != nil && it.pane.Activity.CanSend
}

func (it *item) showsAnswer() bool { return it.Kind == api.ItemDone && it.pane.Agent != "" }

// reword fits hailmux's own account of an agent's trouble to the screen. What an agent or a program said stays as it is.
func (in *view) reword(it *item, text string) string {
	isTrouble := it.Kind == api.ItemHeld || it.Kind == api.ItemLimited || it.Kind == api.ItemError
	if !isTrouble || it.pane.Agent == "" || it.question() != nil {
		return text
	}
	return in.ctx.Reword(it.pane.Host, text)
}

// text returns all that the item is about.
func (it *item) text() string {
	p := &it.pane
	switch {
	case it.question() != nil:
		return p.Question.Text
	case it.showsAnswer():
		return cmp.Or(string(p.LastMessage), it.Text) // An agent that was resumed has none.
	case it.isCutOffCommand():
		return string(p.Activity.Command)
	case it.showsOutput() && strings.HasSuffix(strings.TrimSpace(it.output), it.Text):
		return strings.TrimSpace(it.output)
	case it.showsOutput():
		return strings.TrimSpace(strings.TrimSpace(it.output) + "\n\n" + it.Text)
	case it.Kind == api.ItemHeld:
		return cmp.Or(string(p.WaitsFor), it.Text)
	case it.Kind == api.ItemInterrupted:
		return "A restart ended this turn. If you continue, the agent is asked to go on where it stopped."
	case it.Kind == api.ItemLimited && p.HandoffError != "":
		return "The work was " + string(p.HandoffError)
	case it.Kind != api.ItemUnmerged && p.Error != nil:
		return p.Error.Text
	case it.Kind == api.ItemLimited:
		return "A usage limit ended this turn. When it goes on, the agent is asked to continue where it stopped."
	}
	return it.Text
}
