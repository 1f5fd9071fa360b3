package app

import (
	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/attempts"
	"github.com/hailmux/hailmux/ui/internal/views/check"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/views/commands"
	"github.com/hailmux/hailmux/ui/internal/views/dialogs"
	"github.com/hailmux/hailmux/ui/internal/views/handoff"
	"github.com/hailmux/hailmux/ui/internal/views/help"
	"github.com/hailmux/hailmux/ui/internal/views/history"
	"github.com/hailmux/hailmux/ui/internal/views/inbox"
	"github.com/hailmux/hailmux/ui/internal/views/land"
	"github.com/hailmux/hailmux/ui/internal/views/launcher"
	"github.com/hailmux/hailmux/ui/internal/views/program"
	"github.com/hailmux/hailmux/ui/internal/views/reader"
	"github.com/hailmux/hailmux/ui/internal/views/review"
)

// perform runs an action. Nth says which of its keys was pressed.
func (m *Model) perform(id actions.ID, nth int) {
	m.backToPanes()
	if run, found := m.screenActions(nth)[id]; found {
		run()
		return
	}
	pane, found := m.ctx.Pane(m.client.focused)
	if !found {
		m.ctx.Toast("No pane is open. " + m.ctx.Chord(actions.New) + " starts one.")
		return
	}
	m.paneActions(pane)[id]()
}

