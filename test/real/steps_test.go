//go:build real

package real

import (
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/testkit"
)

// chat is a pane with an agent, and the steps that many stories take in one.
type chat struct {
	*testkit.Home
	t    *testing.T
	pane string
}

func openChat(t *testing.T, h *testkit.Home, args ...string) chat {
	t.Helper()
	return chat{Home: h, t: t, pane: h.Open(args...)}
}

// says sends a prompt, and checks its answer.
func (c chat) says(prompt, want string) {
	c.t.Helper()
	c.answers(c.Run("send", c.pane, prompt), want)
}

func (c chat) answers(turn, want string) {
	c.t.Helper()
	if got := c.Run("result", c.pane, "--turn", turn, "--wait"); got != want {
		c.t.Fatalf("the answer of %s is %q, want %q", turn, got, want)
	}
}

// asks sends a prompt, and returns its turn once that waits at a question.
func (c chat) asks(prompt string) (turn string) {
	c.t.Helper()
	turn = c.Run("send", c.pane, prompt)
	c.Fails(3, "", "result", c.pane, "--turn", turn, "--wait")
	return turn
}

func (c chat) question() *api.Question {
	c.t.Helper()
	return c.Await(c.pane, api.StateQuestion).Question
}

func (c chat) wasInterrupted(turn string) {
	c.t.Helper()
	c.Fails(1, "interrupted", "result", c.pane, "--turn", turn, "--wait")
}

// starts sends a prompt, and returns its turn once the model has it.
func (c chat) starts(prompt string) (turn string) {
	c.t.Helper()
	turn = c.Run("send", c.pane, prompt)
	c.Eventually("the model has "+prompt, func() bool { return modelGot(c.Home, prompt) })
	return turn
}

// types enters a line as a person would.
func (c chat) types(line string) {
	c.t.Helper()
	take(c.Home, c.pane, "+"+line)
	c.Run("keys", c.pane, "Enter")
}

// stall stops the agent for a while, as a crowded machine does, and returns at once.
func (c chat) stall(length time.Duration) {
	c.t.Helper()
	family := proc.Family(*c.Pane(c.pane).PID)
	signal := func(sig syscall.Signal) {
		for _, id := range family {
			id.Signal(sig)
		}
	}
	signal(syscall.SIGSTOP)
	time.AfterFunc(length, func() { signal(syscall.SIGCONT) })
}

// marked checks the lines that the commands so far have added to the file "marks".
func (c chat) marked(want ...string) {
	c.t.Helper()
	if got := strings.Fields(c.Read("marks")); !slices.Equal(got, want) {
		c.t.Fatalf("the marks are %q, want %q", got, want)
	}
}

func (c chat) awaitMarks(count int) {
	c.t.Helper()
	c.Eventually("the command leaves its mark", func() bool { return len(strings.Fields(c.Read("marks"))) >= count })
}

// statesDuring returns the states that the pane goes through while steps run.
func (c chat) statesDuring(steps func()) []api.State {
	c.t.Helper()
	before := len(c.States(c.pane))
	steps()
	return c.States(c.pane)[before:]
}
