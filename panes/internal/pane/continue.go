package pane

import (
	"context"
	"log/slog"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/clock"
	"github.com/hailmux/hailmux/panes/internal/conversation"
	"github.com/hailmux/hailmux/panes/internal/turns"
)

// outcomeWait is how long a turn that shows as failed gets to have its outcome read.
const outcomeWait = 5 * time.Second

// Continue has the agent go on with a turn that an error, a limit or a restart ended.
func (p *Pane) Continue(ctx context.Context, params api.ContinueParams) (api.Turn, error) {
	defer p.linkCaller(ctx)()
	p.awaitAnswer(outcomeWait)
	switch {
	case params.AfterLimit && params.Cancel:
		return api.Turn{}, api.Errorf(api.CodeUsage, "a continuation is either put off or called off, not both")
	case params.AfterLimit:
		return p.changeTurn(p.talk.ContinueAfterLimit)
	case params.Cancel:
		return p.changeTurn(func() (*turns.Turn, error) { return p.talk.CallOff(p.now) })
	}
	var earlier *turns.Turn
	var unfinished conversation.Unfinished
	err := p.call(func() (err error) {
		if earlier = p.talk.Continuation(); earlier == nil {
			unfinished, err = p.talk.Unfinished()
		}
		return err
	})
	if err != nil {
		return api.Turn{}, err
	}
	isLost := p.hasLost(unfinished)
	if err := p.Wake(rpc.PeerOf(ctx).Env); err != nil {
		return api.Turn{}, err
	}
	if err := p.refuseUnsafePrompt(); err != nil {
		return api.Turn{}, err
	}
	p.readKeys()
	return p.changeTurn(func() (*turns.Turn, error) {
		if earlier != nil {
			return earlier, nil
		}
		return p.talk.Continue(unfinished, isLost, p.now)
	})
}

// changeTurn has the loop make a change, and reports the turn that it concerns once it is saved.
func (p *Pane) changeTurn(change func() (*turns.Turn, error)) (report api.Turn, err error) {
	var turn *turns.Turn
	err = p.call(func() (err error) {
		turn, err = change()
		return err
	})
	if err != nil {
		return report, err
	}
	p.flush()
	p.do(func() { report = p.talk.Report(turn) })
	return report, nil
}

func (p *Pane) hasLost(u conversation.Unfinished) bool {
	record := p.Snapshot().Record
	a := p.agentOf(record)
	if a != nil && u.Turn != "" && record.Session.ID != "" {
		if found := a.FindTranscript(p.agentEnv(record), record.Session.ID); found != "" {
			u.Transcript = found // It may have moved with its folder.
		}
	}
	return u.IsLost(a)
}

// meetLimit does what the user has chosen for a usage limit. It is called once for each piece of work that meets one.
func (p *Pane) meetLimit() {
	if p.record.Owner.PID != 0 { // Its script gets the failure, and decides.
		return
	}
	switch p.shared.Config.Get().OnLimitOf(p.record.Launch.Profile) {
	case config.OnLimitAsk:
	case config.OnLimitWait:
		_, _ = p.talk.ContinueAfterLimit() // With no end to wait for, a person is asked.
	default:
		// The agent that opened a pane gets its failure too, and may do the work itself.
		p.record.Handoff.IsDue = len(p.record.Above) == 0
	}
}

// continueIfDue acts on the end of a usage limit.
func (p *Pane) continueIfDue() {
	if p.record.Settled && p.record.State == api.StateExited { // It was no shutdown that ended the agent.
		p.talk.StopWaiting()
	}
	if p.isInService() && !p.alarm.isContinuing && clock.Due(p.talk.DueAt(), p.now) {
		p.alarm.isContinuing = true
		go p.continueUnasked()
	}
}

// continueUnasked goes on after a usage limit, unless something has come between by the time that the agent is there.
func (p *Pane) continueUnasked() {
	var unfinished conversation.Unfinished
	p.do(func() { unfinished, _ = p.talk.Unfinished() }) // Continue says the same, below.
	isLost := p.hasLost(unfinished)
	_ = p.Wake(nil) // A pane that cannot start says why, and its prompt waits until it does.
	p.readKeys()
	_ = p.call(func() error {
		p.alarm.isContinuing = false
		if !clock.Due(p.talk.DueAt(), p.now) {
			return nil
		}
		if _, err := p.talk.Continue(unfinished, isLost, p.now); err != nil {
			slog.Warn("a turn was not continued after its usage limit", "pane", p.ID, "cause", err)
			p.talk.StopWaiting()
		}
		return nil
	})
}

// agentZone is the time zone in which the pane's agent shows times.
func (p *Pane) agentZone() *time.Location {
	name := agent.EnvValue(p.agentEnv(p.record), "TZ")
	if zone, err := time.LoadLocation(name); name != "" && err == nil {
		return zone
	}
	return time.Local
}
