package app

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

const (
	question = api.StateQuestion
	working  = api.StateWorking
	done     = api.StateDone
)

// TestMain fixes the property's seed; -rapid.seed=0 tries a fresh one.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

func TestEveryActionIsPerformedByExactlyOneFunction(t *testing.T) {
	r := newRig(t, 200, 50, idle(1)...)
	onScreen, onPane := r.screenActions(0), r.paneActions(r.ctx.Panes[0], 0)
	for _, action := range actions.All() {
		if (onScreen[action.ID] == nil) == (onPane[action.ID] == nil) {
			t.Errorf("%s needs one function", action.ID)
		}
	}
}

func TestTheSidebarFoldsBeforePanesGetNarrow(t *testing.T) {
	for _, c := range []struct{ cols, rows, panes, sidebar, shown int }{
		{200, 50, 4, 30, 4}, {200, 50, 6, 7, 6}, {120, 40, 1, 30, 1}, {120, 40, 2, 7, 2}, {80, 24, 2, 7, 1}, {50, 25, 2, 0, 1},
	} {
		r := newRig(t, c.cols, c.rows, idle(c.panes)...)
		if r.drawn.sidebar.W != c.sidebar || len(r.sizes) != c.shown {
			t.Errorf("%+v: the sidebar is %d wide and %d panes show", c, r.drawn.sidebar.W, len(r.sizes))
		}
	}
}

func TestATabTiledForALargerTerminalShowsOnePaneAtATime(t *testing.T) {
	r := newRig(t, 200, 50, idle(6)...)
	r.send(tea.WindowSizeMsg{Width: 80, Height: 24})
	r.do("o")
	if r.shows(t, "1 project1", "2/6"); len(r.sizes) != 1 {
		t.Errorf("%d panes show", len(r.sizes))
	}
	if r.send(tea.WindowSizeMsg{Width: 200, Height: 50}); len(r.sizes) != 6 {
		t.Errorf("back at full size, %d panes show", len(r.sizes))
	}
}

func TestAPhoneDoesNotRearrangeALargeTerminal(t *testing.T) {
	r := newRig(t, 200, 50, idle(2)...)
	before, room := r.sizes["p1"], r.server.Layout().Room
	r.change(func(s *server) {
		s.layout.Fit(layout.Room{Area: layout.Size{Cols: 50, Rows: 23}, Readable: room.Readable})
	})
	if r.sizes["p1"] != before {
		t.Errorf("a pane of %v became %v", before, r.sizes["p1"])
	}
	if r.press("k"); r.passed != 1 || r.server.Layout().Room != room {
		t.Errorf("after one key, %d reached the pane and new panes are placed for %v", r.passed, r.server.Layout().Room)
	}
}

func TestKeysAndTheMouseArrangeTheSharedLayout(t *testing.T) {
	r := newRig(t, 200, 50, idle(3)...)
	r.do("}")
	if got := fmt.Sprint(r.server.Layout().Panes()); got != "[p2 p1 p3]" {
		t.Errorf("after a swap the order is %s", got)
	}

	before := r.sizes["p2"].Cols
	r.do("shift+right")
	if got := r.sizes["p2"].Cols; got != before+resizeCols {
		t.Errorf("a pane of %d columns was resized to %d", before, got)
	}
	border := r.plan().tiles[1].X
	r.send(tea.MouseClickMsg{X: border, Y: 5, Button: tea.MouseLeft})
	r.send(tea.MouseMotionMsg{X: border - 20, Y: 5, Button: tea.MouseLeft})
	if got := r.plan().tiles[1].X; got != border-20 {
		t.Errorf("a border at %d was dragged to %d", border, got)
	}
	r.do("=")
	if got := r.sizes["p2"].Cols; got != before {
		t.Errorf("tiled again, the pane has %d columns", got)
	}

	r.do("m")
	r.press("enter")
	r.do(".")
	r.press("w", "e", "b", "enter")
	r.do("o")
	shared := r.server.Layout()
	if tab := shared.TabOf("p1"); len(tab.Panes()) != 1 || tab.Name != "web" || shared.Focus != "p2" {
		t.Errorf("the moved pane is in %+v, and new terminals start on %s", tab, shared.Focus)
	}
}

