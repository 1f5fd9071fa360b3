// Package launcher is the form that starts agents and shells, and the welcome of
// a first start.
//
//	launcher.go  the form, and what its fields offer
//	field.go     one of its rows
//	input.go     keys and clicks
//	folder.go    the folder that it starts in, and completion of paths
//	base.go      the branch that a worktree starts from
//	mode.go      the permission mode
//	editor.go    the prompt in the person's editor
//	draft.go     a form that was left half filled in
//	start.go     opening the panes
//	memory.go    the last choice, which is stored
//	draw.go      the page
//	note.go      what it says below the fields
package launcher

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

const (
	shell       = "" // as a choice of agent
	maxSessions = 5
)

type launcher struct {
	ctx     *views.Context
	welcome bool // there are no panes yet
	origin  place
	memory  memory
	missing map[string]bool // agents that are not installed here

	agent, profile, host, folder, model, effort, mode, worktree, base, command, prompt field

	promptArea widget.TextArea

	fields  []*field // those on show, in order
	focus   int      // the index of a field, or past them of a session
	spelled string   // letters typed to pick a choice
	failure error

	subfolders    []string // those that begin as the typed folder does
	sessions      []api.Session
	sessionsShown int // how many of them fit

	completing, listing, starting, searching, listening views.Job

	untouched []string // the values of a fresh form
	isDraft   bool     // it was filled in from one
	inEditor  bool
	// These are set away from Update, perhaps after the form has closed.
	started atomic.Bool
	edited  *atomic.Pointer[string]

	focusAt    map[int]int // what each line of the page focuses
	promptLine int         // the first of the prompt's lines
}

// New returns the launcher, filled in with a draft or else with the last choice.
func New(ctx *views.Context) views.View {
	l := &launcher{
		ctx:     ctx,
		welcome: len(ctx.Panes) == 0,
		origin:  findOrigin(ctx),
		memory:  loadMemory(),
		edited:  new(atomic.Pointer[string]),
		missing: map[string]bool{},

		agent:    field{label: "Agent", choices: append(ctx.Config.Agents.Offered(ctx.Env).Names(), shell)},
		folder:   field{label: "Folder", takesText: true},
		model:    field{label: "Model", takesText: true, blank: "default"},
		effort:   field{label: "Effort", takesText: true, blank: "default"},
		profile:  field{label: "Profile", blank: "none", choices: blankAndNames(ctx.Config.Profiles)},
		host:     field{label: "Host", blank: "here", choices: blankAndNames(ctx.Config.Hosts)},
		worktree: field{label: "Worktree", takesText: true, blank: "none: work in the folder itself"},
		mode:     field{label: "Mode", blank: "default"},
		base:     field{label: "Base", takesText: true, blank: currentBranch, whyDisabled: "once a worktree is named"},
		command:  field{label: "Command", takesText: true, blank: "none: your shell"},
		prompt:   field{label: "Prompt", takesText: true, blank: "what to do first, if anything"},
	}
	l.prompt.Multiline = true
	l.promptArea.Field = &l.prompt.Field
	for _, f := range []*field{&l.agent, &l.profile, &l.host} {
		if len(f.choices) > 1 {
			l.fields = append(l.fields, f)
		}
	}
	l.fields = append(l.fields, &l.folder, &l.model, &l.effort, &l.mode, &l.worktree, &l.base, &l.command, &l.prompt)
	for _, adapter := range ctx.Config.Agents.Offered(ctx.Env) {
		_, err := agent.Find(adapter, ctx.Env)
		l.missing[adapter.Name] = err != nil
	}
	l.restore(l.memory.Last)
	l.untouched = l.values()
	l.takeDraft()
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
	l.restoreProfile(last.Profile)
	l.host.pick(l.origin.host)

	l.offerFolders()
	if !l.welcome && l.isInOrigin(last) {
		l.folder.SetValue(l.short(l.ctx.Path(last.Folder)))
	}

	l.offerModels()
	l.model.SetValue(last.Model)
	l.effort.SetValue(last.Effort)
	l.enableFields()
	l.offerModes()
	l.mode.pickIfSafe(last.Mode)
}

func (l *launcher) firstInstalledAgent() string {
	for _, name := range l.agent.choices {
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

// offerModels lists the chosen agent's models and efforts. Several agents share none.
func (l *launcher) offerModels() {
	var program agent.Program
	if a := l.soleAgent(); a != nil {
		program = a.Program
	}
	l.model.offer(append([]string{""}, program.Models...))
	l.effort.offer(append([]string{""}, program.Efforts...))
}

// enableFields leaves only the fields that apply to what is chosen.
func (l *launcher) enableFields() {
	chosen := l.chosenAgents()
	l.profile.disabled = len(chosen) > 1
	l.model.disabled = l.soleAgent() == nil
	l.effort.disabled = l.model.disabled
	l.base.disabled = l.worktree.effectiveValue() == ""
	l.prompt.disabled = chosen[0] == shell // The shell comes last.
	profileHasCommand := l.ctx.Config.Profiles[l.profile.effectiveValue()].IsCommand()
	l.command.disabled = !slices.Contains(chosen, shell) || profileHasCommand
}

func (l *launcher) Init() tea.Cmd {
	l.takeEdited()
	offers := tea.Batch(l.listBranches(), l.suggestFolders())
	if !l.welcome {
		return offers
	}
	return tea.Batch(offers, l.searchSessions(), views.Listen(l.ctx, l, &l.listening, api.HistoryChanges, l.searchSessions))
}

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
	needsBase             bool
}

func (l *launcher) leadingValues() leadingValues {
	return leadingValues{
		agents:    l.chosenAgents(),
		profile:   l.profile.Value(),
		host:      l.host.Value(),
		folder:    l.folder.Value(),
		needsBase: !l.base.disabled,
	}
}

// followChanges fits the other fields to those that have changed.
func (l *launcher) followChanges(before leadingValues) tea.Cmd {
	l.matchAgentAndProfile(before.profile)
	if l.host.Value() != before.host {
		l.offerFolders()
	}
	l.enableFields()
	now := l.leadingValues()
	if !slices.Equal(now.agents, before.agents) {
		l.offerModels()
		l.offerModes()
	} else if now.profile != before.profile {
		l.offerModes()
	}
	switch {
	case now.folder != before.folder || now.host != before.host:
		return tea.Batch(l.suggestFolders(), l.listBranches())
	case now.needsBase != before.needsBase:
		return l.listBranches()
	}
	return nil
}

// matchAgentAndProfile lets a new profile bring its agent, and drops a profile once another agent is picked.
func (l *launcher) matchAgentAndProfile(profileBefore string) {
	profile := l.ctx.Config.Profiles[l.profile.Value()]
	switch {
	case profile.Agent == "" && !profile.IsCommand(): // It suits any agent.
	case l.profile.Value() != profileBefore:
		l.agent.pick(profile.Agent)
	case l.agent.Value() != profile.Agent:
		l.profile.pick("")
	}
}
