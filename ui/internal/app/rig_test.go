package app

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/layout"
)

// A rig is a model between a fake server and a fake terminal. It runs no
// commands, so it tests what holds at once; test/e2e has the rest.
type rig struct {
	*Model
	panes   []api.Pane
	desk    layout.Layout
	sizes   map[string]layout.Size
	watched string
	passed  int // keys that reached a pane
}

func (r *rig) Panes() []api.Pane                   { return slices.Clone(r.panes) }
func (r *rig) Watch(func()) func()                 { return func() {} }
func (r *rig) Screen(string) *engine.Terminal      { return nil }
func (r *rig) Layout() layout.Layout               { return r.desk.Clone() }
func (r *rig) Arrange(change func(*layout.Layout)) { change(&r.desk) }
func (r *rig) Looking(id string) bool              { return id == r.watched }
func (r *rig) Warnings() []string                  { return nil }
func (r *rig) Pass(string)                         { r.passed++ }
func (r *rig) Copy(string)                         {}
func (r *rig) Emit(string)                         {}
func (r *rig) CopyMode(string, bool)               {}
func (r *rig) Redraw()                             {}
func (r *rig) Suspend()                            {}

func (r *rig) Show(sizes map[string]layout.Size, focused string) { r.sizes, r.watched = sizes, focused }

func newRig(t testing.TB, cols, rows int, panes ...api.Pane) *rig {
	r := &rig{panes: panes}
	for _, pane := range panes {
		r.desk.Add(pane.ID, layout.Placement{})
	}
	home := t.TempDir()
	t.Setenv("HAILMUX_HOME", home)
	r.Model = New(t.Context(), Options{
		Terminal: r, Panes: r, Viewer: r, Caller: quietServer(), Dir: home, Env: []string{"HOME=" + home},
		Config: config.Open(filepath.Join(home, "config.toml"), builtin.Agents()),
	})
	r.Update(tea.WindowSizeMsg{Width: cols, Height: rows})
	return r
}

// agents makes panes p1, p2... in the given states, four to a project. Each
// entered its state a minute after the one before.
func agents(states ...api.State) []api.Pane {
	panes := make([]api.Pane, len(states))
	for i, state := range states {
		panes[i] = api.Pane{
			ID: fmt.Sprint("p", i+1), Name: fmt.Sprint("task-", i+1), Agent: "agent", State: state, Unseen: state.WantsAttention(),
			Since: time.Now().Add(time.Duration(i-len(states)) * time.Minute), Project: fmt.Sprint("/src/project", i/4+1), Branch: "main",
			SessionID: "s", Tool: "Edit upload.go", LastMessage: "All pass.",
		}
		if state == api.StateQuestion {
			panes[i].Question = &api.Question{ID: "q1", Kind: api.KindPermission, Tool: "Bash", Text: "npm test"}
		}
	}
	return panes
}

func idle(n int) []api.Pane { return agents(slices.Repeat([]api.State{api.StateIdle}, n)...) }

// change alters the server's panes and tells the model.
func (r *rig) change(alter func()) tea.Cmd {
	alter()
	return r.Update(panesChanged{})
}

func (r *rig) remove(id string) {
	r.change(func() {
		r.panes = slices.DeleteFunc(r.panes, func(p api.Pane) bool { return p.ID == id })
		r.desk.Remove(id)
	})
}

// press routes keys as the display does.
func (r *rig) press(names ...string) {
	for _, name := range names {
		if key, scene := keyNamed(name), r.Scene(); scene.Keys == "" || scene.Reserved(key) {
			r.Update(key)
		} else {
			r.passed++
		}
	}
}

// do presses each key after the prefix.
func (r *rig) do(names ...string) {
	for _, name := range names {
		r.press("ctrl+q", name)
	}
}

func (r *rig) write(text string) { r.press(strings.Split(text, "")...) }

func keyNamed(name string) (key tea.KeyPressMsg) {
	for prefix, mod := range map[string]tea.KeyMod{"ctrl+": tea.ModCtrl, "shift+": tea.ModShift} {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			key.Mod, name = mod, rest
		}
	}
	for _, code := range []rune{tea.KeyUp, tea.KeyDown, tea.KeyLeft, tea.KeyRight, tea.KeyEnter, tea.KeyEscape, tea.KeyTab, tea.KeySpace} {
		if (tea.Key{Code: code}).String() == name {
			key.Code = code
			return key
		}
	}
	if key.Code = []rune(name)[0]; key.Mod == 0 {
		key.Text = name
	}
	return key
}

// screen lays the scene's layers over each other.
func (r *rig) screen() uv.ScreenBuffer {
	buffer, scene := uv.NewScreenBuffer(r.size.Cols, r.size.Rows), r.Scene()
	for _, layer := range slices.Concat(scene.Chrome, scene.Overlays) {
		for y, line := range strings.Split(layer.Text, "\n") {
			text := uv.NewStyledString(line)
			text.Draw(buffer, uv.Rect(layer.X, layer.Y+y, text.Bounds().Dx(), 1))
		}
	}
	return buffer
}

func (r *rig) text() string { return r.screen().String() }

func (r *rig) shows(t testing.TB, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.text(), text) {
			t.Fatalf("%q is not on the screen:\n%s", text, r.text())
		}
	}
}

func (r *rig) hides(t testing.TB, text string) {
	t.Helper()
	if strings.Contains(r.text(), text) {
		t.Fatalf("%q is on the screen:\n%s", text, r.text())
	}
}

func (r *rig) isOn(t testing.TB, pane string) {
	t.Helper()
	if got := r.Scene().Current; got != pane {
		t.Fatalf("the focus is on %q, want %q:\n%s", got, pane, r.text())
	}
}

// quietServer has an event feed on which nothing happens, and no other call.
func quietServer() api.Caller {
	mux := new(api.Mux)
	api.Events.Handle(mux, func(ctx context.Context, _ api.EventsParams, _ func(api.Event) error) error {
		<-ctx.Done()
		return nil
	})
	return mux
}