func TestNextWaitingTakesQuestionsFirstAndTheOldestFirst(t *testing.T) {
	r := newRig(t, 200, 50, agents(working, done, question, question)...)
	for _, want := range []string{"p3", "p4", "p2", "p3"} {
		r.do("a")
		r.isOn(t, want)
	}
}

func TestNextWaitingGoesOnToWhatIsStuckButNotToWhatWasRead(t *testing.T) {
	panes := agents(working, done, api.StateError)
	panes[1].Inbox[0].Unread = false
	panes[2].Inbox[0].Unread = false
	r := newRig(t, 200, 50, panes...)
	r.do("a", "a")
	r.isOn(t, "p3")
	r.remove("p3")
	r.do("a")
	r.shows(t, "Nothing new. ^Q i has 1 finished.")
}

func TestAReturnIsSummedUpAndOneKeyIsOfferedForInterruptedTurns(t *testing.T) {
	panes := agents(working, done, api.StateSuspended)
	panes[2].CutOff = true
	panes[2].Unfinished = true
	panes[2].Inbox = inbox.Of(&panes[2])
	r := newRig(t, 80, 24, panes...)
	r.shows(t, "1 turn interrupted: ^Q I continues all")
	r.change(func(s *server) { s.absence = inbox.Absence{From: time.Now().Add(-time.Hour), To: time.Now()} })
	r.shows(t, "Away 60 min: 1 interrupted, 1 finished. ^Q i opens the inbox.")
}

func TestJumpingToAQuestionZoomsOnlyACrampedPane(t *testing.T) {
	r := newRig(t, 200, 50, agents(working, working, working, question)...)
	r.do("a")
	r.hides(t, "zoom ━")
	r.do("left")
	r.send(tea.WindowSizeMsg{Width: 100, Height: 30})
	r.do("a")
	r.shows(t, "zoom ━")
	if size := r.sizes["p4"]; size.Cols < 60 || size.Rows < 20 {
		t.Errorf("the zoomed pane is %v", size)
	}
}

func TestFocusStaysWhenPanesOpenOrAsk(t *testing.T) {
	r := newRig(t, 200, 50, idle(1)...)
	r.change(func(s *server) {
		s.panes = agents(working, question)
		s.layout.Add("p2", layout.Placement{})
	})
	r.isOn(t, "p1")
	r.shows(t, "? question", "Run npm test?", "1 question")
}

func TestKeysMeantForAClosedPaneDoNotReachAnAgent(t *testing.T) {
	r := newRig(t, 200, 50, agents(working, question)...)
	r.remove("p1")
	r.keys.guardUntil = r.keys.guardUntil.Add(time.Hour) // however slow this machine is
	r.send(clockTicked{})
	r.press("enter")
	if r.shows(t, "Input dropped"); r.passed != 0 {
		t.Error("Enter reached the dialog")
	}
	r.do("a")
	if r.press("enter"); r.passed != 1 {
		t.Error("Enter was dropped after a deliberate jump")
	}
}

func TestTypingGoesOnAfterClosingAPaneOneself(t *testing.T) {
	r := newRig(t, 200, 50, idle(2)...)
	r.do("x")
	r.remove("p1")
	if r.press("a"); r.passed != 1 {
		t.Error("the key was dropped")
	}
}

func TestOnlyAVisibleClockKeepsATimer(t *testing.T) {
	for state, ticks := range map[api.State]bool{api.StateIdle: false, done: true, api.StateError: true, working: true, question: true} {
		r := newRig(t, 200, 50, agents(api.StateIdle, state)...)
		r.drawn.tickDue = time.Time{}
		if got := r.Update(clockTicked{}) != nil; got != ticks {
			t.Errorf("with a pane that is %s, a timer runs: %v", state, got)
		}
		if r.send(tea.WindowSizeMsg{Width: 50, Height: 25}); !r.drawn.changesAt.IsZero() {
			t.Errorf("a hidden pane that is %s keeps the clock going", state)
		}
	}
}

