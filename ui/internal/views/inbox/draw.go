package inbox

import (
	"cmp"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

func (in *inbox) Draw(width, height int) views.Page {
	s := in.ctx.Styles
	page := views.Page{Title: "Inbox", Hints: []widget.Hint{{Key: "esc", Does: "close"}}}
	if len(in.items) == 0 {
		page.Width = min(width, 60)
		page.Lines = s.Empty("Nobody is waiting for you", "Questions and finished turns appear here as they come.", page.Width, min(height, 9))
		return page
	}
	waiting := 0
	for _, it := range in.items {
		if it.outcome == "" {
			waiting++
		}
	}
	it := in.items[in.list.Index]
	page.Width = min(width, 150)
	in.split = widget.NewSplit(image.Rect(0, 0, page.Width, min(height, 32)), min(max(width/3, 32), 44), 2*min(3, height/6))
	list := in.list.Draw(s, in.split.List.Dx(), in.split.List.Dy(), in.row)
	var detail []string
	detail, page.Cursor = in.detail(it)
	page.Lines, page.Note = in.split.Join(s, list, detail), fmt.Sprintf("%d waiting", waiting)
	page.Hints = in.hints(it, waiting)
	return page
}

func (in *inbox) row(i int) []string {
	s, it, width := in.ctx.Styles, in.items[i], in.split.List.Dx()-2
	state, glyph := s.State(it.pane.State)
	name, summary := s.Bold, it.text()
	if it.pane.Question != nil {
		summary = chrome.Asking(&it.pane)
	}
	if it.outcome != "" {
		state, glyph, name, summary = s.Muted, s.Glyphs.Dot, s.Muted, it.outcome
	} else if it.pane.StaleSince != nil {
		state = s.Muted
	}
	return []string{
		s.Spread(state.Render(glyph)+" "+name.Render(chrome.Name(&it.pane)), s.Muted.Render(prose.Age(it.pane.Since)), width),
		"  " + s.Muted.Render(s.Cut(plain.Fit(summary, 2*width), width-2)),
	}
}

// detail is a heading, a body that scrolls, and the ways to answer.
func (in *inbox) detail(it *item) (lines []string, cursor *image.Point) {
	s, p, area := in.ctx.Styles, it.pane, in.split.Detail
	state, glyph := s.State(p.State)
	about := plain.Line(s.Dots(string(p.Agent), string(p.Host), filepath.Base(cmp.Or(p.Project, p.Cwd)), string(p.Branch)))
	lines = []string{s.Spread(state.Bold(true).Render(glyph+" "+plain.Line(headline(p))), s.Muted.Render(about), area.Dx()), ""}

	options, numbers := in.optionLines(it, area.Dx(), true)
	if len(options) > area.Dy()/2 {
		options, numbers = in.optionLines(it, area.Dx(), false)
	}
	body := in.body.lines(s, it, area.Dx())
	room := max(area.Dy()-len(lines)-len(options)-2, 1)
	in.scroll = max(min(in.scroll, len(body)-room), 0)
	shown := body[in.scroll:min(in.scroll+room, len(body))]
	more := ""
	if hidden := len(body) - in.scroll - len(shown); hidden > 0 {
		more = s.Warning.Render(fmt.Sprintf("%s %s: space scrolls", s.Glyphs.Down, widget.Count(hidden, "more line")))
	}
	lines = append(append(lines, shown...), more)

	in.options = map[int]int{}
	for i, n := range numbers {
		in.options[area.Min.Y+len(lines)+i] = n
	}
	lines = append(lines, options...)
	if len(lines) < area.Dy()-1 && len(options) > 0 {
		lines = append(lines, "")
	}
	last := s.Cut(in.status(it), area.Dx())
	if in.typing {
		last, cursor = it.draft.Line(s, it.textDoes(), area.Min.X-1, area.Min.Y+len(lines), area.Dx()+1)
		last = last[1:] // the split has drawn the margin
	}
	return append(lines, last), cursor
}

func headline(p api.Pane) string {
	switch q := p.Question; {
	case q != nil && q.Kind == api.KindPermission:
		return "Allow " + cmp.Or(string(q.Tool), "this") + "?"
	case q != nil && q.Kind == api.KindTrust:
		return "Trust this folder?"
	case q != nil && q.Kind == api.KindAuth, p.Error != nil && p.Error.Kind == api.FailureAuth:
		return "Needs a login"
	case q != nil:
		return "Question"
	case p.Error != nil && p.Error.Kind == api.FailureRateLimit:
		return "Rate limit"
	case p.State == api.StateError:
		return "Failed"
	case p.Background > 0:
		return "Done, " + widget.Count(p.Background, "job") + " still running"
	}
	return "Done"
}

func (in *inbox) status(it *item) string {
	s := in.ctx.Styles
	switch {
	case it.job.Busy():
		return s.Muted.Render("sending" + s.Glyphs.Ellipsis)
	case it.outcome != "":
		return s.Accent.Render(s.Glyphs.Prompt + " " + plain.Line(it.outcome))
	case it.pane.StaleSince != nil:
		return s.Bad.Render("its host cannot be reached, so this may be old")
	case in.confirming > 0:
		return s.Warning.Render(fmt.Sprintf("It will not ask again. Press %d to confirm.", in.confirming))
	case it.pane.Question != nil && len(it.pane.Question.Options) == 0:
		return s.Muted.Render("Enter goes to the pane to answer there.")
	}
	return ""
}

// optionLines returns the options' lines, and the number of the option on each.
func (in *inbox) optionLines(it *item, width int, described bool) (lines []string, numbers []int) {
	s, q := in.ctx.Styles, it.pane.Question
	if q == nil {
		return nil, nil
	}
	key, label := s.Heading, s.Text
	if it.outcome != "" {
		key, label = s.Muted, s.Muted
	}
	for i, option := range q.Options {
		marker := fmt.Sprint(i+1, " ")
		if slices.Contains(it.picked, i+1) {
			marker += s.Glyphs.Checked + " "
		} else if q.Multiple {
			marker += s.Glyphs.Unchecked + " "
		}
		indent := widget.Width(marker)
		text := prose.Text(label, in.label(it, option), width-indent)
		if described && option.Description != "" {
			text = append(text, prose.Text(s.Muted, option.Description, width-indent)...)
		}
		lines = append(lines, prose.Indent(text, key.Render(marker), widget.Spaces(indent))...)
		numbers = append(numbers, slices.Repeat([]int{i + 1}, len(text))...)
	}
	return lines, numbers
}

// label returns an option's label without the key that picks it in the agent's
// own dialog, since here that key would do something else.
func (in *inbox) label(it *item, option api.Option) string {
	if a := in.ctx.Config.Agents.Named(string(it.pane.Agent)); a != nil {
		return a.Wording.WithoutShortcut(option.Label)
	}
	return option.Label
}

// body remembers the last layout of an item's text, which may be long.
type body struct {
	of     layoutKey
	cached []string
}

type layoutKey struct {
	styles       *widget.Styles
	item         *item
	text, detail string
	width        int
}

func (b *body) lines(s *widget.Styles, it *item, width int) []string {
	q, key := it.pane.Question, layoutKey{s, it, it.text(), "", width}
	if q != nil {
		key.detail = q.Detail
	}
	if key == b.of {
		return b.cached
	}
	switch b.of = key; {
	case q != nil && q.Kind == api.KindPermission:
		b.cached = prose.Code(s.Bold, key.text, width) // a command is shown exactly
	case q != nil || it.pane.Error != nil:
		b.cached = prose.Text(s.Text, key.text, width)
	default:
		b.cached = prose.Markdown(s, cmp.Or(key.text, "The agent left no message."), width)
	}
	if strings.TrimSpace(key.detail) != "" {
		bar := s.Border.Render(s.Glyphs.Frame.Vertical) + " "
		b.cached = slices.Concat(b.cached, []string{""}, prose.Indent(prose.Diff(s, key.detail, width-2), bar, bar))
	}
	return b.cached
}

func (in *inbox) hints(it *item, waiting int) (hints []widget.Hint) {
	if in.typing {
		return []widget.Hint{{Key: "enter", Does: "send"}, {Key: "esc", Does: "back"}, {Key: "^J", Does: "new line"}}
	}
	add := func(when bool, key, does string) {
		if when {
			hints = append(hints, widget.Hint{Key: key, Does: does})
		}
	}
	open, q := it.outcome == "", it.pane.Question
	submits := open && len(it.picked) > 0
	add(submits, "enter", "send")
	add(open && it.offers(api.EffectAllow), "y", "allow")
	add(open && it.offers(api.EffectDeny), "n", "deny")
	add(open && it.textDoes() != "", "r", it.textDoes())
	add(open && q == nil, "x", "seen")
	add(waiting > 1 || !open && waiting > 0, "tab", "next")
	add(!submits, "enter", "go to pane")
	if open && q != nil { // late, since the options show their numbers
		add(len(q.Options) > 0, fmt.Sprint("1-", min(len(q.Options), 9)), "pick")
	}
	add(true, "esc", "close")
	add(true, "c", "copy")
	return hints
}
