package launch

import (
	"slices"
	"testing"

	"github.com/hailmux/hailmux/internal/agent/builtin"
)

func TestAPaneInheritsSettingsButNoIdentity(t *testing.T) {
	kept := []string{"CLAUDE_CONFIG_DIR=/c", "CLAUDECODE_X=1", "TERM=xterm"}
	dropped := []string{"CLAUDECODE=1", "CLAUDE_CODE_CHILD_SESSION=1", "CODEX_THREAD_ID=t", "TMUX=/s", "KITTY_PID=1", "__CFBundleIdentifier=a", "CURSOR_TRACE_ID=1"}
	if got := Anonymous(builtin.Agents(), slices.Concat(dropped, kept)); !slices.Equal(got, kept) {
		t.Errorf("kept %q", got)
	}
}