func TestAPaneIsNotWatchedUnderAViewOrInABlurredWindow(t *testing.T) {
	r := newRig(t, 200, 50, idle(1)...)
	var got []string
	for _, act := range []func(){
		func() { r.do("?") }, func() { r.press("esc") }, func() { r.send(tea.BlurMsg{}) }, func() { r.send(tea.FocusMsg{}) },
	} {
		act()
		got = append(got, r.watched)
	}
	if want := []string{"", "p1", "", "p1"}; !slices.Equal(got, want) {
		t.Errorf("watched %q, want %q", got, want)
	}
}

func TestTheSidebarSurveysTwentyAgents(t *testing.T) {
	panes := idle(20)
	panes[18].State = question
	r := newRig(t, 120, 24, panes...)
	r.do("w")
	r.shows(t, "project1", "more ?")
	r.press("left")
	r.shows(t, "▸ project1")
	r.write("quest")
	r.shows(t, "task-19")
	r.hides(t, "task-18")
	r.press("enter")
	r.isOn(t, "p19")
}

func TestMarksAndALostHostAreSpeltOut(t *testing.T) {
	panes := agents(working, api.StateIdle, question, api.StateExited)
	since, added, removed, code := time.Now(), 42, 7, 137
	panes[0].Quiet, panes[0].Queued = true, 2
	panes[1].CutOff, panes[1].Queued, panes[1].HeldBy, panes[1].Added, panes[1].Removed = true, 1, api.HeldByDraft, &added, &removed
	panes[2].StaleSince, panes[2].Host = &since, "lab"
	panes[3].ExitCode = &code
	r := newRig(t, 200, 50, panes...)
	r.shows(t, "quiet · 2 queued", "interrupted by restart", "1 prompt waiting on draft", "+42 -7", "lab:project1", "offline since", "exited 137", "enter resume")
	r.hides(t, "question")
}

func TestAPreviewedThemeGoesWithItsPicker(t *testing.T) {
	r := newRig(t, 120, 40, idle(1)...)
	worn := r.ctx.Styles.Theme.Palette
	r.do("t")
	r.write("gruv")
	if r.ctx.Styles.Theme.Palette == worn {
		t.Error("there is no preview")
	}
	r.press("esc")
	if r.ctx.Styles.Theme.Palette != worn {
		t.Error("the preview stayed")
	}
}

func TestTheSidebarNamesAFileFromItsPanesFolder(t *testing.T) {
	panes := agents(question, working)
	panes[0].Cwd, panes[1].Cwd = "/a/long/way/down/to/api", "/a/long/way/down/to/api"
	panes[0].Question = &api.Question{Kind: api.KindPermission, Tool: "Write", Text: panes[0].Cwd + "/login.go"}
	panes[1].Tool = "Edit: /a/long/way/down/to/api/up.go"
	newRig(t, 200, 50, panes...).shows(t, "Write login.go?", "Edit up.go")
}

func TestAnEightyColumnTerminalSaysHowToLeave(t *testing.T) {
	r := newRig(t, 80, 24, agents(question, done)...)
	r.shows(t, "d detach")
	for _, key := range []string{"n", "i", "h", "g", "w", "s", "?"} {
		r.do(key)
		r.shows(t, "esc ")
	}
}

