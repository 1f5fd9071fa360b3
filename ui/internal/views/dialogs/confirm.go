package dialogs

import (
	"slices"

	tea "charm.land/bubbletea/v2"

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
	// A footnote that does not fit scrolls, by as many lines as show.
	scroll, footnoteHeight int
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

func (c *confirm) Update(msg tea.Msg) tea.Cmd {
	if result, ok := msg.(views.ResultMsg); ok {
		return result.Apply(c)
	}
	if index, found := clickedItem(msg, &c.list, c.firstChoice); found {
		return c.choose(index)
	}
	if wheel, ok := msg.(tea.MouseWheelMsg); ok && c.mustRead {
		c.scroll += widget.WheelLines(wheel)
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
		c.scroll += c.footnoteHeight
		return nil
	case "b":
		c.scroll -= c.footnoteHeight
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

// scrolledFootnote returns the part of the footnote that fits, and a last line
// that says how many follow.
func (c *confirm) scrolledFootnote(width, height int) []string {
	all := c.footnote(width - 4)
	c.footnoteHeight = max(height-1, 1)
	c.scroll = widget.Clamp(c.scroll, 0, len(all)-c.footnoteHeight)
	end := min(c.scroll+c.footnoteHeight, len(all))
	if end == len(all) && height > 0 {
		c.hasRead = true
	}
	return widget.Indent(append(all[c.scroll:end], c.ctx.Styles.More(len(all)-end)), "  ", "  ")
}

// newCarefulConfirm asks about a text that must be read to its end. The cursor starts on Cancel.
func newCarefulConfirm(ctx *views.Context, title, reason string, text func(width int) []string, yes choice) *confirm {
	c := newConfirm(ctx, title, reason, yes)
	c.footnote = text
	c.mustRead = true
	c.list.Move(1)
	return c
}
