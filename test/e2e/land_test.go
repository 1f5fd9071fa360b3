package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// openWithCommit opens an agent in a worktree whose branch has added a file, and returns the pane and its folder.
func openWithCommit(h *testkit.Home, name, file string) (pane, dir string) {
	pane = h.Open("claude", "--name", name, "--worktree", name)
	dir = h.Pane(pane).Cwd
	h.Write(dir+"/"+file, name+"\n")
	h.Run("commit", pane, "-m", "Add "+file)
	return pane, dir
}

// waitsForGo is a script that says when it has begun, and ends when the test lets it.
const waitsForGo = "echo yes > ~/began; until test -f ~/go; do sleep 0.05; done"

func awaitBeginning(h *testkit.Home) {
	h.Eventually("the script has begun", func() bool { return h.Read("~/began") != "" })
}

func TestNothingLandsUnderATurn(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane, _ := openWithCommit(h, "work", "new")
	inMain := h.Open("claude", "--name", "lead")

	h.Run("send", pane, "[wait 600]")
	h.Await(pane, api.StateWorking)
	h.Fails(1, `"busy"`, "commit", pane, "-m", "m", "--json")
	for _, command := range []string{"sync", "merge", "pr"} {
		h.Fails(1, "work is in the middle of a turn", command, pane)
	}
	h.Run("interrupt", pane)

	h.Run("send", inMain, "[wait 600]")
	h.Await(inMain, api.StateWorking)
	h.Fails(1, "lead is in the middle of a turn", "merge", pane)
	if h.Read("new") != "" {
		t.Fatal("the main checkout changed under a turn")
	}
}

func TestAPromptWaitsForAMergeAndKeepsItsPane(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane, _ := openWithCommit(h, "work", "new")
	trustCheck(h, waitsForGo)
	merged := h.Start(h.Command("merge", pane, "--close"))
	awaitBeginning(h)
	h.Run("send", pane, "[say afterwards]")
	h.AwaitPane(pane, "be held", func(p api.Pane) bool { return p.HeldBy == api.HeldByLanding })
	h.Write("~/go", "")
	if got := merged(); got.Code != 1 || !strings.Contains(got.Stderr, "prompts queued") || h.Read("new") != "work\n" {
		t.Errorf("the merge gave %+v", got)
	}
	h.AwaitPane(pane, "answer", func(p api.Pane) bool { return p.LastMessage == "afterwards" })
}

func TestMergesAtOnceAreEachCheckedWithThoseBefore(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	first, _ := openWithCommit(h, "first", "one")
	second, _ := openWithCommit(h, "second", "two")
	trustCheck(h, "! { test -f one && test -f two; }")
	a := h.Start(h.Command("merge", first))
	b := h.Start(h.Command("merge", second))
	if codes := a().Code + b().Code; codes != 1 || (h.Read("one") == "") == (h.Read("two") == "") {
		t.Errorf("%d merges failed, and main has %q and %q", codes, h.Read("one"), h.Read("two"))
	}
}

func TestACrashInAHookLeavesNothingHalfMerged(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane, dir := openWithCommit(h, "work", "new")
	h.Write("other", "main\n")
	h.Git("add", "-A")
	h.Git("commit", "-qm", "Add other")
	before := h.Git("for-each-ref")
	h.Write(".git/hooks/pre-merge-commit", "#!/bin/sh\n"+waitsForGo+"; echo no; exit 1\n")
	merged := h.Start(h.Command("merge", pane))
	awaitBeginning(h)
	if h.Read(dir+"/other") == "" {
		t.Fatal("the hook runs before the files are merged")
	}
	h.CrashServer()
	merged()
	h.Write("~/go", "")
	h.Eventually("the merge is taken back", func() bool {
		return h.Git("-C", dir, "--no-optional-locks", "status", "--porcelain") == ""
	})
	if after := h.Git("for-each-ref"); after != before {
		t.Errorf("the refs were\n%s\nand are\n%s", before, after)
	}
	h.Write(".git/hooks/pre-merge-commit", "#!/bin/sh\n")
	h.Run("merge", pane)
}

