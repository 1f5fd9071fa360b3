package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
)

func TestSettingsThatAreNotReadMayNameTheStrictestMode(t *testing.T) {
	home := t.TempDir()
	layers := agent.LayeredSettings{ProjectDir: ".project"}
	if got := layers.SafeMode(home, t.TempDir(), ""); got != agent.AskingMode {
		t.Errorf("with no file, the mode is %s", got)
	}
	huge := `{"permissions":{"defaultMode":"plan"}}` + strings.Repeat(" ", 5<<20)
	if err := os.WriteFile(filepath.Join(home, "settings.json"), []byte(huge), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := layers.SafeMode(home, t.TempDir(), ""); got != "plan" {
		t.Errorf("with a file past the limit, the mode is %s", got)
	}
}
