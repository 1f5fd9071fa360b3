package pane

import (
	"fmt"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// expectMode notes whether a new process is to come back with its permission checks on.
func (p *Pane) expectMode() {
	session := &p.record.Session
	session.Process = proc.ID{}
	session.Restoring = false
	session.OwesPlanMode = false
	if a := p.agentOf(p.record); a != nil && a.Program.Permissions.Reported {
		session.Restoring = session.Last.Mode != "" && !a.Program.Permissions.IsBypass(session.Last.Mode)
	} else if a != nil && p.record.Launch.SafeTools && a.Program.Permissions.IsBypass(session.Last.Mode) {
		session.Last = session.Last.WithoutMode() // It was started with a safe one.
	}
}

// modeHold says why the agent gets no prompt while it reports a permission mode, or returns "".
func (p *Pane) modeHold(reported string) string {
	a := p.agentOf(p.record)
	if a == nil {
		return ""
	}
	permissions := a.Program.Permissions
	session := p.record.Session
	mode := reported
	if !permissions.Reported {
		mode = session.Last.Mode
	}
	switch {
	case !permissions.IsBypass(mode):
	case p.record.Launch.SafeTools:
		return fmt.Sprintf("its agent is in the mode %s, but its permission checks must stay on; choose another mode in the pane, "+
			"or take the bypass out of its wrapper; --safe-tools forbids this one", mode)
	case session.Restoring:
		return fmt.Sprintf("its agent came back in the mode %s, and not in %s; choose a mode in the pane, or resume its queue to accept this one; `hailmux queue %s resume` does that",
			mode, session.Last.Mode, p.ID)
	}
	return p.planModeHold()
}

// refuseUnsafePrompt fails if a prompt would be held for the agent's mode.
func (p *Pane) refuseUnsafePrompt() error {
	if p.Snapshot().Record.Launch.SafeTools {
		p.CatchUp()
	}
	if info := p.Snapshot().Info; info.WaitsFor != "" {
		return p.errWaiting(string(info.WaitsFor))
	}
	return nil
}

// RequireSafe fails unless the pane's agent is known to keep its permission checks on.
func (p *Pane) RequireSafe() error {
	p.CatchUp()
	record := p.Snapshot().Record
	mode := record.Session.Last.Mode
	a := p.agentOf(record)
	isInSafeMode := a != nil && mode != "" && !a.Program.Permissions.IsBypass(mode) && !record.Session.Restoring
	if record.Launch.SafeTools || isInSafeMode {
		return nil
	}
	return api.Errorf(api.CodeRefused, "the session is open in pane %s, whose agent may skip its permission checks; close that pane first; --safe-tools forbids such an agent", p.ID)
}
