package panes

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/panes/internal/conversation"
)

// Register handles the calls on panes, prompts and events.
func (m *Manager) Register(mux *api.Mux) {
	api.Open.Handle(mux, m.open)
	api.List.Handle(mux, m.list)
	api.Reopen.Handle(mux, m.reopen)
	api.Hook.Handle(mux, m.hook)
	api.Enter.Handle(mux, m.enter)
	api.Watch.Handle(mux, m.watch)
	api.Follow.Handle(mux, m.follow)
	api.Output.Handle(mux, m.output)
	api.Events.Handle(mux, m.sendEvents)
	RegisterLayoutCalls(mux, m.Layout, m.Arrange)

	onPane(m, mux, api.Get, (*pane).get)
	onPane(m, mux, api.Keys, (*pane).keys)
	onPane(m, mux, api.Write, (*pane).write)
	onPane(m, mux, api.Read, (*pane).read)
	onPane(m, mux, api.Life, (*pane).lastSignOfLife)
	onPane(m, mux, api.Rename, (*pane).rename)
	onPane(m, mux, api.Seen, (*pane).seen)
	onPane(m, mux, api.Show, (*pane).showCall)
	onPane(m, mux, api.Restart, (*pane).restartCall)
	onPane(m, mux, api.Close, (*pane).closeCall)
	onPane(m, mux, api.Worktree, (*pane).worktreeLoss)
	onPane(m, mux, api.Explain, (*pane).explain)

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
func onPane[P, R any](m *Manager, mux *api.Mux, method api.Method[P, R], fn func(*pane, context.Context, P) (R, error)) {
	api.Method[json.RawMessage, R](method).Handle(mux, func(ctx context.Context, raw json.RawMessage) (result R, err error) {
		var params P
		if err := json.Unmarshal(raw, &params); err != nil {
			return result, api.Errorf(api.CodeUsage, "bad parameters for %s: %v", method.Name, err)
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

func (m *Manager) list(context.Context, api.Nothing) ([]api.Pane, error) {
	for _, p := range m.all() {
		p.followFolder()
	}
	return m.Panes(), nil
}

func (p *pane) get(context.Context, api.PaneRef) (api.Pane, error) { return p.current(), nil }

func (p *pane) read(_ context.Context, params api.ReadParams) (string, error) {
	return p.term.Text(engine.TextOptions{Scrollback: params.Scrollback, ANSI: params.ANSI}), nil
}

func (p *pane) lastSignOfLife(context.Context, api.PaneRef) (time.Time, error) {
	return p.talk.Life(), nil
}

func (p *pane) rename(_ context.Context, params api.RenameParams) (api.Nothing, error) {
	name, err := cleanName(params.Name)
	if err == nil {
		p.update(func(rec *record) { rec.Name = name })
		p.publish()
		_ = p.m.store.Flush()
	}
	return api.Nothing{}, err
}

func (p *pane) seen(context.Context, api.PaneRef) (api.Nothing, error) {
	p.markSeen()
	return api.Nothing{}, nil
}

func (p *pane) showCall(ctx context.Context, params api.ShowParams) (api.Nothing, error) {
	launch.PointSSHAgent(p.m.dirs, rpc.PeerOf(ctx).Env) // this is an attach, from another machine
	p.show(params, rpc.PeerOf(ctx).Env)
	return api.Nothing{}, nil
}

func (p *pane) restartCall(ctx context.Context, params api.RestartParams) (api.Pane, error) {
	if p.info.Load().Agent == "" && params.Model+params.Effort != "" {
		return api.Pane{}, api.Errorf(api.CodeUsage, "pane %s has no agent, so it takes no model or effort", p.id)
	}
	err := p.restart(rpc.PeerOf(ctx).Env, func(r *recipe) {
		r.Model, r.Effort = cmp.Or(params.Model, r.Model), cmp.Or(params.Effort, r.Effort)
	})
	return p.current(), err
}

func (p *pane) explain(context.Context, api.PaneRef) ([]api.Reason, error) {
	return p.talk.Explain(), nil
}
