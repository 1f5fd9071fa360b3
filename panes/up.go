package panes

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/project"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/panes/internal/pane"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// projectFile is a project's file, with the panes that stand for those in it.
type projectFile struct {
	config.Project
	dir     string
	project string
	open    map[string]*pane.Pane // by key
}

// readProjectFile also finds the open pane that stands for each one in the file. It needs m.usingProjectFile.
func (m *Manager) readProjectFile(ref api.ProjectRef) (*projectFile, error) {
	options, err := project.Read(ref)
	if err != nil {
		return nil, err
	}
	dir := filepath.Dir(options.File)
	f := &projectFile{Project: options, dir: dir, project: git.Project(dir), open: map[string]*pane.Pane{}}
	free := slices.DeleteFunc(m.all(), func(p *pane.Pane) bool { return !p.Snapshot().Opened })
	for _, standsFor := range []func(*pane.Snapshot, config.Pane) bool{f.hasKey, f.hasProgram, f.isNamesake} {
		for _, wanted := range f.Panes() {
			at := slices.IndexFunc(free, func(p *pane.Pane) bool { return standsFor(p.Snapshot(), wanted) })
			if at >= 0 && f.open[wanted.Key] == nil {
				f.open[wanted.Key] = free[at]
				free = slices.Delete(free, at, at+1)
			}
		}
	}
	return f, nil
}

func (f *projectFile) hasKey(p *pane.Snapshot, wanted config.Pane) bool {
	return p.Record.Source.File == f.File && p.Record.Source.Key == wanted.Key
}

// hasProgram finds a pane that was renamed in the file.
func (f *projectFile) hasProgram(p *pane.Snapshot, wanted config.Pane) bool {
	return p.Record.Source.File == f.File && p.Record.Source.Sum == f.source(wanted).Sum
}

// isNamesake finds a pane that was opened in another way, or before the project moved.
func (f *projectFile) isNamesake(p *pane.Snapshot, wanted config.Pane) bool {
	l := p.Record.Launch
	isSameKind := strings.EqualFold(l.Agent, wanted.Agent) || wanted.ProfileName != "" && strings.EqualFold(l.Profile, wanted.ProfileName)
	return p.Record.Name == wanted.Key && isSameKind && f.hasPane(p) && !truepath.Exists(p.Record.Source.File)
}

// hasPane reports whether a pane works in the project and is a person's.
func (f *projectFile) hasPane(p *pane.Snapshot) bool {
	isInside := p.Info.Project == f.project || truepath.Within(p.Info.Cwd, f.dir)
	isPassing := p.Record.Owner.PID != 0 || p.Record.Ephemeral || p.Record.For != ""
	return isInside && !isPassing && len(p.Record.Above) == 0
}

func (f *projectFile) source(wanted config.Pane) store.Source {
	sum := sha256.Sum256([]byte(wanted.Text()))
	return store.Source{File: f.File, Key: wanted.Key, Sum: fmt.Sprintf("%x", sum[:8])}
}

// isDue reports whether a pane has to be opened, or started again: its set-up
// has stopped, or it has lost the file's command to a stop or a reboot.
func (f *projectFile) isDue(wanted config.Pane) bool {
	p := f.open[wanted.Key]
	if p == nil {
		return true
	}
	now := p.Snapshot()
	lostCommand := now.Info.State == api.StateSuspended && now.Info.Agent == ""
	lostSetup := now.Info.Setup != nil && now.Info.Setup.Error != ""
	return (lostCommand || lostSetup) && now.Record.Source.Sum == f.source(wanted).Sum
}

func (m *Manager) up(ctx context.Context, ref api.ProjectRef) (api.Workspace, error) {
	m.usingProjectFile.Lock()
	defer m.usingProjectFile.Unlock()
	f, err := m.readProjectFile(ref)
	if err != nil {
		return api.Workspace{}, err
	}
	if len(f.Tabs) == 0 {
		return api.Workspace{}, api.Errorf(api.CodeNotFound, "%s names no panes; add [[tabs]] to it, or save this project's tabs there", f.File)
	}
	specs, err := m.specsFor(ctx, f)
	if err != nil {
		return api.Workspace{}, err
	}
	result := api.Workspace{File: f.File, Warnings: []string{}}
	for _, tab := range f.Tabs {
		for i, wanted := range tab.Panes {
			entry := api.WorkspacePane{Name: wanted.Key, Tab: api.NullString(tab.Name)}
			var warnings []string
			if p := f.open[wanted.Key]; p != nil {
				entry.Result, warnings, err = m.keepUp(ctx, f, p, wanted)
			} else {
				entry.Result = api.UpOpened
				warnings, err = m.openWanted(ctx, f, wanted, m.placeInTab(f, specs[wanted.Key], tab, i))
			}
			if api.CodeOf(err) == api.CodeUntrusted || ctx.Err() != nil { // The first is from a worktree's set-up.
				return api.Workspace{}, cmp.Or(ctx.Err(), err)
			}
			if err != nil {
				entry.Result = api.UpFailed
				entry.Error = api.NullString(f.Mistake(wanted, "", err).Error())
			}
			if p := f.open[wanted.Key]; p != nil {
				entry.Pane = api.NullString(p.ID)
			}
			result.Panes = append(result.Panes, entry)
			result.Warnings = append(result.Warnings, warnings...)
		}
	}
	return result, nil
}

