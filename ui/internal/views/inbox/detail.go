package inbox

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

// detail is a heading, a body that scrolls, and the ways to deal with the item.
func (in *view) detail(it *item) (lines []string, cursor *image.Point) {
	s := in.ctx.Styles
	area := in.detailArea
	lines = in.heading(it)

	options, numbers := in.optionLines(it, area.Dx(), true)
	optionsInBody := ""
	if len(options) > area.Dy()/2 {
		optionsInBody = strings.Join(options, "\n")
		options, numbers = in.optionLines(it, area.Dx(), false)
	}
	status := in.status(it)
	keys := splitKeys(in.shownKeys(it), area.Dx())
	const moreLine = 1
	belowOptions := max(len(status)+len(keys), 1)
	in.scroll.Height = max(area.Dy()-len(lines)-moreLine-len(options)-belowOptions, 1)
	body := in.body.lines(s, it, in.reword(it, it.text()), optionsInBody, area.Dx())
	lines = append(lines, in.scroll.Draw(s, body)...)

	for i, number := range numbers {
		y := area.Min.Y + len(lines) + i
		in.buttons.Add(area.Min.X, y, area.Dx(), func() tea.Cmd { return in.pick(it, number) })
	}
	lines = append(lines, options...)
	if len(options) > 0 && len(lines)+belowOptions < area.Dy() {
		lines = append(lines, "")
	}

	if in.typing {
		// The field begins with a margin, which the page draws here.
		field, cursor := it.draft.Line(s, string(it.textUse()), area.Min.X-1, area.Min.Y+len(lines), area.Dx()+1)
		return append(lines, strings.TrimPrefix(field, " ")), cursor
	}
	lines = append(lines, status...)
	for _, line := range keys {
		lines = append(lines, in.drawKeys(line, image.Pt(area.Min.X, area.Min.Y+len(lines))))
	}
	return lines, nil
}

// shownKeys are all that work now, each name once.
func (in *view) shownKeys(it *item) []key {
	switch {
	case in.typing:
		return nil
	case in.snoozing:
		return in.snoozeKeys(it)
	}
	keys := in.resolvingKeys(it)
	for _, common := range in.commonKeys(it) {
		if !slices.ContainsFunc(keys, func(k key) bool { return k.Key == common.Key }) {
			keys = append(keys, common)
		}
	}
	return keys
}

// heading names the pane too, where no row does.
func (in *view) heading(it *item) []string {
	s := in.ctx.Styles
	p := &it.pane
	width := in.detailArea.Dx()
	style, glyph := in.look(it)
	title := style.Bold(true).Render(glyph + " " + plain.Line(headline(it)))
	if !in.listArea.Empty() {
		about := plain.Line(s.Dots(string(p.Agent), chrome.Project(p), string(p.Branch), widget.Age(it.Since)))
		return []string{s.Spread(title, s.Muted.Render(s.Cut(about, width-widget.Width(title)-1)), width)}
	}
	who := s.Bold.Render(chrome.Name(p)) + " " + s.Muted.Render(chrome.Project(p))
	if it.Unread && it.isWaiting() {
		who = s.Accent.Render(s.Glyphs.Bullet) + " " + who
	}
	return []string{s.Spread(who, s.Muted.Render(widget.Age(it.Since)), width), s.Cut(title, width)}
}

func headline(it *item) string {
	p := &it.pane
	switch it.Kind {
	case api.ItemQuestion:
		return questionHeadline(p)
	case api.ItemLimited:
		return inbox.DescribeLimit(p, time.Now())
	case api.ItemInterrupted:
		return "Interrupted by restart"
	case api.ItemHeld:
		return "Held"
	case api.ItemUnmerged:
		return "Not merged"
	case api.ItemDone:
		return doneHeadline(p)
	}
	if p.Error != nil && p.Error.Kind == api.FailureAuth {
		return "Needs a login"
	}
	return "Failed"
}

func questionHeadline(p *api.Pane) string {
	switch q := p.Question; {
	case q == nil:
	case q.Kind == api.KindPermission:
		return chrome.AskingBriefly(p)
	case q.Kind == api.KindTrust:
		return "Trust this folder?"
	case q.Kind == api.KindAuth:
		return "Needs a login"
	}
	return "Question"
}

func doneHeadline(p *api.Pane) string {
	switch {
	case p.Agent == "" && p.Notification != "":
		return "Calls for you"
	case p.Agent == "":
	case p.Work.Unfinished() != "":
		return "Stopped: " + p.Work.Unfinished()
	case chrome.CheckOf(p).HasFailed():
		return "Done, but the check failed"
	case p.HasScheduledPrompt():
		return "Answered, and more is scheduled"
	case p.Background > 0:
		return "Done, " + plain.Count(p.Background, "job") + " still running"
	case describeWork(p) != "":
		return "Done: " + describeWork(p)
	}
	return "Done"
}

// status is what there is to say above the keys.
func (in *view) status(it *item) []string {
	s := in.ctx.Styles
	style := s.Muted
	text := ""
	q := it.question()
	needsPane := it.Kind == api.ItemQuestion && (q == nil || len(q.Options) == 0)
	switch {
	case in.typing:
	case in.snoozing:
		text = "Snooze for how long?"
	case it.job.Busy():
		text = "sending" + s.Glyphs.Ellipsis
	case !it.isOpen():
		style = s.Accent
		text = s.Glyphs.Prompt + " " + it.outcome
	case it.pane.StaleSince != nil:
		style = s.Bad
		text = "its host cannot be reached, so this may be old"
	case in.confirming > 0:
		style = s.Warning
		text = fmt.Sprintf("It will not ask again. Press %d to confirm.", in.confirming)
	case it.isSnoozed() && !it.goesOnByItself():
		text = "Snoozed until " + inbox.TimeOfDay(*it.SnoozedUntil, time.Now())
	case it.hasFailure() && it.pane.Activity.SentTo != "":
		text = "Sent to " + plain.Line(string(it.pane.Activity.SentTo))
	case needsPane && in.ctx.Alone:
		text = "Attach to the pane to answer there."
	case needsPane:
		text = "Enter goes to the pane to answer there."
	}
	if text == "" {
		return nil
	}
	return prose.Text(style, text, in.detailArea.Dx())
}

// optionLines returns the options' lines, and the number of the option on each.
// Unless they are wanted whole, each option is cut to one line.
func (in *view) optionLines(it *item, width int, whole bool) (lines []string, numbers []int) {
	s := in.ctx.Styles
	q := it.question()
	if q == nil {
		return nil, nil
	}
	keyStyle := s.Heading
	labelStyle := s.Text
	if !it.isOpen() {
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
func (in *view) label(it *item, option api.Option) string {
	if a := in.ctx.Config.Agents.Named(string(it.pane.Agent)); a != nil {
		return a.Wording.WithoutShortcut(option.Label)
	}
	return option.Label
}
