package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/testkit"
)

// perform presses the keys of actions, so that changing a default breaks no story.
func perform(term *testkit.Terminal, ids ...actions.ID) {
	tmuxName := strings.NewReplacer("shift+", "S-", "left", "Left", "right", "Right", "up", "Up", "down", "Down", "space", "Space", "tab", "Tab")
	for _, id := range ids {
		term.Press(testkit.Prefix, tmuxName.Replace(actions.Preset(actions.PresetHailmux).Key(id)))
	}
}

// awaitFocus waits until the heavy border is the named pane's.
func awaitFocus(term *testkit.Terminal, name string) {
	term.Until(name+" has the focus", func(screen string) bool {
		_, title, _ := strings.Cut(screen, "┏")
		title, _, _ = strings.Cut(title, "┓")
		return strings.Contains(title, " "+name+" ")
	})
}

// awaitSize waits until a shell pane has that size, and its program agrees.
func awaitSize(h *testkit.Home, pane string, cols, rows int) {
	h.AwaitPane(pane, fmt.Sprintf("be %dx%d", cols, rows), func(p api.Pane) bool { return p.Cols == cols && p.Rows == rows })
	h.Run("keys", pane, "--literal", "clear; stty size\r")
	h.AwaitText(pane, fmt.Sprint(rows, " ", cols))
}

func TestFramesFollowTheirAgentsAndOneKeyFindsTheQuestion(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	for _, name := range []string{"slow", "quick", "asking"} {
		h.Open("claude", "--name", name)
	}
	term := h.AttachIn(testkit.Window{Cols: 200, Rows: 50})
	h.Run("send", "slow", "[slow 600]")
	h.Run("send", "quick", "[say all pass]")
	h.Run("send", "asking", "[run echo hi]")
	term.Await("◐ working ·", "✓ done ·", "? question ·", "Run echo hi?", `"all pass"`)
	colours := map[engine.Color]bool{}
	for _, title := range []string{"◐ working ·", "✓ done ·", "? question ·"} {
		x, y := term.Find(title)
		colours[term.Style(x-2, y).Fg] = true
	}
	if len(colours) != 3 {
		t.Errorf("three states have %d frame colours", len(colours))
	}
	awaitFocus(term, "slow")

	perform(term, actions.NextWaiting)
	awaitFocus(term, "asking")
	h.AwaitPane("asking", "be seen", func(p api.Pane) bool { return !p.Unseen })
	h.Run("answer", "asking", "allow")
	term.Await("2 done")

	perform(term, actions.FocusUp, actions.CopyAnswer)
	h.Eventually("the answer is copied", func() bool { return slices.Contains(term.Heard(engine.EventClipboard), "all pass") })

	perform(term, actions.FocusLeft, actions.Close)
	term.Await("Close slow?", "still working")
	term.Press("y")
	term.AwaitGone("◐")
	perform(term, actions.Reopen)
	awaitFocus(term, "slow")
}

func TestArrangingPanesByKeys(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	first := h.Open("--name", "first")
	term := h.AttachIn(testkit.Window{Cols: 190, Rows: 42})
	perform(term, actions.SplitRight)
	term.Type("echo typed $((6*7))\r")
	perform(term, actions.Rename)
	term.Type("second\r")
	h.AwaitText("second", "typed 42")
	awaitSize(h, first, 78, 38)

	perform(term, actions.ResizeLeft, actions.ResizeLeft)
	awaitSize(h, first, 70, 38)
	perform(term, actions.SwapPrevious)
	awaitSize(h, first, 86, 38)
	perform(term, actions.Zoom)
	awaitSize(h, "second", 158, 38)

	perform(term, actions.MoveToTab)
	term.Type("new\r")
	perform(term, actions.RenameTab)
	term.Type("scratch\r")
	term.Await("2 scratch")
	perform(term, actions.Commands)
	term.Type("first\r")
	awaitFocus(term, "first")

	perform(term, actions.FocusLast)
	term.Detach()
	term = h.Attach()
	term.Await("2 scratch")
	awaitFocus(term, "second")
}

