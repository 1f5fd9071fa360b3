package app

import (
	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/ui/internal/display/copymode"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/attempts"
	"github.com/hailmux/hailmux/ui/internal/views/check"
	"github.com/hailmux/hailmux/ui/internal/views/commands"
	"github.com/hailmux/hailmux/ui/internal/views/dialogs"
	"github.com/hailmux/hailmux/ui/internal/views/handoff"
	"github.com/hailmux/hailmux/ui/internal/views/help"
	"github.com/hailmux/hailmux/ui/internal/views/history"
	inboxview "github.com/hailmux/hailmux/ui/internal/views/inbox"
	"github.com/hailmux/hailmux/ui/internal/views/land"
	"github.com/hailmux/hailmux/ui/internal/views/launcher"
	"github.com/hailmux/hailmux/ui/internal/views/program"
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
	if name, isOwn := id.OwnName(); isOwn {
		m.runOwn(name, pane)
		return
	}
	m.paneActions(pane, nth)[id]()
}

// screenActions are those that work with no pane open.
func (m *Model) screenActions(nth int) map[actions.ID]func() {
	ctx := m.ctx
	return map[actions.ID]func(){
		actions.New:         func() { ctx.Open(launcher.New(ctx)) },
		actions.Inbox:       func() { ctx.Open(inboxview.New(ctx)) },
		actions.ContinueAll: func() { m.start(inboxview.ContinueAll(ctx)) },
		actions.History:     func() { ctx.Open(history.New(ctx)) },
		actions.Help:        func() { ctx.Open(help.New(ctx)) },
		actions.Prompt:      func() { ctx.Open(dialogs.Prompt(ctx)) },
		actions.Commands:    m.openCommands,
		actions.Theme:       m.pickTheme,
		actions.NextWaiting: func() { m.goToNextWaiting(false) },
		actions.GoToTab:     func() { m.goToTab(nth) },
		actions.FirstTab:    func() { m.goToTab(0) },
		actions.NewTab:      func() { m.openShell(api.Spec{NewTab: true}) },
		actions.Up:          func() { ctx.Open(dialogs.ProjectPanes(ctx)) },
		actions.Reopen:      m.reopen,
		actions.Sidebar:     m.toggleSidebar,
		actions.Redraw:      m.options.Terminal.Redraw,
		actions.Suspend:     m.options.Terminal.Suspend,
		actions.Detach:      func() { m.start(tea.Quit) },

		actions.PreviousWaiting: func() { m.goToNextWaiting(true) },
		actions.ForgetCopy:      m.forgetCopy,
		actions.Messages:        m.showMessages,
	}
}

// paneActions are those on the focused pane and its tab. A popup over that
// pane takes those that are about a screen or a process.
func (m *Model) paneActions(pane api.Pane, nth int) map[actions.ID]func() {
	ctx := m.ctx
	front, _ := ctx.Pane(m.front())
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
		actions.Restart:     func() { m.endProcesses(front, dialogs.Restart) },
		actions.Rename:      func() { ctx.Open(dialogs.Rename(ctx, front)) },
		actions.Close:       func() { m.closePane(front) },

		actions.CopyMode: func() { m.scrollBack(front, copymode.AtCursor) },
		actions.PageUp:   func() { m.scrollBack(front, copymode.PageUp) },
		actions.Search:   func() { m.scrollBack(front, copymode.AtSearch) },
		actions.Paste:    func() { m.pasteLast(front) },
		actions.PickCopy: func() { m.pickCopy(front) },

		actions.SuspendAgent: func() { m.start(m.toggleSuspended(pane)) },

		actions.SendFailure: func() { program.SendFailure(m.ctx, front) },
		actions.Rerun:       func() { m.start(program.Rerun(m.ctx, front)) },

		actions.FocusLeft:  func() { m.focusBeside(layout.Left) },
		actions.FocusRight: func() { m.focusBeside(layout.Right) },
		actions.FocusUp:    func() { m.focusBeside(layout.Up) },
		actions.FocusDown:  func() { m.focusBeside(layout.Down) },
		actions.FocusNext:  m.focusNext,
		actions.FocusLast:  func() { m.focus(m.client.mostRecent(m.client.layout.Panes())) },
		actions.PickPane:   m.showNumbers,
		actions.Browse:     m.sidebar.Browse,

		actions.SplitRight:   func() { m.openShell(api.Spec{Beside: pane.ID}) },
		actions.SplitDown:    func() { m.openShell(api.Spec{Beside: pane.ID, Below: true}) },
		actions.Zoom:         m.toggleZoom,
		actions.ResizeLeft:   func() { m.resize(layout.Left, resizeCols) },
		actions.ResizeRight:  func() { m.resize(layout.Right, resizeCols) },
		actions.ResizeUp:     func() { m.resize(layout.Up, resizeRows) },
		actions.ResizeDown:   func() { m.resize(layout.Down, resizeRows) },
		actions.NudgeLeft:    func() { m.resize(layout.Left, 1) },
		actions.NudgeRight:   func() { m.resize(layout.Right, 1) },
		actions.NudgeUp:      func() { m.resize(layout.Up, 1) },
		actions.NudgeDown:    func() { m.resize(layout.Down, 1) },
		actions.SwapPrevious: func() { m.swap(-1) },
		actions.SwapNext:     func() { m.swap(1) },
		actions.Rotate:       func() { m.rotate(false) },
		actions.RotateBack:   func() { m.rotate(true) },
		actions.NextLayout:   func() { m.shapeTab(m.client.nextShape) },
		actions.SetLayout:    func() { m.shapeTab(nth) },
		actions.Tile:         m.tile,

		actions.NextTab:     func() { m.cycleTab(1) },
		actions.PreviousTab: func() { m.cycleTab(-1) },
		actions.LastTab:     m.goToLastTab,
		actions.PickTab:     m.pickTab,
		actions.BreakOut:    func() { m.breakOut(pane) },
		actions.MoveTab:     m.moveTab,
		actions.CloseTab:    m.closeTab,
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
