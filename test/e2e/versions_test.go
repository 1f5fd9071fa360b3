package e2e

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

func TestDoctorSaysWhatAVersionLacks(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Write(h.Bin+"/claude", "#!/bin/sh\necho '2.1.281 (Claude Code)'")
	h.Write(h.Bin+"/codex", "#!/bin/sh\necho codex-cli 0.1000.0")
	examine(t, h, 1, "ok claude: a supported version", "note claude: lacks status sequences", "note claude: lacks the Interrupt hook", "note codex: newer")
	if got := h.Try("doctor").Stdout; strings.Count(got, "lacks") != 2 {
		t.Errorf("more is said to be lacking:\n%s", got)
	}
}

func TestOnlyTheHooksThatAVersionKnowsAreInstalled(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	for _, step := range []struct {
		version string
		knows   bool
	}{{"2.1.252", false}, {"2.10.0", true}, {"2.1.310", false}, {"unknown", true}} {
		h.Write(h.Bin+"/claude", "#!/bin/sh\necho "+step.version)
		h.Run("hooks", "install", "--agent", "claude")
		settings := h.Read(testkit.ClaudeSettings)
		if strings.Contains(settings, `"Interrupt"`) != step.knows || !strings.Contains(settings, `"Stop"`) {
			t.Errorf("%s gets %s", step.version, settings)
		}
	}
}