func TestArrangingPanesByMouse(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Open("--name", "left")
	h.Open("--name", "right")
	term := h.AttachIn(testkit.Window{Cols: 190, Rows: 42})
	awaitFocus(term, "left")
	term.Click(150, 20)
	awaitFocus(term, "right")
	term.Drag(109, 20, 89, 22)
	awaitSize(h, "left", 58, 38)

	term.Click(term.Find("○ right  "))
	awaitFocus(term, "right")
	term.Click(term.Find("project    "))
	term.Await("▸ project")

	term.Click(term.Find("space commands"))
	term.Type("new tab")
	term.Await("› new tab")
	term.Click(term.Find("open a shell in a new tab"))
	term.Click(term.Find("1 project"))
	awaitFocus(term, "right")
	term.Click(term.Find("? help"))
	term.Await("go to the next waiting pane")
}

func TestEachTerminalHasItsOwnFocusAndPanesFitTheOneInUse(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Open("--name", "one")
	large := h.AttachIn(testkit.Window{Cols: 130, Rows: 40})
	awaitSize(h, "one", 98, 36)
	small := h.AttachIn(testkit.Window{Cols: 50, Rows: 25})
	awaitSize(h, "one", 48, 21)
	large.Press("Enter")
	awaitSize(h, "one", 98, 36)

	perform(small, actions.NewTab, actions.Rename)
	small.Type("two\r")
	awaitFocus(small, "two")
	large.Await("2 project/shell")
	awaitFocus(large, "one")

	small.Resize(1, 1)
	small.Resize(18, 5)
	small.Await("Too small")
	small.Resize(50, 25)
	awaitFocus(small, "two")
}

func TestOnePromptGoesToSeveralAgentsAndAQueueCanBeEmptied(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	a, b := h.Open("claude", "--name", "a"), h.Open("codex", "--name", "b")
	term := h.Attach()
	perform(term, actions.Prompt)
	term.Press("C-t")
	term.Type("[slow 600]\r")
	h.Await(a, api.StateWorking)
	h.Await(b, api.StateWorking)

	h.Run("send", a, "then tidy up")
	term.Await("1 queued")
	perform(term, actions.Queue)
	term.Await("Queue of a", "then tidy up")
	term.Press("x")
	term.Await("1 prompt would never be sent")
	term.Press("y")
	term.Await("Nothing is queued")
	h.AwaitPane(a, "have an empty queue", func(p api.Pane) bool { return p.Queued == 0 })
}

func TestClosingNamesWhatAWorktreeWouldLose(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Pane(h.Open("claude", "--name", "fix", "--worktree", "fix-login"))
	notes := h.Write(pane.Cwd+"/notes.txt", "unsaved")
	term := h.Attach()
	perform(term, actions.Close)
	term.Await("would be lost", "notes.txt")
	term.Press("r")
	term.Await("Really remove")
	term.Press("Enter") // Cancel is under the cursor
	term.AwaitGone("Really remove")
	if h.Read(notes) == "" {
		t.Fatal("the file went without a confirmation")
	}

	perform(term, actions.Close)
	term.Await("would be lost")
	term.Press("r", "y")
	term.Await("No panes are open")
	h.Eventually("the worktree is gone", func() bool { _, err := os.Stat(pane.Cwd); return os.IsNotExist(err) })
}

func TestEnterResumesAnAgentThatExited(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	h.Run("send", pane, "[say hello]", "--wait")
	session := h.Pane(pane).SessionID
	term := h.Attach()
	term.Type("/exit\r")
	term.Await("exited", "enter resume")
	term.Press("Enter")
	h.AwaitPane(pane, "hold its session again", func(p api.Pane) bool { return p.State == api.StateIdle && p.SessionID == session })
}

