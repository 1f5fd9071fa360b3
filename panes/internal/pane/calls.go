package pane

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/panes/internal/conversation"
	"github.com/hailmux/hailmux/panes/internal/store"
	"github.com/hailmux/hailmux/panes/internal/turns"
	"github.com/hailmux/hailmux/panes/internal/typing"
)

// Send queues a prompt, and returns once it is saved, or is held because it
// cannot be. With no agent in the pane, it pastes the text and presses Enter.
func (p *Pane) Send(ctx context.Context, params api.SendParams) (api.Turn, error) {
	return p.send(ctx, params, false)
}

// SendToAgent is Send for text that a shell must never get, such as a program's output.
func (p *Pane) SendToAgent(ctx context.Context, params api.SendParams) (api.Turn, error) {
	return p.send(ctx, params, true)
}

func (p *Pane) send(ctx context.Context, params api.SendParams, needsAgent bool) (api.Turn, error) {
	if err := typing.CheckPrompt(params.Text); err != nil {
		return api.Turn{}, err
	}
	params.Text = typing.Clean(params.Text)
	a := p.agentOf(p.Snapshot().Record)
	if err := cmp.Or(CheckImages(a, params.Images), p.checkTime(params.At)); err != nil {
		return api.Turn{}, err
	}
	if a != nil && !p.shared.Config.Get().AgentsMayEscalate && rpc.ByAgent(ctx) {
		params.Text = a.Keys.KeepInside(params.Text, p.Snapshot().Record.NextLaunch().Cwd)
	}
	needsAgent = needsAgent || len(params.Images) > 0 || !params.At.IsZero()
	if needsAgent && p.Snapshot().Info.Agent == "" { // Waking would run a command again.
		return api.Turn{}, p.errNoAgent()
	}
	defer p.linkCaller(ctx)()
	if params.At.IsZero() { // In a suspended pane the prompt would wait for ever.
		if err := p.Wake(rpc.PeerOf(ctx).Env); err != nil {
			return api.Turn{}, err
		}
	}
	if err := p.refuseUnsafePrompt(); err != nil {
		return api.Turn{}, err
	}
	p.readKeys()
	images, err := p.storeImages(params.Images)
	if err != nil {
		return api.Turn{}, err
	}

	var turn *turns.Turn
	var sent api.Turn
	var direct bool
	unused := images
	err = p.call(func() (err error) {
		if needsAgent && !p.talk.TakesPrompts() {
			return p.errNoAgent()
		}
		if p.record.Setup != nil && p.record.Launch.Agent == "" { // Only an agent has a queue.
			return api.Errorf(api.CodeRefused, "%s has not started yet, since its worktree is not set up", p.record.Name)
		}
		p.noteAttempt(params.Text)
		turn, direct, err = p.talk.Send(params, p.now, images...)
		if err != nil {
			return err
		}
		sent = p.talk.Report(turn)
		unused = without(images, turn.ImageFiles) // A repeat has those of the first call.
		p.saver.images = append(p.saver.images, without(images, unused)...)
		return nil
	})
	p.shared.removeImages(p.ID, unused)
	if err != nil {
		return api.Turn{}, err
	}
	p.flush()
	if !direct {
		p.do(func() { sent.HeldBy = p.talk.Report(turn).HeldBy }) // Only now is it known whether the disk holds it.
		return sent, nil
	}
	keys := []engine.Input{engine.Paste(params.Text), enterKey}
	p.noteKeys(keys)
	// One message, so that another caller's text cannot come between the two.
	return sent, p.call(func() error { return p.sendKeys(keys) })
}

func (p *Pane) errNoAgent() error {
	return api.Errorf(api.CodeRefused, "%s has no agent to give that to", p.Snapshot().Info.Name)
}

// Prompt sends the text, if there is any, and returns its turn's id.
func (p *Pane) Prompt(ctx context.Context, text string, images ...api.Image) (string, error) {
	if text == "" {
		return "", nil
	}
	turn, err := p.Send(ctx, api.SendParams{Text: text, Images: images})
	if errors.Is(err, engine.ErrNotConnected) { // a command that has already ended, and its pane will say so
		return "", nil
	}
	return turn.ID, err
}

// Result returns a turn as it stands, or waits for it.
func (p *Pane) Result(ctx context.Context, params api.ResultParams) (api.Turn, error) {
	defer p.linkCaller(ctx)()
	var turn *turns.Turn
	err := p.call(func() (err error) {
		turn, err = p.talk.Turn(params.Turn)
		return err
	})
	if err != nil {
		return api.Turn{}, err
	}
	var report api.Turn
	err = p.await(ctx, func() bool {
		report = p.talk.Report(turn)
		return p.talk.HasResult(turn, params)
	})
	if err == nil && report.State.Ended() {
		p.awaitEndSnapshot(ctx)
	}
	return report, err
}

