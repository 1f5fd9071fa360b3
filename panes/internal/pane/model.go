package pane

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/panes/internal/conversation"
	"github.com/hailmux/hailmux/panes/internal/typing"
)

// maxSwitchTries bounds the tries at one switch that nothing visible has disturbed.
const maxSwitchTries = 5

// switcher makes the switch that [store.Session.Wanted] holds. The agent's own
// list of models is tried first, since that leaves its process and all in it
// alone. What the list does not offer takes a restart.
type switcher struct {
	isBusy       bool
	needsRestart bool
	tries        int
	// callerEnv is for a restart. It is never stored.
	callerEnv []string
	// outcome is shared by the callers who wait. It may be nil.
	outcome *switchOutcome
}

type switchOutcome struct {
	callers   int
	done      bool
	restarted bool
	err       error
}

// SwitchModel gives the pane's session another model or effort, before its next prompt.
func (p *Pane) SwitchModel(ctx context.Context, params api.SwitchParams) (api.Switched, error) {
	wanted := agent.SessionSettings{Model: params.Model, Effort: strings.ToLower(params.Effort)}
	info := p.Snapshot().Info
	a := p.shared.agents().Named(string(info.Agent))
	if a == nil {
		return api.Switched{}, api.Errorf(api.CodeRefused, "%s has no agent, so it takes no model or effort", info.Name)
	}
	if err := a.CheckSwitch(wanted); err != nil {
		return api.Switched{}, err
	}
	p.readKeys()
	var outcome *switchOutcome
	err := p.call(func() error {
		s := &p.switcher
		p.record.Session.Wanted = wanted.Over(p.record.Session.Wanted)
		s.needsRestart = false
		s.callerEnv = rpc.PeerOf(ctx).Env
		s.outcome = cmp.Or(s.outcome, &switchOutcome{})
		outcome = s.outcome
		outcome.callers++
		return nil
	})
	if err != nil {
		return api.Switched{}, err
	}
	switched, err := p.awaitSwitch(ctx, outcome, params.Wait)
	if err != nil {
		return switched, err
	}
	return switched, p.confirmSaved(info.Name + " " + switched.Words())
}

// awaitSwitch returns once a switch is over, or has met something that the caller does not wait for.
func (p *Pane) awaitSwitch(ctx context.Context, outcome *switchOutcome, waits bool) (switched api.Switched, err error) {
	var failure error
	err = p.await(ctx, func() bool {
		info := p.Snapshot().Info
		switched = api.Switched{Model: info.Model, Effort: info.Effort, Restarted: outcome.restarted}
		if outcome.done || info.Switch == nil {
			failure = outcome.err
			return true
		}
		switched.Switch = info.Switch
		switched.Question = info.Question
		held := info.Switch.HeldBy
		if waits {
			return held == api.HeldByQuestion
		}
		return held != "" && held != api.HeldByStart
	})
	p.do(func() { outcome.callers-- })
	if err != nil {
		return api.Switched{}, err
	}
	return switched, failure
}

func (p *Pane) wantsSwitch() bool { return p.record.Session.Wanted != agent.SessionSettings{} }

func (p *Pane) switchesByRestart() bool { return p.switcher.needsRestart || !p.talk.HasPicker() }

func (p *Pane) describeSwitch(info *api.Pane) {
	if !p.wantsSwitch() {
		return
	}
	wanted := p.record.Session.Wanted
	info.Switch = &api.Switch{Model: api.NullString(wanted.Model), Effort: api.NullString(wanted.Effort)}
	if !p.switcher.isBusy {
		info.Switch.HeldBy = p.talk.HoldingSwitch(p.switchesByRestart())
	}
}

// switchIfDue comes after every message.
func (p *Pane) switchIfDue() {
	s := &p.switcher
	isAsked := p.wantsSwitch() || s.outcome != nil
	if s.isBusy || !isAsked || !p.isInService() {
		return
	}
	if !p.wantsSwitch() || p.record.Agent() == "" {
		p.endSwitch(errors.New("its agent has ended"))
		return
	}
	byRestart := p.switchesByRestart()
	if p.talk.HoldingSwitch(byRestart) != "" {
		s.tries = 0
		return
	}
	way := p.switchInPlace
	if p.process == nil {
		way = p.switchForNextStart
	} else if byRestart {
		way = p.switchByRestart
	}
	s.isBusy = true
	s.tries++
	go p.trySwitch(p.record.Session.Wanted, way)
}

