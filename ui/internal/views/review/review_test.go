package review

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
)

func twoFiles(t *testing.T) *rig {
	r := newRig(t)
	r.write("a.go", "@1", " one", "-two", "+zwei", "+drei", "@40", " forty", "-gone", " last")
	r.write("b.go", "@1", "+alpha", "+Zwei again")
	return r
}

func TestEachScopeAsksForItsChanges(t *testing.T) {
	r := twoFiles(t)
	r.turns = []api.ChangedTurn{{ID: "t1"}}
	r.open()
	got := []string{string(r.asked.Since)}
	for range 3 {
		r.Press("t")
		got = append(got, r.asked.Turn+string(r.asked.Since))
	}
	onBranch := agentPane
	onBranch.Work = &api.WorkStatus{Base: "main"}
	r.SetPanes(onBranch)
	r.click("4 Branch")
	if got = append(got, string(r.asked.Since)); !slices.Equal(got, []string{"auto", "t1", "review", "head", "base"}) {
		t.Errorf("asked for %q", got)
	}
}

func TestTurnsAreSteppedThroughAndSayWhatIsInDoubt(t *testing.T) {
	r := twoFiles(t)
	r.Context.Panes = append(r.Context.Panes, api.Pane{ID: "p2", Name: "retries"})
	r.turns = []api.ChangedTurn{{ID: "t1", Prompt: "First", Late: true}, {ID: "t4", Prompt: "Second", SharedWith: []string{"p2"}}}
	r.open()
	r.Press("<")
	r.Shows("turn 2 of 2 >  Second", "the edits of retries")
	r.click("<")
	r.Shows("turn 1 of 2 >  First", "A snapshot came late")

	r.Press("<", ">")
	r.turns = append(r.turns, api.ChangedTurn{ID: "t5", BroughtInCommits: true})
	r.Press("r")
	r.Shows("turn 2 of 3 >  Second")
	r.Press(">")
	r.Shows("This turn brought in other commits")
}

func TestAPaneThatSharedATurnIsNamedOnAnotherHostToo(t *testing.T) {
	r := twoFiles(t)
	r.Context.Panes = []api.Pane{{ID: "far:p1", Host: "far", Agent: "claude"}, {ID: "far:p2", Host: "far", Name: "retries"}}
	r.turns = []api.ChangedTurn{{ID: "t1", SharedWith: []string{"far:p2"}}}
	r.open()
	r.Press("<")
	r.Shows("the edits of retries")
}

func TestACommentOnARangeStaysInlineAndCanBeEditedAndDeleted(t *testing.T) {
	r := twoFiles(t)
	r.open()
	r.Press("v", "down", "down")
	r.comment("why")
	r.showsInOrder("+ drei", "┃ On lines 2-3", "┃ why")
	if got := r.comments[0]; !slices.Equal(got.Lines, r.patches["a.go"][2:5]) || got.Version != r.files[0].After.ID {
		t.Errorf("stored %+v", got)
	}
	r.Press("down")
	r.comment(" not")
	r.Shows("┃ why not", "S send 1 comment")
	r.Press("x", "y")
	r.called("save why", "save why not", "save ")
	r.showsInOrder("+ drei", "40")
}

func TestACommentIsStoredBeforeItIsSent(t *testing.T) {
	r := twoFiles(t)
	r.open()
	r.comment("a")
	r.Send(viewtest.Key("c"), viewtest.Key("b"), viewtest.Key("enter"), viewtest.Key("S"))
	r.called("save a", "save b", "send 2", "reviewed snap")
	if strings.Contains(r.Text(), "┃") {
		t.Errorf("a sent comment is still on show:\n%s", r.Text())
	}
}

func TestWritesRunInOrderWhicheverCommandStartsFirst(t *testing.T) {
	var w writes
	first := w.add(func() tea.Msg { return 1 })
	second := w.add(func() tea.Msg { return 2 })
	if got := []tea.Msg{second(), first()}; !slices.Equal(got, []tea.Msg{1, 2}) {
		t.Errorf("ran %v", got)
	}
}

func TestTheTextOfACommentOutlastsEscAndAFailure(t *testing.T) {
	r := twoFiles(t)
	r.open()
	r.Press("c", "h", "i", "esc", "down", "c")
	r.refusal = errors.New("the disk is full")
	r.Press("enter")
	r.Shows("comment on line 2 › hi")
	if r.Toasted != "the disk is full" {
		t.Errorf("said %q", r.Toasted)
	}
}

