package panes

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/layout"
)

// rememberedPanes bounds the closed panes that can be reopened, or give a resumed session its flags.
const rememberedPanes = 100

func (p *pane) closeCall(ctx context.Context, params api.CloseParams) (api.Nothing, error) {
	if !params.RemoveWorktree {
		p.shut(params.Kill)
		return api.Nothing{}, nil
	}
	loss, err := p.worktreeLoss(ctx, api.PaneRef{})
	if err != nil {
		return api.Nothing{}, err
	}
	if len(loss.Lost) > 0 && !params.Force {
		return api.Nothing{}, api.Errorf(api.CodeRefused, "removing %s would lose %s; nothing was closed: keep that work, or add --force",
			loss.Path, strings.Join(loss.Lost, "; "))
	}
	for _, other := range p.m.localPanes() {
		if other.ID != p.id && strings.HasPrefix(other.Cwd+"/", loss.Path+"/") {
			return api.Nothing{}, api.Errorf(api.CodeRefused, "pane %s also works in %s; close it first", other.ID, loss.Path)
		}
	}
	worktree, err := p.worktree()
	if err != nil {
		return api.Nothing{}, err
	}
	p.shut(params.Kill)
	return api.Nothing{}, worktree.Remove(context.WithoutCancel(ctx), params.Force)
}

func (p *pane) worktree() (git.Worktree, error) {
	if path := p.record().Recipe.Worktree; path != "" {
		if worktree, ours := git.Owned(path); ours {
			return worktree, nil
		}
	}
	return git.Worktree{}, api.Errorf(api.CodeRefused, "pane %s has no worktree that hailmux made; close it without removing one", p.id)
}

func (p *pane) worktreeLoss(ctx context.Context, _ api.PaneRef) (api.WorktreeLoss, error) {
	worktree, err := p.worktree()
	if err != nil {
		return api.WorktreeLoss{}, err
	}
	loss, err := worktree.Loss(ctx)
	return api.WorktreeLoss{Path: worktree.Path, Lost: append([]string{}, loss.Lines()...)}, err
}

// shut closes the pane and returns when its processes are gone.
func (p *pane) shut(kill bool) {
	p.renewing.Lock()
	defer p.renewing.Unlock()
	if p.life.Err() != nil {
		return
	}
	p.m.remember(p.record(), true)
	p.m.updateDesk(func(d *deskRecord) { d.Wave = nil }) // someone is at work, so nothing is shutting down
	p.discard()
	p.endProcess(kill)
	p.tap.end()
	p.endRecording()
}

// discard takes the pane off the desk and out of the store. It needs p.renewing.
func (p *pane) discard() {
	m := p.m
	m.updateDesk(func(d *deskRecord) {
		m.panes = slices.DeleteFunc(m.panes, func(other *pane) bool { return other == p })
		d.Layout.Remove(p.id)
	})
	_ = m.store.Flush() // its place before its record, or a crash would make a stray of it
	p.close()
	p.talk.Close()
	p.publishing.Lock()
	if p.info.Load() != nil {
		m.events.Append(api.Event{Pane: api.NullString(p.id), Type: api.EventPaneClosed})
	}
	p.publishing.Unlock()
	p.save()
	_ = m.store.Flush()
	p.dropCheckpoint()
	_ = os.RemoveAll(m.wiring(p.id))
}

// followOwner closes the pane when the process that owns it ends.
func (p *pane) followOwner() {
	if owner := p.record().Owner; owner.PID != 0 {
		go func() {
			if owner.Wait(p.life) == nil {
				p.shut(false)
			}
		}()
	}
}

// remember keeps a pane's recipe for a later resume of its session, and perhaps for reopening.
func (m *Manager) remember(rec record, reopenable bool) {
	if rec.Ephemeral {
		return
	}
	kept := rec.lasting()
	if reopenable && rec.Owner.PID == 0 {
		kept.ID = rec.ID
	}
	m.mu.Lock()
	m.closed = lastN(m.closed, kept, rememberedPanes)
	m.mu.Unlock()
	m.store.Save(closedDocument, m.savedClosed)
}

func (m *Manager) reopen(ctx context.Context, _ api.Nothing) (api.Pane, error) {
	m.resuming.Lock()
	defer m.resuming.Unlock()
	rec, found := m.takeClosed()
	if !found {
		return api.Pane{}, api.Errorf(api.CodeNotFound, "no closed pane is left to reopen; look in `hailmux history`")
	}
	if p := m.holding(rec.Recipe.Agent, rec.Session.ID); p != nil && rec.Session.ID != "" {
		return p.current(), nil
	}
	if !rec.Session.Written {
		rec.Session.ID = ""
	}
	opened, err := m.add(ctx, rec, start{env: launch.RestoredEnv(m.agents(), rec.Recipe.Env, callerEnv(ctx, nil))}, layout.Placement{}, false)
	return opened.Pane, err
}

// takeClosed returns the newest closed pane that still has its id, and takes that away.
func (m *Manager) takeClosed() (record, bool) {
	defer m.store.Save(closedDocument, m.savedClosed)
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, rec := range slices.Backward(m.closed) {
		if rec.ID != "" {
			m.closed[i].ID = ""
			return rec, true
		}
	}
	return record{}, false
}

// noteWave keeps a shell as it was before it or its guest exited, until the server has outlived that for a while.
func (m *Manager) noteWave(rec record) {
	if rec.Ephemeral {
		return
	}
	shell := rec.lasting()
	shell.ID = rec.ID
	var current *wave
	m.updateDesk(func(d *deskRecord) {
		current = &wave{Layout: d.Layout.Clone(), Shells: []record{shell}}
		if d.Wave != nil {
			current.Layout, current.Shells = d.Wave.Layout, d.Wave.Shells
			if !d.Wave.has(shell.ID) { // or else it has the agent that ran in this shell
				current.Shells = lastN(current.Shells, shell, maxPanes)
			}
		}
		d.Wave = current
	})
	time.AfterFunc(settleAfter, func() {
		m.updateDesk(func(d *deskRecord) {
			if d.Wave == current {
				d.Wave = nil
			}
		})
	})
}
