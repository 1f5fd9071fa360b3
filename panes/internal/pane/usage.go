package pane

import (
	"cmp"
	"time"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// contextCount has the size of the conversation read from the transcript's end,
// within a turn and at a resume. A turn's result brings the size at its end.
type contextCount struct {
	isDue     bool
	isReading bool
	// toldAt is when a hook last told the size, which the transcript may not have yet.
	toldAt time.Time
}

// takeHook gives the conversation a hook that fired at a time, and keeps what it says of tokens and cost.
func (p *Pane) takeHook(hook agent.Hook, at time.Time) {
	if hook.Event == agent.HookMeter {
		p.takeMeter(hook)
		return
	}
	p.talk.Hook(hook, at, p.now)
	if hook.Tokens > 0 {
		p.count.toldAt = at
	}
	p.count.isDue = p.count.isDue || hook.Recount
}

func (p *Pane) takeMeter(hook agent.Hook) {
	p.talk.Signal(hookstore.Usage{Window: hook.Window}, p.now)
	if hook.CostUSD != nil {
		p.record.Cost = store.Cost{Session: hook.Session, USD: *hook.CostUSD}
	}
}

func (p *Pane) describeCost(info *api.Pane) {
	if cost := p.record.Cost; cost.Session != "" && cost.Session == string(info.SessionID) {
		info.CostUSD = &cost.USD
	}
}

// countIfDue follows the publishing of a snapshot. One reading serves any number of hooks.
func (p *Pane) countIfDue() {
	if !p.count.isDue || p.count.isReading {
		return
	}
	p.count.isDue = false
	s := p.Snapshot()
	if a := p.shared.agents().Named(s.Record.Agent()); a != nil {
		p.count.isReading = true
		go p.readContext(a, s)
	}
}

func (p *Pane) readContext(a *agent.Agent, before *Snapshot) {
	var size agent.ContextSize
	p.survive(func() { size = p.recordedContext(a, before) })
	p.do(func() {
		p.count.isReading = false
		now := p.Snapshot().Info
		// What was read may be older than what the pane has learnt meanwhile.
		if now.SessionID != before.Info.SessionID || now.Model != before.Info.Model || tokensOf(now) != tokensOf(before.Info) {
			isCleared := now.Tokens == nil && before.Info.Tokens != nil
			p.count.isDue = p.count.isDue || !isCleared
			return
		}
		if size.At.Before(p.count.toldAt) {
			size.Used = 0
		}
		p.talk.Signal(hookstore.Usage{Tokens: size.Used, Window: size.Window}, p.now)
	})
}

func tokensOf(info api.Pane) int { return *cmp.Or(info.Tokens, new(0)) }

func (p *Pane) recordedContext(a *agent.Agent, s *Snapshot) agent.ContextSize {
	if s.InTurn {
		return a.ReadContext(string(s.Info.Transcript), "")
	}
	// At a resume, a hook names the wrong transcript or none. A fork has none of its own yet.
	session := s.Record.Session
	env := p.agentEnv(s.Record)
	transcript := a.FindTranscript(env, session.ID)
	if transcript == "" {
		transcript = a.FindTranscript(env, session.ForkOf)
	}
	return a.ReadContext(cmp.Or(transcript, string(s.Info.Transcript)), cmp.Or(s.Record.Model(), string(s.Info.Model)))
}
