package pane

import (
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/clock"
)

// checkTime says why a prompt cannot wait for a time, if so.
func (p *Pane) checkTime(at time.Time) error {
	switch {
	case at.IsZero():
		return nil
	case p.Snapshot().Info.Agent == "":
		return api.Errorf(api.CodeRefused, "%s has no agent, so it has no queue to keep a prompt in", p.Snapshot().Info.Name)
	case time.Until(at) > api.MaxDelay:
		return api.Errorf(api.CodeUsage, "a prompt can wait for at most %d days", api.MaxDelay/(24*time.Hour))
	}
	return nil
}

// sendIfDue lets the scheduled prompts go whose time has come, and starts a suspended agent for them.
func (p *Pane) sendIfDue() {
	if !p.isInService() || !clock.Due(p.talk.SendsAt(), p.now) {
		return
	}
	p.talk.ReleaseDue(p.now)
	go func() {
		_ = p.Wake(nil) // A pane that cannot start says why, and its prompt waits until it does.
		p.readKeys()
	}()
}
