package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

const lastWeek = 7 * 24 * time.Hour

func TestAWordFromLastWeekResumesItsSession(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	session := h.Past("codex", lastWeek, "plan the uploads", "mind the walrus")
	h.Past("claude", time.Hour, "fix the login")
	term := h.Attach("history")
	term.Await("plan the uploads", "fix the login")

	term.Type("walr\r")
	pane := awaitPanes(h, 1)[0].ID
	h.AwaitPane(pane, "continue the session", func(p api.Pane) bool { return string(p.SessionID) == session })
	term.AwaitGone("History")

	term.Press(testkit.Prefix, "h")
	term.Type("walrus")
	term.Await("go to pane")
	term.Type(" nothing")
	term.Await("No session matches")
}

func TestTheHistoryIsReadExportedAndArchivedByMouseAndKeys(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	var prompts []string
	for i := range 100 {
		prompts = append(prompts, fmt.Sprintf("step %d of the plan", i))
	}
	h.Past("claude", lastWeek, prompts...)
	h.Past("codex", time.Hour, "fix the login")
	term := h.Attach("history")
	term.Await("fix the login")

	term.Click(term.Find("step 0 of"))
	term.Click(term.Find("echo: step 99"))
	term.Await("unfold")
	x, y := term.Find("echo: step 99")
	term.Scroll(x, y, -30)
	term.Await("step 80 of")
	term.Type("?\"step 7 of\"\r")
	term.Await("echo: step 7 of")
	term.Press("g")
	term.Await("echo: step 0 of")
	term.Press("q", "C-s")
	term.Await("Saved")
	if !strings.Contains(h.Read("session-step-0-of-the-plan.md"), "step 99") {
		t.Error("the export lacks the last prompt")
	}

	term.Press("C-x")
	term.AwaitGone("step 0 of")
	term.Press("C-t")
	term.Await("step 0 of")
}

func TestASessionWhoseFolderIsGoneAsksForAnother(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Past("claude", lastWeek, "fix the login")
	if err := os.Rename(h.Project, h.Path("~/moved")); err != nil {
		t.Fatal(err)
	}
	h.Project = h.Path("~/moved")
	term := h.Attach("history")
	term.Await("fix the login")
	term.Press("Enter")
	term.Await("is gone")
	term.Press("Enter")
	if pane := awaitPanes(h, 1)[0]; pane.Cwd != h.Project {
		t.Errorf("resumed in %s", pane.Cwd)
	}
}

func TestTheReaderIsTheScrollbackOfALiveAgent(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	h.Run("send", pane, "[say **first** words]", "--wait")
	term := h.Attach()
	term.Press(testkit.Prefix, "[")
	term.Await("• first words")

	h.Run("send", pane, "[say **later** words]", "--wait")
	term.Await("• later words")
	term.Press("y")
	h.Eventually("the answer is copied", func() bool { return slices.Contains(term.Heard(engine.EventClipboard), "**later** words") })
}

func TestTheSessionsOfARemovedWorktreeStayWithTheirProject(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Past("codex", lastWeek, "plan the uploads")
	pane := h.Open("claude", "--worktree", "fix-login")
	h.Run("send", pane, "mind the walrus", "--wait")
	h.Run("close", pane, "--remove-worktree")
	h.Attach("history").Await("plan the uploads", "mind the walrus", "tab all projects", "1 of 2")
}
