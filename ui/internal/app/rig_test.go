package app

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/ui/internal/display/copymode"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
)

// A rig is a model between a fake server and a fake terminal. Of the model's
// commands it takes only the results of the main screen's calls, so it tests
// what holds once those are done; test/e2e has the rest.
type rig struct {
	*Model
	server  *server
	sizes   map[string]layout.Size
	watched string
	sentTo  *api.FocusParams
	usedAt  time.Time
	passed  int // keys that reached a pane
	pasted  []string
	copied  string
	style   copymode.Style // of the last copy mode
}

func (r *rig) Pass(string) { r.passed++ }
func (r *rig) DropHeld()   {}
func (r *rig) Emit(string) {}
func (r *rig) Redraw()     {}
func (r *rig) Suspend()    {}

func (r *rig) Copy(text string) { r.copied = text }

func (r *rig) Paste(pane, text string) { r.pasted = append(r.pasted, pane+": "+text) }

func (r *rig) CopyMode(_ string, style copymode.Style, _ copymode.Opening) { r.style = style }

func (r *rig) Show(sizes map[string]layout.Size, focused string) {
	r.sizes = sizes
	r.watched = focused
}

func (r *rig) UsedAt() time.Time { return r.usedAt }

func (r *rig) SentTo() *api.FocusParams {
	to := r.sentTo
	r.sentTo = nil
	return to
}

func newRig(t testing.TB, cols, rows int, panes ...api.Pane) *rig {
	r := &rig{server: newServer(panes)}
	r.Model = New(t.Context(), r.server.options(t, r, r))
	r.send(tea.WindowSizeMsg{Width: cols, Height: rows})
	return r
}

// send gives the model a message, and then the results of the calls that follow from it.
func (r *rig) send(msg tea.Msg) {
	lastBefore := r.calls.last
	cmd := r.Update(msg)
	if r.calls.last == lastBefore {
		return
	}
	results := make(chan callEnded, 8)
	go runCommand(cmd, results)
	<-r.calls.last
	for done := false; !done; done = !r.calls.holdsInput() {
		r.send(<-results)
	}
}

func runCommand(cmd tea.Cmd, results chan<- callEnded) {
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		for _, cmd := range msg {
			go runCommand(cmd, results)
		}
	case callEnded:
		results <- msg
	}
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
		panes[i].Inbox = inbox.Of(&panes[i])
	}
	return panes
}

func idle(n int) []api.Pane { return agents(slices.Repeat([]api.State{api.StateIdle}, n)...) }

// change alters the server's panes or layout and tells the model.
func (r *rig) change(alter func(*server)) {
	r.server.change(alter)
	r.send(panesChanged{})
}

func (r *rig) remove(id string) {
	r.change(func(s *server) {
		s.panes = slices.DeleteFunc(s.panes, func(p api.Pane) bool { return p.ID == id })
		s.layout.Remove(id)
	})
}

// press routes keys as the display does.
func (r *rig) press(names ...string) {
	for _, name := range names {
		key := viewtest.Key(name)
		if scene := r.Scene(); scene.Keys == "" || scene.Reserved(key) {
			r.send(key)
		} else {
			r.passed++
		}
	}
}

// do presses each key after the prefix.
func (r *rig) do(names ...string) {
	for _, name := range names {
		r.press(r.ctx.Config.Keys.Prefix[0], name)
	}
}

func (r *rig) write(text string) { r.press(strings.Split(text, "")...) }

// screen lays the scene's layers over each other.
func (r *rig) screen() uv.ScreenBuffer {
	buffer := uv.NewScreenBuffer(r.size.Cols, r.size.Rows)
	scene := r.Scene()
	for _, layer := range slices.Concat(scene.Chrome, scene.PopupFrame, scene.Overlays) {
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

// configure saves a config, and tells the model.
func (r *rig) configure(t testing.TB, text string) {
	t.Helper()
	live := r.options.Config
	if err := os.WriteFile(live.Path(), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if live.Reload(); live.Err() != nil {
		t.Fatal(live.Err())
	}
	r.send(configChanged{})
}
