package launch_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/agent/launch"
)

func TestASuccessorGetsNoMoreRightsThanWereGiven(t *testing.T) {
	ran := func(mode, args string) launch.Remembered {
		return launch.Remembered{Last: agent.SessionSettings{Mode: mode}, Args: strings.Fields(args)}
	}
	bypassing := agent.Launch{Bypass: true}
	for _, c := range []struct {
		name, from, to string
		was            launch.Remembered
		next           agent.Launch
		isUnasked      bool
		want           string // safe tools, mode and arguments
	}{
		{"safe tools stay", "claude", "codex", launch.Remembered{SafeTools: true}, bypassing, false, "true  []"},
		{"a bypass does not pass on", "claude", "claude", ran("bypassPermissions", "--dangerously-skip-permissions"), agent.Launch{}, false, "false  []"},
		{"a person may choose one", "claude", "claude", ran("default", "--permission-mode default"), bypassing, false, "false  []"},
		{"a limit gains none", "claude", "codex", ran("acceptEdits", ""), bypassing, true, "true  []"},
		{"nor by an argument", "claude", "codex", ran("default", ""), agent.Launch{Args: []string{"--yolo"}}, true, "false read-only []"},
		{"nor from an unknown mode", "codex", "claude", ran("profile:mine", ""), bypassing, true, "false default []"},
		{"but keeps the profile's", "claude", "codex", ran("bypassPermissions", ""), bypassing, true, "false  []"},
		{"and a lower mode of its own", "codex", "claude", ran("workspace-write", ""), agent.Launch{Args: []string{"--permission-mode", "plan"}}, true, "false  []"},
		{"plan mode only reads", "claude", "codex", ran("plan", "--add-dir x"), agent.Launch{}, false, "false read-only []"},
		{"so does the other's", "codex", "claude", launch.Remembered{Last: agent.SessionSettings{WorkMode: agent.Planning}}, agent.Launch{}, false, "false plan []"},
		{"denials stay", "claude", "claude", ran("default", "--model m --disallowedTools Bash"), agent.Launch{}, true, "false default [--disallowedTools Bash]"},
	} {
		agents := builtin.Agents()
		how, err := launch.Succession{From: agents.Named(c.from), Was: c.was, To: agents.Named(c.to), Next: c.next, IsUnasked: c.isUnasked}.Limits()
		if got := fmt.Sprintf("%t %s %v", how.SafeTools, how.Last.Mode, how.Args); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}
