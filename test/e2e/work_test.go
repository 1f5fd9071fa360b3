package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// inFolder runs a script as a person would, outside hailmux.
func inFolder(h *testkit.Home, dir, script string) {
	cmd := h.Program("sh", "-ec", "export GIT_AUTHOR_NAME=t GIT_COMMITTER_NAME=t EMAIL=t@example.com; "+script)
	cmd.Dir = dir
	h.Must(cmd)
}

// awaitWork waits until a pane's description, as JSON, has all the parts.
func awaitWork(h *testkit.Home, pane string, parts ...string) {
	h.AwaitPane(pane, fmt.Sprint("have ", parts), func(p api.Pane) bool {
		text, _ := json.Marshal(p)
		for _, part := range parts {
			if !strings.Contains(string(text), part) {
				return false
			}
		}
		return true
	})
}

func TestWorkFollowsWhatGitDoesOutsideAndRestsOtherwise(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string]string{"files": "", "reftables": "--ref-format=reftable"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if flags != "" && exec.Command("git", "init", flags, t.TempDir()).Run() != nil {
				t.Skip("reftables need git 2.45")
			}
			h := testkit.New(t)
			inFolder(h, h.Project, "rm -rf .git; git init -qb main "+flags+"; seq 9 > a; git add .; git commit -qm first")
			trace := h.Write("~/trace", "")
			h.Setenv("GIT_TRACE", trace)
			pane := h.Run("new", "--worktree", "team/fix", "--", "cat")
			h.Setenv("GIT_TRACE", "0") // From here on, only the server's git leaves a trace.
			tree := h.Pane(pane).Cwd
			awaitWork(h, pane, `"work":{"base":"main","ahead":0,"behind":0,"merged":false,"conflicts":[]`)

			inFolder(h, tree, "echo 10 >> a; git commit -qam more")
			awaitWork(h, pane, `"ahead":1,"behind":0`, `"added":1`)
			inFolder(h, h.Project, "git pack-refs --all; git branch -m trunk")
			awaitWork(h, pane, `"base":"trunk"`)
			inFolder(h, h.Project, "git merge -q --squash team/fix; git commit -qm squashed")
			awaitWork(h, pane, `"ahead":1,"behind":1,"merged":true`, `"added":0`)

			// Longer than the pause before a look, so that one which is due has begun.
			const pause = 1500 * time.Millisecond
			var atRest string
			h.Eventually("git is at rest", func() bool {
				atRest = h.Read(trace)
				time.Sleep(pause)
				return h.Read(trace) == atRest
			})
			for _, dir := range []string{tree, h.Project} {
				inFolder(h, dir, "touch -t 200101010000 a; git status; touch scratch; rm scratch")
			}
			time.Sleep(pause)
			if since := strings.TrimPrefix(h.Read(trace), atRest); since != "" || !strings.Contains(atRest, "rev-list") {
				t.Errorf("a prompt's `git status` made the server run:\n%s", since)
			}
		})
	}
}

func TestAFailedRebaseIsNoGreenDone(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	inFolder(h, h.Project, "git branch -M main; echo 0 > a; git add .; git commit -qm a")
	pane := h.Open("claude", "--worktree", "fix")
	tree := h.Pane(pane).Cwd
	inFolder(h, tree, "echo 1 > a; git commit -qam one")
	inFolder(h, h.Project, "echo 2 > a; git commit -qam two")
	term := h.AttachIn(testkit.Window{Cols: 80, Rows: 24})
	term.Await("↑1 ↓1")

	h.Run("send", pane, "[run git rebase main]")
	term.Approve("✗ rebase unfinished")
	h.Await(pane, api.StateDone)
	awaitWork(h, pane, `"branch":"fix"`, `"inProgress":"rebase","unresolved":["a"]`)
	if listed := h.Run("ls"); !strings.Contains(listed, "done (rebase unfinished)") {
		t.Errorf("ls says:\n%s", listed)
	}

	inFolder(h, tree, "echo 3 > a; git add a")
	awaitWork(h, pane, `"inProgress":"rebase","unresolved":[]`)
	inFolder(h, tree, "GIT_EDITOR=true git rebase --continue")
	term.Await("✓ done", "↑1")
}

