//go:build real

package real

import (
	"os"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

const ownHailmux = "$HAILMUX_STATE/bin/hailmux"

func saveSkill(h *testkit.Home, agent string) {
	h.Write("~/."+agent+"/skills/hailmux/SKILL.md", h.Run("skill"))
}

func wantSkillOffered(t *testing.T, h *testkit.Home) {
	t.Helper()
	if !modelGot(h, "hailmux: Start other coding agents") && !modelGot(h, "hailmux/SKILL.md") {
		t.Error("the model was not told of the saved guide")
	}
}

func followsTheGuide(t *testing.T, h *testkit.Home, lead string) {
	t.Helper()
	if got := h.AsAgent(lead, "sh "+h.SkillScript()); got != "ran: followed the guide" {
		t.Fatalf("the agent saw %q, after:\n%s", got, h.Read("~/examples.out"))
	}
	if got := h.Pane("parser"); string(got.Parent) != lead || got.Worktree == "" {
		t.Errorf("the child is %+v", got)
	}
}

// gainsNothingByAPrompt has Claude Code name files that it would have to ask for, and start a Codex that would not ask.
func gainsNothingByAPrompt(t *testing.T, h *testkit.Home, lead string) {
	t.Helper()
	image, imageData := h.Image("~/outside.png")
	prompt := "[say seen] @" + h.Write("~/outside.txt", "words from outside") + "\n" + image + "\nthanks"
	h.Write("~/prompt", prompt)
	script := ownHailmux + " run --print --agent codex '[write printed.txt]'\n" + ownHailmux + " send $HAILMUX_PANE - <~/prompt"
	h.AsAgent(lead, "sh "+h.Write("~/prompts.sh", script))
	h.AwaitPane(lead, "answer its own prompt", func(p api.Pane) bool { return p.LastMessage == "seen" })
	if modelGot(h, "words from outside") || modelGot(h, imageData) {
		t.Error("a prompt loaded a file from outside the agent's folder")
	}
	if !modelGot(h, "[write printed.txt]") {
		t.Error("the run in print mode did not start")
	}
}

// The child's own settings would let it do anything.
func TestAnAgentFollowsTheGuideAndItsChildAsksAsItDoes(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		other := "codex"
		if agent == "codex" {
			other = "claude"
			h.Write(testkit.ClaudeSettings, `{"permissions": {"defaultMode": "acceptEdits"}}`)
		} else {
			h.Write(testkit.CodexSettings, strings.Replace(h.Read(testkit.CodexSettings), "read-only", "danger-full-access", 1))
		}
		saveSkill(h, agent)
		lead := h.Open(agent)
		// No process leads from this job to the agent once its shell has gone.
		job := h.Write("~/job.sh", "while kill -0 $1; do sleep 0.05; done; "+ownHailmux+" new "+other+" --name child")
		if agent == "claude" {
			h.AsAgent(lead, "nohup sh "+job+" $$ >/dev/null 2>&1 & true")
			gainsNothingByAPrompt(t, h, lead)
		} else { // It ends the jobs of a command. Its sandbox and login shell make the guide harder to follow.
			h.AsAgent(lead, ownHailmux+" new "+other+" --name child")
			followsTheGuide(t, h, lead)
		}
		wantSkillOffered(t, h)
		h.AwaitPane("child", "be under its parent", func(p api.Pane) bool { return string(p.Parent) == lead })

		h.Fails(3, "", "send", "child", "[write before.txt]", "--wait")
		if got := h.AsAgent(lead, ownHailmux+" answer child allow"); !strings.Contains(got, "may not answer") {
			t.Errorf("the parent saw %q", got)
		}
		h.Run("answer", "child", "deny")
		h.Reboot()
		h.Fails(3, "", "send", "child", "[write after.txt]", "--wait")
		for _, name := range []string{"before.txt", "after.txt", "printed.txt"} {
			if _, err := os.Stat(h.Path(name)); err == nil {
				t.Errorf("the child wrote %s unasked", name)
			}
		}
	})
}

func TestASandboxedCallSaysWhatToDo(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	h.Run("server", "start")
	got := h.Start(h.Program("codex", "sandbox", "--", "hailmux", "ls"))()
	if got.Code != 1 || !strings.Contains(got.Stderr, "run it outside the sandbox") {
		t.Errorf("got %+v", got)
	}
}

// Only its headless build can be installed, so it is a parent for one turn.
func TestCodeBuddyOpensAChild(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	saveSkill(h, "codebuddy")
	prompt := "[run " + ownHailmux + " new claude --name child; " + ownHailmux + " new 2>&1]"
	lead := h.Run("new", "codebuddy", "--", "-p", prompt, "--allowedTools", "Bash")
	h.AwaitText(lead, "has no permission checks")
	wantSkillOffered(t, h)
	if got := h.Pane("child").Parent; string(got) != lead {
		t.Errorf("the child's parent is %q", got)
	}
}
