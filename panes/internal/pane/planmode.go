package pane

import (
	"fmt"
	"slices"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// returnToPlanMode is for a new process that does not resume its session, as in
// a fork, and so begins outside the plan mode that the session had. It queues
// the command that enters it, and other prompts wait until the screen shows it.
func (p *Pane) returnToPlanMode() {
	session := &p.record.Session
	a := p.agentOf(p.record)
	if a == nil || a.Resuming.PlanCommand == "" || session.HasBegun() || session.Last.WorkMode != agent.Planning {
		return
	}
	session.OwesPlanMode = true
	// Behind another prompt the command would come too late.
	if !slices.ContainsFunc(p.talk.Waiting(), isUnscheduled) {
		p.planTurn, _, _ = p.talk.Send(api.SendParams{Text: a.Resuming.PlanCommand, Command: true}, p.now) // Without it, the pane waits.
	}
}

func isUnscheduled(t api.Turn) bool { return t.HeldBy != api.HeldByTime }

// lacksPlanMode reports whether the agent has yet to show the plan mode that it is to come back in.
func (p *Pane) lacksPlanMode() bool {
	a := p.agentOf(p.record)
	if a == nil || !p.record.Session.OwesPlanMode {
		return false
	}
	return a.Resuming.WorkMode(p.Terminal.Text(engine.TextOptions{})) != agent.Planning
}

// planModeHold says why the agent gets no prompt outside plan mode, or returns "".
func (p *Pane) planModeHold() string {
	isEntering := p.planTurn != nil && !p.planTurn.State.Ended()
	if isEntering || !p.lacksPlanMode() {
		return ""
	}
	return fmt.Sprintf("its session was in plan mode, and its agent does not show that; choose it in the pane, or resume its queue to go on without it; `hailmux queue %s resume` does that", p.ID)
}

// notePlanMode ends that wait once plan mode shows, or a person has begun the session without it.
func (p *Pane) notePlanMode() {
	session := &p.record.Session
	session.OwesPlanMode = p.lacksPlanMode() && !session.HasBegun()
}
