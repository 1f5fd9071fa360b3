package land

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

const (
	maxWidth     = 90
	maxNameWidth = 30
	// margin is the room before and after the text.
	margin = 2
)

// layout is where the last picture had its parts, for the mouse.
type layout struct {
	firstChoice int
	keys        map[int]string // by line, the key that a click there stands for
}

func (d *dialog) Draw(width, height int) views.Page {
	s := d.ctx.Styles
	width = min(width, maxWidth)
	d.page = layout{keys: map[int]string{}}
	page := views.Page{Title: "Land " + chrome.Name(&d.pane), Width: width}
	if d.plan != nil && d.plan.Base != "" {
		page.Title += " into " + d.base()
	}
	choices := d.choices()
	options := d.options()
	below := len(choices) + len(options) + 4 // The blank lines, and the message.
	page.Lines = append([]string{""}, d.scrolledFacts(width-2*margin, height-below-1)...)
	page.Lines = append(page.Lines, "")
	page.Hints = d.hints(choices)

	if waiting := d.waitingFor(); waiting != "" {
		page.Lines = append(page.Lines, s.Cut("  "+s.Accent.Render(waiting+s.Glyphs.Ellipsis), width), "")
		return page
	}
	d.page.firstChoice = len(page.Lines)
	for i, c := range choices {
		page.Lines = append(page.Lines, s.Row(" "+s.Text.Render(c.label), width, i == d.cursor(choices) && !d.isEditing))
	}
	page.Lines = append(page.Lines, "")
	if d.takesMessage() {
		d.page.keys[len(page.Lines)] = "e"
		line, cursor := d.message.Line(s, "Message", 1, len(page.Lines), width-1)
		page.Lines = append(page.Lines, " "+line)
		if d.isEditing {
			page.Cursor = cursor
		}
	}
	for _, o := range options {
		d.page.keys[len(page.Lines)] = o.key
		page.Lines = append(page.Lines, s.Cut("  "+s.Text.Render(o.text()), width))
	}
	if d.takesMessage() {
		page.Lines = append(page.Lines, "")
	}
	return page
}

func (d *dialog) waitingFor() string {
	switch {
	case d.running != nil && chrome.CheckOf(&d.pane).State == api.CheckRunning:
		return d.running.choice.doing + ": the check runs"
	case d.running != nil:
		return d.running.choice.doing
	case d.plan == nil && d.failure == nil:
		return "Trying the merge"
	}
	return ""
}

// scrolledFacts returns the facts that fit, and if some do not, a line that says so.
func (d *dialog) scrolledFacts(width, height int) []string {
	facts := d.facts(width)
	d.scroll.Height = max(height-1, 1)
	if len(facts) > max(height, 1) {
		facts = d.scroll.Draw(d.ctx.Styles, facts)
	}
	return widget.Indent(facts, widget.Spaces(margin), widget.Spaces(margin))
}

// option is a box to tick.
type option struct {
	key   string
	label string
	isOn  bool
}

func (o option) text() string {
	if o.isOn {
		return "[x] " + o.label
	}
	return "[ ] " + o.label
}

func (d *dialog) options() (options []option) {
	if d.canMerge() && d.plan.HasCheck {
		options = append(options, option{"c", "merge only if the check passes", !d.skipCheck})
	}
	if d.canMerge() && d.plan.Kept == "" {
		options = append(options, option{"x", "after a merge, close " + d.closedPanes() + " and remove its worktree", d.closes})
	}
	return options
}

func (d *dialog) closedPanes() string {
	names := []string{"the pane"}
	for _, p := range d.neighbours() {
		names = append(names, chrome.Name(&p))
	}
	return plain.Fit(strings.Join(names, " and "), maxNameWidth)
}

func (d *dialog) hints(choices []choice) (hints []widget.Hint) {
	add := func(isOffered bool, key, does string) {
		if isOffered {
			hints = append(hints, widget.Hint{Key: key, Does: does})
		}
	}
	switch {
	case d.running != nil:
		return []widget.Hint{{Key: "s", Does: "stop"}, {Key: "esc", Does: "leave it running"}}
	case d.isEditing:
		return []widget.Hint{{Key: "enter", Does: "done"}, {Key: "^U", Does: "clear"}, {Key: "^J", Does: "new line"}}
	}
	add(d.pane.Question != nil, "p", "go and answer")
	add(d.cursor(choices) >= 0, "enter", "choose")
	add(d.cursor(choices) < 0 && len(choices) > 0, "down", "select")
	add(slices.ContainsFunc(choices, asksAgent), "a", "ask the agent")
	add(chrome.CheckOf(&d.pane).HasFailed(), "o", "output")
	add(d.takesMessage(), "e", "message")
	add(d.canMerge() && d.plan.HasCheck, "c", "check")
	add(d.canMerge() && d.plan.Kept == "", "x", "close after")
	add(true, "r", "look again")
	add(true, "esc", "back")
	return hints
}
