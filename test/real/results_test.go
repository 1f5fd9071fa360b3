//go:build real

package real

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestWithHooksOffTheTranscriptGivesEachResult(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		h.Write(testkit.ClaudeSettings, strings.Replace(h.Read(testkit.ClaudeSettings), "{", `{"disableAllHooks": true, `, 1))
		h.Write(testkit.CodexSettings, strings.Replace(h.Read(testkit.CodexSettings), "[features]\n", "[features]\nhooks = false\n", 1))
		c := openChat(t, h, agent)
		var turns []string
		for n := range 3 {
			turns = append(turns, c.Run("send", c.pane, fmt.Sprintf("[say first %d] [say second %[1]d]", n)))
		}
		for n, turn := range turns {
			c.answers(turn, fmt.Sprintf("first %d\n\nsecond %[1]d", n))
		}

		turn := c.asks("[say before] [run echo hi]")
		c.Run("answer", c.pane, "allow")
		c.answers(turn, "before\n\nran: hi")
		turn = c.starts("[slow 60]")
		c.Run("interrupt", c.pane)
		c.wasInterrupted(turn)
		c.says("[say last]", "last")
		if signals := c.Run("explain", c.pane); strings.Contains(signals, "UserPromptSubmit") {
			t.Errorf("the hooks were on:\n%s", signals)
		}
	})
}

// lateStop stands in for the hailmux that hooks run. It lets the agent go on,
// and keeps a Stop back until the file "released" exists.
const lateStop = `#!/bin/sh
payload=$(cat)
deliver() { printf %%s "$payload" | %q "$@"; }
case $payload in
*'"hook_event_name":"Stop"'*) (until test -e released; do sleep 0.05; done; deliver "$@") >/dev/null 2>&1 & ;;
*) deliver "$@" ;;
esac
`

func TestALateStopDoesNotEndTheNextTurn(t *testing.T) {
	t.Parallel()
	c := openChat(t, testkit.NewReal(t), "claude")
	hookCommand := filepath.Join(c.Dirs.State, "bin", "hailmux")
	if err := os.Rename(c.Write("late", fmt.Sprintf(lateStop, testkit.Binary(t))), hookCommand); err != nil {
		t.Fatal(err)
	}
	first := c.Run("send", c.pane, "[say one]")
	second := c.starts("[wait 4] [say two]")
	stopArrived := func() bool { return strings.Contains(c.Run("explain", c.pane), `Stop "one"`) }
	if stopArrived() {
		t.Fatal("the Stop was not held back")
	}
	c.Write("released", "")
	c.Eventually("the first turn's Stop arrives", stopArrived)
	c.answers(first, "one")
	c.answers(second, "two")
}

func TestASideChatIsNotTheTurn(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		c := openChat(t, testkit.NewReal(t), agent, "--size", "140x30")
		c.says("[say one]", "one")
		session := c.Await(c.pane, api.StateDone).SessionID

		// The turn lasts until the side chat has had its answer.
		turn := c.asks("[say own] [run until test -e answered; do sleep 0.1; done; echo end]")
		c.Run("answer", c.pane, "allow")
		c.Await(c.pane, api.StateWorking)
		states := c.statesDuring(func() {
			c.types(map[string]string{"claude": "/btw", "codex": "/side"}[agent] + " [long 2]")
			c.AwaitText(c.pane, "line 2")
			c.Fails(124, "", "wait", c.pane, "--timeout", "3s")
		})
		if len(states) > 0 {
			t.Errorf("beside the side chat, the pane went %v", states)
		}
		c.Write("answered", "")
		c.answers(turn, "own\n\nran: end")
		if got := c.Await(c.pane, api.StateDone); got.SessionID != session || !strings.HasSuffix(string(got.LastMessage), "ran: end") {
			t.Errorf("the session was %s, and the pane is now %+v", session, got)
		}
	})
}

func TestAGoalIsWorkUntilItIsInterrupted(t *testing.T) {
	t.Parallel()
	c := openChat(t, testkit.NewReal(t), "codex")
	// The model repeats its last answer for each step, and never reaches the goal.
	c.says("[wait 0.5] [say a step]", "a step")
	c.Run("send", c.pane, "/goal never stop", "--command")
	c.AwaitText(c.pane, "Pursuing goal")
	c.Fails(124, "", "wait", c.pane, "--timeout", "4s")
	c.Run("interrupt", c.pane)
	// The key stops a step, or comes between two, which leaves the last one done.
	c.Run("wait", c.pane, "--for", "idle,done")
	c.Fails(124, "", "wait", c.pane, "--for", "working", "--timeout", "2s")
}

func TestTheQueueGoesOnAfterACompactionInAResumedSession(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		c := openChat(t, testkit.NewReal(t), agent)
		c.says("[say one]", "one")
		c.Run("restart", c.pane)
		c.Run("send", c.pane, "/compact", "--command")
		c.says("[say after]", "after")
	})
}

func TestRunLeavesATurnOfTheAgentsOwnAside(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		if got := h.Run("run", "--agent", agent, "[say asked for]", "--", "[say its own]"); got != "asked for" || !modelGot(h, "its own") {
			t.Errorf("the answer is %q", got)
		}
	})
}
