// Package app is the main screen: the model that one terminal runs.
//
// The model (model.go) only routes messages to its parts:
//
//	clientview.go  this terminal's focus, tab and zoom
//	focus.go       moves of the focus, by the person, a script or a pane that closes
//	inbox.go       what waits for the person, and the terminal that shows only that
//	arrange.go     the layout that all terminals share, and the places of a tab's panes
//	tabs.go        picking, moving, naming and closing tabs, and moving a pane to another
//	numbers.go     choosing a pane by its number
//	copy.go        copy mode and the paste buffer
//	own.go         the user's own commands, and their popups
//	plan.go        where the sidebar and the tiles go
//	stack.go       the open views
//	keys.go        the prefix, and the guard against stray keys
//	mouse.go       clicks and drags
//	perform.go     what each action does
//	agent.go       the actions on an agent that have no view of their own
//	settings.go    the config and the theme
//	status.go      the bottom line and its toasts
//	scene.go       all of that as a picture
//	news.go        changes that the server announces
//	calls.go       calls to the server, which Update never waits for
package app

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/notify"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/themes"
	"github.com/hailmux/hailmux/ui/internal/copies"
	"github.com/hailmux/hailmux/ui/internal/display"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/history"
	inboxview "github.com/hailmux/hailmux/ui/internal/views/inbox"
	"github.com/hailmux/hailmux/ui/internal/views/launcher"
	"github.com/hailmux/hailmux/ui/internal/views/sidebar"
)

// Panes is what the main screen reads of panes.Manager. It changes things
// only through calls, as a script would.
type Panes interface {
	notify.Audience
	Panes() []api.Pane
	Watch(changed func()) (stop func())
	Screen(id string) *engine.Terminal
	Layout() layout.Layout
	Warnings() []string
	Absence() inbox.Absence
}

// Viewer hears which panes a terminal shows, and which the person is looking at.
type Viewer interface {
	Show(sizes map[string]layout.Size, focused string)
	// SentTo returns, once, where a script has sent the terminal, or else nil.
	SentTo() *api.FocusParams
	UsedAt() time.Time
}

// Options is what a model is made from.
type Options struct {
	Terminal display.Terminal
	Panes    Panes
	Viewer   Viewer // nil for the inbox alone
	Caller   api.Caller
	Config   *config.Live
	Copies   *copies.List
	Env      []string // the client's environment
	Dir      string   // the client's folder
	Pane     string   // the pane to start on, which may be gone
	View     string   // "history" to start in that view, or api.ViewInbox
}

// Model is one terminal's interface.
type Model struct {
	options Options
	ctx     *views.Context
	news    news
	calls   calls

	size     layout.Size
	blurred  bool // the terminal's window has lost the focus
	terminal themes.Terminal
	theme    string // the name of the theme on show, which may be a preview

	client  clientView
	keys    keys
	drag    *layout.Divider // the divider that the mouse holds
	tabDrag tabDrag
	stack   stack
	sidebar *sidebar.Sidebar
	fold    fold
	status  status
	drawn   drawn

	commands []tea.Cmd // those started during this Update
}

// New returns a model that lives until life ends.
func New(life context.Context, o Options) *Model {
	m := &Model{options: o}
	caller := views.Rewording{Caller: o.Caller, Panes: o.Panes.Panes}
	m.ctx = &views.Context{
		Life:   life,
		Caller: caller,
		Dir:    o.Dir,
		Env:    o.Env,
		Copies: o.Copies,
		Screen: screen{m},
		Alone:  o.View == api.ViewInbox,
	}
	m.sidebar = sidebar.New(m.ctx)
	m.news = subscribe(life, o)
	m.applyConfig()

	m.refresh()
	m.client.focus(m.client.layout.Focus)
	m.client.zoom(m.client.layout.Zoomed)
	m.publishFocus()
	m.keys.unguard()
	if _, exists := m.ctx.Pane(o.Pane); exists {
		m.jump(o.Pane)
	}

	switch {
	case m.ctx.Alone:
		m.ctx.Open(inboxview.New(m.ctx))
	case o.View == "history":
		m.ctx.Open(history.New(m.ctx))
	case len(m.ctx.Panes) == 0:
		m.ctx.Open(launcher.New(m.ctx))
		m.stack.unasked = true
	}
	return m
}

