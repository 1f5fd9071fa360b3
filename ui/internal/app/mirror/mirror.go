// Package mirror shows a copy of one pane under a line with its state. The
// copy is an emulator of its own that is connected to nothing, so no key,
// reply or size can reach the pane.
package mirror

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/themes"
	"github.com/hailmux/hailmux/ui/internal/display"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// Host returns what a session needs to show screen and do nothing else.
func Host(screen *engine.Terminal) display.Host {
	return display.Host{
		Screen:    func(string) *engine.Terminal { return screen },
		Input:     func(string, engine.Input) error { return nil },
		Used:      func() {},
		SetColors: func(engine.Colors) {},
		Mouse:     func() bool { return false }, // the terminal's own selection works
		Focused:   func(string) {},
	}
}

// Model draws the state line. An api.Pane message updates it.
type Model struct {
	pane     api.Pane
	size     image.Point
	terminal themes.Terminal
	theme    func(themes.Terminal) *themes.Theme
	styles   *widget.Styles
}

// New returns a model that quits at Ctrl+C.
func New(pane api.Pane, theme func(themes.Terminal) *themes.Theme) *Model {
	return &Model{pane: pane, theme: theme}
}

// Init implements [display.Model].
func (*Model) Init() tea.Cmd { return nil }

// Update implements [display.Model].
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case api.Pane:
		m.pane = msg
	case tea.WindowSizeMsg:
		m.size = image.Pt(msg.Width, msg.Height)
	case tea.ColorProfileMsg:
		m.terminal.Profile = msg.Profile
		m.styles = widget.NewStyles(m.theme(m.terminal))
	case tea.BackgroundColorMsg:
		m.terminal.Light = !msg.IsDark()
		m.styles = widget.NewStyles(m.theme(m.terminal))
	case tea.KeyPressMsg:
		return tea.Quit
	}
	return nil
}

// Scene implements [display.Model].
func (m *Model) Scene() display.Scene {
	s := m.styles
	p := &m.pane
	state := chrome.ShownState(p)
	style, glyph := s.State(state)
	word := string(state)
	if p.StaleSince != nil {
		word = "unreachable"
	}
	left := s.Dots(style.Bold(true).Render(" "+glyph+" "+word), plain.Line(string(p.Agent)), chrome.Name(p))
	line := s.Spread(left, s.Muted.Render("view only; Ctrl+C leaves "), m.size.X)
	return display.Scene{
		Chrome:   []display.Layer{{Text: line}},
		Panes:    []display.Pane{{ID: p.ID, Area: image.Rectangle{image.Pt(0, 1), m.size}}},
		Keys:     p.ID,
		Reserved: func(key tea.KeyPressMsg) bool { return key.Keystroke() == "ctrl+c" },
		Title:    word + ": " + chrome.Name(p),
	}
}
