package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

func TestSimulatedAgentConversesWithoutAServer(t *testing.T) {
	t.Parallel()
	testkit.EachAgent(t, func(t *testing.T, agent string) {
		h := testkit.New(t)
		session := h.Past(agent, 0, "remember the walrus")
		resume := []string{"--resume", session}
		if agent == "codex" {
			resume[0] = "resume"
		}
		term := h.Terminal(testkit.Window{Cols: 70, Rows: 24}, h.Program(agent, resume...))
		term.Await("(simulated)", "echo: remember the walrus")

		term.Paste("[recall] [write notes.txt] [ask] [slow 60]")
		term.Press("Enter")
		term.Await("first prompt: remember the walrus", "1. Yes")
		if dir := os.Getenv("PIC"); dir != "" {
			term.Picture(dir + agent + ".png")
		}
		if h.Read("notes.txt") != "" {
			t.Fatal("the file was written before it was allowed")
		}
		term.Press("Enter")
		term.Await("2. Blue")
		term.Press("2")
		term.Await("answer: Blue", "word2")
		if !strings.Contains(h.Read("notes.txt"), "written") {
			t.Error("the allowed file was not written")
		}

		term.Resize(50, 12)
		term.Press("Escape")
		term.Await("nterrupted")
		term.Type("/exit\r")
		if code := term.Exit(); code != 0 || term.Engine.Modes().AltScreen {
			t.Errorf("exited %d with modes %+v", code, term.Engine.Modes())
		}
	})
}
