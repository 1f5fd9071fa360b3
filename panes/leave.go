package panes

import (
	"errors"
	"strings"
	"sync"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

func (m *Manager) isLeaving() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.leaving
}

// each calls do for all panes at once, and waits.
func (m *Manager) each(do func(*pane)) {
	var all sync.WaitGroup
	for _, p := range m.all() {
		all.Go(func() { do(p) })
	}
	all.Wait()
}

// Hush lets what hailmux is typing into agents finish, and types no more. It
// comes before [Manager.HandOver], while hooks still arrive.
func (m *Manager) Hush() { m.each(func(p *pane) { p.talk.Hush() }) }

// leave lets no more panes open, and calls last for each with no process starting or ending.
func (m *Manager) leave(last func(*pane)) {
	m.hooks.draining.Lock() // a hook that is taken from the spool must still count
	m.mu.Lock()
	m.leaving = true
	m.mu.Unlock()
	m.hooks.draining.Unlock()
	m.each(func(p *pane) {
		p.renewing.Lock()
		defer p.renewing.Unlock()
		if p.left = true; p.life.Err() == nil {
			p.followFolder()
			last(p)
			p.save()
		}
	})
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
	m.events.Flush()
	_ = m.store.Flush() // the next server waits for the disk, while nobody waits for it
}

// Stop stores the panes for the next start, and ends their processes. Without
// force it refuses while an agent works. The manager is of no use afterwards.
func (m *Manager) Stop(force bool) error {
	var busy []string
	for _, p := range m.all() {
		if info := p.info.Load(); info != nil && (info.State == api.StateWorking || p.talk.Status().InTurn) {
			busy = append(busy, p.id+" ("+info.Name+")")
		}
	}
	if len(busy) > 0 && !force {
		return api.Errorf(api.CodeRefused, "an agent is working in %s; wait for it, or use --force", strings.Join(busy, ", "))
	}
	var mu sync.Mutex
	var trees []proc.Tree
	m.leave(func(p *pane) {
		p.update(func(rec *record) { rec.Settled = rec.State == api.StateExited })
		if run := p.process(); run != nil {
			p.letGo(run)
			p.talk.End(api.StateSuspended)
			p.publish()
			p.dropCheckpoint()
		} else if p.record().State == api.StateExited {
			_ = p.writeCheckpoint(nil)
		}
		mu.Lock()
		defer mu.Unlock()
		trees = append(trees, p.trees()...)
	})
	m.updateDesk(func(d *deskRecord) { d.Wave = nil })
	m.events.Flush()
	_ = m.store.Sync()
	proc.End(false, trees...)
	return nil
}
