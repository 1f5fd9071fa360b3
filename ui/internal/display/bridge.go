package display

import (
	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/engine"
)

// delivery is a message whose sender waits until it has taken effect.
type delivery struct {
	msg  tea.Msg // nil only asks for a new scene
	done chan struct{}
}

// bridge is the bubbletea model around a [Model]: it shows each scene. Only
// the program's goroutine uses it.
type bridge struct {
	session *Session
	model   Model
	started chan struct{} // closed once there is a scene

	passTo  string
	current string
	copying string           // the pane that the model knows to be in copy mode
	blurred bool             // the terminal's window
	focused *engine.Terminal // the screen that was told it has the focus
}

func (b *bridge) Init() tea.Cmd {
	defer close(b.started)
	s := b.session
	return tea.Batch(
		b.model.Init(),
		b.model.Update(tea.ColorProfileMsg{Profile: s.compositor.painter.profile}),
		b.handle(s.size))
}

func (b *bridge) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case delivery:
		defer close(msg.done)
		return b, b.handle(msg.msg)
	case tea.WindowSizeMsg, tea.ColorProfileMsg, tea.EnvMsg:
		return b, nil // bubbletea's own, which know nothing of the terminal
	}
	return b, b.handle(msg)
}

func (b *bridge) View() tea.View { return tea.View{} }

func (b *bridge) handle(msg tea.Msg) (cmd tea.Cmd) {
	s := b.session
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		s.compositor.resize(msg.Width, msg.Height)
	case tea.FocusMsg:
		b.blurred = false
	case tea.BlurMsg:
		b.blurred = true
	}
	if b.passTo = ""; msg != nil {
		cmd = b.model.Update(msg)
	}
	if key, ok := msg.(tea.KeyPressMsg); ok && b.passTo != "" {
		if err := s.host.Input(b.passTo, engine.Key(key)); err != nil {
			cmd = tea.Batch(cmd, b.model.Update(DroppedMsg{b.passTo, err}))
		}
	}
	b.show()
	return tea.Batch(cmd, b.reportCopyMode())
}

func (b *bridge) show() {
	s, scene := b.session, b.model.Scene()
	screens := make(map[string]*engine.Terminal, len(scene.Panes))
	for _, pane := range scene.Panes {
		screens[pane.ID] = s.host.Screen(pane.ID)
	}
	s.compositor.show(scene, screens, s.host.Mouse())
	if scene.Current != b.current {
		b.current = scene.Current
		s.host.Focused(b.current)
	}
	if b.blurred {
		b.focus(nil)
	} else {
		b.focus(screens[b.current])
	}
}

// focus sends the reports that a move of the focus to screen calls for.
func (b *bridge) focus(screen *engine.Terminal) {
	if screen == b.focused {
		return
	}
	// A program that has ended needs no report.
	if b.focused != nil {
		_ = b.focused.Input(engine.Focus(false))
	}
	if b.focused = screen; screen != nil {
		_ = screen.Input(engine.Focus(true))
	}
}

// reportCopyMode tells the model when the current pane's copy mode has changed.
func (b *bridge) reportCopyMode() tea.Cmd {
	c, copying := b.session.compositor, ""
	c.locked(func() {
		if v := c.ports[b.current]; v != nil && v.mode.HasKeys() {
			copying = b.current
		}
	})
	if copying == b.copying {
		return nil
	}
	msg := CopyModeMsg{Pane: b.copying}
	if b.copying == "" {
		msg = CopyModeMsg{Pane: copying, Active: true}
	} else {
		copying = ""
	}
	b.copying = copying
	return b.handle(msg)
}
