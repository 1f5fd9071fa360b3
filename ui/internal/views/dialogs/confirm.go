package dialogs

import (
	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

// A choice is one way out of a confirmation.
type choice struct {
	key, label string
	run        func() tea.Cmd // nil only closes the view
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
}

func newConfirm(ctx *views.Context, title, reason string, choices ...choice) *confirm {
	c := &confirm{ctx: ctx, title: title, reason: reason, choices: append(choices, choice{key: "n", label: "Cancel"})}
	c.list.SetCount(len(c.choices))
	return c
}

func (c *confirm) Init() tea.Cmd { return nil }

func (c *confirm) Update(msg tea.Msg) tea.Cmd {
	if result, ok := msg.(views.ResultMsg); ok {
		return result.Apply(c)
	}
	key := widget.Pressed(msg)
	if key == "esc" {
		key = "n"
	} else if key == "enter" || c.list.Click(clickedLine(msg)-c.firstChoice) {
		key = c.choices[c.list.Index].key
	}
	for _, choice := range c.choices {
		if choice.key != key {
			continue
		}
		c.ctx.Close(c)
		if choice.run != nil {
			return choice.run()
		}
	}
	c.list.Update(msg)
	return nil
}

func (c *confirm) Draw(width, _ int) views.Page {
	s := c.ctx.Styles
	width = min(width, dialogWidth)
	lines := []string{""}
	for _, line := range widget.Wrap(c.reason, width-4) {
		lines = append(lines, "  "+s.Text.Render(line))
	}
	c.firstChoice = len(lines) + 1
	choices := c.list.Draw(s, width, len(c.choices), func(i int) []string {
		return []string{" " + s.Heading.Render(c.choices[i].key) + "  " + s.Text.Render(c.choices[i].label)}
	})
	lines = append(append(append(lines, ""), choices...), "")
	if c.footnote != nil {
		lines = append(append(lines, prose.Indent(c.footnote(width-4), "  ", "  ")...), "")
	}
	return views.Page{
		Title: c.title, Width: width, Lines: lines,
		Hints: []widget.Hint{{Key: "enter", Does: "choose"}, {Key: "esc", Does: "cancel"}},
	}
}

// busy says what ending a pane's process would cut short, or returns "".
func busy(pane *api.Pane) string {
	switch {
	case pane.State == api.StateWorking:
		return "It is still working."
	case pane.State == api.StateQuestion:
		return "It is waiting for your answer."
	case pane.Background > 0:
		return "It has " + widget.Count(pane.Background, "job") + " running in the background."
	case pane.Queued > 0:
		return "It has " + widget.Count(pane.Queued, "prompt") + " queued."
	}
	return ""
}

// Restart renews a pane's process, and asks first if that would cut work short.
// A plain program always counts as at work: nothing says what it holds.
func Restart(ctx *views.Context, pane api.Pane) tea.Cmd {
	name, reason := chrome.Name(&pane), busy(&pane)
	restart := call(ctx, api.Restart, api.RestartParams{Pane: pane.ID}, "")
	if pane.Agent == "" {
		reason = "Its program is still running."
	}
	if reason == "" || pane.State == api.StateExited {
		return restart
	}
	ctx.Open(newConfirm(ctx, "Restart "+name+"?", reason, choice{"y", "Restart it", func() tea.Cmd { return restart }}))
	return nil
}
