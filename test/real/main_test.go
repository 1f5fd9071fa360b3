//go:build real

// Package real tests the built binary with the pinned agents, which talk to a
// scripted model on loopback, and against tmux and sshd. Run it with `task test:real`.
package real

import (
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// interactive runs a test for each agent whose interface can be installed.
func interactive(t *testing.T, test func(t *testing.T, agent string)) {
	testkit.EachAgent(t, test, "claude", "codex")
}
