package chrome

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// A Bar is one line of the screen, parts of which can be clicked.
type Bar struct {
	Text  string
	width int
	spots []spot
}

// A Click is the action that a part of a bar stands for. Nth picks the tab.
type Click struct {
	Action actions.ID
	Nth    int
}

type spot struct {
	from, to int
	Click
}

// At returns what a click in a column does; its action is "" for nothing.
func (b *Bar) At(x int) Click {
	for _, s := range b.spots {
		if x >= s.from && x < s.to {
			return s.Click
		}
	}
	return Click{}
}

func (b *Bar) add(text string, click Click) {
	from := b.width
	b.Text += text
	b.width += widget.Width(text)
	b.spots = append(b.spots, spot{from, b.width, click})
}

const (
	longestTabName = 18
	tabTrimmings   = 14 // a number, a glyph, the arrows, the plus and the spaces between
)

// A Tab is what the bar shows of a tab.
type Tab struct {
	Name  string
	Panes []*api.Pane
}

// Tabs names each tab by the person's word, or else by its panes' projects.
// Tabs that would share a name go by their first panes instead.
func Tabs(desk layout.Layout, panes []api.Pane) []Tab {
	byID := make(map[string]*api.Pane, len(panes))
	for i := range panes {
		byID[panes[i].ID] = &panes[i]
	}
	tabs := make([]Tab, len(desk.Tabs))
	uses := map[string]int{}
	for i, tab := range desk.Tabs {
		var projects []string
		for _, id := range tab.Panes() {
			if pane := byID[id]; pane != nil {
				tabs[i].Panes, projects = append(tabs[i].Panes, pane), append(projects, Project(pane))
			}
		}
		slices.Sort(projects)
		tabs[i].Name = strings.Join(slices.Compact(projects), ", ")
		uses[tabs[i].Name]++
	}
	for i, tab := range tabs {
		if uses[tab.Name] > 1 && len(tab.Panes) > 0 {
			if tab.Name = Name(tab.Panes[0]); len(tab.Panes) > 1 {
				tab.Name += fmt.Sprint(" +", len(tab.Panes)-1)
			}
		}
		tabs[i].Name = cmp.Or(brief(desk.Tabs[i].Name), tab.Name)
	}
	return tabs
}

// TabBar draws the top line: the tabs, and the counts of all panes. As room
// runs out the counts lose their words, then the brand goes, then the other
// tabs' names, and last the tabs furthest from the current one.
func TabBar(s *widget.Styles, tabs []Tab, current int, panes []api.Pane, width int) Bar {
	const brand, plus = " hailmux ", " + "
	named, numbered := tabLabels(s, tabs, current, min(longestTabName, width-tabTrimmings))
	counts := tallies(panes)
	labels, lead, right := named, brand, drawTallies(s, counts, true)
	over := func() bool { return widget.Width(lead+strings.Join(labels, "")+plus+right)+1 > width }
	if over() {
		right = drawTallies(s, counts, false)
	}
	if over() {
		lead = ""
	}
	if over() {
		labels = numbered
	}

	var bar Bar
	bar.add(paint(s.Heading, lead), Click{Action: actions.Commands})
	first, last := around(labels, current, width-widget.Width(lead+plus+right)-1)
	if first > 0 {
		bar.add(s.Muted.Render(s.Glyphs.Left), Click{actions.GoToTab, first - 1})
	}
	for i := first; i < last; i++ {
		bar.add(labels[i], Click{actions.GoToTab, i})
	}
	if last < len(labels) {
		bar.add(s.Muted.Render(s.Glyphs.Right), Click{actions.GoToTab, last})
	}
	bar.add(s.Muted.Render(plus), Click{Action: actions.New})
	if gap := width - bar.width - widget.Width(right); gap >= 0 {
		bar.add(widget.Spaces(gap), Click{})
		bar.add(right, Click{Action: actions.Inbox})
	}
	return bar
}

// tabLabels draws each tab with its name and without; the current one keeps it.
func tabLabels(s *widget.Styles, tabs []Tab, current, longestName int) (named, numbered []string) {
	for i, tab := range tabs {
		number, name := fmt.Sprint(" ", i+1, " "), s.Cut(tab.Name, longestName)+" "
		state := Urgent(s, tab.Panes)
		if i == current {
			label := " " + s.Badge.Render(number+name)
			if state != "" {
				label += " " + state
			}
			named, numbered = append(named, label+" "), append(numbered, label+" ")
			continue
		}
		if state != "" {
			state += " "
		}
		number = s.Muted.Render(number)
		named, numbered = append(named, " "+number+s.Text.Render(name)+state), append(numbered, number+state)
	}
	return named, numbered
}

// around returns the widest run of labels about the current one that fits.
func around(labels []string, current, width int) (first, last int) {
	if current < 0 || widget.Width(strings.Join(labels, "")) <= width {
		return 0, len(labels)
	}
	width -= widget.Width(labels[current]) + 2 // an arrow at each end
	first, last = current, current+1
	for grew := true; grew; {
		grew = false
		if last < len(labels) && widget.Width(labels[last]) <= width {
			width -= widget.Width(labels[last])
			last, grew = last+1, true
		}
		if first > 0 && widget.Width(labels[first-1]) <= width {
			width -= widget.Width(labels[first-1])
			first, grew = first-1, true
		}
	}
	return first, last
}

func drawTallies(s *widget.Styles, counts []tally, worded bool) string {
	line := ""
	for _, t := range counts {
		style, glyph := s.State(t.state)
		if style = style.Bold(t.unseen); worded {
			line += "  " + style.Render(glyph+" "+t.String()) + " "
		} else {
			line += " " + style.Render(fmt.Sprint(glyph, " ", t.count)) + " "
		}
	}
	return line
}
