package app

import (
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
)

// A clientView is one terminal's view of the shared layout. Its tab is whichever
// holds its focus, so a pane that is moved takes its watchers along.
type clientView struct {
	layout      layout.Layout // a copy, tiled for this terminal
	sharedRoom  layout.Room   // what the server's layout is tiled for
	focused     string
	recent      []string // panes that had the focus, the latest last
	zoomed      bool
	zoomColumns int             // the tab's columns when the zoom began
	saved       api.FocusParams // the focus and the zoom as the server knows them
	expected    string          // a pane to jump to as soon as it is in the layout
	closing     string          // the pane that the person last asked to close
	nextShape   int             // the place in layout.Shapes of the one to try next
}

// tab returns the tab on show, or nil if there are no panes.
func (v *clientView) tab() *layout.Tab { return v.layout.TabOf(v.focused) }

// tabIndex returns the place of the tab on show in the tab bar, or -1.
func (v *clientView) tabIndex() int {
	return slices.IndexFunc(v.layout.Tabs, func(tab layout.Tab) bool {
		return slices.Contains(tab.Panes(), v.focused)
	})
}

// focus moves to a pane, if it is in the layout, and ends the zoom.
func (v *clientView) focus(pane string) {
	if pane == v.focused || !v.layout.Has(pane) {
		return
	}
	v.recent = append(v.recent, v.focused)
	v.recent = slices.DeleteFunc(v.recent, func(id string) bool { return id == pane || !v.layout.Has(id) })
	v.focused = pane
	v.zoomed = false
}

// zoom lets the focused pane fill its tab, or ends that. A pane that has its tab to itself is never zoomed.
func (v *clientView) zoom(on bool) {
	tab := v.tab()
	on = on && tab != nil && len(tab.Panes()) > 1
	if on && !v.zoomed {
		v.zoomColumns = tab.Columns()
	}
	v.zoomed = on
}

// columns is what the sidebar makes room for. A pane that opens behind a zoomed one does not count.
func (v *clientView) columns() int {
	if v.zoomed {
		return v.zoomColumns
	}
	return v.tab().Columns()
}

func (v *clientView) position() api.FocusParams {
	return api.FocusParams{Pane: v.focused, Zoomed: v.zoomed}
}

// mostRecent returns whichever of some panes last had the focus, or else the first.
func (v *clientView) mostRecent(panes []string) string {
	for _, pane := range slices.Backward(v.recent) {
		if slices.Contains(panes, pane) {
			return pane
		}
	}
	if len(panes) == 0 {
		return ""
	}
	return panes[0]
}

// setLayout takes a new layout. If the focused pane is gone, the focus passes
// to another of its tab, or else to any other.
func (v *clientView) setLayout(next layout.Layout) {
	oldTab := v.tab()
	v.layout = next
	if next.Has(v.focused) {
		v.zoom(v.zoomed)
		return
	}
	var candidates []string
	if oldTab != nil {
		candidates = slices.DeleteFunc(oldTab.Panes(), func(id string) bool { return !next.Has(id) })
	}
	if len(candidates) == 0 {
		candidates = next.Panes()
	}
	v.focused = v.mostRecent(candidates)
	v.zoomed = false
}
