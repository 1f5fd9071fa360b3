package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/views/commands"
	"github.com/hailmux/hailmux/ui/internal/views/dialogs"
)

func (m *Model) goToLastTab() {
	here := m.client.tab().Panes()
	elsewhere := slices.DeleteFunc(m.client.layout.Panes(), func(id string) bool { return slices.Contains(here, id) })
	if len(elsewhere) == 0 {
		m.ctx.Toast("There is no other tab.")
		return
	}
	m.focus(m.client.mostRecent(elsewhere))
}

// tabItems lists the tabs for a picker. Choose gets a tab's place in the bar.
func (m *Model) tabItems(choose func(index int)) []commands.Item {
	var items []commands.Item
	for i, tab := range chrome.Tabs(m.client.layout, m.ctx.Panes) {
		items = append(items, commands.Item{
			Label: fmt.Sprint(i+1, " ", tab.Name),
			Aside: plain.Count(len(tab.Panes), "pane"),
			Run:   func() { choose(i) },
		})
	}
	return items
}

func (m *Model) pickTab() {
	tabs := m.client.layout.Tabs
	items := m.tabItems(func(index int) { m.focus(m.client.mostRecent(tabs[index].Panes())) })
	m.ctx.Open(commands.Pick(m.ctx, "Go to tab", items, m.client.tabIndex()))
}

func (m *Model) moveTab() {
	id := m.client.tab().ID
	items := m.tabItems(func(index int) {
		m.await(layoutRequest(api.OrderTab, api.OrderParams{Tab: id, Position: index + 1}))
	})
	m.ctx.Open(commands.Pick(m.ctx, "Move this tab to the place of", items, m.client.tabIndex()))
}

func (m *Model) breakOut(pane api.Pane) {
	if len(m.client.tab().Panes()) == 1 {
		m.ctx.Toast(chrome.Name(&pane) + " has a tab to itself already.")
		return
	}
	m.client.zoomed = false
	m.await(layoutRequest(api.MovePane, api.MoveParams{Pane: pane.ID}))
}

// closeTab asks once it is known what the panes are doing. Input waits for that, as in [Model.endProcesses].
func (m *Model) closeTab() {
	name := chrome.Tabs(m.client.layout, m.ctx.Panes)[m.client.tabIndex()].Name
	ids := m.client.tab().Panes()
	var closing []dialogs.Closing
	for _, pane := range m.ctx.Panes {
		if slices.Contains(ids, m.placeOf(pane.ID)) {
			closing = append(closing, dialogs.Closing{Pane: pane})
		}
	}
	m.client.closing = m.client.focused
	c := m.await(func(ctx context.Context, server api.Caller) (string, error) {
		for i := range closing {
			// A pane whose work cannot be told is listed as such.
			closing[i].Work, _ = workOf(ctx, server, closing[i].Pane)
		}
		return "", nil
	})
	c.then = func() { m.ctx.Open(dialogs.CloseTab(m.ctx, name, closing)) }
}

// rotate moves every pane of the tab to the place of the one before it, or
// after it. As in tmux, the focus stays in its place.
func (m *Model) rotate(backwards bool) {
	panes := m.client.tab().Panes()
	if backwards {
		slices.Reverse(panes)
	}
	next := cycle(panes, m.client.focused, 1)
	c := m.await(func(ctx context.Context, server api.Caller) (string, error) {
		for _, other := range panes[1:] {
			if _, err := layoutRequest(api.SwapPanes, api.SwapParams{Pane: panes[0], Other: other})(ctx, server); err != nil {
				return "", err
			}
		}
		return "", nil
	})
	c.then = func() { m.focus(next) }
}

// setLayout gives the tab the nth shape, and goes round at the end of the list.
func (m *Model) setLayout(nth int) {
	shapes := layout.Shapes()
	shape := shapes[nth%len(shapes)]
	m.client.zoomed = false
	m.client.nextShape = nth + 1
	m.await(layoutRequest(api.ShapeTab, api.ShapeParams{Tab: m.client.tab().ID, Shape: string(shape)}))
	m.ctx.Toast("Arranged: " + shape.Words())
}