// Whatever is pressed, at whatever size and with whatever names, the panes
// and the sidebar cover the screen, each program is told its frame's inside,
// and no text leaves its box.
func TestNothingBreaksTheScreen(t *testing.T) {
	keys := []string{"left", "right", "up", "down", "shift+left", "shift+down", "o", ";", "z", "{", "}", "=", "b", "tab", "2", "m", "w", "?", "space", ",", "s", "q", "i", "a", "R"}
	texts := []string{"plain", "日本語のとても長い名前を持つペインです", "👩‍👩‍👧‍👦 ⚠️ é", "\x1b[2J\x1b]0;x\a\r\n\tb\u202e", "\xff\x9b31m", strings.Repeat("long ", 200)}
	rapid.Check(t, func(rt *rapid.T) {
		number := func(low, high int) int { return rapid.IntRange(low, high).Draw(rt, "n") }
		panes := agents(rapid.SliceOfN(rapid.SampledFrom(api.States()), 1, 7).Draw(rt, "states")...)
		for i := range panes {
			text := rapid.SampledFrom(texts).Draw(rt, "text")
			word := api.NullString(text)
			p := &panes[i]
			p.Name, p.Project, p.Title, p.Tool, p.LastMessage, p.Branch, p.Model = text, text, word, word, word, word, word
			p.Parent = api.NullString(fmt.Sprint("p", number(0, 7)))
			p.Subagents = slices.Repeat([]api.Subagent{{Name: text, Kind: api.SubagentAgent, Tool: word}}, number(0, 6))
			if number(0, 2) == 0 {
				p.Agent = ""
				p.Activity = &api.Activity{Command: word, Attention: word, Running: true, Failed: number(0, 1) == 0, Ports: []int{1, 2, 3}}
			}
		}
		r := newRig(t, 200, 50, panes...)
		for range 8 {
			switch x, y := number(0, r.size.Cols), number(1, r.size.Rows); number(0, 5) {
			case 0:
				r.send(tea.WindowSizeMsg{Width: number(1, 320), Height: number(1, 90)})
			case 1:
				r.send(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft})
				r.send(tea.MouseMotionMsg{X: number(0, 320), Y: number(0, 90), Button: tea.MouseLeft})
			case 2:
				r.press("enter")
			default:
				r.do(rapid.SampledFrom(keys).Draw(rt, "key"))
			}
			checkScene(rt, r)
		}
	})
}

func checkScene(t *rapid.T, r *rig) {
	scene := r.Scene()
	if r.tooSmall() {
		if scene.Keys != "" || len(r.sizes) > 0 {
			t.Fatalf("a pane that cannot be seen has the keys or a size")
		}
		return
	}
	covered := r.plan().sidebar.W * (r.size.Rows - barRows)
	for _, pane := range scene.Panes {
		covered += (pane.Area.Dx() + 2) * (pane.Area.Dy() + 2)
		if want := (layout.Size{Cols: pane.Area.Dx(), Rows: pane.Area.Dy()}); r.sizes[pane.ID] != want || pane.Area.Empty() {
			t.Fatalf("%s shows in %v and was told %v", pane.ID, want, r.sizes[pane.ID])
		}
	}
	if covered != r.size.Cols*(r.size.Rows-barRows) {
		t.Fatalf("%d cells of %v are covered", covered, r.size)
	}
	for _, layer := range slices.Concat(scene.Chrome, scene.Overlays) {
		lines := strings.Split(layer.Text, "\n")
		for _, line := range lines {
			if width := widget.Width(line); width != widget.Width(lines[0]) || layer.X+width > r.size.Cols || layer.Y+len(lines) > r.size.Rows {
				t.Fatalf("a layer at %d,%d is ragged or off the screen of %v:\n%s", layer.X, layer.Y, r.size, ansi.Strip(layer.Text))
			}
			if strings.Contains(line, "\x1b[2J") || strings.Contains(line, "\x1b]0") || strings.ContainsAny(line, "\a\r\t\u202e") {
				t.Fatalf("a control code got through: %q", line)
			}
		}
	}
}

// BenchmarkViewsWithFiftyPanes times opening each view and one key in it, each
// up to the finished scene. A frame is 16 ms.
func BenchmarkViewsWithFiftyPanes(b *testing.B) {
	panes := agents(slices.Repeat([]api.State{question, working, done, working, api.StateIdle}, 10)...)
	for _, id := range []actions.ID{
		actions.New, actions.Inbox, actions.History, actions.Changes, actions.Read, actions.Commands,
		actions.Help, actions.Theme, actions.Browse, actions.Prompt, actions.Queue, actions.Close,
	} {
		r := newRig(b, 200, 50, panes...)
		b.Run(string(id)+"/open", func(b *testing.B) {
			for b.Loop() {
				r.do(r.ctx.Keymap.Key(id))
			}
		})
		b.Run(string(id)+"/key", func(b *testing.B) {
			r.do(r.ctx.Keymap.Key(id))
			for i := 0; b.Loop(); i++ {
				r.press([]string{"down", "e", "ctrl+u", "up"}[i%4])
			}
		})
	}
	b.Run("state change", func(b *testing.B) {
		r := newRig(b, 200, 50, panes...)
		for i := 0; b.Loop(); i++ {
			r.change(func(s *server) { s.panes[1].State = []api.State{done, working}[i%2] })
		}
	})
}
