package panes

import (
	"errors"
	"strings"
	"sync"

	"github.com/hailmux/hailmux/internal/proc"
	"github.com/hailmux/hailmux/internal/wire"
)

func (m *Manager) isLeaving() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.leaving
}

// leave lets no more panes open, and calls last for each with no process starting or ending.
func (m *Manager) leave(last func(*pane)) {
	m.mu.Lock()
	m.leaving = true
	m.mu.Unlock()
	var all sync.WaitGroup
	for _, p := range m.all() {
		all.Go(func() {
			p.renewing.Lock()
			defer p.renewing.Unlock()
			if p.life.Err() == nil {
				p.followFolder()
				last(p)
				p.save()
			}
		})
	}
	all.Wait()
}

// HandOver stops reading the panes and stores them whole, for the next server.
// Their processes go on. The manager is of no use afterwards.
func (m *Manager) HandOver() {
	var failure error
	m.leave(func(p *pane) {
		p.talk.Detach()
		var unsent []byte
		if run := p.process(); run != nil {
			run.ignore()
			run.pty.Stop()
			unsent = run.pty.Unsent()
		}
		checkpointTurn.Lock()
		defer checkpointTurn.Unlock()
		failure = errors.Join(failure, p.writeCheckpoint(unsent))
	})
	m.updateDesk(func(d *deskRecord) { d.HandedOver = failure == nil })
	_ = m.store.Sync()
}

// Stop stores the panes for the next start, and ends their processes. Without
// force it refuses while an agent works. The manager is of no use afterwards.
func (m *Manager) Stop(force bool) error {
	var busy []string
	for _, p := range m.all() {
		if info := p.info.Load(); info != nil && (info.State == wire.StateWorking || p.talk.Status().InTurn) {
			busy = append(busy, p.id+" ("+info.Name+")")
		}
	}
	if len(busy) > 0 && !force {
		return wire.Errorf(wire.CodeRefused, "an agent is working in %s; wait for it, or use --force", strings.Join(busy, ", "))
	}
	var mu sync.Mutex
	var trees []proc.Tree
	m.leave(func(p *pane) {
		p.update(func(rec *record) { rec.Settled = rec.State == wire.StateExited })
		run := p.process()
		if run == nil {
			return
		}
		p.letGo(run)
		p.talk.End(wire.StateSuspended)
		p.publish()
		p.dropCheckpoint()
		mu.Lock()
		defer mu.Unlock()
		trees = append(trees, run.Tree())
	})
	m.updateDesk(func(d *deskRecord) { d.Wave = nil })
	_ = m.store.Sync()
	proc.End(false, trees...)
	return nil
}
