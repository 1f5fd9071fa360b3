package app

import (
	"context"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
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
		items = append(items, tabItem(i, tab, func() { choose(i) }))
	}
	return items
}

func tabItem(index int, tab chrome.Tab, run func()) commands.Item {
	return commands.Item{Label: fmt.Sprint(index+1, " ", tab.Name), Aside: plain.Count(len(tab.Panes), "pane"), Run: run}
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

// dropTab puts the tab that the mouse holds in the place of the one at a column of the bar.
func (m *Model) dropTab(x int) {
	target := m.drawn.top.At(x)
	if target.Action == actions.GoToTab && target.Nth != m.client.tabIndex() {
		m.await(layoutRequest(api.OrderTab, api.OrderParams{Tab: m.ctx.Tab, Position: target.Nth + 1}))
	}
}

func (m *Model) moveToTab(pane api.Pane) {
	moveTo := func(tab int) func() {
		return func() { m.await(layoutRequest(api.MovePane, api.MoveParams{Pane: pane.ID, Tab: tab})) }
	}
	var items []commands.Item
	for i, tab := range chrome.Tabs(m.client.layout, m.ctx.Panes) {
		if i == m.client.tabIndex() || len(tab.Panes) == 0 {
			continue
		}
		items = append(items, tabItem(i, tab, moveTo(m.client.layout.Tabs[i].ID)))
	}
	items = append(items, commands.Item{Label: "a new tab", Run: moveTo(0)})
	m.ctx.Open(commands.Pick(m.ctx, "Move "+chrome.Name(&pane)+" to", items, 0))
}

func (m *Model) renameTab() {
	tab := *m.client.tab()
	m.ctx.Open(dialogs.Ask(m.ctx, "Rename tab", tab.Name, "its project's name", func(name string) tea.Cmd {
		m.await(layoutRequest(api.RenameTab, api.RenameTabParams{Tab: tab.ID, Name: name}))
		return nil
	}))
}