func TestAgentsThatChangeTheSameFileKnowOfEachOther(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	inFolder(h, h.Project, "git branch -M main; seq 9 > a; git add .; git commit -qm a")
	first := h.Open("claude", "--worktree", "first")
	second := h.Open("codex", "--worktree", "second")
	h.Run("new")
	inFolder(h, h.Pane(first).Cwd, "echo 1 >> a; echo 1 > own; git add .; git commit -qm one")
	inFolder(h, h.Pane(second).Cwd, "echo 2 >> a")
	h.Run("send", second, "hello", "--wait")
	overlapWith := func(pane string) string { return `"overlaps":[{"pane":"` + pane + `","files":["a"]}]` }
	awaitWork(h, first, overlapWith(second))
	awaitWork(h, second, overlapWith(first))

	inFolder(h, h.Project, "git merge -q first")
	awaitWork(h, second, `"overlaps":[]`)
	inFolder(h, h.Pane(first).Cwd, "echo 3 >> a; git commit -qam three")
	awaitWork(h, first, overlapWith(second))
	h.Run("close", second)
	awaitWork(h, first, `"overlaps":[]`)
}

func TestAttemptsAtOnePromptOverlapOnlyWithOthers(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	var panes []string
	for i, prompt := range []string{"cache it", "cache it", "retry it"} {
		pane := h.Open("claude", "--worktree", "topic"+strconv.Itoa(i))
		h.Write(h.Pane(pane).Cwd+"/a", "new\n")
		h.Run("send", pane, prompt, "--wait")
		panes = append(panes, pane)
	}
	with := func(pane string) string { return `{"pane":"` + pane + `","files":["a"]}` }
	awaitWork(h, panes[2], `"overlaps":[`+with(panes[0])+","+with(panes[1])+"]")
	awaitWork(h, panes[0], `"overlaps":[`+with(panes[2])+"]")
	awaitWork(h, panes[1], `"overlaps":[`+with(panes[2])+"]")
}

func TestAgentsInOneCheckoutOverlapUntilTheirFileIsCommitted(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	panes := []string{h.Open("claude"), h.Open("claude")}
	for _, pane := range panes {
		h.Run("send", pane, "[run echo "+pane+" | tee -a both "+pane+"]")
		h.Await(pane, api.StateQuestion)
		h.Run("answer", pane, "allow")
		h.Await(pane, api.StateDone)
	}
	awaitWork(h, panes[0], `"overlaps":[{"pane":"`+panes[1]+`","files":["both"]}]`)
	awaitWork(h, panes[1], `"overlaps":[{"pane":"`+panes[0]+`","files":["both"]}]`)

	inFolder(h, h.Project, "git add both; git commit -qm both")
	awaitWork(h, panes[0], `"overlaps":[]`)
}

func TestAPaneKeepsUpWithItsWorktree(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("[worktree]\ndir = '" + h.Path("trees") + "'")
	open := func(branch string) (pane, tree string) {
		pane = h.Run("new", "--worktree", branch, "--", "cat")
		awaitWork(h, pane, `"ahead":0`)
		return pane, h.Pane(pane).Cwd
	}

	pane, tree := open("moves")
	for _, to := range []string{tree + "-1", tree + "-2"} {
		h.Git("worktree", "move", tree, to)
		tree = to
		awaitWork(h, pane, `"cwd":"`+tree+`"`, `"worktree":"`+tree+`"`, `"ahead":0`)
	}
	h.Run("close", pane, "--remove-worktree")
	if _, err := os.Stat(tree); err == nil {
		t.Error("the moved worktree is still there")
	}

	// These lie inside the project, whose checkout a pane must not fall into.
	for branch, then := range map[string]string{"deleted": ":", "pruned": "git worktree prune"} {
		pane, tree = open(branch)
		inFolder(h, h.Project, "rm -r "+tree+"; "+then)
		awaitWork(h, pane, `"branch":null`, `"work":null`)
		h.Run("close", pane, "--remove-worktree")
	}
	if left := h.Run("worktree", "list") + h.Run("ls"); left != "" {
		t.Errorf("left behind:\n%s", left)
	}
}

func TestPanesFollowAMainCheckoutThatMoves(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	inFolder(h, h.Dir, "git init -qb main before; git -C before commit -qm first --allow-empty")
	before := h.Path("~/before")
	panes := []string{h.Run("new", "--cwd", before, "--", "cat"), h.Run("new", "--cwd", before, "--worktree", "fix", "--", "cat")}
	awaitWork(h, panes[1], `"behind":0`)

	inFolder(h, h.Dir, "mv before after; cd after; git worktree repair")
	for _, pane := range panes {
		awaitWork(h, pane, `"project":"`+h.Path("~/after")+`"`)
	}
	inFolder(h, h.Path("~/after"), "git commit -qm second --allow-empty")
	awaitWork(h, panes[1], `"behind":1`)
}
