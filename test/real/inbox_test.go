//go:build real

package real

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestTheInboxAnswersTheAgentsOwnDialogs(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		pane := h.Open(agent)
		term := h.Attach("attach", h.Open())
		says := func(text string) {
			h.AwaitPane(pane, "say "+text, func(p api.Pane) bool { return strings.Contains(string(p.LastMessage), text) })
		}
		ask := func(prompt string, shown ...string) {
			h.Run("send", pane, prompt)
			h.Await(pane, api.StateQuestion)
			term.Press(testkit.Prefix, "i")
			term.Await(append(shown, "1 waiting")...)
		}

		ask("[write notes.txt]", "notes.txt", "y allow")
		term.Press("y")
		says("wrote")

		ask("[run touch never]", "touch never", "deny with a reason")
		term.Type("r[say another way]\r")
		says("another way")

		ask("[ask]", "Which colour?", "2 Blue")
		term.Press("2")
		term.Await("chose Blue")
		says("Blue")
	})
}

func TestTheInboxShowsWhatOnlyTheDialogSays(t *testing.T) {
	t.Parallel()
	for agent, said := range map[string]string{"claude": "Dangerous rm operation", "codex": "Reason: "} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			h := testkit.NewReal(t)
			pane := h.Open(agent)
			term := h.Attach("attach", h.Open())
			h.Run("send", pane, "[run rm -rf "+h.Dir+"/*]")
			question := h.Await(pane, api.StateQuestion).Question
			if !strings.Contains(question.Notes, said) || strings.Contains(question.Notes, "rm -rf") {
				t.Errorf("its notes are %q", question.Notes)
			}
			term.Press(testkit.Prefix, "z", testkit.Prefix, "i") // The zoom hides the pane's own dialog.
			term.Await("1 waiting", "rm -rf", said)
		})
	}
}
