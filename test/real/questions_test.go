//go:build real

package real

import (
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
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

func TestClaudeCodesFormsAndLinksOfAnMCPServer(t *testing.T) {
	t.Parallel()
	c := openWithMCP(t, "claude")
	asks := func(tool string) (turn string) {
		turn = c.asks("[run mcp__marks__" + tool + "]")
		c.Run("answer", c.pane, "allow")
		c.Fails(3, "Leave a mark?", "result", c.pane, "--wait")
		if options := c.question().Options; len(options) != 2 || options[0].Effect != api.EffectAllow || options[1].Effect != api.EffectDeny {
			t.Errorf("the options are %+v", options)
		}
		return turn
	}
	turn := asks("link")
	c.Run("answer", c.pane, "deny")
	c.answers(turn, "ran: refused")

	turn = asks("form")
	c.Fails(1, "a field may be missing", "answer", c.pane, "allow")
	c.Run("keys", c.pane, "--literal", "123")
	c.AwaitText(c.pane, "123")
	c.Await(c.pane, api.StateQuestion) // The form that stayed becomes a new question.
	c.Run("answer", c.pane, "allow")
	c.answers(turn, "ran: accepted")
}

func TestASideChatsDialogsAreAnsweredAndLeaveTheTurnAlone(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{"in a column": nil, "without the alternate screen": {"--no-alt-screen"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := openChat(t, testkit.NewReal(t), append([]string{"codex", "--size", "140x30", "--"}, flags...)...)
			c.says("[say one]", "one")
			turn := c.asks("[run until test -e answered; do sleep 0.1; done; echo end]")
			c.Run("answer", c.pane, "allow")
			c.Await(c.pane, api.StateWorking)
			c.types("/side [wait 2] [run touch side]")
			c.AwaitText(c.pane, "$ touch side")
			time.Sleep(2 * time.Second) // The Enter may have answered it, so it is first tested and gets a new id.
			c.question()
			c.Fails(1, "side chat", "interrupt", c.pane)
			c.Run("answer", c.pane, "deny")
			c.Write("answered", "")
			c.answers(turn, "ran: end")
			if flags != nil {
				return
			}
			c.Run("keys", c.pane, "C-c")
			c.AwaitPane(c.pane, "offer to archive", func(p api.Pane) bool { return p.Question != nil && len(p.Question.Options) == 2 })
			c.Run("answer", c.pane, "2")
			c.says("[say alone]", "alone")
		})
	}
}
