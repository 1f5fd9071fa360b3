package chrome

import (
	"fmt"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

const (
	maxTabName = 18
	// tabBarMinimum is what the bar needs besides the current tab's name: its
	// number, a glyph, the arrows, the plus and the spaces between them.
	tabBarMinimum = 14
)

// A Tab is what the bar shows of a tab.
type Tab struct {
	Name  string
	Panes []*api.Pane
}

// Tabs pairs the layout's tabs with their panes.
func Tabs(l layout.Layout, panes []api.Pane) []Tab {
	byID := make(map[string]*api.Pane, len(panes))
	for i := range panes {
		byID[panes[i].ID] = &panes[i]
	}
	tabs := make([]Tab, len(l.Tabs))
	for i := range tabs {
		tab := &tabs[i]
		for _, id := range l.Tabs[i].Panes() {
			if pane := byID[id]; pane != nil {
				tab.Panes = append(tab.Panes, pane)
			}
		}
		tab.Name = safeLine(l.Tabs[i].Label())
		if tab.Name == "" && len(tab.Panes) > 0 { // The server has yet to name it.
			tab.Name = Project(tab.Panes[0])
		}
	}
	return tabs
}

// TabBar draws the top line: the tabs, and the counts of all panes. As room
// runs out the counts lose their words, then the brand goes, then the other tabs'
// names shrink and go, and last go the tabs furthest from the current one.
func TabBar(s *widget.Styles, tabs []Tab, current int, panes []api.Pane, width int) Bar {
	const plus = " + "
	currentWidth := min(maxTabName, width-tabBarMinimum)
	counts := tallies(panes)

	brand := " hailmux "
	labels := tabLabels(s, tabs, current, currentWidth, currentWidth)
	right := talliesInWords(s, counts)
	tooWide := func() bool { return widget.Width(brand+plus+right)+widthOf(labels) >= width }
	if tooWide() {
		right = talliesInNumbers(s, mergeAlike(counts))
	}
	if tooWide() {
		brand = ""
	}
	for _, otherWidth := range []int{12, 8, 0} {
		if tooWide() {
			labels = tabLabels(s, tabs, current, currentWidth, otherWidth)
		}
	}

	var bar Bar
	bar.add(widget.Paint(s.Heading, brand), Click{Action: actions.Commands})
	first, end := visibleTabs(labels, current, width-widget.Width(brand+plus+right)-1)
	if first > 0 {
		bar.add(s.Muted.Render(s.Glyphs.Left), Click{Action: actions.GoToTab, Nth: first - 1})
	}
	for i := first; i < end; i++ {
		bar.add(labels[i].draw(s), Click{Action: actions.GoToTab, Nth: i})
	}
	if end < len(labels) {
		bar.add(s.Muted.Render(s.Glyphs.Right), Click{Action: actions.GoToTab, Nth: end})
	}
	bar.add(s.Muted.Render(plus), Click{Action: actions.New})
	if gap := width - bar.width - widget.Width(right); gap >= 0 {
		bar.add(widget.Spaces(gap), Click{})
		bar.add(right, Click{Action: actions.Inbox})
	}
	return bar
}

// A tabLabel is a tab in the bar. Styling is slow, so it waits until the label is known to fit.
type tabLabel struct {
	number    string
	name      string // "" for a tab that has only its number
	state     string // styled
	isCurrent bool
}

// tabLabels cuts each tab's name to a width. With no width, the other tabs have only their numbers.
func tabLabels(s *widget.Styles, tabs []Tab, current, currentWidth, otherWidth int) []tabLabel {
	labels := make([]tabLabel, len(tabs))
	for i, tab := range tabs {
		label := tabLabel{number: fmt.Sprint(" ", i+1, " "), state: UrgentGlyph(s, tab.Panes), isCurrent: i == current}
		if label.state != "" {
			label.state += " "
		}
		if label.isCurrent {
			label.name = cutTabName(s, tab.Name, currentWidth) + " "
		} else if otherWidth > 0 {
			label.name = cutTabName(s, tab.Name, otherWidth) + " "
		}
		labels[i] = label
	}
	return labels
}

func (l tabLabel) draw(s *widget.Styles) string {
	switch {
	case l.isCurrent:
		return " " + s.Badge.Render(l.number+l.name) + " " + l.state
	case l.name != "":
		return " " + s.Muted.Render(l.number) + s.Text.Render(l.name) + l.state
	}
	return s.Muted.Render(l.number) + l.state
}

// width is that of what draw returns.
func (l tabLabel) width() int {
	text := len(l.number) + widget.Width(l.name) + widget.Width(l.state)
	switch {
	case l.isCurrent:
		return text + 2
	case l.name != "":
		return text + 1
	}
	return text
}

func widthOf(labels []tabLabel) (total int) {
	for _, label := range labels {
		total += label.width()
	}
	return total
}

// cutTabName shortens PROJECT/PANE at the project first, since the rest tells that project's tabs apart.
func cutTabName(s *widget.Styles, name string, width int) string {
	if project, pane, found := strings.Cut(name, "/"); found {
		name = s.Cut(project, max(width-widget.Width(pane)-1, width/3)) + "/" + pane
	}
	return s.Cut(name, width)
}

// visibleTabs returns the widest run of labels around the current one that fits.
func visibleTabs(labels []tabLabel, current, width int) (first, end int) {
	if current < 0 || widthOf(labels) <= width {
		return 0, len(labels)
	}
	const arrows = 2
	room := width - labels[current].width() - arrows
	first = current
	end = current + 1
	for {
		shown := end - first
		if end < len(labels) && labels[end].width() <= room {
			room -= labels[end].width()
			end++
		}
		if first > 0 && labels[first-1].width() <= room {
			room -= labels[first-1].width()
			first--
		}
		if end-first == shown {
			return first, end
		}
	}
}

func talliesInWords(s *widget.Styles, counts []tally) string {
	line := ""
	for _, t := range counts {
		line += "  " + t.draw(s, t.String()) + " "
	}
	return line
}

func talliesInNumbers(s *widget.Styles, counts []tally) string {
	line := ""
	for _, t := range counts {
		line += " " + t.draw(s, fmt.Sprint(t.count)) + " "
	}
	return line
}
