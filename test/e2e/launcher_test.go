package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/internal/testkit"
)

// awaitPanes waits until there are n panes, and describes them.
func awaitPanes(h *testkit.Home, n int) (panes []api.Pane) {
	h.Eventually("the panes open", func() bool {
		panes = h.Panes()
		return len(panes) == n
	})
	return panes
}

func TestTheLauncherGivesTwoAgentsOnePromptAndAWorktreeEach(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("[worktree]\nsetup = 'echo $HAILMUX_BRANCH > ready'")
	term := h.Attach()
	term.Await("Welcome", "Claude Code", "Codex", "Shell")

	term.Press("Space", "Right", "Space", "Tab", "Tab")
	term.Type("race\t\t[say off we go]\r")
	for _, pane := range awaitPanes(h, 2) {
		pane = h.Await(pane.ID, api.StateDone)
		branch := "race-" + string(pane.Agent)
		if pane.LastMessage != "off we go" || h.Read(pane.Cwd+"/ready") != branch+"\n" {
			t.Errorf("%s said %q in %s", pane.Agent, pane.LastMessage, pane.Cwd)
		}
	}

	h.Past("claude", time.Hour, "in the main checkout")
	term.Press(testkit.Prefix, "h")
	term.Await("in the main checkout", "of 3") // the worktrees' sessions are the project's too
}

func TestTheLauncherWorksByMouseAndRepeatsItsLastChoice(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	term := h.Attach()
	term.Click(term.Find("sonnet"))
	term.Click(term.Find("Claude Code"))
	term.Click(term.Find("Claude Code"))
	awaitPanes(h, 1)
	term.AwaitGone("Welcome")

	term.Press(testkit.Prefix, "n", "Enter")
	for _, pane := range awaitPanes(h, 2) {
		h.AwaitPane(pane.ID, "run Claude Code on sonnet", func(p api.Pane) bool { return p.Agent == "claude" && strings.Contains(string(p.Model), "sonnet") })
	}
}

func TestAFirstStartOffersThisFoldersSessions(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	session := h.Past("codex", time.Hour, "tidy the uploads")
	term := h.Attach()
	term.Await("Recent here", "tidy the uploads")
	term.Press("Up", "Enter")
	h.AwaitPane(awaitPanes(h, 1)[0].ID, "continue the session", func(p api.Pane) bool { return string(p.SessionID) == session })
}

func TestAFirstStartWithNoAgentSaysHowToInstallOne(t *testing.T) {
	t.Parallel()
	h := testkit.New(t, testkit.NoAgents)
	term := h.Attach()
	term.Await("Not installed", "@openai/codex")
	term.Type("\t/no/such/folder\r")
	term.Until("it names the missing folder", func(screen string) bool { return strings.Count(screen, "/no/such/folder") > 1 })
	term.Press("C-u", "Enter")
	if pane := awaitPanes(h, 1)[0]; pane.Agent != "" {
		t.Errorf("opened %s, not a shell", pane.Agent)
	}
}

func TestALaunchersDraftSurvivesHelpAndComesBackFromTheEditor(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Write("edit", `printf '\\357\\273\\277%s edited]\\r\\n' "$(cat "$2")" > "$2"`)
	h.Env = append(h.Env, "EDITOR=sh "+h.Path("edit"))
	term := h.Attach()
	term.Await("Welcome")
	term.Click(term.Find("accept edits"))
	term.Paste("[say drafted and")
	term.Press(testkit.Prefix, "?")
	term.Await("Keys: ")
	term.Press(testkit.Prefix, "n")
	term.Await("your draft", "[say drafted and")
	term.Press("C-g")
	term.Await("[say drafted and edited]")
	awaitPanes(h, 0)
	term.Press("Enter")
	pane := h.Await(awaitPanes(h, 1)[0].ID, api.StateDone)
	if pane.LastMessage != "drafted and edited" || pane.PermissionMode != "acceptEdits" {
		t.Errorf("it said %q in the mode %s", pane.LastMessage, pane.PermissionMode)
	}
}

func TestAPromptThatIsEditedAcrossADetachCanBePastedAndLeavesNoFile(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Write("edit", `printf %s "$2" > ~/edited; echo Editing; read -r line; echo "$line" > "$2"`)
	h.Env = append(h.Env, "EDITOR=sh "+h.Path("edit"))
	term := h.Attach()
	term.Await("Welcome")
	term.Press("C-g")
	term.Await("Editing")
	term.Detach()

	h.Run("keys", "editor", "saved-later", "Enter")
	h.Eventually("the file is removed", func() bool { return !truepath.Exists(h.Read("edited")) })
	h.Open("--name", "target", "--", "cat")
	term = h.Attach("attach", "target")
	term.Await("target")
	term.Press(testkit.Prefix, "]")
	h.AwaitText("target", "saved-later")
}
