package panes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/project"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/panes/internal/activity"
	"github.com/hailmux/hailmux/panes/internal/pane"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// savedPane is an open pane as the file is to have it.
type savedPane struct {
	config.Pane
	open *pane.Pane
}

func (m *Manager) saveTabs(ctx context.Context, ref api.ProjectRef) (api.Workspace, error) {
	if err := m.requirePerson(ctx, "write a project's file"); err != nil {
		return api.Workspace{}, err
	}
	m.usingProjectFile.Lock()
	defer m.usingProjectFile.Unlock()
	f, err := m.readProjectFile(ref)
	if err != nil {
		return api.Workspace{}, err
	}
	l := m.Layout()
	saved, warnings := m.panesToSave(ctx, f, l.Panes())
	if len(saved) == 0 {
		return api.Workspace{}, api.Errorf(api.CodeNotFound, "%s", cmp.Or(append(warnings, f.project+" has no open pane to save")...))
	}
	for _, id := range l.Panes() {
		if saved[id] == nil {
			l.Remove(id)
		}
	}
	result := api.Workspace{File: f.File, Warnings: warnings}
	var tabs []config.Tab
	tabNames := map[string]bool{}
	for _, tab := range l.Tabs {
		written := config.Tab{Name: config.Unused(tab.Label(), tabNames)}
		for _, p := range inOpeningOrder(tab, saved) {
			written.Panes = append(written.Panes, p.Pane)
			result.Panes = append(result.Panes, api.WorkspacePane{
				Name: p.Name, Tab: api.NullString(written.Name), Pane: api.NullString(p.open.ID), Result: api.UpSaved,
			})
		}
		tabs = append(tabs, written)
	}
	next, err := f.WithTabs(tabs)
	if err != nil {
		return api.Workspace{}, api.Errorf(api.CodeRefused, "nothing was saved: %v", err)
	}
	if err := next.Save(f.Project); err != nil {
		return api.Workspace{}, err
	}
	for i, written := range next.Panes() {
		p := saved[string(result.Panes[i].Pane)].open
		source := f.source(written)
		if was := p.Snapshot().Record.Source; f.open[was.Key] == p && was.File == f.File {
			source.Sum = was.Sum // It still runs what it was opened with.
		}
		err = errors.Join(err, p.StandFor(source))
	}
	return result, err
}

// panesToSave describes the project's panes, by id, and says which it leaves out.
func (m *Manager) panesToSave(ctx context.Context, f *projectFile, ids []string) (saved map[string]*savedPane, warnings []string) {
	saved = map[string]*savedPane{}
	warnings = []string{}
	names := map[string]bool{}
	inFile := f.Panes()
	for _, id := range ids {
		p := m.byID(id)
		if p == nil { // It is on another machine.
			continue
		}
		p.FollowFolder()
		now := p.Snapshot()
		entry := &savedPane{open: p}
		var err error
		if at := slices.IndexFunc(inFile, func(wanted config.Pane) bool { return f.open[wanted.Key] == p }); at >= 0 {
			entry.Pane = inFile[at]
		} else if !f.hasPane(now) || now.Info.HandedTo != "" {
			continue
		} else if entry.Program, err = m.programOf(ctx, f, now.Record); err != nil {
			warnings = append(warnings, fmt.Sprintf("%s is not saved, since %v", now.Record.Name, err))
			continue
		}
		entry.Name = config.Unused(now.Record.Name, names)
		entry.Place = config.Place{}
		saved[id] = entry
	}
	return saved, warnings
}

// inOpeningOrder gives each of a tab's panes the place that builds the tab again.
func inOpeningOrder(tab layout.Tab, saved map[string]*savedPane) (ordered []*savedPane) {
	described := describeTab(tab)
	if !described.Arranged {
		for _, id := range described.Panes {
			ordered = append(ordered, saved[id])
		}
		return ordered
	}
	const half = 50
	ordered = append(ordered, saved[described.Panes[0]])
	for _, split := range described.Splits {
		p := saved[split.Pane]
		p.Split = split.Split
		if beside := saved[split.Beside]; beside != ordered[len(ordered)-1] {
			p.Beside = beside.Name
		}
		if split.Size != half {
			p.Size = split.Size
		}
		ordered = append(ordered, p)
	}
	return ordered
}

// programOf describes a pane for a file that others will read: with no variable, secret or path of this
// machine. It refuses a pane that needs one, since with a word less an agent might have more rights.
func (m *Manager) programOf(ctx context.Context, f *projectFile, record store.Pane) (program config.Program, err error) {
	l := record.NextLaunch()
	if l.ThenShell && (l.Wrapper.Command != nil || l.Wrapper.Opaque != "") {
		l = store.Launch{Cwd: l.Cwd} // Only the person knows how to start that agent.
	}
	if config.IsKept(l.Profile) || l.Wrapper.Command != nil {
		return program, errors.New("it has a wrapper or options from elsewhere")
	}
	program = config.Program{ProfileName: l.Profile, SafeTools: l.SafeTools}
	profile, _ := m.shared.Config.Get().Profile(l.Profile) // Most have none.
	unlessProfiles := func(value, profiles string) string {
		if value == profiles {
			return ""
		}
		return value
	}
	program.Agent = unlessProfiles(l.Agent, profile.Agent)
	program.Model = unlessProfiles(l.Model, profile.Model)
	program.Effort = unlessProfiles(l.Effort, profile.Effort)
	program.FailOn = unlessProfiles(l.Patterns.FailOn, profile.FailOn)
	program.OKOn = unlessProfiles(l.Patterns.OKOn, profile.OKOn)
	if l.Agent != "" { // Those of its shell stay with that.
		program.FailOn = ""
		program.OKOn = ""
	}
	command, args := l.Command, l.Args
	if profile.IsCommand() {
		args = command[min(len(profile.Command)+len(profile.Args), len(command)):]
		command = nil
	}
	if activity.HasSecret(slices.Concat(command, args, []string{l.Model})) {
		return program, errors.New("its command line seems to hold a secret")
	}

	top := f.project
	if worktree, isOurs := git.Owned(l.Cwd); isOurs {
		top = worktree.Path
		program.Worktree = worktree.CheckedOut(ctx)
	}
	if !truepath.Within(l.Cwd, top) {
		return program, errors.New("its folder is outside the main checkout")
	}
	env := l.Over(m.agents(), callerEnv(ctx, nil))
	from := project.Spot{Top: top, Dir: l.Cwd, Home: agent.EnvValue(env, "HOME"), Env: env}
	program.Cwd = from.FolderFrom(f.project, f.dir)
	if program.Command, err = from.Command(command); err != nil {
		return program, err
	}
	program.Args, err = from.Args(args)
	return program, err
}
