package agent

import (
	"fmt"
	"os"
	"path/filepath"
)

// blockedFile is what the guard leaves in a launch's folder when it blocks a prompt.
const blockedFile = "blocked"

// KeepsChecks reports whether an agent must not be in its bypass mode, given how it is launched.
func (p Permissions) KeepsChecks(safeTools bool, last SessionSettings) bool {
	return safeTools || last.Mode != "" && !p.IsBypass(last.Mode)
}

// guardingHooks returns the hook that keeps a print run's prompt from the model
// if the agent is in a bypass mode that it must not have. The agent prints its
// mode only once the turn has begun, but it waits for this hook before.
func (a *Agent) guardingHooks(l Launch) map[string]string {
	permissions := a.Program.Permissions
	if !permissions.Reported || !permissions.KeepsChecks(l.SafeTools, l.Last) {
		return nil
	}
	// A prompt that has these words does not match, since its quotes are escaped.
	field := fmt.Sprintf(`"permission_mode": *"%s"`, permissions.Bypass)
	mark := filepath.Join(l.Dir, blockedFile)
	command := fmt.Sprintf("if grep %s >/dev/null; then touch %s; exit 2; fi", ShellQuote(field), ShellQuote(mark))
	return map[string]string{"UserPromptSubmit": command}
}

// WasBlocked reports whether the print run with this [Launch.Dir] had a prompt blocked for its bypass mode.
func WasBlocked(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, blockedFile))
	return err == nil
}
