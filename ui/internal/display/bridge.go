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

	passTo  string           // the pane that gets the key being handled
	pasted  string           // what it gets in place of that key
	current string           // the last Scene.Current
	copying string           // the pane that the model knows to be in copy mode
	blurred bool             // the terminal's window has lost the focus
	focused *engine.Terminal // the screen that was told it has the focus
}

func (b *bridge) Init() tea.Cmd {
	defer close(b.started)
	s := b.session
	first := b.model.Init()
	coloured := b.model.Update(tea.ColorProfileMsg{Profile: s.compositor.painter.profile})
	sized := b.handle(s.size)
	return tea.Batch(first, coloured, sized)
}

func (b *bridge) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case delivery:
		defer close(msg.done)
		return b, b.handle(msg.msg)
	case tea.WindowSizeMsg, tea.ColorProfileMsg, tea.EnvMsg:
		// These are bubbletea's own, and it knows nothing of the terminal.
		return b, nil
	}
	return b, b.handle(msg)
}

func (b *bridge) View() tea.View { return tea.View{} }

func (b *bridge) handle(msg tea.Msg) (cmd tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		b.session.compositor.resize(msg.Width, msg.Height)
	case tea.FocusMsg:
		b.blurred = false
	case tea.BlurMsg:
		b.blurred = true
	}
	if msg != nil {
		cmd = b.update(msg)
	}
	b.show()
	return tea.Batch(cmd, b.reportCopyMode())
}

// update gives the model a message, and then gives a pane what the model passed on.
func (b *bridge) update(msg tea.Msg) tea.Cmd {
	b.passTo = ""
	b.pasted = ""
	cmd := b.model.Update(msg)
	var in engine.Input
	switch key, isKey := msg.(tea.KeyPressMsg); {
	case b.pasted != "":
		in = engine.Paste(b.pasted)
	case isKey && b.passTo != "":
		in = engine.Key(key)
	default:
		return cmd
	}
	if err := b.session.host.Input(b.passTo, in); err != nil {
		return tea.Batch(cmd, b.model.Update(DroppedMsg{Pane: b.passTo, Err: err}))
	}
	return cmd
}

func (b *bridge) show() {
	s := b.session
	scene := b.model.Scene()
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
		b.reportFocus(nil)
	} else {
		b.reportFocus(screens[b.current])
	}
	// This comes last, so that held keys find their pane on show and focused.
	s.queue.follow(scene)
}

// reportFocus sends the reports that a move of the focus to screen calls for.
func (b *bridge) reportFocus(screen *engine.Terminal) {
	if screen == b.focused {
		return
	}
	// A program that has ended needs no report.
	if b.focused != nil {
		_ = b.focused.Input(engine.Focus(false))
	}
	b.focused = screen
	if screen != nil {
		_ = screen.Input(engine.Focus(true))
	}
}

// reportCopyMode tells the model when the current pane's copy mode has changed.
func (b *bridge) reportCopyMode() tea.Cmd {
	copying := ""
	if b.session.compositor.inCopyMode(b.current) {
		copying = b.current
	}
	if copying == b.copying {
		return nil
	}
	if left := b.copying; left != "" {
		// Handling this reports again, in case another pane is in copy mode now.
		b.copying = ""
		return b.handle(CopyModeMsg{Pane: left})
	}
	b.copying = copying
	return b.handle(CopyModeMsg{Pane: copying, Active: true})
}
