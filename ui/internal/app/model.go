// Package app is the main screen: the model that one terminal runs.
//
// The model (model.go) only routes messages to its parts:
//
//	seat.go     this terminal's focus, tab and zoom
//	plan.go     where the sidebar and the tiles go
//	stack.go    the open views
//	keys.go     the prefix, and the guard against stray keys
//	mouse.go    clicks and drags
//	perform.go  what each action does
//	status.go   the bottom line and its toasts
//	scene.go    all of that as a picture
//	server.go   news from the server, and calls to it
package app

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/notify"
	"github.com/hailmux/hailmux/themes"
	"github.com/hailmux/hailmux/ui/internal/display"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/history"
	"github.com/hailmux/hailmux/ui/internal/views/launcher"
	"github.com/hailmux/hailmux/ui/internal/views/sidebar"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// Panes is what the main screen needs of panes.Manager.
type Panes interface {
	Panes() []api.Pane
	Watch(changed func()) (stop func())
	Screen(id string) *engine.Terminal
	Layout() layout.Layout
	Arrange(change func(*layout.Layout))
	Looking(id string) bool
	Warnings() []string
}

// Viewer hears which panes a terminal shows, and which the person is looking at.
type Viewer interface {
	Show(sizes map[string]layout.Size, focused string)
}

// Options is what a model is made from.
type Options struct {
	Terminal display.Terminal
	Panes    Panes
	Viewer   Viewer
	Caller   api.Caller
	Config   *config.Live
	Env      []string // the client's
	Dir      string   // the client's
	Pane     string   // to start on; it may be gone
	View     string   // "history" to start in that view
}

// Model is one terminal's interface.
type Model struct {
	options Options
	ctx     *views.Context
	news    news

	size   layout.Size
	look   themes.Terminal
	theme  string // the name on show, which a preview may have changed
	away   bool   // the terminal's window has lost the focus
	seat   seat
	keys   keys
	drag   *layout.Divider
	views  stack
	side   *sidebar.Sidebar
	fold   fold
	status status
	drawn  drawn

	commands []tea.Cmd // started during this Update
}

// New returns a model that lives until life ends.
func New(life context.Context, o Options) *Model {
	m := &Model{options: o}
	m.ctx = &views.Context{Life: life, Caller: o.Caller, Dir: o.Dir, Env: o.Env, Screen: screen{m}}
	m.side = sidebar.New(m.ctx)
	m.news = subscribe(life, o)
	m.configure()
	m.refresh()
	m.seat.focus(m.seat.desk.Focus)
	m.publishSeat()
	m.keys.release()
	if _, exists := m.ctx.Pane(o.Pane); exists {
		m.jump(o.Pane)
	}
	switch {
	case o.View == "history":
		m.ctx.Open(history.New(m.ctx))
	case len(m.ctx.Panes) == 0:
		m.ctx.Open(launcher.New(m.ctx))
		m.views.unasked = true
	}
	return m
}

// Init starts listening to the server.
func (m *Model) Init() tea.Cmd {
	m.start(m.news.next)
	return m.started()
}

// Update takes one message, and prepares the scene that follows from it.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	m.route(msg)
	m.compose()
	return m.started()
}

// Scene returns the picture as of the last Update.
func (m *Model) Scene() display.Scene { return m.drawn.scene }

func (m *Model) route(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		m.press(msg)
	case tea.PasteMsg:
		m.paste(msg)
	case tea.MouseMsg:
		m.point(msg)
	case display.PaneClickMsg:
		m.focus(msg.Pane)
	case tea.WindowSizeMsg:
		m.size = layout.Size{Cols: msg.Width, Rows: msg.Height}
		m.claimDesk()
		m.refresh()
	case tea.FocusMsg:
		m.away = false
	case tea.BlurMsg:
		m.away = true
	case tea.ColorProfileMsg:
		m.look.Profile = msg.Profile
		m.wear(m.theme)
	case tea.BackgroundColorMsg:
		m.look.Light = !msg.IsDark()
		m.wear(m.theme)

	case panesChanged:
		m.refresh()
		m.start(m.views.broadcast(views.PanesMsg{}), m.news.next)
	case configChanged:
		m.configure()
		m.claimDesk()
		m.start(m.news.next)
	case notify.Alert:
		m.options.Terminal.Emit(msg.Sequence(m.ctx.Config.Notify, m.ctx.Getenv))
		m.start(m.news.next)
	case clockTicked: // only the picture changes

	case views.JumpMsg:
		m.jump(msg.Pane)
	default:
		cmd, mine := m.status.update(msg)
		if !mine {
			cmd = m.views.broadcast(msg)
		}
		m.start(cmd)
	}
}

func (m *Model) start(commands ...tea.Cmd) { m.commands = append(m.commands, commands...) }

func (m *Model) started() tea.Cmd {
	commands := m.commands
	m.commands = nil
	return tea.Batch(commands...)
}

// configure takes the current config, and says once what is wrong with its file.
func (m *Model) configure() {
	old, cfg := m.ctx.Config, m.options.Config.Get()
	m.ctx.Config, m.ctx.Keymap = cfg, actions.Bind(cfg.Keys.Bind)
	m.look.ASCII = cfg.ASCII
	if old == nil || old.Sidebar != cfg.Sidebar {
		m.fold = foldAsConfigured
	}
	m.wear(cfg.Theme)
	if err := m.options.Config.Err(); err != nil {
		m.ctx.Fail(err)
	} else if old != nil {
		m.ctx.Toast("Config reloaded")
	}
}

// wear switches to a theme. One that is being edited keeps its last good colours.
func (m *Model) wear(name string) {
	theme, err := themes.Load(name, config.ThemeDir(m.options.Config.Path()), m.look)
	if err == nil || name != m.theme {
		m.theme, m.ctx.Styles = name, widget.NewStyles(theme)
	}
	if err != nil {
		m.ctx.Fail(err)
	}
}

// trouble is what stays on the bottom line until it is mended.
func (m *Model) trouble() string {
	switch {
	case m.options.Config.Err() != nil:
		return "config has a mistake: hailmux config check"
	case len(m.status.warnings) > 0:
		return widget.Count(len(m.status.warnings), "warning") + ": hailmux server status"
	}
	return ""
}

// screen is the model as views may use it.
type screen struct{ m *Model }

func (s screen) Open(v views.View)  { s.m.start(s.m.views.open(v)) }
func (s screen) Close(v views.View) { s.m.closeViews(v) }
func (s screen) Jump(pane string)   { s.m.jump(pane) }
func (s screen) Copy(text string)   { s.m.options.Terminal.Copy(text) }
func (s screen) Toast(text string)  { s.m.start(s.m.status.show(views.ToastMsg{Text: text})) }
func (s screen) Fail(err error)     { s.m.start(s.m.status.show(views.Failure(err))) }

// closeViews closes a view and those above it, or all for nil. However the
// theme picker goes, its preview goes with it.
func (m *Model) closeViews(from views.View) {
	m.views.close(from)
	if saved := m.options.Config.Get().Theme; m.theme != saved {
		m.wear(saved)
	}
}
