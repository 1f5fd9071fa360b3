package panes

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/conversation"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// Start returns the manager, with the panes that the previous server had. It
// reads all that is stored before it tells the keeper that this binary works,
// and takes up the panes only then, so a binary that fails changes nothing.
func Start(link *keeper.Link, settings *config.Live, remote Hosts) (*Manager, error) {
	m := &Manager{keeper: link, dirs: link.Dirs(), config: settings, hosts: remote, warnings: map[string]string{}}
	m.store = store.New(m.path("panes"), m.saving("the panes"))
	records, err := m.load()
	if err != nil {
		return nil, err
	}
	if m.events, err = hookstore.OpenLog(m.path("events.jsonl"), m.saving("events")); err != nil {
		return nil, err
	}
	if err := link.Ready(); err != nil {
		return nil, err
	}
	m.warn("keeper", link.Notice())
	m.restore(records)
	remote.Connect(m.desk.Remote, m.events, m.placeRemote, m.moveRemote)
	return m, nil
}

func (m *Manager) load() (records []record, err error) {
	for _, name := range m.store.Names() {
		switch name {
		case deskDocument:
			err = loadInto(m, name, &m.desk)
		case closedDocument:
			err = loadInto(m, name, &m.closed)
		default:
			var rec record
			if err = loadInto(m, name, &rec); rec.ID == name {
				records = append(records, rec)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return records, nil
}

func loadInto[T any](m *Manager, name string, target *T) error {
	content, notice, err := store.Load[T](m.store, name)
	if m.warn(name, notice); content != nil {
		*target = *content
	}
	return err
}

func number(id string) int {
	n, _ := strconv.Atoi(strings.TrimPrefix(id, "p"))
	return n
}

func (m *Manager) restore(records []record) {
	warm, handedOver := m.keeper.Warm(), m.desk.HandedOver
	if wave := m.desk.Wave; wave != nil && !warm {
		m.desk.Layout = wave.Layout
		records = append(slices.DeleteFunc(records, func(rec record) bool { return wave.has(rec.ID) }), wave.Shells...)
	}
	records = m.withStrays(records)
	m.sweep(records)
	if len(records) == 0 && len(m.keeper.Inherited()) == 0 && len(m.desk.Layout.Tabs) == 0 && !handedOver {
		return
	}
	slices.SortFunc(records, func(a, b record) int { return cmp.Compare(number(a.ID), number(b.ID)) })
	for _, rec := range records {
		m.panes = append(m.panes, m.newPane(rec))
	}
	m.updateDesk(func(d *deskRecord) {
		d.HandedOver, d.Wave = false, nil
		d.match(records)
	})
	_ = m.store.Flush()
	m.takeUp(warm, handedOver)
}

// takeUp gives each pane its process, or else suspends it.
func (m *Manager) takeUp(warm, handedOver bool) {
	children := map[string]keeper.Child{}
	for _, child := range m.keeper.Inherited() {
		if p := m.byID(child.Pane); p != nil && p.record().Process == child.ID {
			children[child.Pane] = child
		} else {
			go m.dismiss(child) // the crash came while it was being opened or closed
		}
	}
	panes := m.all()
	var restoring errgroup.Group
	restoring.SetLimit(runtime.NumCPU()) // most of the time goes into reading screens
	for _, p := range panes {
		p.renewing.Lock()
		restoring.Go(func() error {
			p.locate()
			if child, found := children[p.id]; found {
				p.adopt(child, handedOver)
			} else {
				p.suspend(warm)
			}
			return nil
		})
	}
	_ = restoring.Wait()
	m.drainSpool() // before any exit that came after those hooks
	for _, p := range panes {
		p.renewing.Unlock()
		p.followOwner()
	}
}

// withStrays gives a plain pane to each process whose record was lost to damage
// or a full disk. One whose id is stored without a place was opening or closing.
func (m *Manager) withStrays(records []record) []record {
	for _, child := range m.keeper.Inherited() {
		known := slices.ContainsFunc(records, func(rec record) bool { return rec.ID == child.Pane })
		unwanted := number(child.Pane) <= m.desk.LastID && m.desk.Layout.TabOf(child.Pane) == nil
		if argv := proc.Args(child.ID.PID); !known && !unwanted && !child.Exited && len(argv) > 0 {
			records = append(records, record{
				ID: child.Pane, Name: "recovered", Process: child.ID, Cols: defaultCols, Rows: defaultRows,
				Recipe: recipe{Command: argv, Cwd: proc.Cwd(child.ID.PID)},
			})
		}
	}
	return records
}

// sweep removes the screens and the wiring that a crash left of closed panes, and files half written.
func (m *Manager) sweep(records []record) {
	for _, dir := range []string{m.path("screens"), m.dirs.Wiring()} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			name := entry.Name()
			known := slices.ContainsFunc(records, func(rec record) bool { return rec.ID == name })
			if number(name) > 0 && !known || strings.HasSuffix(name, ".tmp") {
				_ = os.RemoveAll(filepath.Join(dir, name))
			}
		}
	}
}

// match makes the layout hold exactly the panes that there are.
func (d *deskRecord) match(records []record) {
	var ids []string
	for _, rec := range records {
		ids, d.LastID = append(ids, rec.ID), max(d.LastID, number(rec.ID))
	}
	for _, p := range d.Remote {
		ids = append(ids, p.ID)
	}
	for _, id := range d.Layout.Panes() {
		if !slices.Contains(ids, id) {
			d.Layout.Remove(id)
		}
	}
	for _, id := range ids {
		d.Layout.Add(id, layout.Placement{})
	}
}

func (p *pane) reappear() {
	p.publishing.Lock()
	defer p.publishing.Unlock()
	p.announce()
}

// adopt takes up a process that an earlier server started.
func (p *pane) adopt(child keeper.Child, handedOver bool) {
	rec, unsent := p.record(), p.loadCheckpoint()
	if !handedOver && rec.Modes != nil {
		p.term.RestoreModes(rec.Modes)
	}
	p.talk.Begin(conversation.Process{Adapter: p.m.agents().Named(rec.agent()), Terminal: p.term, Adopted: true})
	if err := p.pump(child, start{}); err != nil {
		p.say(err.Error())
		p.talk.Exit(unknownExit)
	}
	p.reappear()
	run := p.process()
	if run == nil {
		return
	}
	if handedOver {
		_, _ = run.pty.Write(unsent)
	}
	// A crash may have come between the two halves of a resize.
	_ = run.pty.Resize(rec.Cols, rec.Rows)
	if !handedOver && (rec.agent() != "" || p.term.Modes().AltScreen) {
		run.pty.Repaint()
	}
	if rec.Guest != nil {
		go p.seeOut(run, rec.Guest)
	}
}

// suspend brings back a pane whose process is gone.
func (p *pane) suspend(warm bool) {
	rec := p.record()
	if rec.State == api.StateExited && (warm || rec.Settled) {
		p.loadCheckpoint()
		p.update(func(rec *record) { rec.Settled = true })
	} else {
		p.dropCheckpoint()
		p.update(func(rec *record) { rec.Recipe, rec.Guest = rec.recipeWithGuest(), nil })
		p.talk.End(api.StateSuspended)
	}
	if !warm { // those pids are from another life of the machine
		p.update(func(rec *record) { rec.Process = proc.ID{} })
		if p.record().Settled {
			p.sawOutput() // a checkpoint names its process
		}
	}
	p.reappear()
	switch rec := p.record(); {
	case rec.State != api.StateSuspended:
	case rec.Recipe.isShell():
		if _, err := os.Stat(rec.Recipe.Cwd); err != nil {
			p.update(func(rec *record) { rec.Recipe.Cwd = cmp.Or(os.Getenv("HOME"), "/") })
		}
		_ = p.startAgain(nil) // a failure shows in the pane
	case rec.Recipe.Agent == "":
		p.say(fmt.Sprint("Press Enter to run: ", strings.Join(rec.Recipe.Command, " ")))
	}
}