// Init starts listening to the server.
func (m *Model) Init() tea.Cmd {
	m.start(m.news.next)
	return m.takeCommands()
}

// Update takes one message, and prepares the scene that follows from it.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	m.route(msg)
	if m.ctx.Alone && m.stack.top() == nil {
		return tea.Quit
	}
	m.saveFocus()
	m.compose()
	return m.takeCommands()
}

// Scene returns the picture as of the last Update.
func (m *Model) Scene() display.Scene { return m.drawn.scene }

func (m *Model) route(msg tea.Msg) {
	switch msg := msg.(type) {
	// From the terminal.
	case tea.KeyPressMsg:
		m.press(msg)
	case tea.PasteMsg:
		m.paste(msg)
	case tea.MouseMsg:
		m.mouse(msg)
	case display.PaneClickMsg:
		m.focus(msg.Pane)
	case display.InterruptMsg:
		m.stopWaiting()
	case tea.WindowSizeMsg:
		m.size = layout.Size{Cols: msg.Width, Rows: msg.Height}
		m.refresh()
		m.claimLayout()
	case tea.FocusMsg:
		m.blurred = false
	case tea.BlurMsg:
		m.blurred = true
	case tea.ColorProfileMsg:
		m.terminal.Profile = msg.Profile
		m.applyTheme(m.theme)
	case tea.BackgroundColorMsg:
		m.terminal.Light = !msg.IsDark()
		m.applyTheme(m.theme)

	// From the server.
	case panesChanged:
		m.refresh()
		m.start(m.stack.broadcast(views.PanesMsg{}))
		m.start(m.news.next)
	case configChanged:
		m.applyConfig()
		m.refresh()
		m.claimLayout()
		m.start(m.news.next)
	case notify.Alert:
		m.options.Terminal.Emit(notify.PlanFor(m.ctx.Config.Notify, m.ctx.Env).Encode(msg))
		m.start(m.news.next)
	case callEnded:
		m.endCall(msg)
	case callSlow:
		msg.call.slow = true
	case views.ReturnMsg:
		m.returnToView(msg)

	// For the bottom line.
	case views.ToastMsg:
		m.start(m.status.show(msg))
	case toastExpired:
		m.status.expire(msg)
	case display.DroppedMsg:
		m.start(m.status.showDropped(m.ctx.Reword("", msg.Err.Error())))
	case display.CopiedMsg:
		m.ctx.Toast(m.copiedNotice(msg))
	case display.CopyModeMsg:
		m.status.copyMode = msg

	case clockTicked:
		// Only the picture changes.
	default:
		m.start(m.stack.broadcast(msg))
	}
}

// start runs a command once this Update has returned.
func (m *Model) start(command tea.Cmd) { m.commands = append(m.commands, command) }

func (m *Model) takeCommands() tea.Cmd {
	commands := m.commands
	m.commands = nil
	return tea.Batch(commands...)
}

// screen is the model as views may use it.
type screen struct{ m *Model }

func (s screen) Open(v views.View)  { s.m.start(s.m.stack.open(v)) }
func (s screen) Start(cmd tea.Cmd)  { s.m.start(cmd) }
func (s screen) Close(v views.View) { s.m.closeView(v) }
func (s screen) Jump(pane string)   { s.m.jump(pane) }
func (s screen) Copy(text string)   { s.m.options.Terminal.Copy(plain.Text(text)) }
func (s screen) Toast(text string)  { s.m.start(s.m.status.show(views.ToastMsg{Text: text})) }
func (s screen) Fail(err error)     { s.m.start(s.m.status.show(views.Failure(err))) }

// closeView closes a view and those above it.
func (m *Model) closeView(v views.View) {
	m.stack.close(v)
	m.endThemePreview()
}

// backToPanes closes every view and leaves the sidebar.
func (m *Model) backToPanes() {
	m.stack.closeAll()
	m.endThemePreview()
	m.sidebar.Leave()
}
