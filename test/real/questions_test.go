//go:build real

package real

import (
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

func TestAQuestionThatCodexDoesNotWaitForIsDeniedAndInterrupted(t *testing.T) {
	t.Parallel()
	for name, setting := range map[string]string{"plain keys": "tui.vim_mode_default=false", "vi keys": "tui.vim_mode_default=true"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := openChat(t, testkit.NewReal(t), "codex", "--", "-c", setting)
			asksUnfolded := func() (turn string) {
				turn = c.asks("[ask]")
				c.Run("keys", c.pane, "S-Left")
				c.AwaitText(c.pane, "3. Other")
				return turn
			}
			turn := c.asks("[ask]")
			c.Run("answer", c.pane, "deny")
			c.wasInterrupted(turn)

			turn = asksUnfolded()
			c.Run("interrupt", c.pane)
			c.wasInterrupted(turn)

			turn = asksUnfolded()
			c.Run("answer", c.pane, "deny", "--text", "[say instead]")
			c.wasInterrupted(turn)
			wantResult(t, c.Home, c.pane, "instead")
		})
	}
}

func TestAFreeAnswerInAPaneOfFortyBySix(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		c := openChat(t, testkit.NewReal(t), agent, "--size", "40x6")
		turn := c.asks("[ask]")
		c.Run("answer", c.pane, "--text", "green")
		c.answers(turn, "answer: green")
		if agent == "claude" {
			turn = c.asks("[ask multi]")
			c.Run("answer", c.pane, "1", "--text", "green")
			c.answers(turn, "answer: Red, green")
		}
	})
}
