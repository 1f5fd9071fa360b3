// Package viewtest runs one view without a terminal. Commands run at once, so
// each step has had its whole effect when it returns.
package viewtest

import (
	"math/rand/v2"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/themes"
	"github.com/hailmux/hailmux/ui/internal/copies"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// Rig stands in for the main screen and the server.
type Rig struct {
	Context       *views.Context
	Mux           api.Mux // the test handles the calls that it expects
	Width, Height int
	Page          views.Page

	Jumped, Copied, Toasted string

	t       testing.TB
	view    views.View
	under   []views.View
	pending []tea.Cmd
}

// Styles returns those of the default theme.
func Styles() *widget.Styles {
	theme, _ := themes.Load("dark", nil, themes.Terminal{})
	return widget.NewStyles(theme)
}

// New returns a rig of 100 by 30 with these panes.
func New(t testing.TB, panes ...api.Pane) *Rig {
	r := &Rig{t: t, Width: 100, Height: 30}
	dir := t.TempDir()
	r.Context = &views.Context{
		Life:   t.Context(),
		Caller: &r.Mux,
		Dir:    dir,
		Env:    []string{"HOME=" + dir},
		Copies: new(copies.List),
		Screen: screen{r},
		Styles: Styles(),
		Config: config.Default(builtin.Agents()),
		Keymap: actions.Preset(actions.PresetHailmux),
		Panes:  panes,
	}
	return r
}

// Open shows a view.
func (r *Rig) Open(v views.View) {
	r.Context.Open(v)
	r.Page = v.Draw(r.Width, r.Height)
	r.settle()
}

// Send gives the view messages, and only then runs its commands.
func (r *Rig) Send(messages ...tea.Msg) {
	for _, msg := range messages {
		r.pending = append(r.pending, r.view.Update(msg))
		r.Page = r.view.Draw(r.Width, r.Height)
	}
	r.settle()
}

// Run runs a command that the test got from the view itself.
func (r *Rig) Run(command tea.Cmd) {
	r.pending = append(r.pending, command)
	r.settle()
}

func (r *Rig) settle() {
	for len(r.pending) > 0 {
		cmd := r.pending[0]
		r.pending = r.pending[1:]
		if cmd == nil {
			continue
		}
		switch msg := cmd().(type) {
		case nil:
		case views.ToastMsg:
			r.Toasted = msg.Text
		case tea.BatchMsg:
			r.pending = append(r.pending, msg...)
		default:
			r.Send(msg)
		}
	}
}

// Key returns the press of a key, named as bubbletea names it.
func Key(name string) tea.KeyPressMsg {
	if characters := []rune(name); len(characters) == 1 {
		return tea.KeyPressMsg{Code: characters[0], Text: name}
	}
	key, err := engine.ParseKey(strings.NewReplacer("ctrl+", "C-", "shift+", "S-", "alt+", "M-").Replace(name))
	if err != nil {
		panic(err)
	}
	return tea.KeyPressMsg(key)
}

// Press presses keys one after another.
func (r *Rig) Press(names ...string) {
	for _, name := range names {
		r.Send(Key(name))
	}
}

// Type types text.
func (r *Rig) Type(text string) { r.Press(strings.Split(text, "")...) }

// SetPanes changes the server's panes.
func (r *Rig) SetPanes(panes ...api.Pane) {
	r.Context.Panes = panes
	r.Send(views.PanesMsg{})
}

// Text returns the page without its styles.
func (r *Rig) Text() string { return ansi.Strip(strings.Join(r.Page.Lines, "\n")) }

// Shows fails the test unless the page holds every text.
func (r *Rig) Shows(texts ...string) {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.Text(), text) {
			r.t.Fatalf("%q is not on the page:\n%s", text, r.Text())
		}
	}
}

// Hostile is text that would break a frame or drive a terminal if it got through.
const Hostile = "宽字符 👩‍💻 ⚠️ \x1b[2J\x1b]0;title\a\r\tend\nnext \xff \u202e"

// FitsAnySize draws the view at sizes down to one cell, and fails the test if a
// line holds a control code or, at a usable size, is too wide.
func (r *Rig) FitsAnySize() {
	r.t.Helper()
	const usableWidth = 48
	for _, size := range [][2]int{{1, 1}, {3, 2}, {9, 5}, {20, 8}, {48, 21}, {78, 20}, {182, 42}} {
		page := r.view.Draw(size[0], size[1])
		for _, line := range page.Lines {
			tooWide := size[0] >= usableWidth && widget.Width(line) > size[0]
			if tooWide || holdsHostileCode(line) {
				r.t.Errorf("at %v: %q", size, line)
			}
		}
	}
	r.Page = r.view.Draw(r.Width, r.Height)
}

func holdsHostileCode(line string) bool {
	hasSequence := strings.Contains(line, "\x1b[2J") || strings.Contains(line, "\x1b]")
	return hasSequence || strings.ContainsAny(ansi.Strip(line), "\x1b\a\r\n\t\u202e")
}

// Mash sends a seeded run of keys, clicks, turns of the wheel and resizes, some
// before the results of the last have come. A view must outlast it.
func (r *Rig) Mash() {
	keys := strings.Fields("up down left right enter esc tab space backspace ctrl+t ctrl+u g G n N [ ] / ? a b v y r c e 1 2")
	random := rand.New(rand.NewPCG(1, 2))
	anyKey := func() tea.Msg { return Key(keys[random.IntN(len(keys))]) }
	for range 150 {
		r.Width = 1 + random.IntN(120)
		r.Height = 1 + random.IntN(30)
		// The wheel also turns a little outside the page.
		x := random.IntN(r.Width+4) - 2
		y := random.IntN(r.Height+4) - 2
		others := []tea.Msg{
			tea.MouseClickMsg{X: max(x, 0), Y: max(y, 0), Button: tea.MouseLeft},
			tea.PasteMsg{Content: Hostile},
			tea.MouseWheelMsg{X: x, Y: y, Button: tea.MouseWheelUp},
			tea.MouseWheelMsg{X: x, Y: y, Button: tea.MouseWheelDown},
		}
		r.Send(anyKey(), anyKey(), others[random.IntN(len(others))])
	}
	r.FitsAnySize()
}

type screen struct{ *Rig }

func (s screen) Open(v views.View) {
	s.under = append(s.under, s.view)
	s.view = v
	s.pending = append(s.pending, v.Init())
}

// Close goes back to the view beneath. The first view stays, for the test to look at.
func (s screen) Close(views.View) {
	if last := len(s.under) - 1; last > 0 {
		s.view = s.under[last]
		s.under = s.under[:last]
	}
}

func (s screen) Start(cmd tea.Cmd) { s.pending = append(s.pending, cmd) }
func (s screen) Jump(pane string)  { s.Jumped = pane }
func (s screen) Copy(text string)  { s.Copied = text }
func (s screen) Toast(text string) { s.Toasted = text }
func (s screen) Fail(err error)    { s.Toasted = err.Error() }