// Queue changes the queue if asked to, and returns the prompts that are left in it.
func (p *Pane) Queue(ctx context.Context, params api.QueueParams) ([]api.Turn, error) {
	defer p.linkCaller(ctx)()
	if params.Action == api.QueueResume && p.Snapshot().Info.QueuedNow() > 0 {
		if err := p.Wake(rpc.PeerOf(ctx).Env); err != nil {
			return nil, err
		}
	}
	var waiting []api.Turn
	err := p.call(func() error {
		if params.Action == api.QueueResume { // The person accepts the mode that the agent is in.
			p.record.Session.Restoring = false
			p.record.Session.OwesPlanMode = false
		}
		if err := p.talk.ChangeQueue(params, p.now); err != nil {
			return err
		}
		waiting = p.talk.Waiting()
		return nil
	})
	if err != nil || params.Action == "" {
		return waiting, err
	}
	return waiting, p.confirmSaved("the queue of pane " + p.ID + " has changed")
}

// Wait returns when the pane is in one of the given states or has exited. With
// none given, it returns when the agent has stopped.
func (p *Pane) Wait(ctx context.Context, params api.WaitParams) (api.Waited, error) {
	defer p.linkCaller(ctx)()
	var waited api.Waited
	err := p.await(ctx, func() (ends bool) {
		waited, ends = p.talk.Waited(params.For)
		return ends
	})
	if err == nil {
		p.awaitEndSnapshot(ctx)
	}
	return waited, err
}

// Answer answers the open question, and returns once it has closed.
func (p *Pane) Answer(ctx context.Context, params api.AnswerParams) (api.Nothing, error) {
	byAgent := p.mayNotAnswer(ctx)
	return api.Nothing{}, p.control(ctx, func() *conversation.Call { return p.talk.Answer(params, byAgent) })
}

// Interrupt stops the running turn, and returns once it has ended.
func (p *Pane) Interrupt(ctx context.Context, _ api.PaneRef) (api.Nothing, error) {
	if p.interruptSetup() {
		return api.Nothing{}, p.await(ctx, func() bool { return p.record.Setup == nil || p.record.Setup.Error != "" })
	}
	byAgent := p.mayNotAnswer(ctx)
	p.readKeys()
	p.noteKeys([]engine.Input{interruptKey})
	return api.Nothing{}, p.control(ctx, func() *conversation.Call { return p.talk.Interrupt(byAgent, p.now) })
}

// mayNotAnswer reports whether the caller runs under an agent, which must leave questions to a person.
func (p *Pane) mayNotAnswer(ctx context.Context) bool {
	return p.Snapshot().Info.Agent != "" && !p.shared.Config.Get().AgentsMayAnswer && rpc.ByAgent(ctx)
}

func (p *Pane) control(ctx context.Context, begin func() *conversation.Call) error {
	var call *conversation.Call
	err := p.call(func() error {
		call = begin()
		return nil
	})
	if err != nil {
		return err
	}
	if err := p.until(ctx, func() bool { return call.Done }); err != nil {
		p.do(call.Cancel)
		return err
	}
	return call.Err
}

// Life returns the time of the agent's last sign of progress.
func (p *Pane) Life(context.Context, api.PaneRef) (life time.Time, err error) {
	p.do(func() { life = p.talk.Life(p.now) })
	return life, nil
}

// Explain returns the signals behind the pane's state.
func (p *Pane) Explain(context.Context, api.PaneRef) (reasons []api.Reason, err error) {
	p.do(func() { reasons = p.talk.Explain() })
	return reasons, nil
}

// Rename gives the pane a name, and returns once that is saved.
func (p *Pane) Rename(name string) error {
	p.do(func() { p.record.Name = name })
	return p.confirmSaved("pane " + p.ID + " is renamed")
}

// StandFor makes the pane one of those in a project's file, and returns once that is saved.
func (p *Pane) StandFor(source store.Source) error {
	p.do(func() { p.record.Source = source })
	return p.confirmSaved("the pane now stands for " + source.Key)
}

// MarkSeen says that a person has looked at the pane.
func (p *Pane) MarkSeen() {
	if snapshot := p.Snapshot(); snapshot.Info.Unseen || snapshot.Record.Inbox.HasUnseen() {
		p.do(func() {
			p.record.Unseen = false
			p.record.Inbox = p.record.Inbox.Seen()
		})
	}
}

// HasDraft reports whether its agent's input box holds text that was not sent.
func (p *Pane) HasDraft() (has bool) {
	p.do(func() { has = p.talk.HasDraft() })
	return has
}
