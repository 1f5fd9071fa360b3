package panes

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/launch"
	"github.com/hailmux/hailmux/internal/observe"
	"github.com/hailmux/hailmux/internal/wire"
	"github.com/hailmux/hailmux/panes/internal/conversation"
)

// Register handles the calls on panes, prompts and events.
func (m *Manager) Register(mux *wire.Mux) {
	wire.Open.Handle(mux, m.open)
	wire.List.Handle(mux, m.list)
	wire.Reopen.Handle(mux, m.reopen)
	wire.Hook.Handle(mux, m.hook)
	wire.Enter.Handle(mux, m.enter)
	wire.Watch.Handle(mux, m.watch)
	wire.Follow.Handle(mux, m.follow)
	wire.Output.Handle(mux, m.output)
	wire.Events.Handle(mux, m.sendEvents)

	onPane(m, mux, wire.Get, (*pane).get)
	onPane(m, mux, wire.Keys, (*pane).keys)
	onPane(m, mux, wire.Write, (*pane).write)
	onPane(m, mux, wire.Read, (*pane).read)
	onPane(m, mux, wire.Life, (*pane).lastSignOfLife)
	onPane(m, mux, wire.Rename, (*pane).rename)
	onPane(m, mux, wire.Seen, (*pane).seen)
	onPane(m, mux, wire.Show, (*pane).showCall)
	onPane(m, mux, wire.Restart, (*pane).restartCall)
	onPane(m, mux, wire.Close, (*pane).closeCall)
	onPane(m, mux, wire.Worktree, (*pane).worktreeLoss)
	onPane(m, mux, observe.Explain, (*pane).explain)

	conversation.Register(mux, func(ref string) (*conversation.Conversation, error) {
		p, err := m.find(ref)
		if err != nil {
			return nil, err
		}
		return p.talk, nil
	})
	git.Register(mux, func(ref string) (string, error) {
		p, err := m.find(ref)
		if err != nil {
			return "", err
		}
		return p.current().Cwd, nil
	})
}

// onPane handles a call with a method of the pane that its "pane" parameter names.
func onPane[P, R any](m *Manager, mux *wire.Mux, method wire.Method[P, R], fn func(*pane, context.Context, P) (R, error)) {
	wire.Method[json.RawMessage, R](method).Handle(mux, func(ctx context.Context, raw json.RawMessage) (result R, err error) {
		var params P
		if err := json.Unmarshal(raw, &params); err != nil {
			return result, wire.Errorf(wire.CodeUsage, "bad parameters for %s: %v", method.Name, err)
		}
		p, err := m.find(gjson.GetBytes(raw, "pane").Str)
		if err != nil {
			return result, err
		}
		return fn(p, ctx, params)
	})
}

// BadPayloads counts the hook payloads that could not be read.
func (m *Manager) BadPayloads() int { return int(m.hooks.bad.Load()) }

func (m *Manager) list(context.Context, wire.Nothing) ([]wire.Pane, error) {
	for _, p := range m.all() {
		p.followFolder()
	}
	return m.Panes(), nil
}

func (p *pane) get(context.Context, wire.PaneRef) (wire.Pane, error) { return p.current(), nil }

func (p *pane) read(_ context.Context, params wire.ReadParams) (string, error) {
	return p.term.Text(engine.TextOptions{Scrollback: params.Scrollback, ANSI: params.ANSI}), nil
}

func (p *pane) lastSignOfLife(context.Context, wire.PaneRef) (time.Time, error) {
	return p.talk.Life(), nil
}

func (p *pane) rename(_ context.Context, params wire.RenameParams) (wire.Nothing, error) {
	name, err := cleanName(params.Name)
	if err == nil {
		p.update(func(rec *record) { rec.Name = name })
		p.publish()
		_ = p.m.store.Flush()
	}
	return wire.Nothing{}, err
}

func (p *pane) seen(context.Context, wire.PaneRef) (wire.Nothing, error) {
	p.markSeen()
	return wire.Nothing{}, nil
}

func (p *pane) showCall(ctx context.Context, params wire.ShowParams) (wire.Nothing, error) {
	launch.PointSSHAgent(p.m.dirs, wire.PeerOf(ctx).Env) // this is an attach, from another machine
	p.show(params, wire.PeerOf(ctx).Env)
	return wire.Nothing{}, nil
}

func (p *pane) restartCall(ctx context.Context, params wire.RestartParams) (wire.Pane, error) {
	if p.info.Load().Agent == "" && params.Model+params.Effort != "" {
		return wire.Pane{}, wire.Errorf(wire.CodeUsage, "pane %s has no agent, so it takes no model or effort", p.id)
	}
	err := p.restart(wire.PeerOf(ctx).Env, func(r *recipe) {
		r.Model, r.Effort = cmp.Or(params.Model, r.Model), cmp.Or(params.Effort, r.Effort)
	})
	return p.current(), err
}

func (p *pane) explain(context.Context, wire.PaneRef) ([]observe.Reason, error) {
	return p.talk.Explain(), nil
}
