//go:build real

package real

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// heardOnce checks a recording of one turn.
func heardOnce(t *testing.T, h *testkit.Home, record string) {
	t.Helper()
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "Stop"} {
		if hooks := h.Read(record + "/hooks.jsonl"); strings.Count(hooks, `"`+event+`"`) != 1 {
			t.Errorf("%s did not get %s once:\n%s", record, event, hooks)
		}
	}
}

func TestInstalledHooksArriveOnceWithOrWithoutTheWiring(t *testing.T) {
	t.Parallel()
	// Each wrapper drops hailmux's arguments and variables.
	wrappers := map[string]string{"claude": "claude", "codex": "codex --no-daemon", "codebuddy": "codebuddy -p '[say one]'"}
	testkit.EachAgent(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		h.Run("hooks", "install", "--agent", agent)
		wrapper := h.Write("~/wrapper", "#!/bin/sh\nunset CODEBUDDY_PLUGIN_DIRS\nexec "+wrappers[agent])
		h.Configure("[profiles.wrapped]\ncommand = ['" + wrapper + "']\n")
		for record, flags := range map[string][]string{"wired": nil, "wrapped": {"--profile", "wrapped"}} {
			flags = append(flags, agent, "--record", h.Path(record))
			var pane string
			if agent == "codebuddy" { // only its headless build can be installed
				pane = h.Run(append(append([]string{"new"}, flags...), "--", "-p", "[say one]")...)
				h.Await(pane, api.StateExited)
			} else {
				pane = h.Open(flags...)
				h.Run("send", pane, "[say one]", "--wait")
			}
			h.Run("close", pane)
			heardOnce(t, h, record)
		}
		if got := h.Run("hooks", "status", "--agent", agent); !strings.Contains(got, "installed") {
			t.Errorf("after the agent ran: %s", got)
		}
	})
}

func TestDoctorHasEachAgentFireAHook(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	if got := h.Run("doctor"); strings.Count(got, "and it arrived") != 3 || strings.Count(got, "the tested version") != 3 {
		t.Error(got)
	}
	if left := h.Processes(); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}