func TestACommentFollowsItsLinesAndIsNeverHidden(t *testing.T) {
	r := twoFiles(t)
	r.open()
	r.Press("v", "down")
	r.comment("why")

	r.write("a.go", "@7", "+new", " zwei", "+more")
	r.Press("r")
	r.showsInOrder("zwei", "┃ On line", "┃ why")
	r.cursorIsOn("zwei")

	r.write("a.go", "@1", "+other")
	r.Press("r", "g")
	r.showsInOrder("On line 2, not in this diff: two", "┃ why")

	r.files = r.files[1:]
	r.Press("r")
	r.Shows("This file has no changes in this scope", "┃ why")
}

func TestACommentStaysWithItsOwnOfTwoEqualLines(t *testing.T) {
	r := newRig(t)
	r.write("a.go", "@1", "+}", "+between", "+}", "+after")
	r.open()
	r.Press("down", "down")
	r.comment("this")
	r.showsInOrder("between", "+ }", "┃ this")
	r.write("a.go", "@1", "+}", "+x", "@90", "+y") // The same version, in a scope that lacks the line.
	r.open()
	r.Shows("On line 3, not in this diff")
}

func TestAShellTakesNoComment(t *testing.T) {
	r := twoFiles(t)
	r.Context.Panes = []api.Pane{{ID: "p1"}}
	r.open()
	r.Press("c")
	if r.Page.Cursor != nil || !strings.Contains(r.Toasted, "no agent") {
		t.Errorf("said %q", r.Toasted)
	}
}

func TestViewingEveryFileEndsTheReviewUnlessTheScopeLeavesSomeOut(t *testing.T) {
	r := twoFiles(t)
	r.open()
	r.Press("3", "space")
	r.Shows("✓ M a.go", "+ alpha")
	r.Press("space")
	r.called("viewed a.go true", "viewed b.go true")

	r.calls = nil
	r.Press("4")
	r.click("○ M a.go")
	r.Press("space", "space")
	r.called("viewed a.go true", "viewed b.go true", "reviewed snap", "viewed b.go false")
}

func TestAFileThatIsNotOnShowYetIsNotMarked(t *testing.T) {
	r := twoFiles(t)
	r.open()
	r.Send(viewtest.Key("space"), viewtest.Key("space"))
	r.called("viewed a.go true")
}

func TestARefreshKeepsTheFileThatWasJustSelected(t *testing.T) {
	r := twoFiles(t)
	r.open()
	r.Send(viewtest.Key("r"), viewtest.Key("tab"))
	r.Shows("+ alpha")
}

func TestASearchGoesThroughAllFilesAndRound(t *testing.T) {
	r := twoFiles(t)
	r.write("c.js", "@1", "+"+strings.Repeat("word ", 390)+"zwei.*")
	r.open()
	r.Type("/zwei")
	for _, step := range [][2]string{{"enter", "+ zwei"}, {"n", "Zwei again"}, {"n", "zwei.*"}, {"n", "+ zwei"}, {"N", "zwei.*"}} {
		r.Press(step[0])
		r.cursorIsOn(step[1])
	}
	r.Type("/Zwei")
	r.Press("enter", "n")
	r.cursorIsOn("Zwei again")
	r.Type("/a.*n")
	r.Press("enter")
	if r.Toasted != "No line of these changes has a.*n" {
		t.Errorf("said %q", r.Toasted)
	}
}

func TestTheHunkUnderTheCursorIsRevertedOnlyOnceAgreed(t *testing.T) {
	r := twoFiles(t)
	r.open()
	r.Press("U", "n", "]", "U")
	r.Shows("In a.go, at removed line 41", "- gone")
	r.Press("y")
	r.called("revert a.go v9 1")
	r.Press("]")
	r.cursorIsOn("+ alpha")
}

