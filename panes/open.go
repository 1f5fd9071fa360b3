package panes

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/launch"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/plain"
	"github.com/hailmux/hailmux/internal/wire"
)

var errLeaving = wire.Errorf(wire.CodeDisconnected, "the server is stopping; try again")

func (m *Manager) open(ctx context.Context, spec wire.Spec) (wire.Opened, error) {
	if spec.Resume != "" && !spec.Fork {
		m.resuming.Lock()
		defer m.resuming.Unlock()
		if p := m.holding(spec.Agent, spec.Resume); p != nil {
			return p.rejoin(ctx, spec)
		}
	}
	if spec.Resume != "" {
		m.recallFlags(&spec)
	}
	env := callerEnv(ctx, spec.Env)
	rec, err := m.recordFor(spec, env)
	if err != nil {
		return wire.Opened{}, err
	}
	if spec.Worktree != "" {
		spec.Cwd, spec.Env = rec.Recipe.Cwd, env
		if rec.Recipe.Cwd, err = launch.Worktree(ctx, m.dirs, m.config.Get(), spec); err != nil {
			return wire.Opened{}, err
		}
	}
	if worktree, ours := git.Owned(rec.Recipe.Cwd); ours {
		rec.Recipe.Worktree = worktree.Path
	}
	first := start{env: env, args: spec.Args, trust: spec.Trust, record: spec.Record}
	at := layout.Placement{Tab: spec.Tab, NewTab: spec.NewTab, Beside: spec.Beside, Below: spec.Below}
	p, warnings, err := m.add(rec, first, at, spec.Tap)
	if err != nil {
		return wire.Opened{}, err
	}
	return p.opened(ctx, spec.Prompt, wire.Opened{Warnings: warnings})
}

// add starts a pane. Nobody hears of one that fails to start.
func (m *Manager) add(rec record, first start, at layout.Placement, tapped bool) (*pane, []string, error) {
	p, err := m.reserve(rec)
	if err != nil {
		return nil, nil, err
	}
	if tapped {
		p.tap = newTap(p.term)
	}
	p.renewing.Lock()
	defer p.renewing.Unlock()
	warnings, err := p.start(first)
	if err != nil {
		p.discard()
		p.endRecording()
		return nil, nil, err
	}
	p.locate()
	p.publishing.Lock()
	m.events.Append(wire.Event{Pane: wire.NullString(p.id), Type: wire.EventPaneOpened})
	p.announce()
	p.publishing.Unlock()
	m.updateDesk(func(d *deskRecord) { d.Layout.Add(p.id, at) })
	_ = m.store.Flush() // a failure is a warning
	p.followOwner()
	return p, warnings, nil
}

// reserve lists a pane under the next id, so that its first hooks find it.
func (m *Manager) reserve(rec record) (*pane, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.leaving:
		return nil, errLeaving
	case len(m.panes) >= maxPanes:
		return nil, wire.Errorf(wire.CodeRefused, "a server holds at most %d panes; close some", maxPanes)
	}
	m.desk.LastID++
	rec.ID = "p" + strconv.Itoa(m.desk.LastID)
	if rec.Name == "" {
		rec.Name = m.unusedName(rec.Recipe)
	}
	p := m.newPane(rec)
	m.panes = append(m.panes, p)
	return p, nil
}

// unusedName needs m.mu.
func (m *Manager) unusedName(r recipe) string {
	base := cmp.Or(r.Profile, r.Agent, "shell")
	if r.Worktree != "" {
		base = filepath.Base(r.Worktree)
	} else if len(r.Command) > 0 {
		base = filepath.Base(r.Command[0])
	}
	taken := map[string]bool{}
	for _, p := range m.panes {
		taken[p.record().Name] = true
	}
	name := plain.Fit(base, maxName/2)
	for base, n := name, 2; taken[name]; n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name
}

func (p *pane) opened(ctx context.Context, prompt string, result wire.Opened) (wire.Opened, error) {
	if prompt != "" {
		turn, err := p.talk.Send(ctx, wire.SendParams{Text: prompt})
		if err != nil {
			return wire.Opened{}, fmt.Errorf("pane %s is open, but did not take the prompt: %w", p.id, err)
		}
		result.Turn = turn.ID
	}
	result.Pane = *p.info.Load()
	return result, nil
}

// holding returns the pane that has a session open, or nil.
func (m *Manager) holding(agentName, sessionID string) *pane {
	for _, p := range m.all() {
		if info := p.info.Load(); info != nil && string(info.Agent) == agentName && string(info.SessionID) == sessionID {
			return p
		}
	}
	return nil
}

// rejoin continues a session in the pane that has it, even if its agent has ended.
func (p *pane) rejoin(ctx context.Context, spec wire.Spec) (wire.Opened, error) {
	if err := p.revive(callerEnv(ctx, spec.Env)); err != nil {
		return wire.Opened{}, err
	}
	return p.opened(ctx, spec.Prompt, wire.Opened{Existing: true})
}

// recallFlags gives a resumed session what it was started with, where spec is silent.
func (m *Manager) recallFlags(spec *wire.Spec) {
	m.mu.Lock()
	known := slices.Clone(m.closed)
	m.mu.Unlock()
	for _, p := range m.all() {
		rec := p.record()
		known = append(known, rec.lasting())
	}
	for _, rec := range slices.Backward(known) {
		if was := rec.Recipe; was.Agent == spec.Agent && rec.held(spec.Resume) {
			spec.Model, spec.Effort = cmp.Or(spec.Model, was.Model), cmp.Or(spec.Effort, was.Effort)
			spec.Profile, spec.SafeTools = cmp.Or(spec.Profile, was.Profile), spec.SafeTools || was.SafeTools
			if len(spec.Args) == 0 {
				spec.Args = was.Args
			}
			return
		}
	}
}
