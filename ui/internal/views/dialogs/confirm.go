package dialogs

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/keyname"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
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
}

func newConfirm(ctx *views.Context, title, reason string, choices ...choice) *confirm {
	cancel := choice{"n", "Cancel", just(nil)}
	c := &confirm{ctx: ctx, title: title, reason: reason, choices: append(choices, cancel)}
	c.list.SetCount(len(c.choices))
	return c
}

// A Question asks whether to do one thing.
type Question struct {
	Title, Reason string
	Yes           string                   // the label of that choice
	Detail        func(width int) []string // if set, it goes below the choices
	IsRisky       bool                     // the cursor starts on Cancel
}

// Confirm returns a view that runs something once the person has agreed to it.
func Confirm(ctx *views.Context, q Question, run func() tea.Cmd) views.View {
	c := newConfirm(ctx, q.Title, q.Reason, choice{"y", q.Yes, run})
	c.footnote = q.Detail
	if q.IsRisky {
		c.list.Move(1)
	}
	return c
}

func (c *confirm) Init() tea.Cmd { return nil }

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
	if isCancel := index == len(c.choices)-1; c.mustRead && !c.hasRead && !isCancel {
		c.ctx.Toast("Read to the end first: Space scrolls")
		return nil
	}
	c.ctx.Close(c)
	return c.choices[index].run()
}

func (c *confirm) Draw(width, height int) views.Page {
	s := c.ctx.Styles
	width = min(width, dialogWidth)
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

// whyBusy says what ending a pane's processes would cut short, or returns "".
// Work is nil if its server could not tell.
func whyBusy(pane *api.Pane, work *api.PaneWork) string {
	switch {
	case work != nil && len(work.Programs) > 0 && pane.Agent == "":
		return stillRunning(work.Programs)
	case pane.State == api.StateWorking:
		return "It is still working."
	case pane.State == api.StateQuestion:
		return "It is waiting for your answer."
	case pane.Background > 0:
		return "It has " + widget.Count(pane.Background, "job") + " running in the background."
	case pane.HasScheduledPrompt():
		return "It has a scheduled prompt."
	case pane.HasBackgroundWork():
		return "It has work running in the background."
	case pane.Queued > 0:
		return "It has " + widget.Count(pane.Queued, "prompt") + " queued."
	case work == nil:
		return "Its host cannot say whether a program runs in it."
	case len(work.Programs) > 0:
		return stillRunning(work.Programs)
	case work.Draft:
		return "It has a prompt that you have not sent."
	}
	return ""
}

func stillRunning(programs []string) string {
	const maxCols = 120
	return "It is still running " + plain.Fit(strings.Join(programs, ", "), maxCols) + "."
}

// Restart renews a pane's process, and asks first if that would cut work short.
func Restart(ctx *views.Context, pane api.Pane, work *api.PaneWork) tea.Cmd {
	reason := whyBusy(&pane, work)
	restart := call(ctx, api.Restart, api.RestartParams{Pane: pane.ID}, "")
	if reason == "" && pane.Agent == "" {
		reason = "Its shell starts afresh, with an empty screen."
	}
	if reason == "" || pane.State == api.StateExited {
		return restart
	}
	ctx.Open(newConfirm(ctx, "Restart "+chrome.Name(&pane)+"?", reason, choice{"y", "Restart it", just(restart)}))
	return nil
}
