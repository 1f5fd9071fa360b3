// Package launcher is the form that starts agents and shells, and the welcome of
// a first start.
//
//	launcher.go  the form, and what its fields offer
//	field.go     one of its rows
//	input.go     keys and clicks
//	folder.go    completion of paths
//	start.go     opening the panes
//	memory.go    the last choice, which is stored
//	draw.go      the page
package launcher

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/ui/internal/views"
)

const (
	shell       = "" // as a choice of agent
	maxSessions = 5
)

type launcher struct {
	ctx     *views.Context
	welcome bool // there are no panes yet
	memory  memory
	missing map[string]bool // agents that are not installed here

	agent, folder, model, effort, profile, host, worktree, prompt field

	fields  []*field // those on show, in order
	focus   int      // the index of a field, or past them of a session
	spelled string   // letters typed to pick a choice
	failure error

	subfolders    []string // those that begin as the typed folder does
	sessions      []api.Session
	sessionsShown int // how many of them fit

	completing, starting, searching, listening views.Job

	focusAt map[int]int // what each line of the page focuses
}

// New returns the launcher, filled in with the last choice.
func New(ctx *views.Context) views.View {
	l := &launcher{
		ctx:     ctx,
		welcome: len(ctx.Panes) == 0,
		memory:  loadMemory(),
		missing: map[string]bool{},

		agent:    field{label: "Agent", choices: append(ctx.Config.Agents.Names(), shell)},
		folder:   field{label: "Folder", takesText: true, blank: "the home folder"},
		model:    field{label: "Model", takesText: true, blank: "default"},
		effort:   field{label: "Effort", takesText: true, blank: "default"},
		profile:  field{label: "Profile", blank: "none", choices: blankAndNames(ctx.Config.Profiles)},
		host:     field{label: "Host", blank: "here", choices: blankAndNames(ctx.Config.Hosts)},
		worktree: field{label: "Worktree", takesText: true, blank: "none: work in the folder itself"},
		prompt:   field{label: "Prompt", takesText: true, blank: "what to do first, if anything"},
	}
	l.prompt.Multiline = true
	for _, f := range []*field{&l.agent, &l.profile, &l.host, &l.folder, &l.model, &l.effort, &l.worktree, &l.prompt} {
		if f.takesText || len(f.choices) > 1 {
			l.fields = append(l.fields, f)
		}
	}
	for _, adapter := range ctx.Config.Agents {
		_, err := agent.Find(adapter, ctx.Env)
		l.missing[adapter.Name] = err != nil
	}
	l.restore(l.memory.Last)
	return l
}

func blankAndNames[T any](tables map[string]T) []string {
	return append([]string{""}, slices.Sorted(maps.Keys(tables))...)
}

// restore fills the form in with a choice, as far as that still applies.
func (l *launcher) restore(last choice) {
	l.agent.pick(cmp.Or(l.ctx.Config.DefaultAgent, l.firstInstalledAgent()))
	if len(last.Agents) > 0 {
		l.agent.pick(last.Agents[0])
	}
	if len(last.Agents) > 1 {
		l.agent.ticked = slices.Clone(last.Agents)
	}
	l.profile.pick(last.Profile)
	l.host.pick(last.Host)

	l.offerFolders()
	samePlace := last.From == l.ctx.Dir && last.Host == l.host.Value()
	if last.Folder != "" && samePlace && !l.welcome {
		l.folder.SetValue(last.Folder)
	}

	l.offerModels()
	l.model.SetValue(last.Model)
	l.effort.SetValue(last.Effort)
}

func (l *launcher) firstInstalledAgent() string {
	for _, name := range l.ctx.Config.Agents.Names() {
		if !l.missing[name] {
			return name
		}
	}
	return shell
}

// chosenAgents returns the agents to start: the ticked ones, or else the one picked.
func (l *launcher) chosenAgents() []string {
	if len(l.agent.ticked) == 0 {
		return []string{l.agent.Value()}
	}
	var chosen []string
	for _, name := range l.agent.choices {
		if slices.Contains(l.agent.ticked, name) {
			chosen = append(chosen, name)
		}
	}
	return chosen
}

