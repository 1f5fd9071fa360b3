package pane

import (
	"cmp"
	"time"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/store"
)

const (
	// The record of a compaction is looked for up to summaryReads times, with summaryPause between them.
	summaryReads = 20
	summaryPause = 100 * time.Millisecond
)

// contextCount plans the reading of the conversation's size from the transcript. That is
// needed within a turn and at a resume. At a turn's end, its result brings the size.
type contextCount struct {
	isDue     bool
	isReading bool
	// since is when a hook last told the size, or a compaction began. A record from before is out of date.
	since time.Time
	// awaitsSummary is set from a compaction's end, which an agent may report before it records it.
	awaitsSummary bool
}

// takeHook gives the conversation a hook that fired at a time, and keeps what it says of tokens and cost.
func (p *Pane) takeHook(hook agent.Hook, at time.Time) {
	p.talk.Hook(hook, at, p.now)
	if hook.CostUSD != nil {
		p.record.Cost = store.Cost{Session: hook.Session, USD: *hook.CostUSD}
	}
	if hook.Tokens > 0 || hook.Event == agent.HookCompact && hook.Subagent == "" {
		p.count.since = at
	}
	p.count.awaitsSummary = p.count.awaitsSummary || hook.Shrunk
	p.count.isDue = p.count.isDue || hook.Recount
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
	asked := p.count
	p.count = contextCount{since: asked.since}
	s := p.Snapshot()
	if a := p.agentOf(s.Record); a != nil && p.process != nil {
		p.count.isReading = true
		go p.readContext(a, s, asked)
	}
}

func (p *Pane) readContext(a *agent.Agent, before *Snapshot, asked contextCount) {
	var size agent.ContextSize
	p.survive(func() {
		size = p.recordedContext(a, before)
		for reads := 1; asked.awaitsSummary && size.At.Before(asked.since) && reads < summaryReads; reads++ {
			time.Sleep(summaryPause)
			size = p.recordedContext(a, before)
		}
	})
	p.do(func() {
		p.count.isReading = false
		now := p.Snapshot().Info
		// What was read may be older than what the pane has learnt meanwhile.
		if now.SessionID != before.Info.SessionID || now.Model != before.Info.Model || tokensOf(now) != tokensOf(before.Info) {
			isCleared := now.Tokens == nil && before.Info.Tokens != nil
			p.count.isDue = p.count.isDue || !isCleared
			p.count.awaitsSummary = p.count.awaitsSummary || asked.awaitsSummary
			return
		}
		if size.At.Before(p.count.since) {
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
	record := s.Record
	env := p.agentEnv(record)
	transcript := a.FindTranscript(env, record.Session.ID)
	if transcript == "" {
		transcript = a.FindTranscript(env, record.Session.ForkOf)
	}
	model := cmp.Or(string(s.Info.Model), record.Model())
	size := a.ReadContext(cmp.Or(transcript, string(s.Info.Transcript)), model)
	if how, err := p.agentLaunch(record); err == nil && size.Window == 0 {
		size.Window = a.AskWindow(how, model, size)
	}
	return size
}
