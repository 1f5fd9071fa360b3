package panes

import (
	"context"
	"slices"

	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/pane"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// holding returns the pane that has a session open, or nil.
func (m *Manager) holding(agent, session string) *pane.Pane {
	for _, p := range m.all() {
		if s := p.Snapshot(); s.Opened && string(s.Info.Agent) == agent && string(s.Info.SessionID) == session {
			return p
		}
	}
	return nil
}

// rejoin continues a session in the pane that has it, even if its agent has ended.
func rejoin(p *pane.Pane, ctx context.Context, spec api.Spec) (api.Opened, error) {
	if spec.SafeTools {
		if err := p.RequireSafe(); err != nil {
			return api.Opened{}, err
		}
	}
	env := callerEnv(ctx, spec.Env)
	var err error
	if spec.CurrentEnv && p.Snapshot().Info.PID == nil {
		err = p.Restart(env, api.RestartParams{CurrentEnv: true})
	} else {
		err = p.Revive(env)
	}
	if info := p.Snapshot().Info; info.WaitsFor != "" && spec.Prompt == "" {
		return api.Opened{Pane: info, Existing: true, Warnings: []string{p.ID + " waits: " + string(info.WaitsFor)}}, nil
	}
	if err != nil {
		return api.Opened{}, err
	}
	var turn api.Turn
	if spec.Prompt != "" { // The agent may exit meanwhile, and leave a shell.
		turn, err = p.SendToAgent(ctx, api.SendParams{Text: spec.Prompt, Images: spec.Images})
	}
	return api.Opened{Pane: p.Snapshot().Info, Turn: turn.ID, Existing: true}, err
}

// asItWas gives the record of a resumed session what that had last, where spec is silent.
func (m *Manager) asItWas(record *store.Pane, spec api.Spec, env []string) error {
	l := &record.Launch
	was, err := m.recall(l.Agent, spec.Resume)
	if err != nil {
		return err
	}
	spec.Env = env
	a := m.agents().Named(l.Agent)
	how := launch.Resumed(m.agents(), a, spec, was)
	l.Args = a.Program.Parse(how.Args).DropFlags(a.Program.PrintOnly).Words()
	l.Profile = how.Profile
	l.SafeTools = how.SafeTools
	l.Wrapper = how.Wrapper
	l.Environment = how.Environment
	if was != nil {
		l.Scripted = was.Scripted
	}
	record.Session.Last = how.Last
	return nil
}

// recall returns how a session ran last, or nil. A pane that held it may still have
// its whole environment, and is all that the first release kept.
func (m *Manager) recall(agent, session string) (*launch.Remembered, error) {
	if p := m.holding(agent, session); p != nil {
		p.CatchUp()
	}
	stored, err := launch.Recall(m.shared.Dirs, agent, session)
	if err != nil {
		return nil, err
	}
	known := m.closedPanes()
	for _, open := range m.records() {
		known = append(known, open.Lasting())
	}
	for _, record := range slices.Backward(known) {
		if record.Launch.Agent != agent || !record.HasHeld(session) {
			continue
		}
		if stored == nil {
			return new(record.Remembered()), nil
		}
		if record.Launch.Salt == stored.Salt {
			stored.Whole = record.Launch.Whole
		}
		break
	}
	return stored, nil
}
