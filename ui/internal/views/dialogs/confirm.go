package dialogs

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/keyname"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// A choice is one way out of a confirmation.
type choice struct {
	key, label string
	run        func() tea.Cmd
}

// just is the run of a choice that only starts a command.
func just(command tea.Cmd) func() tea.Cmd {
	return func() tea.Cmd { return command }
}

// confirm offers a few choices under a reason. Cancel is always the last.
type confirm struct {
	ctx           *views.Context
	title, reason string
	choices       []choice
	list          widget.List
	firstChoice   int // its line on the page
	// footnote, if set, goes below the choices, so that they stay put when it changes.
	footnote func(width int) []string
	scroll   widget.Scroll // of the footnote
	// mustRead puts the footnote first, and lets only Cancel be chosen until its end has been on show.
	mustRead, hasRead bool
	// staysOpen leaves it to a choice to close it.
	staysOpen bool

	// check and instead are those of a [Question].
	check    Check
	instead  func(error) views.View
	checking views.Job
}

func newConfirm(ctx *views.Context, title, reason string, choices ...choice) *confirm {
	cancel := choice{"n", "Cancel", just(nil)}
	c := &confirm{ctx: ctx, title: title, reason: reason, choices: append(choices, cancel)}
	c.list.SetCount(len(c.choices))
	return c
}

// startOnCancel is for a question that Enter alone must not agree to.
func (c *confirm) startOnCancel() { c.list.Index = len(c.choices) - 1 }

// Init starts the check. An answer that is typed before it ends counts, since the real call makes the same check.
func (c *confirm) Init() tea.Cmd {
	if c.check == nil {
		return nil
	}
	work := func(life context.Context) (api.Nothing, error) { return api.Nothing{}, c.check(life) }
	return views.Start(c.ctx, c, &c.checking, work, func(_ api.Nothing, refusal error) tea.Cmd {
		if refusal != nil {
			c.refuse(refusal)
		}
		return nil
	})
}

// refuse leaves the dialog open, so that an answer on its way reaches nothing else.
func (c *confirm) refuse(refusal error) {
	if c.instead != nil {
		if other := c.instead(refusal); other != nil {
			c.ctx.Close(c)
			c.ctx.Open(other)
			return
		}
	}
	c.title = "Cannot " + strings.ToLower(c.title[:1]) + strings.TrimSuffix(c.title[1:], "?")
	c.reason = sentence(refusal.Error())
	c.footnote = nil
	c.offer(choice{"n", "Go back", just(nil)})
}

func (c *confirm) offer(choices ...choice) {
	c.choices = choices
	c.list.SetCount(len(choices))
}

func (c *confirm) Close() { c.checking.Stop() }

func (c *confirm) Update(msg tea.Msg) tea.Cmd {
	if result, ok := msg.(views.ResultMsg); ok {
		return result.Apply(c)
	}
	if index, found := clickedItem(msg, &c.list, c.firstChoice); found {
		return c.choose(index)
	}
	if wheel, ok := msg.(tea.MouseWheelMsg); ok && c.mustRead {
		c.scroll.Top += widget.WheelLines(wheel)
		return nil
	}
	key := widget.KeyName(msg)
	switch key {
	case "esc":
		c.ctx.Close(c)
		return nil
	case "enter":
		return c.choose(c.list.Index)
	case "space":
		c.scroll.Top += c.scroll.Height
		return nil
	case "b":
		c.scroll.Top -= c.scroll.Height
		return nil
	}
	if press, isKey := msg.(tea.KeyPressMsg); isKey && keyname.IsGuess(press) {
		c.ctx.Toast("On this keyboard layout, choose with the arrows and Enter")
		return nil
	}
	if index := slices.IndexFunc(c.choices, func(ch choice) bool { return ch.key == key }); index >= 0 {
		return c.choose(index)
	}
	c.list.Update(msg)
	return nil
}

func (c *confirm) choose(index int) tea.Cmd {
	isCancel := index == len(c.choices)-1
	if c.mustRead && !c.hasRead && !isCancel {
		c.ctx.Toast("Read to the end first: Space scrolls")
		return nil
	}
	if isCancel || !c.staysOpen {
		c.ctx.Close(c)
	}
	return c.choices[index].run()
}

func (c *confirm) Draw(width, height int) views.Page {
	s := c.ctx.Styles
	width = min(width, dialogWidth)
	if c.checking.Busy() {
		waiting := []string{"", "  " + s.Muted.Render("Checking"+s.Glyphs.Ellipsis), ""}
		return views.Page{Title: c.title, Width: width, Lines: waiting, Hints: []widget.Hint{{Key: "esc", Does: "cancel"}}}
	}
	lines := []string{""}
	for _, line := range widget.Wrap(c.reason, width-4) {
		lines = append(lines, "  "+s.Text.Render(line))
	}
	lines = append(lines, "")
	if c.mustRead {
		lines = append(lines, c.scrolledFootnote(width, height-len(lines)-len(c.choices))...)
	}
	c.firstChoice = len(lines)
	choices := c.list.Draw(s, width, len(c.choices), func(i int) []string {
		return []string{" " + s.Heading.Render(c.choices[i].key) + "  " + s.Text.Render(c.choices[i].label)}
	})
	lines = append(lines, choices...)
	lines = append(lines, "")
	if c.footnote != nil && !c.mustRead {
		lines = append(lines, c.scrolledFootnote(width, height-len(lines))...)
	}
	return views.Page{
		Title: c.title,
		Width: width,
		Lines: lines,
		Hints: []widget.Hint{{Key: "enter", Does: "choose"}, {Key: "esc", Does: "cancel"}},
	}
}

// scrolledFootnote returns the part of the footnote that fits, and notes whether its end has been on show.
func (c *confirm) scrolledFootnote(width, height int) []string {
	all := c.footnote(width - 4)
	c.scroll.Height = max(height-1, 1)
	shown := c.scroll.Draw(c.ctx.Styles, all)
	if c.scroll.ShowsEnd(all) && height > 0 {
		c.hasRead = true
	}
	return widget.Indent(shown, "  ", "  ")
}

// newCarefulConfirm asks about a text that must be read to its end. The cursor starts on Cancel.
func newCarefulConfirm(ctx *views.Context, title, reason string, text func(width int) []string, yes choice) *confirm {
	c := newConfirm(ctx, title, reason, yes)
	c.footnote = text
	c.mustRead = true
	c.startOnCancel()
	return c
}