func TestAnUndoIsForcedOnlyAfterThePersonHasReadWhy(t *testing.T) {
	r := twoFiles(t)
	r.turns = []api.ChangedTurn{{ID: "t1", Late: true}, {ID: "t2"}}
	r.open()
	r.Press("u", "u", "y")
	conflict := api.FilesErrorf(api.CodeConflict, []string{"a.go"}, "use --force")
	r.refusal = conflict // The check has passed, but the undo meets it.
	r.Press("u", "y")
	r.Shows(`"a.go" changed since`, "Undo it anyway")
	r.Press("esc")

	api.CanUndo.Handle(&r.Mux, func(_ context.Context, params api.UndoParams) (api.Nothing, error) {
		if params.Force {
			return api.Nothing{}, nil
		}
		return api.Nothing{}, conflict
	})
	r.Press("u")
	r.Shows(`"a.go" changed since`, "Undo it anyway")
	r.Press("y", "enter")
	r.called("undo t2 force false")
	r.Press("u", "a", "<", "u")
	r.Shows("A snapshot came late", "Undo it anyway")
	r.Press("a")
	r.called("undo t2 force false", "undo t2 force true", "undo t1 force true")
}

func TestARevertThatWouldBeRefusedIsNotOffered(t *testing.T) {
	r := twoFiles(t)
	api.CanRevert.Handle(&r.Mux, func(context.Context, api.RevertParams) (api.Nothing, error) {
		return api.Nothing{}, api.Errorf(api.CodeRefused, "a turn is running")
	})
	r.open()
	r.Press("]", "U")
	r.Shows("a turn is running.", "Go back")
	r.Press("y", "enter")
	r.called()
}

func TestARefusedRedoCanBeForcedAndNamesNoFlag(t *testing.T) {
	r := twoFiles(t)
	r.open()
	r.refusal = api.FilesErrorf(api.CodeConflict, []string{"a.go"}, "use --force")
	r.Press("R")
	r.Shows(`Nothing was redone: "a.go" changed since`, "Redo it anyway")
	if strings.Contains(r.Text()+r.Toasted, "--force") {
		t.Errorf("it says %q under:\n%s", r.Toasted, r.Text())
	}
	r.Press("y")
	r.called("redo force true")
}

func TestAnUndoAndARedoOutlastTheirTerminal(t *testing.T) {
	r := twoFiles(t)
	r.turns = []api.ChangedTurn{{ID: "t1"}}
	life, detach := context.WithCancel(t.Context())
	r.Context.Life = life
	r.open()
	r.Press("u", "u")
	detach()
	r.Press("y", "R")
	r.called("undo t1 force false", "redo force false")
}

func TestNoGuessedKeyChangesAFileOrPromptsTheAgent(t *testing.T) {
	r := twoFiles(t)
	r.turns = []api.ChangedTurn{{ID: "t1"}}
	r.open()
	r.Press("1")
	// These are in the places of R, S, U and u. The key after them is in that of y.
	for _, keys := range [][]string{{"К"}, {"Ы"}, {"?", "К"}, {"?", "Ы"}, {"Г"}, {"г"}} {
		r.Press(keys...)
		r.Press("н")
		r.Shows("Cancel")
		r.Press("esc")
	}
	r.Press("К", "enter")
	r.called()
	r.Press("К", "up", "enter")
	r.called("redo force false")
}

func TestACommentThatIsBeingTypedOutlastsTheView(t *testing.T) {
	r := twoFiles(t)
	life, detach := context.WithCancel(t.Context())
	r.Context.Life = life
	view := New(r.Context, agentPane).(*review)
	r.Open(view)
	r.Press("c")
	r.Type("half a tho")
	saved := make(chan string)
	server := new(api.Mux)
	api.SaveComment.Handle(server, func(ctx context.Context, p api.CommentParams) ([]api.Comment, error) {
		saved <- fmt.Sprint(p.Comment.Text, " ", ctx.Err())
		return nil, nil
	})
	r.Context.Caller = server
	detach()
	view.Close()
	if got := <-saved; got != "half a tho <nil>" {
		t.Errorf("it saved %q", got)
	}
}

func TestTheReviewTellsOfAQuestionBehindIt(t *testing.T) {
	r := twoFiles(t)
	r.open()
	asking := agentPane
	asking.State = api.StateQuestion
	r.SetPanes(asking)
	if r.Press("p"); !strings.HasPrefix(r.Page.Note, "the agent asks") || r.Jumped != asking.ID {
		t.Errorf("it said %q, and went to %q", r.Page.Note, r.Jumped)
	}
}

