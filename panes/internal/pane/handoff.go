package pane

import (
	"context"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/conversation"
	"github.com/hailmux/hailmux/panes/internal/turns"
)

// BeginHandoff has the pane begin no turn until release is called, or says why its work cannot go
// to another agent now. Lost is the prompt of an unfinished turn, if the transcript lacks it.
func (p *Pane) BeginHandoff() (lost string, release func(), err error) {
	p.awaitAnswer(outcomeWait)
	var unfinished conversation.Unfinished
	err = p.call(func() error {
		if err := p.checkHandoff(); err != nil {
			return err
		}
		unfinished, _ = p.talk.Unfinished() // Most turns are finished.
		p.talk.HoldForHandoff(true)
		return nil
	})
	if err != nil {
		return "", nil, err
	}
	p.CatchUp()
	if p.hasLost(unfinished) {
		lost = unfinished.Prompt()
	}
	return lost, func() { p.do(func() { p.talk.HoldForHandoff(false) }) }, nil
}

// CanHandOff fails as [Pane.BeginHandoff] would.
func (p *Pane) CanHandOff() error {
	p.awaitAnswer(outcomeWait)
	return p.call(p.checkHandoff)
}

func (p *Pane) checkHandoff() error {
	if why := p.whyNotHandOff(); why != "" {
		return api.Errorf(api.CodeRefused, "%s %s", p.record.Name, why)
	}
	return nil
}

func (p *Pane) whyNotHandOff() string {
	switch {
	case p.record.Agent() == "":
		return "has no agent, so there is no conversation to hand off"
	case p.record.Ephemeral:
		return "is ephemeral, and a handoff would copy its text into another session"
	case p.record.Owner.PID != 0:
		return "belongs to a run, which decides what becomes of its work"
	case p.talk.IsAtWork():
		return "is at work; let its turn end, or interrupt it"
	case p.talk.WouldLoseDraft():
		return "has a draft that would be lost; send or clear it"
	case p.record.Session.ID == "":
		return "holds no conversation yet"
	}
	return ""
}

// Relieve finishes a handoff to this pane: it takes the other's prompts, and ends the other's agent,
// which might go on by itself. Old is nil if it has been closed. Each step is safe to repeat after a crash.
func (p *Pane) Relieve(old *Pane) error {
	if old != nil {
		moved, err := p.adoptPrompts(old)
		if err != nil {
			return err
		}
		if err := old.retire(p.Snapshot().Info, moved); err != nil {
			return err
		}
	}
	p.do(func() { p.record.Handoff.Relieves = "" })
	p.flush()
	return nil
}

func (p *Pane) adoptPrompts(old *Pane) (prompts []turns.Turn, err error) {
	old.do(func() { prompts = old.talk.Movable() })
	images, err := p.copyImages(old, prompts)
	if err != nil {
		return nil, err
	}
	err = p.call(func() error {
		p.talk.Adopt(prompts, old.ID)
		p.saver.images = append(p.saver.images, images...)
		return nil
	})
	p.flush()
	return prompts, err
}

// retire ends the pane's agent. The pane stays, and Enter in it resumes the session.
func (p *Pane) retire(successor api.Pane, moved []turns.Turn) error {
	p.lifecycle.Lock()
	defer p.lifecycle.Unlock()
	if gone := context.Cause(p.active); api.CodeOf(gone) == api.CodeNotFound { // Closing it has ended its agent.
		return nil
	}
	err := p.call(func() error {
		p.talk.GiveUp(moved, p.now)
		p.record.Handoff.IsDue = false
		return nil
	})
	if err != nil {
		return err
	}
	record := p.Snapshot().Record
	switch {
	case record.ShellAgent != nil:
		p.returnToShell(record.ShellAgent.Process)
	case record.Launch.Agent != "":
		p.exitForGood(successor)
	}
	p.flush()
	return nil
}

// returnToShell ends an agent that was started from the shell, whose other jobs go on.
func (p *Pane) returnToShell(agent proc.ID) {
	// Not every agent puts the terminal back when it is hung up on. This comes first, since the shell then sets modes of its own.
	_, _ = p.Terminal.Write(engine.New(1, 1, 0).ModesSnapshot())
	proc.EndFamily(agent)
	p.untilFor(lastAnswerWait, func() bool { return p.record.ShellAgent == nil })
}

// exitForGood ends an agent that hailmux started, so that no restart brings it back unasked. It needs p.lifecycle.
func (p *Pane) exitForGood(successor api.Pane) {
	run := p.letGo()
	p.do(func() {
		p.talk.Exit(unknownExit, p.now)
		p.talk.GiveUp(nil, p.now) // A turn may have begun just now.
		p.exitActivity(unknownExit)
		p.waitsFor = ""
		p.record.Settled = true
		p.record.Handoff.To = successor.ID
	})
	p.endProcess(run, false, p.Trees())
	p.do(func() { p.say("Handed off to " + successor.Name + ".") })
	p.shared.Screens.Finish(p.active, p.ID, p.Snapshot().Record.Process.PID, p.Terminal)
}

// handOffIfDue acts on a usage limit at which the user has chosen to hand off. A draft holds that, as it holds any prompt.
func (p *Pane) handOffIfDue() {
	handoff := &p.record.Handoff
	if !p.talk.IsLimited() {
		handoff.IsDue = handoff.IsDue && p.talk.IsAtWork() // What runs may be a command, which leaves the limit as it is.
		handoff.Failure = ""
	}
	if !handoff.IsDue || p.isHandingOffUnasked || !p.isInService() || p.talk.WouldLoseDraft() || p.talk.IsAtWork() {
		return
	}
	p.isHandingOffUnasked = true
	go func() {
		isNobodyFree, err := p.shared.Set.HandOffAtLimit(p)
		_ = p.call(func() error { // If the server is leaving, the next one tries again.
			p.takeHandoffOutcome(isNobodyFree, err)
			return nil
		})
	}()
}

// IsHandoffDue asks the loop, since the step that began a handoff may not have published its snapshot yet.
func (p *Pane) IsHandoffDue() (isDue bool) {
	p.do(func() { isDue = p.record.Handoff.IsDue && p.talk.IsLimited() })
	return isDue
}

func (p *Pane) takeHandoffOutcome(isNobodyFree bool, err error) {
	if api.CodeOf(err) == api.CodeDisconnected {
		return
	}
	p.isHandingOffUnasked = false
	if err != nil && p.talk.WouldLoseDraft() { // Somebody began to type just then.
		return
	}
	p.record.Handoff.IsDue = false
	if err != nil {
		p.record.Handoff.Failure = err.Error()
	}
	if isNobodyFree {
		_, _ = p.talk.ContinueAfterLimit() // With no end to wait for, a person is asked.
	}
}

// StartEnv returns the environment that the pane's agent was started in, without its profile's.
func (p *Pane) StartEnv() ([]string, error) {
	l := p.Snapshot().Record.NextLaunch()
	l.Wrapper = launch.Wrapper{} // The next agent has a command of its own.
	l, err := p.restored(l, p.shownIn())
	return l.Whole, err
}