func (p *Pane) trySwitch(wanted agent.SessionSettings, way func(agent.SessionSettings) error) {
	p.CatchUp() // or else what the transcript said before would count as newer
	err := way(wanted)
	_ = p.call(func() error { // A later server tries again.
		s := &p.switcher
		s.isBusy = false
		switch {
		case p.record.Session.Wanted != wanted: // Somebody has asked for another meanwhile.
			s.tries = 0
		case errors.Is(err, typing.ErrNotListed):
			s.needsRestart = true
		case errors.Is(err, typing.ErrLater) && s.tries < maxSwitchTries:
		default:
			p.endSwitch(err)
		}
		return nil
	})
}

func (p *Pane) endSwitch(err error) {
	outcome := cmp.Or(p.switcher.outcome, &switchOutcome{})
	outcome.done = true
	p.switcher = switcher{}
	p.record.Session.Wanted = agent.SessionSettings{}
	if err == nil {
		return
	}
	outcome.err = api.Errorf(api.CodeOf(err), "%s was not switched: %v", p.record.Name, err)
	if p.record.Agent() != "" {
		p.talk.SwitchFailed(outcome.err, outcome.callers > 0)
	}
}

// keepSwitch notes what the session has now, for the frame and for every later start.
func (p *Pane) keepSwitch(taken agent.SessionSettings) {
	session := &p.record.Session
	session.Last = taken.Over(session.Last)
	if taken.Model == "" {
		return
	}
	p.talk.Switched(taken.Model, p.now)
	p.count.isDue = p.count.isDue || p.Snapshot().Info.Tokens != nil
	if p.record.Launch.Agent != "" {
		p.record.Launch.Model = taken.Model
	}
}

func (p *Pane) switchForNextStart(wanted agent.SessionSettings) error {
	p.lifecycle.Lock()
	defer p.lifecycle.Unlock()
	return p.call(func() error {
		if p.process != nil {
			return typing.ErrLater
		}
		p.keepSwitch(wanted)
		return nil
	})
}

func (p *Pane) switchInPlace(wanted agent.SessionSettings) error {
	before := p.Snapshot().Record
	pick := &typing.Pick{Model: wanted.Model, Effort: wanted.Effort, EffortBefore: before.Effort()}
	err := p.control(p.active, func() *conversation.Call { return p.talk.Pick(pick) })
	if pick.EffortTaken == "" { // The list did not show it, but the transcript may.
		defer p.CatchUp()
	}
	return p.call(func() error {
		if !p.talk.HasPicker() || p.record.AgentProcess() != before.AgentProcess() {
			return typing.ErrLater
		}
		if err != nil {
			return err
		}
		if pick.EffortBefore != "" {
			wanted.Effort = cmp.Or(pick.EffortTaken, wanted.Effort)
		}
		p.keepSwitch(wanted)
		return nil
	})
}

func (p *Pane) switchByRestart(wanted agent.SessionSettings) error {
	var env []string
	var touchedAt time.Time
	p.do(func() {
		env = p.switcher.callerEnv
		touchedAt = p.talk.TouchedAt()
	})
	time.Sleep(time.Until(touchedAt.Add(echoWait)))
	params := api.RestartParams{Model: wanted.Model, Effort: wanted.Effort}
	record := p.Snapshot().Record
	if name := leftRunning(record.Process); name != "" {
		return errRestartEnds(name)
	}
	if _, err := p.restored(record.NextLaunch(), env, p.shownIn()); err != nil {
		return api.Errorf(api.CodeRefused, "that takes a restart, but %v", err)
	}
	err := p.restartIf(env, params, func() error {
		if loss := p.lossAtRestart(); loss != "" {
			return errRestartEnds(loss)
		}
		if p.process == nil || p.talk.HoldingSwitch(true) != "" || p.talk.IsTyping() {
			return typing.ErrLater
		}
		if p.now.Before(p.talk.TouchedAt().Add(echoWait)) {
			p.switcher.tries = 0
			return typing.ErrLater
		}
		return nil
	})
	p.do(func() {
		if outcome := p.switcher.outcome; outcome != nil && err == nil {
			outcome.restarted = true
		}
	})
	return err
}

func errRestartEnds(loss string) error {
	return api.Errorf(api.CodeRefused, "that takes a restart, which would end %s", loss)
}

// lossAtRestart names what would not come back with the session, or returns "".
func (p *Pane) lossAtRestart() string {
	info := p.Snapshot().Info
	switch {
	case p.record.ShellAgent != nil:
		return "the shell that its agent was typed into"
	case info.HasScheduledPrompt():
		return "its scheduled prompt"
	case info.Background > 0 || len(info.Subagents) > 0:
		return "its work in the background"
	}
	return ""
}
