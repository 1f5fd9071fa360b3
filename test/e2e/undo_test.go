package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// runInTurn has an agent run a shell command, and waits for the turn's end.
func runInTurn(h *testkit.Home, pane, command string) {
	h.Run("send", pane, "[run "+command+"]")
	finishTurn(h, pane)
}

func finishTurn(h *testkit.Home, pane string) {
	h.Await(pane, api.StateQuestion)
	h.Run("answer", pane, "allow")
	h.Run("result", pane, "--wait", "--on-question", "wait")
}

func expectChanges(t *testing.T, h *testkit.Home, want string, args ...string) api.Changes {
	t.Helper()
	var changes api.Changes
	h.JSON(&changes, append([]string{"changes", "--json"}, args...)...)
	var got []string
	for _, file := range changes.Files {
		got = append(got, file.Status+" "+file.Path)
	}
	if strings.Join(got, ", ") != want {
		t.Fatalf("changes %v: got %q, want %q", args, got, want)
	}
	return changes
}

func TestATurnIsListedUndoneAndRedoneAcrossACrashAndItsAgentIsToldOnce(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Write("mine", "1\n")
	pane := h.Open("claude")
	runInTurn(h, pane, "seq 9 > a; git add a; git commit -qm a")
	h.Write("between", "1\n")
	h.Run("send", pane, "[run echo 10 >> a; echo new > b]")
	h.Await(pane, api.StateQuestion)
	h.Fails(1, "a turn is running", "undo", pane)
	h.CrashServer()
	finishTurn(h, pane)
	h.Write("a", "0\n"+h.Read("a"))

	expectChanges(t, h, "A a", pane, "--turn", "t1")
	if turn := expectChanges(t, h, "M a, A b", pane, "--turn", "last").Turn; turn.Late || turn.Running || turn.Prompt == "" {
		t.Fatalf("got %+v", turn)
	}
	expectChanges(t, h, "A a, A b, A between", pane)
	expectChanges(t, h, "M a, ? b, ? between, ? mine", pane, "--since", "head")
	if patch := h.Run("changes", pane, "--since", "head", "--patch"); !strings.Contains(patch, "+10\n") || !strings.Contains(patch, "+new\n") {
		t.Fatalf("got %s", patch)
	}

	h.Run("undo", pane)
	h.CrashServer()
	expectChanges(t, h, "M a, ? between, ? mine", pane, "--since", "head")
	for _, isTold := range []bool{true, false} {
		if answer := h.Run("send", pane, "go on", "--wait"); strings.Contains(answer, `"a", "b"`) != isTold {
			t.Fatalf("the agent heard %q", answer)
		}
	}
	h.Fails(1, "cannot be merged", "undo", pane)
	h.Run("redo", pane)
	h.Fails(1, "nothing to redo", "redo", pane)
	if got := h.Read("a") + h.Read("b"); got != "0\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\nnew\n" {
		t.Fatalf("got %q", got)
	}
}

func TestTurnsThatOverlapInOneCheckoutSaySo(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	first := h.Open("claude")
	second := h.Open("codex")
	h.Run("send", first, "[run echo 1 > a]")
	h.Await(first, api.StateQuestion)
	runInTurn(h, second, "echo 2 > b")
	finishTurn(h, first)
	if turn := expectChanges(t, h, "A b", second, "--turn", "last").Turn; !slices.Equal(turn.SharedWith, []string{first}) {
		t.Fatalf("got %+v", turn)
	}
	h.Fails(1, "beside a turn of pane "+second, "undo", first)
	h.Run("undo", first, "--force")
	expectChanges(t, h, "", first)
}

func TestMarksLapseAndCommentsGoTogetherOrAreErased(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	runInTurn(h, pane, "seq 3 > a; seq 4 5 > b")
	changes := expectChanges(t, h, "A a, A b", pane, "--since", "review")
	for _, file := range changes.Files {
		mustCall(t, h, api.Viewed, api.ViewedParams{Pane: pane, File: file, Viewed: true})
	}
	h.Write("b", "6\n")
	mustCall(t, h, api.Reviewed, api.ReviewedParams{Pane: pane, Snapshot: changes.Snapshot})
	// A caller may name a file by its path alone.
	lines := mustCall(t, h, api.PaneDiff, api.DiffParams{Pane: pane, File: api.ChangedFile{Path: "a"}}).Lines
	comment := func(c api.Comment) []api.Comment {
		return mustCall(t, h, api.SaveComment, api.CommentParams{Pane: pane, Comment: c})
	}
	draft := comment(api.Comment{Path: "a", Lines: lines[2:], Text: "draft"})[0]
	comment(api.Comment{Path: "b", Text: "and this?"})
	comment(api.Comment{ID: draft.ID, Text: "why?"})
	h.CrashServer()

	expectChanges(t, h, "M b", pane, "--since", "review")
	if files := expectChanges(t, h, "A a, A b", pane).Files; !files[0].Viewed || files[1].Viewed {
		t.Fatalf("got %+v", files)
	}
	mustCall(t, h, api.SendComments, api.PaneRef{Pane: pane})
	answer := strings.Join(strings.Fields(h.Run("result", pane, "--wait")), " ")
	if !strings.Contains(answer, "a:2-3 > +2 > +3 why? b and this?") {
		t.Fatalf("the agent heard %q", answer)
	}
	if left := comment(api.Comment{Path: "a", Text: "a secret remark"}); len(left) != 1 {
		t.Fatalf("got %+v", left)
	}
	h.Run("history", "forget", string(h.Pane(pane).SessionID))
	if found, _ := exec.Command("grep", "-rlE", "secret remark|seq 3", h.Dirs.State+"/comments", h.Dirs.State+"/snapshots").Output(); len(found) > 0 {
		t.Fatalf("text is left in %s", found)
	}
	comment(api.Comment{Path: "a", Text: "another"})
	h.Run("close", pane)
	if left, _ := os.ReadDir(filepath.Join(h.Dirs.State, "comments")); len(left) > 0 {
		t.Fatalf("got %v", left)
	}
}
