package panes

import (
	"strings"
	"sync/atomic"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/pane"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// PauseTyping lets what hailmux is typing into agents finish, and types no more.
// It comes before [Manager.HandOver], while hooks still arrive.
func (m *Manager) PauseTyping() { m.each((*pane.Pane).PauseTyping) }

// refuseNewWork lets no more panes open, and leaves later hooks to the next server.
func (m *Manager) refuseNewWork() {
	m.draining.Lock() // a hook that is taken from the spool must still count
	defer m.draining.Unlock()
	m.leaving.Store(true)
	m.shared.Slots.Pause(true) // or each pane that stops would start another's turn
}

// Save stores what is not stored yet, or says why the server should stay. The
// next one would go back to what is stored, and end any process that is not.
func (m *Manager) Save() error {
	for _, p := range m.all() {
		if err := p.Save(); err != nil {
			return api.Errorf(api.CodeRefused, "pane %s cannot be saved (%v), so the next server would lose its changes; "+
				"mend that or close the pane, or give them up with `hailmux server stop --force`", p.ID, err)
		}
	}
	return nil
}

// HandOver stops reading the panes and stores them whole, for the next server.
// Their processes go on. The manager is of no use afterwards.
func (m *Manager) HandOver() {
	m.refuseNewWork()
	var failed atomic.Bool
	m.each(func(p *pane.Pane) {
		if p.HandOver() != nil {
			failed.Store(true)
		}
	})
	m.shared.Checkouts.Timelines.Close()
	m.updateWorkspace(func(w *store.Workspace) { w.HandedOver = !failed.Load() })
	m.save()
	m.shared.Events.Flush() // the next server waits for the disk, while nobody waits for it
}

// Stop stores the panes for the next start, and ends their processes. Without
// force it refuses while an agent works, or a pane cannot be saved. The manager
// is of no use afterwards.
func (m *Manager) Stop(force bool) error {
	var busy []string
	for _, p := range m.all() {
		if snapshot := p.Snapshot(); snapshot.InTurn {
			busy = append(busy, p.ID+" ("+snapshot.Info.Name+")")
		}
	}
	if len(busy) > 0 && !force {
		return api.Errorf(api.CodeRefused, "an agent is working in %s; wait for it, or use --force", strings.Join(busy, ", "))
	}
	if err := m.Save(); err != nil && !force {
		return err
	}
	m.refuseNewWork()
	m.each((*pane.Pane).Stop)
	m.shared.Checkouts.Timelines.Close()
	m.updateWorkspace(func(w *store.Workspace) { w.RecentExits = nil })
	m.save()
	m.shared.Events.Flush()
	m.shared.Store.Sync()

	var trees []proc.Tree
	for _, p := range m.all() {
		trees = append(trees, p.Trees()...)
	}
	proc.End(false, trees...)
	return nil
}