// screenActions are those that work with no pane open.
func (m *Model) screenActions(nth int) map[actions.ID]func() {
	ctx := m.ctx
	return map[actions.ID]func(){
		actions.New:         func() { ctx.Open(launcher.New(ctx)) },
		actions.Inbox:       func() { ctx.Open(inbox.New(ctx)) },
		actions.ContinueAll: func() { m.start(inbox.ContinueAll(ctx)) },
		actions.History:     func() { ctx.Open(history.New(ctx)) },
		actions.Help:        func() { ctx.Open(help.New(ctx)) },
		actions.Prompt:      func() { ctx.Open(dialogs.Prompt(ctx)) },
		actions.Commands:    m.openCommands,
		actions.Theme:       m.pickTheme,
		actions.NextWaiting: m.goToNextWaiting,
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
	ctx := m.ctx
	allPanes := m.client.layout.Panes()
	return map[actions.ID]func(){
		actions.Changes:     func() { ctx.Open(review.New(ctx, pane)) },
		actions.Check:       func() { ctx.Open(check.Run(ctx, pane)) },
		actions.FixCheck:    func() { m.start(check.Fix(ctx, pane)) },
		actions.Attempts:    func() { ctx.Open(attempts.New(ctx, pane)) },
		actions.Land:        func() { ctx.Open(land.New(ctx, pane)) },
		actions.Read:        func() { m.read(pane) },
		actions.CopyAnswer:  func() { m.copyAnswer(pane) },
		actions.Queue:       func() { ctx.Open(dialogs.Queue(ctx, pane)) },
		actions.Continue:    func() { m.start(m.continueTurn(pane)) },
		actions.Handoff:     func() { handoff.Pane(ctx, pane) },
		actions.SwitchModel: func() { dialogs.Model(ctx, pane) },
		actions.Restart:     func() { m.endProcesses(pane, dialogs.Restart) },
		actions.Rename:      func() { ctx.Open(dialogs.Rename(ctx, pane)) },
		actions.Close:       func() { m.closePane(pane) },
		actions.CopyMode:    func() { m.scrollBack(pane, false) },
		actions.Search:      func() { m.scrollBack(pane, true) },

		actions.SuspendAgent: func() { m.start(m.toggleSuspended(pane)) },

		actions.SendFailure: func() { program.SendFailure(m.ctx, pane) },
		actions.Rerun:       func() { m.start(program.Rerun(m.ctx, pane)) },

		actions.FocusLeft:  func() { m.focusBeside(layout.Left) },
		actions.FocusRight: func() { m.focusBeside(layout.Right) },
		actions.FocusUp:    func() { m.focusBeside(layout.Up) },
		actions.FocusDown:  func() { m.focusBeside(layout.Down) },
		actions.FocusNext:  func() { m.focus(cycle(allPanes, pane.ID, 1)) },
		actions.FocusLast:  func() { m.focus(m.client.mostRecent(allPanes)) },
		actions.Browse:     m.sidebar.Browse,

		actions.SplitRight:   func() { m.openShell(api.Spec{Beside: pane.ID}) },
		actions.SplitDown:    func() { m.openShell(api.Spec{Beside: pane.ID, Below: true}) },
		actions.Zoom:         m.toggleZoom,
		actions.ResizeLeft:   func() { m.resize(layout.Left, resizeCols) },
		actions.ResizeRight:  func() { m.resize(layout.Right, resizeCols) },
		actions.ResizeUp:     func() { m.resize(layout.Up, resizeRows) },
		actions.ResizeDown:   func() { m.resize(layout.Down, resizeRows) },
		actions.SwapPrevious: func() { m.swap(-1) },
		actions.SwapNext:     func() { m.swap(1) },
		actions.Tile:         m.tile,

		actions.NextTab:     func() { m.cycleTab(1) },
		actions.PreviousTab: func() { m.cycleTab(-1) },
		actions.MoveToTab:   func() { m.moveToTab(pane) },
		actions.RenameTab:   m.renameTab,
	}
}

func (m *Model) openCommands() {
	m.ctx.Open(commands.New(m.ctx, func(id actions.ID) { m.perform(id, 0) }))
}

func (m *Model) closePane(pane api.Pane) {
	m.client.closing = pane.ID
	m.endProcesses(pane, dialogs.Close)
}

func (m *Model) returnToView(msg views.ReturnMsg) {
	if m.paneHasKeys() && m.client.focused == msg.From {
		m.ctx.Open(msg.To)
	}
	m.tell(layoutRequest(api.Close, api.CloseParams{Pane: msg.From}))
}

// scrollBack opens copy mode. An agent on the alternate screen leaves no
// scrollback, so its conversation opens in the reader instead.
func (m *Model) scrollBack(pane api.Pane, search bool) {
	screen := m.options.Panes.Screen(pane.ID)
	hasConversation := pane.Agent != "" && pane.SessionID != ""
	if hasConversation && screen != nil && screen.Modes().AltScreen {
		m.ctx.Open(reader.Live(m.ctx, pane, search))
		return
	}
	m.options.Terminal.CopyMode(pane.ID, search)
}

func (m *Model) read(pane api.Pane) {
	if pane.SessionID == "" {
		m.ctx.Toast(chrome.Name(&pane) + " holds no conversation yet.")
		return
	}
	m.ctx.Open(reader.Live(m.ctx, pane, false))
}

func (m *Model) continueTurn(pane api.Pane) tea.Cmd {
	ctx := m.ctx
	return func() tea.Msg {
		turn, err := api.Continue.Call(ctx.Life, ctx.Caller, api.ContinueParams{Pane: pane.ID})
		switch {
		case err != nil:
			return views.Failure(err)
		case turn.HeldBy == api.HeldByDraft:
			return views.ToastMsg{Text: chrome.Name(&pane) + " goes on once its draft is cleared."}
		case turn.HeldBy == api.HeldByMaxWorking:
			return views.ToastMsg{Text: chrome.Name(&pane) + " goes on once fewer agents work."}
		}
		return views.ToastMsg{Text: chrome.Name(&pane) + " goes on."}
	}
}

func (m *Model) copyAnswer(pane api.Pane) {
	if pane.LastMessage == "" {
		m.ctx.Toast(chrome.Name(&pane) + " has not answered yet.")
		return
	}
	m.ctx.Copy(plain.Text(string(pane.LastMessage)))
}