func TestTheMouseSelectsCommentsAndReachesEveryKey(t *testing.T) {
	r := twoFiles(t)
	r.open()
	from := r.find("one")
	to := r.find("drei")
	r.Send(tea.MouseClickMsg(from), tea.MouseMotionMsg(to), tea.MouseReleaseMsg(to))
	r.click("drei")
	r.Shows("comment on lines 1-3")
	r.Press("x", "enter")
	r.click("S send")
	r.click("b.go")
	r.Press("?")
	r.click("mark the file as viewed")
	r.called("save x", "send 1", "reviewed snap", "viewed b.go true")
}

func TestEveryRowCanBeReachedAtAnyWidth(t *testing.T) {
	r := newRig(t)
	lines := []string{"@1"}
	for i := range 30 {
		lines = append(lines, "+"+strings.Repeat("word ", i*i%97)+fmt.Sprintf("end%d.", i))
	}
	r.write("a.txt", lines...)
	r.open()
	for _, r.Width = range []int{50, 180} {
		seen := ""
		for r.Press("g"); !strings.Contains(seen, "end29.") && len(seen) < 1<<20; r.Press("f") {
			seen += r.Text()
		}
		for i := range 30 {
			if !strings.Contains(seen, fmt.Sprintf("end%d.", i)) {
				t.Errorf("paging at %d columns passed over line %d", r.Width, i)
			}
		}
	}
}

func TestALongDiffShowsItsStartFirstAndAKeyMeanwhileCountsForAllOfIt(t *testing.T) {
	for _, keys := range []string{"G", "/ l a s t enter"} {
		r := twoFiles(t)
		r.write("b.go", slices.Concat([]string{"@1", "+first"}, slices.Repeat([]string{"+x"}, 2000), []string{"+the last"})...)
		view := New(r.Context, agentPane).(*review)
		r.Open(view)
		rest := view.route(view.route(viewtest.Key("tab"))())
		r.Send(tea.FocusMsg{})
		r.Shows("+ first")
		r.Press(strings.Fields(keys)...)
		r.Run(rest)
		r.cursorIsOn("the last")
	}
}

func TestTheEditorGetsTheLineAndAFileNameThatStaysText(t *testing.T) {
	const name = `-a $(touch x) "b" 'c'; *.go`
	r := newRig(t)
	r.write(name, "@40", " forty", "-gone", " last")
	var spec api.Spec
	answer(r, api.Open, func(asked api.Spec) api.Opened {
		spec = asked
		return api.Opened{Pane: api.Pane{ID: "p2"}}
	})
	r.open()
	r.Press("e")

	dir := t.TempDir()
	for program, want := range map[string]string{"vim": "-w|+41|/api/" + name + "|", "code": "-w|--goto|/api/" + name + ":41|"} {
		if err := os.WriteFile(filepath.Join(dir, program), []byte(`printf '%s|' "$@"`), 0o700); err != nil {
			t.Fatal(err)
		}
		editor := exec.CommandContext(t.Context(), spec.Command[0], spec.Command[1:]...)
		editor.Dir = dir
		editor.Env = []string{"PATH=" + dir, "EDITOR=" + program + " -w"}
		if got, err := editor.CombinedOutput(); string(got) != want || r.Jumped != "p2" {
			t.Errorf("%s got %q: %v", program, got, err)
		}
	}
}

func TestTheReviewFitsAnySize(t *testing.T) {
	text := strings.Repeat(viewtest.Hostile, 5)
	r := newRig(t)
	r.write(text+".go", "@"+text, "-"+text, "+"+text+"!", "@123456", "+"+text)
	r.write("empty")
	r.turns = []api.ChangedTurn{{ID: "t1", Prompt: api.NullString(text), Late: true, SharedWith: []string{text}}}
	r.comments = []api.Comment{
		{ID: "a", Path: text + ".go", Text: text, Lines: []api.PatchLine{{Kind: "+", Text: text + "?"}}},
		{ID: "b", Path: text, Text: text},
	}
	r.open()
	for _, key := range []string{"1", "g", "c", "esc", "G", "U", "n", "/", "e", "enter", "?", "esc", "tab", "tab"} {
		r.Press(key)
		r.FitsAnySize()
	}
	r.Mash()
}
