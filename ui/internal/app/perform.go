package app

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/themes"
	"github.com/hailmux/hailmux/ui/internal/views/changes"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/views/commands"
	"github.com/hailmux/hailmux/ui/internal/views/dialogs"
	"github.com/hailmux/hailmux/ui/internal/views/help"
	"github.com/hailmux/hailmux/ui/internal/views/history"
	"github.com/hailmux/hailmux/ui/internal/views/inbox"
	"github.com/hailmux/hailmux/ui/internal/views/launcher"
	"github.com/hailmux/hailmux/ui/internal/views/reader"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// perform runs an action. Nth says which of its keys was pressed.
func (m *Model) perform(id actions.ID, nth int) {
	m.closeViews(nil)
	m.side.Leave()
	if run, ok := m.screenActions(nth)[id]; ok {
		run()
	} else if pane, ok := m.ctx.Pane(m.seat.focused); ok {
		m.paneActions(pane)[id]()
	} else {
		m.ctx.Toast("No pane is open. " + m.ctx.Chord(actions.New) + " starts one.")
	}
}

// screenActions are those that work with no pane open.
func (m *Model) screenActions(nth int) map[actions.ID]func() {
	ctx := m.ctx
	return map[actions.ID]func(){
		actions.New:         func() { ctx.Open(launcher.New(ctx)) },
		actions.Inbox:       func() { ctx.Open(inbox.New(ctx)) },
		actions.History:     func() { ctx.Open(history.New(ctx)) },
		actions.Help:        func() { ctx.Open(help.New(ctx)) },
		actions.Commands:    func() { ctx.Open(commands.New(ctx, func(id actions.ID) { m.perform(id, 0) })) },
		actions.Prompt:      func() { ctx.Open(dialogs.Prompt(ctx)) },
		actions.Theme:       m.pickTheme,
		actions.NextWaiting: m.nextWaiting,
		actions.GoToTab:     func() { m.goToTab(nth) },
		actions.NewTab:      func() { m.openShell(api.Spec{NewTab: true}) },
		actions.Reopen:      m.reopen,
		actions.Sidebar:     m.toggleSidebar,
		actions.Redraw:      m.options.Terminal.Redraw,
		actions.Suspend:     m.options.Terminal.Suspend,
		actions.Detach:      func() { m.start(tea.Quit) },
	}
}

// paneActions are those on the focused pane and its tab.
func (m *Model) paneActions(pane api.Pane) map[actions.ID]func() {
	ctx, id, siblings := m.ctx, pane.ID, m.seat.tab().Panes()
	tab, tabs := m.seat.tabIndex(), len(m.seat.desk.Tabs)
	return map[actions.ID]func(){
		actions.Changes:    func() { ctx.Open(changes.New(ctx, pane)) },
		actions.Read:       func() { m.read(pane) },
		actions.CopyAnswer: func() { m.copyAnswer(pane) },
		actions.Queue:      func() { ctx.Open(dialogs.Queue(ctx, pane)) },
		actions.Restart:    func() { m.start(dialogs.Restart(ctx, pane)) },
		actions.Rename:     func() { ctx.Open(dialogs.Rename(ctx, pane)) },
		actions.Close:      func() { m.seat.closing = id; m.start(dialogs.Close(ctx, pane)) },
		actions.CopyMode:   func() { m.scrollBack(pane, false) },
		actions.Search:     func() { m.scrollBack(pane, true) },

		actions.FocusLeft:  func() { m.focusBeside(layout.Left) },
		actions.FocusRight: func() { m.focusBeside(layout.Right) },
		actions.FocusUp:    func() { m.focusBeside(layout.Up) },
		actions.FocusDown:  func() { m.focusBeside(layout.Down) },
		actions.FocusNext:  func() { m.focus(step(m.seat.desk.Panes(), id, 1)) },
		actions.FocusLast:  func() { m.focus(m.seat.latest(m.seat.desk.Panes())) },
		actions.Browse:     m.side.Browse,

		actions.SplitRight:   func() { m.openShell(api.Spec{Beside: id}) },
		actions.SplitDown:    func() { m.openShell(api.Spec{Beside: id, Below: true}) },
		actions.Zoom:         func() { m.seat.zoomed = !m.seat.zoomed && len(siblings) > 1 },
		actions.ResizeLeft:   func() { m.resize(layout.Left, 4) },
		actions.ResizeRight:  func() { m.resize(layout.Right, 4) },
		actions.ResizeUp:     func() { m.resize(layout.Up, 2) },
		actions.ResizeDown:   func() { m.resize(layout.Down, 2) },
		actions.SwapPrevious: func() { m.arrange(func(d *layout.Layout) { d.Swap(id, step(siblings, id, -1)) }) },
		actions.SwapNext:     func() { m.arrange(func(d *layout.Layout) { d.Swap(id, step(siblings, id, 1)) }) },
		actions.Tile:         func() { m.seat.zoomed = false; m.arrange(func(d *layout.Layout) { d.Retile(d.TabOf(id)) }) },

		actions.NextTab:     func() { m.goToTab((tab + 1) % tabs) },
		actions.PreviousTab: func() { m.goToTab((tab + tabs - 1) % tabs) },
		actions.MoveToTab:   func() { m.moveToTab(pane) },
		actions.RenameTab:   m.renameTab,
	}
}

