package panes

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/pane"
	"github.com/hailmux/hailmux/panes/internal/store"
	"github.com/hailmux/hailmux/panes/internal/timeline"
)

const eventLogName = "events.jsonl"

// rollbackTime is longer than the 5 s in which a keeper brings back the old binary if the new one crashes.
const rollbackTime = 6 * time.Second

// Start returns the manager, with the panes that the previous server had. It
// reads all that is stored before it tells the keeper that this binary works,
// and takes up the panes only then, so a binary that fails changes nothing.
func Start(link *keeper.Link, settings *config.Live, remote Hosts, history pane.History) (*Manager, error) {
	m := &Manager{hosts: remote, warnings: map[string]string{}, heldFolders: map[string]*os.File{}, callsReady: make(chan struct{})}
	state := link.Dirs().State
	keeperProcess, _ := proc.Lookup(os.Getppid()) // It fails only if the keeper has died, and then the server ends.
	m.shared = pane.Shared{
		Dirs:    link.Dirs(),
		Config:  settings,
		Keeper:  link,
		Store:   storeIn(state, m.savingOutcome("the panes")),
		Screens: screensIn(state, m.savingOutcome("screens")),
		Set:     set{m},
		History: history,
		Logins:  launch.OpenLogins(link.Dirs(), keeperProcess.ID),
	}
	m.shared.Checkouts.Dirs = link.Dirs()
	m.shared.Checkouts.Timelines = timeline.NewSet(link.Dirs(), m.snapshotOutcome)
	err := m.refuseNewerState()
	if err != nil {
		return nil, err
	}
	if m.shared.Events, err = hookstore.OpenLog(filepath.Join(state, eventLogName), m.savingOutcome("events")); err != nil {
		return nil, err
	}
	m.shared.Slots.Pause(true)
	m.followConfig()
	migrated, err := m.load()
	if err != nil {
		return nil, err
	}
	if err := link.Ready(); err != nil {
		return nil, err
	}
	if link.Warm() && !migrated {
		m.shared.OldFormatUntil = time.Now().Add(rollbackTime)
	}
	m.loadPresence()
	m.Warn("keeper", link.Notice())
	m.shared.Checkouts.SweepChecks()
	m.restore()
	m.resumeSlots()
	m.shared.Checkouts.Timelines.Sweep(func(id string) bool { return m.byID(id) != nil })
	m.shared.Store.ForgetCrashes()
	remote.Connect(m.workspace.Remote, m.shared.Events, m.placeRemote, m.moveRemote)
	return m, nil
}

func storeIn(state string, trouble func(error)) *store.Store {
	return store.New(filepath.Join(state, "panes"), trouble)
}

func screensIn(state string, trouble func(error)) *store.Screens {
	return &store.Screens{Dir: filepath.Join(state, "screens"), LogDir: filepath.Join(state, "output"), Trouble: trouble}
}

// load reads every document. It reports whether one was stored in the present version.
func (m *Manager) load() (migrated bool, err error) {
	var records []store.Pane
	for _, name := range m.shared.Store.Names() {
		var version int
		switch name {
		case store.WorkspaceName:
			version, err = loadInto(m, name, &m.workspace)
		case store.ClosedName:
			version, err = loadInto(m, name, &m.closed)
		default:
			var record store.Pane
			version, err = loadInto(m, name, &record)
			if record.ID == name {
				records = append(records, record)
			}
		}
		if err != nil {
			return false, err
		}
		migrated = migrated || version == store.Version
	}
	m.shared.Store.Guard(store.WorkspaceName, func() { records = m.withStrays(m.withRecentExits(records)) })
	slices.SortFunc(records, func(a, b store.Pane) int { return cmp.Compare(number(a.ID), number(b.ID)) })
	for _, record := range records {
		var p *pane.Pane
		var notice string
		m.guardPane(record.ID, func() { p, notice, err = pane.Load(&m.shared, record) })
		if err != nil {
			return false, err
		}
		m.Warn("the turns of pane "+p.ID, notice)
		m.panes = append(m.panes, p)
	}
	return migrated, nil
}

// guardPane runs work that takes up what is stored of a pane.
func (m *Manager) guardPane(id string, work func()) {
	m.shared.Store.Guard(id, work, m.shared.JournalOf(id))
}

func loadInto[T any](m *Manager, name string, target *T) (version int, err error) {
	loaded, err := store.Load[T](m.shared.Store, name, store.Version)
	m.Warn(name, loaded.Notice)
	if loaded.Content != nil {
		*target = *loaded.Content
	}
	return loaded.Version, err
}

// number returns 7 for the id p7, and 0 for what is no pane's id.
func number(id string) int {
	n, _ := strconv.Atoi(strings.TrimPrefix(id, "p"))
	return n
}

