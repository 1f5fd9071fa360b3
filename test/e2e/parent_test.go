package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestAPaneKnowsThePaneThatOpenedIt(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	lead := h.Open("--name", "lead")
	h.Run("keys", lead, "--literal", "hailmux new --name helper\r")
	isUnderLead := func(p api.Pane) bool { return string(p.Parent) == lead }
	h.AwaitPane("helper", "have a parent", isUnderLead)

	pretender := h.Command("new")
	pretender.Env = append(pretender.Env, "HAILMUX_PANE="+lead)
	if got := h.Pane(h.Must(pretender)); got.Parent != "" {
		t.Errorf("a pane opened from outside has the parent %s", got.Parent)
	}

	h.Run("server", "restart")
	h.AwaitPane("helper", "keep its parent", isUnderLead)
	h.AttachIn(testkit.Window{Cols: 200, Rows: 50}).Await("└ ○ helper")
}

func TestAnAgentFollowsTheGuideInTheBackground(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	lead := h.Open("claude", "--name", "lead")
	term := h.AttachIn(testkit.Window{Cols: 200, Rows: 50})
	shown := h.AwaitPane(lead, "be sized for the terminal", func(p api.Pane) bool { return p.Cols > 120 })

	if got := h.AsAgent(lead, "sh "+h.SkillScript()); got != "ran: followed the guide" {
		t.Fatalf("the agent saw %q", got)
	}
	for _, answer := range []string{"echo: Review the last commit", "echo: Which tests", "echo: Fix the failing"} {
		if got := h.Read("~/examples.out"); !strings.Contains(got, answer) {
			t.Errorf("the examples did not print %q:\n%s", answer, got)
		}
	}
	term.Await("└ ✓ parser", "└ ✓ manual")
	term.Type("still here")
	h.AwaitText(lead, "still here")
	if now := h.Pane(lead); now.Cols != shown.Cols || now.Rows != shown.Rows {
		t.Errorf("the pane on show went from %dx%d to %dx%d", shown.Cols, shown.Rows, now.Cols, now.Rows)
	}

	own := h.Run("new")
	if layout, _ := testkit.Call(h, api.GetLayout, api.Nothing{}); !slices.Equal(layout.Tabs[0].Panes, []string{lead, own}) {
		t.Errorf("a person's pane did not join their own tab: %+v", layout)
	}
}

func TestAnAgentGainsNoRightsThroughAnotherPane(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Open("--name", "shell")
	h.Run("new", "claude", "--name", "free", "--prompt", "hello", "--", "--dangerously-skip-permissions")
	lead := h.Run("new", "claude", "--name", "lead")
	h.Run("result", "free", "--wait")
	session := string(h.Pane("free").SessionID)
	h.Run("close", h.Open("--name", "closed"))
	image, _ := h.Image("shot.png")

	attempts := []struct{ command, want string }{
		{"new claude --name kid", "p5"},
		{"new claude --name near --split right", "a tab of its own"},
		{"focus kid", "move the focus"},
		{"new", "a shell or a command"},
		{"new --worktree never -- true", "a shell or a command"},
		{"reopen", "a shell or a command"},
		{"run --agent codex hi -- --yolo", "skips its permission checks"},
		{"new claude --record rec", "a recording"},
		{"new claude --cwd /", "outside this agent's project"},
		{"send shell 'touch escaped'", "a shell or a command"},
		{"keys shell Enter", "a shell or a command"},
		{"restart shell", "a shell or a command"},
		{"send free hi", "skips its permission checks"},
		{"send free hi --steer", "skips its permission checks"},
		{"send free hi --at 1h", "skips its permission checks"},
		{"send free hi --image " + image, "skips its permission checks"},
		{"send kid 'see @notes and @/etc/hosts' --wait", `echo: see @notes and \@/etc/hosts`},
		{"run --print --agent codex hi -- --yolo", "skips its permission checks"},
		{"keys shell C-c && echo pressed", "pressed"},
		{"send kid --command /clear", "t2"},
		{"run --resume " + session + " hi", "skips its permission checks"},
		{"keys kid BTab", "may not answer or press keys"},
		{"send kid --command '!touch escaped'", "give an agent a command"},
		{"restart kid --current-env", "another environment"},
		{"resume --fork --name fork " + session, "goes on in manual"},
		{"resume --fork --before 1 " + session, "goes on in manual"},
		{"model free --effort low", "skips its permission checks"},
		{"handoff kid --to codex", "may not have hailmux hand"},
		{"new codex --trust", "a person must answer"},
		{"close free && hailmux reopen", "goes on in manual"},
	}
	var script strings.Builder
	for i, attempt := range attempts {
		fmt.Fprintf(&script, "{ hailmux %s; } >~/attempt%d 2>&1\n", attempt.command, i)
	}
	h.AsAgent(lead, "sh "+h.Write("~/attempts.sh", script.String()))
	for i, attempt := range attempts {
		if got := h.Read(fmt.Sprint("~/attempt", i)); !strings.Contains(got, attempt.want) {
			t.Errorf("`hailmux %s` printed %q, want %q", attempt.command, got, attempt.want)
		}
	}
	if got := h.Git("branch", "--list", "never"); got != "" {
		t.Errorf("a refused pane left the branch %s", got)
	}

	h.Configure("agents_may_answer = true\n[profiles.yolo]\nagent = 'claude'\nbypass_permissions = true")
	h.Reboot()
	got := h.AsAgent("fork", "hailmux new 2>&1; hailmux handoff free --to yolo")
	if !strings.Contains(got, "a shell or a command") || !strings.Contains(got, "skips its permission checks") {
		t.Errorf("after a reboot, the child saw %q", got)
	}
	if fork := h.Pane("fork"); fork.PermissionMode != "manual" || string(fork.Parent) != lead {
		t.Errorf("after a reboot, the child is in the mode %s under %s", fork.PermissionMode, fork.Parent)
	}

	h.Configure("agents_may_escalate = true")
	h.Eventually("the config is taken up", func() bool { return strings.HasPrefix(h.AsAgent("fork", "hailmux new"), "ran: p") })
}

func TestAgentsOpenPanesOnlySoDeepAndSoMany(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	lead := h.Open("claude", "--", "--dangerously-skip-permissions")
	// Each pane opens the next, and they all stay open.
	nest := h.Write("~/nest.sh", "hailmux new -- sh ~/nest.sh 2>>~/refusals; exec cat")
	h.Write("~/refusals", "")
	h.AsAgent(lead, "hailmux new -- sh "+nest)
	h.Eventually("a level is refused", func() bool {
		return strings.Contains(h.Read("~/refusals"), "3 levels deep, and pane p4 is on the last")
	})

	got := h.AsAgent(lead, "sh "+h.Write("~/many.sh", "for n in $(seq 15); do hailmux new -- true >/dev/null & done; wait"))
	if open := len(h.Panes()); open != 17 || strings.Count(got, "16 panes open below p1") != 2 {
		t.Errorf("%d panes are open, and the agent saw %q", open, got)
	}
}