// offerModels fits the fields to the chosen agents. Several share no model.
func (l *launcher) offerModels() {
	chosen := l.chosenAgents()
	several := len(chosen) > 1
	var program agent.Program
	adapter := l.ctx.Config.Agents.Named(chosen[0])
	if adapter != nil {
		program = adapter.Program
	}
	l.model.offer(append([]string{""}, program.Models...))
	l.effort.offer(append([]string{""}, program.Efforts...))
	l.prompt.disabled = adapter == nil
	l.model.disabled = adapter == nil || several
	l.effort.disabled = l.model.disabled
	l.profile.disabled = several
}

// offerFolders lists the client's folder, then recent ones and those of panes.
// On another host it lists the home folder and those of that host's panes.
func (l *launcher) offerFolders() {
	host := l.host.Value()
	var ofPanes []string
	for _, p := range l.ctx.Panes {
		if string(p.Host) == host {
			ofPanes = append(ofPanes, cmp.Or(p.Project, p.Cwd))
		}
	}
	if host != "" {
		l.folder.offer(unique(append([]string{""}, ofPanes...)))
		return
	}
	folders := slices.Concat([]string{l.ctx.Dir}, l.memory.Folders, ofPanes)
	for i, folder := range folders {
		folders[i] = strings.TrimSuffix(l.ctx.Tilde(folder), "/") + "/"
	}
	l.folder.offer(unique(folders))
}

func (l *launcher) Init() tea.Cmd {
	if !l.welcome {
		return nil
	}
	return tea.Batch(l.searchSessions(), views.Listen(l.ctx, l, &l.listening, api.HistoryChanges, l.searchSessions))
}

func (l *launcher) Close() { l.listening.Stop() }

// searchSessions finds the recent sessions of the client's project.
func (l *launcher) searchSessions() tea.Cmd {
	dir := l.ctx.Dir
	server := l.ctx.Caller
	search := func(ctx context.Context) (api.SearchResults, error) {
		query := api.Query{Typing: true, Cwd: git.Project(dir), Also: git.Worktrees(dir), SkipScripted: true, Limit: maxSessions}
		return api.HistorySearch.Call(ctx, server, api.SearchParams{Query: query, Scope: api.ScopeLocal})
	}
	return views.Start(l.ctx, l, &l.searching, search, func(found api.SearchResults, _ error) tea.Cmd {
		if l.focused() != nil { // Rows never move under the cursor.
			l.sessions = found.Sessions
		}
		return nil
	})
}

// focused returns the field with the cursor, or nil if a session has it.
func (l *launcher) focused() *field { return l.fieldAt(l.focus) }

func (l *launcher) fieldAt(index int) *field {
	if index < len(l.fields) {
		return l.fields[index]
	}
	return nil
}

func (l *launcher) Update(msg tea.Msg) tea.Cmd {
	if result, ok := msg.(views.ResultMsg); ok {
		return result.Apply(l)
	}
	if key, ok := msg.(tea.KeyPressMsg); ok && key.Code == tea.KeyEscape {
		l.ctx.Close(l)
		return nil
	}
	if l.starting.Busy() {
		return nil
	}
	before := l.leadingValues()
	cmd := l.input(msg)
	return tea.Batch(cmd, l.followChanges(before))
}

// leadingValues are those that other fields depend on.
type leadingValues struct {
	agents                []string
	profile, host, folder string
}

func (l *launcher) leadingValues() leadingValues {
	return leadingValues{agents: l.chosenAgents(), profile: l.profile.Value(), host: l.host.Value(), folder: l.folder.Value()}
}

// followChanges fits the other fields to those that have changed.
func (l *launcher) followChanges(before leadingValues) tea.Cmd {
	// A new profile brings its agent, and another agent drops the profile.
	if profile := l.ctx.Config.Profiles[l.profile.Value()]; profile.Agent != "" || profile.IsCommand() {
		if l.profile.Value() != before.profile {
			l.agent.pick(profile.Agent)
		} else if l.agent.Value() != profile.Agent {
			l.profile.pick("")
		}
	}
	if !slices.Equal(l.chosenAgents(), before.agents) {
		l.offerModels()
	}
	if l.host.Value() != before.host {
		l.offerFolders()
	}
	if l.folder.Value() != before.folder {
		return l.suggestFolders()
	}
	return nil
}
