package launch

import (
	"slices"
	"testing"

	"github.com/hailmux/hailmux/internal/agent/builtin"
)

func TestAPaneInheritsSettingsButNoIdentity(t *testing.T) {
	kept := []string{"CLAUDE_CONFIG_DIR=/c", "CLAUDECODE_X=1", "TERM=xterm"}
	dropped := []string{"CLAUDECODE=1", "CLAUDE_CODE_CHILD_SESSION=1", "CODEX_THREAD_ID=t", "TMUX=/s", "KITTY_PID=1"}
	if got := Anonymous(builtin.Agents(), slices.Concat(dropped, kept)); !slices.Equal(got, kept) {
		t.Errorf("kept %q", got)
	}
}

func TestOnlyThePathAndTheAgentsHomesAreSaved(t *testing.T) {
	agents := builtin.Agents()
	saved := SavedEnv(agents, []string{"PATH=/old", "CODEX_HOME=/c", "API_KEY=secret"})
	if !slices.Equal(saved, []string{"PATH=/old", "CODEX_HOME=/c"}) {
		t.Errorf("saved %q", saved)
	}
	restored := RestoredEnv(agents, saved, []string{"PATH=/new", "CLAUDE_CONFIG_DIR=/other", "API_KEY=new"})
	if !slices.Equal(restored, []string{"API_KEY=new", "PATH=/old", "CODEX_HOME=/c"}) {
		t.Errorf("restored %q", restored)
	}
}
