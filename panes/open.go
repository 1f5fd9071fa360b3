package panes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/text/plain"
)

var errLeaving = api.Errorf(api.CodeDisconnected, "the server is stopping; try again")

func (m *Manager) open(ctx context.Context, spec api.Spec) (api.Opened, error) {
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
		return api.Opened{}, err
	}
	if spec.Worktree != "" {
		spec.Cwd, spec.Env = rec.Recipe.Cwd, env
		if rec.Recipe.Cwd, err = launch.Worktree(ctx, m.dirs, m.config.Get(), spec); err != nil {
			return api.Opened{}, err
		}
	}
	if worktree, ours := git.Owned(rec.Recipe.Cwd); ours {
		rec.Recipe.Worktree = worktree.Path
	}
	if err := ctx.Err(); err != nil {
		return api.Opened{}, err
	}
	first := start{env: env, args: spec.Args, prompt: spec.Prompt, trust: spec.Trust, record: spec.Record}
	return m.add(ctx, rec, first, placement(spec), spec.Tap)
}

func placement(spec api.Spec) layout.Placement {
	return layout.Placement{Tab: spec.Tab, NewTab: spec.NewTab, Beside: spec.Beside, Below: spec.Below}
}

// add starts a pane and queues its first prompt. Nobody hears of one that fails at either.
func (m *Manager) add(ctx context.Context, rec record, first start, at layout.Placement, tapped bool) (opened api.Opened, err error) {
	p, err := m.reserve(rec)
	if err != nil {
		return opened, err
	}
	defer p.renewing.Unlock()
	if tapped {
		p.tap = newTap(p.term)
	}
	// With its id stored and no place on the desk, a crash from here on ends its process.
	m.store.Save(deskDocument, m.savedDesk)
	_ = m.store.Flush() // a failure is a warning
	if opened.Warnings, err = p.start(first); err == nil {
		opened.Turn, err = p.prompt(ctx, first.prompt)
	}
	if err != nil {
		p.discard()
		p.endProcess(true)
		p.endRecording()
		return api.Opened{}, err
	}
	p.locate()
	p.publishing.Lock()
	m.events.Append(api.Event{Pane: api.NullString(p.id), Type: api.EventPaneOpened})
	p.announce()
	p.publishing.Unlock()
	_ = m.store.Flush() // the record before its place
	m.updateDesk(func(d *deskRecord) { d.Layout.Add(p.id, at) })
	_ = m.store.Flush()
	p.followOwner()
	opened.Pane = *p.info.Load()
	return opened, nil
}

// reserve lists a pane under the next id, so that its first hooks find it. It
// returns with p.renewing held, so that a server that leaves waits for the start.
func (m *Manager) reserve(rec record) (*pane, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.leaving:
		return nil, errLeaving
	case len(m.panes) >= maxPanes:
		return nil, api.Errorf(api.CodeRefused, "a server holds at most %d panes; close some", maxPanes)
	}
	m.desk.LastID++
	rec.ID = "p" + strconv.Itoa(m.desk.LastID)
	if rec.Name == "" {
		rec.Name = m.unusedName(rec.Recipe)
	}
	p := m.newPane(rec)
	p.renewing.Lock()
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

// prompt queues the text, if there is any, and returns its turn's id.
func (p *pane) prompt(ctx context.Context, text string) (string, error) {
	if text == "" {
		return "", nil
	}
	turn, err := p.talk.Send(ctx, api.SendParams{Text: text})
	if errors.Is(err, engine.ErrNotConnected) { // a command that has already ended, and its pane will say so
		return "", nil
	}
	return turn.ID, err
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
func (p *pane) rejoin(ctx context.Context, spec api.Spec) (api.Opened, error) {
	if err := p.revive(callerEnv(ctx, spec.Env)); err != nil {
		return api.Opened{}, err
	}
	turn, err := p.prompt(ctx, spec.Prompt)
	return api.Opened{Pane: *p.info.Load(), Turn: turn, Existing: true}, err
}

// recallFlags gives a resumed session what it was started with, where spec is silent.
func (m *Manager) recallFlags(spec *api.Spec) {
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
