//go:build real

package real

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// lists waits until the pane's subagents, joined by commas, match a pattern.
func (c chat) lists(pattern string) {
	whole := regexp.MustCompile("^" + pattern + "$")
	c.AwaitPane(c.pane, "list "+pattern, func(p api.Pane) bool {
		var words []string
		for _, sub := range p.Subagents {
			words = append(words, strings.TrimSpace(fmt.Sprintf("%s %s %s %s", sub.State, sub.Kind, sub.Name, sub.Tool)))
		}
		return whole.MatchString(strings.Join(words, ", "))
	})
}

const untilReleased = "until [ -e released ]; do sleep 0.1; done"

func TestASubagentIsListedWithItsToolThroughARestart(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		c := openChat(t, testkit.NewReal(t), agent)
		c.Write("wait.sh", untilReleased)
		const subagent = `subagent (Work a while|job_\w+) Bash: sh wait.sh`
		turn := c.asks("[sub [run sh wait.sh]]")
		c.lists("question " + subagent)
		c.Run("answer", c.pane, "allow")
		c.lists("working " + subagent)
		c.CrashServer()
		c.lists("working " + subagent)
		c.Write("released", "")
		c.Run("result", c.pane, "--turn", turn, "--wait")
		c.lists("")
		c.AwaitPane(c.pane, "know its context", func(p api.Pane) bool { return p.Context != nil && p.Context.Window > p.Context.Used })
	})
}

func TestAWorkflowHoldsItsTurnAndAScheduledPromptDoesNot(t *testing.T) {
	t.Parallel()
	c := openChat(t, testkit.NewReal(t), "claude")
	const scheduled = `idle scheduled \[say tick\]`
	c.says("[cron 0 0 29 2 *]", "scheduled")
	c.lists(scheduled)

	turn := c.asks("[flow 2]")
	c.Run("answer", c.pane, "allow")
	c.lists(scheduled + ", .*working workflow Survey the code.*")
	c.answers(turn, "launched\n\nbg done")
	c.lists(scheduled)

	c.Run("send", c.pane, "/clear", "--command", "--wait")
	c.Await(c.pane, api.StateIdle)
	c.lists(scheduled)
}