// withRecentExits brings back the shells that died with the machine.
func (m *Manager) withRecentExits(records []store.Pane) []store.Pane {
	exits := m.workspace.RecentExits
	if exits == nil || m.shared.Keeper.Warm() {
		return records
	}
	m.workspace.Layout = exits.Layout
	records = slices.DeleteFunc(records, func(record store.Pane) bool { return exits.Has(record.ID) })
	return append(records, exits.Shells...)
}

// withStrays gives a plain pane to each process whose record was lost to damage
// or a full disk. One whose id is stored without a place was opening or closing.
func (m *Manager) withStrays(records []store.Pane) []store.Pane {
	for _, child := range m.shared.Keeper.Inherited() {
		known := slices.ContainsFunc(records, func(record store.Pane) bool { return record.ID == child.Pane })
		unwanted := number(child.Pane) <= m.workspace.LastID && m.workspace.Layout.TabOf(child.Pane) == nil
		argv := proc.Args(child.ID.PID)
		if known || unwanted || child.Exited || len(argv) == 0 {
			continue
		}
		records = append(records, store.Pane{
			ID: child.Pane, Name: "recovered", Process: child.ID, Cols: defaultCols, Rows: defaultRows,
			Launch: store.Launch{Command: argv, Cwd: proc.Cwd(child.ID.PID)},
		})
	}
	return records
}

func (m *Manager) restore() {
	m.sweep()
	handedOver := m.workspace.HandedOver
	isFirstStart := len(m.panes) == 0 && len(m.shared.Keeper.Inherited()) == 0 && len(m.workspace.Layout.Tabs) == 0
	if isFirstStart && !handedOver {
		return
	}
	m.updateWorkspace(func(w *store.Workspace) {
		w.HandedOver = false
		w.RecentExits = nil
		m.shared.Store.Guard(store.WorkspaceName, func() { matchLayout(w, m.panes) })
	})
	m.save()
	m.takeUp(handedOver)
	// Only now does each pane know its project, for a tab that was stored without one.
	m.arrange(func(*layout.Layout) {})
}

// sweep removes what a crash left of closed panes, and files that are half written.
func (m *Manager) sweep() {
	s := &m.shared
	for _, dir := range []string{s.Screens.Dir, s.Screens.LogDir, s.JournalDir(), s.CommentsDir(), s.ImagesDir(), s.Dirs.Wiring()} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			name := entry.Name()
			isOfClosedPane := number(name) > 0 && m.byID(name) == nil
			if isOfClosedPane || strings.HasSuffix(name, ".tmp") {
				_ = os.RemoveAll(filepath.Join(dir, name))
			}
		}
	}
}

// matchLayout makes the layout hold exactly the panes that there are.
func matchLayout(w *store.Workspace, panes []*pane.Pane) {
	var ids []string
	projects := map[string]string{}
	popupOver := map[string]string{}
	for _, p := range panes {
		ids = append(ids, p.ID)
		projects[p.ID] = git.Project(p.Snapshot().Record.Folder())
		if record := p.Snapshot().Record; record.Popup {
			popupOver[p.ID] = record.Parent
		}
		w.LastID = max(w.LastID, number(p.ID))
	}
	for _, p := range w.Remote {
		ids = append(ids, p.ID)
		projects[p.ID] = projectOf(p)
		if p.Popup {
			popupOver[p.ID] = string(p.Parent)
		}
	}
	for _, id := range w.Layout.Panes() {
		if !slices.Contains(ids, id) {
			w.Layout.Remove(id)
		}
	}
	for _, id := range ids {
		if parent, isPopup := popupOver[id]; !floats(&w.Layout, isPopup, parent) {
			w.Layout.Add(id, layout.Placement{Project: projects[id]})
		}
	}
}

// takeUp gives each pane its process, or else suspends it.
func (m *Manager) takeUp(handedOver bool) {
	children := map[string]keeper.Child{}
	for _, child := range m.shared.Keeper.Inherited() {
		if p := m.byID(child.Pane); p != nil && p.Snapshot().Record.Process == child.ID && !p.Snapshot().Record.IsSuspended() {
			children[child.Pane] = child
		} else {
			go m.shared.Dismiss(child) // the crash came while it was being opened, closed or suspended
		}
	}
	var restoring errgroup.Group
	restoring.SetLimit(runtime.NumCPU()) // most of the time goes into reading screens
	// An exit drains the spool, and no hook may be taken before its pane has its process.
	m.draining.Lock()
	for _, p := range m.all() {
		restoring.Go(func() error {
			if child, found := children[p.ID]; found {
				m.guardPane(p.ID, func() { p.Adopt(child, handedOver) })
			} else {
				m.guardPane(p.ID, func() { p.BringBack(m.shared.Keeper.Warm()) })
			}
			return nil
		})
	}
	_ = restoring.Wait()
	m.draining.Unlock()
	m.drainSpool()
}