func TestLandingFromTheDialog(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane, dir := openWithCommit(h, "work", "new")
	h.Write(dir+"/more", "not committed\n")
	setCheck(h, "test -f more")
	term := h.Attach()
	term.Await("work")
	term.Press("C-q", "M")
	term.Await("Land work into main", "1 commit, 1 file not committed", "no conflicts", "[x] after a merge, close the pane")
	term.Press("Escape")
	term.AwaitGone("Land work")
	term.Press("C-q", "g")
	term.Await("m land")
	term.Press("m")
	term.Await("no conflicts")
	term.Click(term.Find("Squash into one commit"))
	term.Await("Trust this project's command?", "test -f more")
	term.Click(term.Find("Trust it and run it"))
	term.Await("Merged work into main. The worktree is removed.")
	if got := h.Git("show", "--format=%s", "--name-only"); got != "Add new\n\nmore\nnew" || len(h.Panes()) != 0 {
		t.Errorf("main has %q, and %s is one of %d panes", got, pane, len(h.Panes()))
	}
}

func TestAnAgentLandsOrDiscardsWorkOnlyIfTheConfigAllows(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	_, dir := openWithCommit(h, "work", "new")
	h.Write(dir+"/left", "not committed\n")
	lead := h.Open("claude", "--worktree", "lead")
	commands := []string{
		"commit work -m m", "sync work", "merge work -m m --no-check", "pr work -m m", "undo work --force", "redo work",
		"close work --remove-worktree --force", "worktree remove work --force",
	}
	h.Write("~/try", "hailmux "+strings.Join(commands, "\nhailmux ")+"\ntrue\n")
	runInTurn(h, lead, "sh ~/try 2> ~/said")
	if said := h.Read("~/said"); strings.Count(said, "an agent may not") != len(commands) || h.Read("new") != "" || h.Read(dir+"/left") == "" {
		t.Fatalf("the agent saw %q", said)
	}

	shell := h.Open()
	h.Run("keys", shell, "hailmux merge work -m m", "Enter")
	h.AwaitText(shell, "Merged work into")

	h.Configure("agents_may_answer = true")
	h.Write(dir+"/later", "by the lead\n")
	h.Eventually("the config is taken up", func() bool {
		runInTurn(h, lead, "hailmux merge work -m m; true")
		return h.Read("later") != ""
	})
}

func TestWorkOnAnotherHostIsUndoneAndLandedThere(t *testing.T) {
	t.Parallel()
	near, far := testkit.NewLinked(t)
	pane := near.Open("claude", "--host", "far", "--cwd", "project", "--name", "work", "--worktree", "work")
	dir := near.Pane(pane).Cwd
	runInTurn(near, pane, "echo work > new")
	far.Write(dir+"/new", "mine\n")
	near.Fails(1, `"files":["new"]`, "undo", pane, "--json")

	hook := far.Write(".git/hooks/pre-commit", "#!/bin/sh\nseq 2000; echo the last line; exit 1\n")
	near.Fails(1, "\n2000\nthe last line\nhailmux: far: the pre-commit hook failed; --ask", "commit", "far:work", "-m", "m")
	far.Write(hook, "#!/bin/sh\n")

	near.Write("~/try", "hailmux merge far:work -m m\ntrue\n")
	runInTurn(near, near.Open("claude"), "sh ~/try 2> ~/said")
	if said := near.Read("~/said"); !strings.Contains(said, "far: an agent may not") {
		t.Errorf("an agent here saw %q", said)
	}

	setCheck(far, "test -f new")
	near.Fails(1, `"untrusted"`, "merge", pane, "-m", "Add new", "--json")
	near.Run("trust", "--host", "far", far.Project)
	far.Write("other", "meanwhile\n")
	far.Git("add", "other")
	far.Git("commit", "-qm", "Add other")
	var merged api.Merged
	near.JSON(&merged, "merge", pane, "-m", "Add new", "--close", "--json")
	if !slices.Equal(merged.Closed, []string{pane}) || far.Read("new") != "mine\n" || near.Read("new") != "" {
		t.Errorf("the merge gave %+v", merged)
	}
}
