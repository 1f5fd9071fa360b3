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
	tooWide := func() bool { return widget.Width(brand+strings.Join(labels, "")+plus+right) >= width }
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
		bar.add(labels[i], Click{Action: actions.GoToTab, Nth: i})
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

// tabLabels draws each tab with its name cut to a width. With no width, the other tabs have only their numbers.
func tabLabels(s *widget.Styles, tabs []Tab, current, currentWidth, otherWidth int) []string {
	labels := make([]string, len(tabs))
	for i, tab := range tabs {
		number := fmt.Sprint(" ", i+1, " ")
		state := UrgentGlyph(s, tab.Panes)
		if state != "" {
			state += " "
		}
		switch {
		case i == current:
			labels[i] = " " + s.Badge.Render(number+cutTabName(s, tab.Name, currentWidth)+" ") + " " + state
		case otherWidth > 0:
			labels[i] = " " + s.Muted.Render(number) + s.Text.Render(cutTabName(s, tab.Name, otherWidth)+" ") + state
		default:
			labels[i] = s.Muted.Render(number) + state
		}
	}
	return labels
}

// cutTabName shortens PROJECT/PANE at the project first, since the rest tells that project's tabs apart.
func cutTabName(s *widget.Styles, name string, width int) string {
	if project, pane, found := strings.Cut(name, "/"); found {
		name = s.Cut(project, max(width-widget.Width(pane)-1, width/3)) + "/" + pane
	}
	return s.Cut(name, width)
}

// visibleTabs returns the widest run of labels around the current one that fits.
func visibleTabs(labels []string, current, width int) (first, end int) {
	if current < 0 || widget.Width(strings.Join(labels, "")) <= width {
		return 0, len(labels)
	}
	const arrows = 2
	room := width - widget.Width(labels[current]) - arrows
	first = current
	end = current + 1
	for {
		shown := end - first
		if end < len(labels) && widget.Width(labels[end]) <= room {
			room -= widget.Width(labels[end])
			end++
		}
		if first > 0 && widget.Width(labels[first-1]) <= room {
			room -= widget.Width(labels[first-1])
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
