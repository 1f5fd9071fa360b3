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

const (
	maxWidth  = 150
	maxHeight = 32
	// The list takes a third of the width, within these limits.
	minListWidth = 32
	maxListWidth = 44
	// maxStackedItems show when the list is above the detail.
	maxStackedItems = 3
	itemLines       = 2
)

func (in *inbox) Draw(width, height int) views.Page {
	s := in.ctx.Styles
	if len(in.items) == 0 {
		width = min(width, 60)
		return views.Page{
			Title: "Inbox",
			Width: width,
			Lines: s.Empty("Nobody is waiting for you", "Questions and finished turns appear here as they come.", width, min(height, 9)),
			Hints: []widget.Hint{{Key: "esc", Does: "close"}},
		}
	}
	area := image.Rect(0, 0, min(width, maxWidth), min(height, maxHeight))
	listWidth := widget.Clamp(width/3, minListWidth, maxListWidth)
	listHeight := itemLines * min(maxStackedItems, height/3/itemLines)
	in.split = widget.NewSplit(area, listWidth, listHeight)

	list := in.list.Draw(s, in.split.List.Dx(), in.split.List.Dy(), in.row)
	detail, cursor := in.detail(in.selected())
	return views.Page{
		Title:  "Inbox",
		Note:   fmt.Sprintf("%d waiting", in.countWaiting()),
		Width:  area.Dx(),
		Lines:  in.split.Join(s, list, detail),
		Hints:  in.hints(in.selected()),
		Cursor: cursor,
	}
}

func (in *inbox) countWaiting() int {
	count := 0
	for _, it := range in.items {
		if it.waiting() {
			count++
		}
	}
	return count
}

func (in *inbox) row(i int) []string {
	s := in.ctx.Styles
	it := in.items[i]
	width := in.split.List.Dx() - 2
	name := chrome.Name(&it.pane)

	style, glyph := s.State(outcome(&it.pane))
	if it.pane.StaleSince != nil {
		style = s.Muted
	}
	title := style.Render(glyph) + " " + s.Bold.Render(name)
	if !it.waiting() {
		title = s.Muted.Render(s.Glyphs.Dot) + " " + s.Muted.Render(name)
	}
	// Fit only bounds the work on a long text. Cut marks the cut with the theme's glyph.
	summary := s.Cut(plain.Fit(it.summary(), 2*width), width-2)
	return []string{
		s.Spread(title, s.Muted.Render(widget.Age(it.pane.Since)), width),
		"  " + s.Muted.Render(summary),
	}
}

// summary is the second line of an item's row, not yet safe to draw.
func (it *item) summary() string {
	switch {
	case !it.waiting():
		return it.outcome
	case it.pane.Question != nil:
		return chrome.Asking(&it.pane)
	}
	return it.text()
}

// detail is a heading, a body that scrolls, and the ways to answer.
func (in *inbox) detail(it *item) (lines []string, cursor *image.Point) {
	s := in.ctx.Styles
	area := in.split.Detail
	lines = []string{heading(s, it.pane, area.Dx()), ""}

	options, numbers := in.optionLines(it, area.Dx(), true)
	optionsInBody := ""
	if len(options) > area.Dy()/2 {
		optionsInBody = strings.Join(options, "\n")
		options, numbers = in.optionLines(it, area.Dx(), false)
	}
	const belowBody = 2 // the line that says there is more, and the status
	in.bodyHeight = max(area.Dy()-len(lines)-len(options)-belowBody, 1)
	lines = append(lines, in.scrolled(in.body.lines(s, it, optionsInBody, area.Dx()))...)

	in.optionAt = map[int]int{}
	for i, number := range numbers {
		in.optionAt[area.Min.Y+len(lines)+i] = number
	}
	lines = append(lines, options...)
	if len(options) > 0 && len(lines) < area.Dy()-1 {
		lines = append(lines, "")
	}

	if !in.typing {
		return append(lines, s.Cut(in.status(it), area.Dx())), nil
	}
	// The field begins with a margin, which the split draws here.
	field, cursor := it.draft.Line(s, string(it.textUse()), area.Min.X-1, area.Min.Y+len(lines), area.Dx()+1)
	return append(lines, strings.TrimPrefix(field, " ")), cursor
}