// specsFor describes the panes that are due, by key. It finds the file's mistakes before any lack of trust.
func (m *Manager) specsFor(ctx context.Context, f *projectFile) (map[string]plannedPane, error) {
	m.shared.Config.Reload()
	due := slices.DeleteFunc(f.Panes(), func(wanted config.Pane) bool { return !f.isDue(wanted) })
	specs := map[string]plannedPane{}
	for _, wanted := range due {
		planned, err := m.plan(f, wanted, callerEnv(ctx, nil))
		if err != nil {
			return nil, api.Errorf(api.CodeUsage, "%v", err)
		}
		specs[wanted.Key] = planned
	}
	return specs, project.CheckTrusted(m.shared.Dirs, f.File, due)
}

// plannedPane is a pane of the file as it is opened.
type plannedPane struct {
	api.Spec
	// own has the options that only a profile can hold. It is nil if there are none.
	own *config.Profile
}

func (m *Manager) plan(f *projectFile, wanted config.Pane, env []string) (plannedPane, error) {
	wanted, err := f.Resolve(wanted, m.shared.Config.Get())
	if err != nil {
		return plannedPane{}, err
	}
	planned := plannedPane{Spec: api.Spec{
		Name: wanted.Name, Agent: wanted.Agent, Profile: wanted.ProfileName, Model: wanted.Model, Effort: wanted.Effort,
		Args: wanted.Args, SafeTools: wanted.SafeTools, FailOn: wanted.FailOn, OKOn: wanted.OKOn,
		Worktree: wanted.Worktree, NoWait: true,
	}}
	if wanted.IsCommand() {
		planned.Command = slices.Concat(wanted.Command, wanted.Args)
		planned.Args = nil
	}
	if own, hasOwn := wanted.OwnProfile(); hasOwn {
		planned.own = &own
	}
	if planned.Cwd, err = launch.Folder(home.ExpandTilde(wanted.Cwd, agent.EnvValue(env, "HOME")), f.dir); err != nil {
		return planned, f.Mistake(wanted, "cwd", fmt.Errorf("%q is no folder in %s", wanted.Cwd, f.dir))
	}
	if _, err := m.recordFor(planned.Spec, env); err != nil {
		return planned, f.Mistake(wanted, "", err)
	}
	return planned, nil
}

// placeInTab gives a place to the pane at an index. A tab is found by its name, or
// else by the panes that it has already, since somebody may have renamed it.
func (m *Manager) placeInTab(f *projectFile, planned plannedPane, tab config.Tab, index int) plannedPane {
	l := m.Layout()
	planned.TabName = tab.Name
	own := l.TabNamed(tab.Name, f.project)
	if tab.Name == "" || own != nil && own.Project != f.project {
		own = nil
	}
	wanted := tab.Panes[index]
	var beside string
	for i, sibling := range tab.Panes {
		p := f.open[sibling.Key]
		if p == nil {
			continue
		}
		own = cmp.Or(own, l.TabOf(p.ID))
		isNamed := sibling.Key == wanted.Beside
		if i < index && (wanted.Beside == "" || isNamed) && l.TabOf(p.ID) == own {
			beside = p.ID
		}
	}
	if own == nil {
		planned.NewTab = true
		return planned
	}
	planned.TabName = own.Label()
	if wanted.Place != (config.Place{}) {
		planned.Split = cmp.Or(wanted.Split, api.SplitRight)
		planned.Beside = beside
		planned.Size = wanted.Size
	}
	return planned
}

func (m *Manager) openWanted(ctx context.Context, f *projectFile, wanted config.Pane, planned plannedPane) (warnings []string, err error) {
	var kept string
	if planned.own != nil {
		if kept, err = config.KeepProfile(*planned.own); err != nil {
			return nil, err
		}
	}
	if planned.Agent != "" {
		planned.Profile = cmp.Or(planned.Profile, kept)
	}
	opened, err := m.openFrom(ctx, planned.Spec, origin{amend: func(record *store.Pane) {
		record.Source = f.source(wanted)
		record.Launch.Profile = cmp.Or(record.Launch.Profile, kept) // A spec cannot give one to a command.
	}})
	if p := m.byID(opened.Pane.ID); p != nil {
		f.open[wanted.Key] = p
	}
	return opened.Warnings, err
}

// keepUp is for a pane that is open. It never ends a process.
func (m *Manager) keepUp(ctx context.Context, f *projectFile, p *pane.Pane, wanted config.Pane) (result string, warnings []string, err error) {
	source := f.source(wanted)
	record := p.Snapshot().Record
	isDue := f.isDue(wanted)
	if record.Source.File == f.File && record.Source.Sum != source.Sum {
		source.Sum = record.Source.Sum
		warnings = append(warnings, record.Name+" has changed in the file since it was opened; close it to have it opened anew")
	}
	if record.Source.Key == record.Name && wanted.Name != "" && wanted.Name != record.Name {
		err = p.Rename(wanted.Name)
	}
	if err := cmp.Or(err, p.StandFor(source)); err != nil || !isDue {
		return api.UpOpen, warnings, err
	}
	// The caller's environment is the one that a new pane would get too.
	_, err = m.restart(p, ctx, api.RestartParams{CurrentEnv: true})
	return api.UpStarted, warnings, err
}