func (m *Model) nextWaiting() {
	if next := step(chrome.Waiting(m.ctx.Panes), m.seat.focused, 1); next != "" {
		m.goTo(next)
	} else {
		m.ctx.Toast("Nothing is waiting for you.")
	}
}

func (m *Model) goToTab(index int) {
	if index >= len(m.seat.desk.Tabs) {
		m.ctx.Toast(fmt.Sprintf("There is no tab %d.", index+1))
	} else if index != m.seat.tabIndex() {
		m.focus(m.seat.latest(m.seat.desk.Tabs[index].Panes()))
	}
}

// focusBeside goes by the tab's tiles even while one pane stands for them all.
// Past the left or right edge lies the next tab.
func (m *Model) focusBeside(side layout.Direction) {
	area := m.seat.desk.Room.Area
	tiles := m.seat.tab().Tiles(layout.Rect{W: area.Cols, H: area.Rows})
	switch neighbour, tab := layout.Neighbour(tiles, m.seat.focused, side), m.seat.tabIndex(); {
	case neighbour != "":
		m.focus(neighbour)
	case side == layout.Left && tab > 0:
		m.goToTab(tab - 1)
	case side == layout.Right && tab+1 < len(m.seat.desk.Tabs):
		m.goToTab(tab + 1)
	}
}

func (m *Model) resize(towards layout.Direction, cells int) {
	m.seat.zoomed = false
	area := m.plan().area
	m.arrangeTab(func(t *layout.Tab) { t.Resize(area, m.seat.focused, towards, cells) })
}

// scrollBack opens copy mode, or the reader for an agent that leaves no scrollback.
func (m *Model) scrollBack(pane api.Pane, search bool) {
	if screen := m.options.Panes.Screen(pane.ID); pane.Agent != "" && pane.SessionID != "" && screen != nil && screen.Modes().AltScreen {
		m.ctx.Open(reader.Live(m.ctx, pane, search))
	} else {
		m.options.Terminal.CopyMode(pane.ID, search)
	}
}

func (m *Model) read(pane api.Pane) {
	if pane.SessionID == "" {
		m.ctx.Toast(chrome.Name(&pane) + " holds no conversation yet.")
		return
	}
	m.ctx.Open(reader.Live(m.ctx, pane, false))
}

func (m *Model) copyAnswer(pane api.Pane) {
	if pane.LastMessage == "" {
		m.ctx.Toast(chrome.Name(&pane) + " has not answered yet.")
		return
	}
	m.ctx.Copy(plain.Text(string(pane.LastMessage)))
}

func (m *Model) moveToTab(pane api.Pane) {
	moveBeside := func(tab int) func() {
		return func() { m.arrange(func(d *layout.Layout) { d.Move(pane.ID, tab) }) }
	}
	var items []commands.Item
	for i, tab := range chrome.Tabs(m.seat.desk, m.ctx.Panes) {
		if i != m.seat.tabIndex() && len(tab.Panes) > 0 {
			items = append(items, commands.Item{Label: fmt.Sprint(i+1, " ", tab.Name), Aside: widget.Count(len(tab.Panes), "pane"), Run: moveBeside(m.seat.desk.Tabs[i].ID)})
		}
	}
	items = append(items, commands.Item{Label: "a new tab", Run: moveBeside(0)})
	m.ctx.Open(commands.Pick(m.ctx, "Move "+chrome.Name(&pane)+" to", items, 0))
}

func (m *Model) renameTab() {
	m.ctx.Open(dialogs.Ask(m.ctx, "Rename tab", m.seat.tab().Name, "its project's name", func(name string) tea.Cmd {
		m.arrangeTab(func(t *layout.Tab) { t.Name = name })
		return nil
	}))
}

// pickTheme shows each theme as the cursor reaches it, and saves the chosen one.
func (m *Model) pickTheme() {
	live := m.options.Config
	names := themes.Names(config.ThemeDir(live.Path()))
	items := make([]commands.Item, len(names))
	for i, name := range names {
		items[i] = commands.Item{Label: plain.Line(name), Preview: func() { m.wear(name) }, Run: func() {
			if err := config.SetTheme(live.Path(), live.Get().Agents, name); err != nil {
				m.ctx.Fail(err)
				return
			}
			live.Reload()
			m.wear(name)
		}}
	}
	m.ctx.Open(commands.Pick(m.ctx, "Theme", items, max(slices.Index(names, m.theme), 0)))
}