// scrolled returns the part of the body that is in view, and then a line that
// says how many follow.
func (in *inbox) scrolled(body []string) []string {
	in.scroll = widget.Clamp(in.scroll, 0, len(body)-in.bodyHeight)
	end := min(in.scroll+in.bodyHeight, len(body))
	return slices.Concat(body[in.scroll:end], []string{in.ctx.Styles.More(len(body) - end)})
}

func heading(s *widget.Styles, p api.Pane, width int) string {
	style, glyph := s.State(outcome(&p))
	title := style.Bold(true).Render(glyph + " " + plain.Line(headline(p)))
	project := filepath.Base(cmp.Or(p.Project, p.Cwd))
	about := plain.Line(s.Dots(string(p.Agent), string(p.Host), project, string(p.Branch)))
	return s.Spread(title, s.Muted.Render(about), width)
}

// outcome is the state to draw. Unlike on its frame, a pane of a lost host keeps its last.
func outcome(p *api.Pane) api.State {
	if chrome.EndedUnfinished(p) || chrome.EndedFailing(p) {
		return api.StateError
	}
	return p.State
}

func headline(p api.Pane) string {
	q := p.Question
	switch {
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
	case chrome.EndedUnfinished(&p):
		return "Stopped: " + p.Work.Unfinished()
	case chrome.EndedFailing(&p):
		return "Done, but the check failed"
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
	case !it.waiting():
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
// Unless they are wanted whole, each option is cut to one line.
func (in *inbox) optionLines(it *item, width int, whole bool) (lines []string, numbers []int) {
	s := in.ctx.Styles
	q := it.pane.Question
	if q == nil {
		return nil, nil
	}
	keyStyle := s.Heading
	labelStyle := s.Text
	if !it.waiting() {
		keyStyle = s.Muted
		labelStyle = s.Muted
	}
	for i, option := range q.Options {
		marker := fmt.Sprint(i+1, " ")
		if slices.Contains(it.picked, i+1) {
			marker += s.Glyphs.Checked + " "
		} else if q.Multiple {
			marker += s.Glyphs.Unchecked + " "
		}
		indent := widget.Width(marker)
		text := prose.Text(labelStyle, in.label(it, option), width-indent)
		if !whole {
			text = []string{labelStyle.Render(s.Cut(plain.Line(in.label(it, option)), width-indent))}
		} else if option.Description != "" {
			text = append(text, prose.Text(s.Muted, option.Description, width-indent)...)
		}
		lines = append(lines, widget.Indent(text, keyStyle.Render(marker), widget.Spaces(indent))...)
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

func (in *inbox) hints(it *item) (hints []widget.Hint) {
	if in.typing {
		return []widget.Hint{{Key: "enter", Does: "send"}, {Key: "esc", Does: "back"}, {Key: "^J", Does: "new line"}}
	}
	add := func(when bool, key, does string) {
		if when {
			hints = append(hints, widget.Hint{Key: key, Does: does})
		}
	}
	waiting := it.waiting()
	q := it.pane.Question
	submits := waiting && len(it.picked) > 0
	othersWait := slices.ContainsFunc(in.items, func(other *item) bool { return other != it && other.waiting() })
	add(submits, "enter", "send")
	add(waiting && it.offers(api.EffectAllow), "y", "allow")
	add(waiting && it.offers(api.EffectDeny), "n", "deny")
	add(waiting && it.textUse() != takesNoText, "r", string(it.textUse()))
	add(waiting && q == nil, "x", "seen")
	add(othersWait, "tab", "next")
	add(!submits, "enter", "go to pane")
	// This comes late, since the options show their numbers.
	if waiting && q != nil && len(q.Options) > 0 {
		add(true, fmt.Sprint("1-", min(len(q.Options), 9)), "pick")
	}
	add(true, "esc", "close")
	add(true, "c", "copy")
	return hints
}