func TestTheConfigReloadsAndAMistakeKeepsTheLastGoodOne(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Open()
	term := h.Attach()
	h.Configure("[keys]\nprefix = [\"ctrl+g\"]\n")
	term.Await("Config reloaded")
	h.Configure("thme = \"dark\"\n")
	term.Await("thme", "theme")
	term.Press("C-g")
	term.Await("^G then")
	term.Press("Escape")
	term.Await("config has a mistake")

	h.Configure("")
	term.Await("Config reloaded")
	perform(term, actions.Theme)
	term.Type("gruv\r")
	h.Eventually("the theme is saved", func() bool { return strings.Contains(h.Read(h.Dirs.ConfigFile()), "gruvbox") })
}

func TestAThemeShowsAsItsFileIsSaved(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	save := func(accent string) { h.Write(h.Dirs.Config+"/themes/mine.toml", "[dark]\naccent = "+accent) }
	save("100")
	h.Configure(`theme = "mine"`)
	h.Open()
	term := h.Attach()
	brand := func() engine.Color { return term.Style(term.Find("hailmux")).Fg }
	term.Await("n new")
	first := brand()

	save("200")
	h.Eventually("the colour changes", func() bool { return brand() != first })
	second := brand()
	save("'pink'")
	term.Await("pink")
	if brand() != second {
		t.Error("a mistake lost the last good colours")
	}
	save("100")
	h.Eventually("the colour is back", func() bool { return brand() == first })
}

func TestOnlyAPaneThatNobodyWatchesNotifies(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("[notify]\ncommand = 'cat >> \"$HOME/alerts\"'\n")
	h.Open("claude", "--name", "watched")
	h.Open("claude", "--name", "other")
	alerts := func(count int) (titles []string) {
		h.Eventually(fmt.Sprint(count, " alerts are written"), func() bool { return strings.Count(h.Read("~/alerts"), "\n") >= count })
		for line := range strings.Lines(h.Read("~/alerts")) {
			var alert struct{ Name, State string }
			if err := json.Unmarshal([]byte(line), &alert); err != nil {
				t.Fatal(err)
			}
			titles = append(titles, alert.Name+" "+alert.State)
		}
		return titles
	}

	term := h.Attach()
	awaitFocus(term, "watched")
	h.Run("send", "watched", "[say one]", "--wait")
	h.Run("send", "other", "[run make]")
	h.Eventually("the terminal is notified", func() bool { return len(term.Heard(engine.EventNotification)) > 0 })
	h.Eventually("the title has the counts", func() bool { return term.Engine.Title() == "1 question · 1 done · hailmux" })
	alerts(1)
	term.Detach()
	if got := term.Heard(engine.EventNotification); len(got) != 1 || !strings.Contains(got[0], "other asks: Bash: make") {
		t.Errorf("the terminal heard %q", got)
	}

	h.Run("send", "watched", "[say two]", "--wait")
	if got, want := alerts(2), []string{"other question", "watched done"}; !slices.Equal(got, want) {
		t.Errorf("the command got %q, want %q", got, want)
	}
}

func TestClosingAsksBeforeItEndsAProgramOrADraft(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		open                 []string
		typed, shown, reason string
	}{
		"in front":          {nil, "sh -c 'echo st''arted; exec sleep 600'\r", "started", "It is still running s"},
		"in the background": {nil, "sleep 600 & sleep 0.2; echo st''arted\r", "started", "It is still running sleep"},
		"for its shell":     {nil, "exec sh -c 'echo st''arted; read line'\r", "started", "It is still running sh"},
		"a command":         {[]string{"--", "cat"}, "text", "text", "It is still running cat"},
		"a draft":           {[]string{"claude"}, "half a thought", "half a thought", "have not sent"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testkit.New(t)
			h.Open(c.open...)
			term := h.Attach()
			term.Type(c.typed)
			term.Await(c.shown)
			perform(term, actions.Close)
			term.Await(c.reason)
			term.Press("y")
			term.Await("No panes are open")
		})
	}
}

func TestAShellThatWaitsClosesAtOnce(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Open()
	term := h.Attach()
	term.Type("echo re''ady\r")
	term.Await("ready")
	perform(term, actions.Close)
	term.Await("No panes are open")
}
