// Package launcher is the form that starts agents and shells, and the welcome of
// a first start. launcher.go is the form, field.go one of its rows, folder.go
// completes paths, start.go opens the panes, memory.go keeps the last choice,
// and draw.go draws.
package launcher

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/resume"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

const (
	shell       = "" // as a choice of agent
	maxSessions = 5
)

type launcher struct {
	ctx     *views.Context
	welcome bool
	memory  memory
	missing map[string]bool // agents that are not installed here

	agent, folder, model, effort, profile, host, worktree, prompt field

	fields   []*field
	focus    int    // a field, or past them a session
	spelled  string // letters typed to pick an agent
	matches  []string
	sessions []api.Session
	shown    int // how many of them fit
	failure  error

	completing, starting, recalling, news views.Job

	rows map[int]int // what each line of the page focuses
}

// New returns the launcher, filled in with the last choice.
func New(ctx *views.Context) views.View {
	l := &launcher{
		ctx: ctx, welcome: len(ctx.Panes) == 0, memory: recall(), missing: map[string]bool{},
		agent:    field{label: "Agent", choices: append(ctx.Config.Agents.Names(), shell)},
		folder:   field{label: "Folder", free: true, blank: "the home folder"},
		model:    field{label: "Model", free: true, blank: "default"},
		effort:   field{label: "Effort", free: true, blank: "default"},
		profile:  field{label: "Profile", blank: "none", choices: names(ctx.Config.Profiles)},
		host:     field{label: "Host", blank: "here", choices: names(ctx.Config.Hosts)},
		worktree: field{label: "Worktree", free: true, blank: "none: work in the folder itself"},
		prompt:   field{label: "Prompt", free: true, blank: "what to do first, if anything", Field: widget.Field{Multiline: true}},
	}
	l.fields = slices.DeleteFunc([]*field{&l.agent, &l.profile, &l.host, &l.folder, &l.model, &l.effort, &l.worktree, &l.prompt},
		func(f *field) bool { return !f.free && len(f.choices) == 1 })
	for _, adapter := range l.ctx.Config.Agents {
		_, err := agent.Find(adapter, ctx.Env)
		l.missing[adapter.Name] = err != nil
	}
	l.restore(l.memory.Last)
	return l
}

func names[T any](tables map[string]T) []string {
	return append([]string{""}, slices.Sorted(maps.Keys(tables))...)
}

func (l *launcher) restore(last choice) {
	usable := func(name string) bool { return name == shell || !l.missing[name] }
	l.agent.pick(cmp.Or(l.ctx.Config.DefaultAgent, l.agent.choices[slices.IndexFunc(l.agent.choices, usable)]))
	l.profile.pick(last.Profile)
	l.host.pick(last.Host)
	l.offerFolders()
	if last.Folder != "" && last.From == l.ctx.Dir && last.Host == l.host.Value() && !l.welcome {
		l.folder.SetValue(last.Folder)
	}
	if len(last.Agents) > 0 {
		l.agent.pick(last.Agents[0])
	}
	if len(last.Agents) > 1 {
		l.agent.ticked = slices.Clone(last.Agents)
	}
	l.offerModels()
	l.model.SetValue(last.Model)
	l.effort.SetValue(last.Effort)
}

// chosen returns the agents to start: the ticked ones, or else the one picked.
func (l *launcher) chosen() []string {
	if len(l.agent.ticked) > 0 {
		return slices.DeleteFunc(slices.Clone(l.agent.choices), func(name string) bool { return !slices.Contains(l.agent.ticked, name) })
	}
	return []string{l.agent.Value()}
}

// offerModels fits the fields to the chosen agents. Several share no model.
func (l *launcher) offerModels() {
	chosen := l.chosen()
	var program agent.Program
	adapter := l.ctx.Config.Agents.Named(chosen[0])
	if adapter != nil {
		program = adapter.Program
	}
	l.model.offer(append([]string{""}, program.Models...))
	l.effort.offer(append([]string{""}, program.Efforts...))
	l.prompt.off = adapter == nil
	l.model.off = adapter == nil || len(chosen) > 1
	l.effort.off, l.profile.off = l.model.off, len(chosen) > 1
}

// offerFolders lists the client's folder, then recent ones and those of panes.
func (l *launcher) offerFolders() {
	host, folders := l.host.Value(), []string{""}
	if host == "" {
		folders = append([]string{l.ctx.Dir}, l.memory.Folders...)
	}
	for _, p := range l.ctx.Panes {
		if string(p.Host) == host {
			folders = append(folders, cmp.Or(p.Project, p.Cwd))
		}
	}
	for i, folder := range folders {
		if host == "" {
			folders[i] = strings.TrimSuffix(l.ctx.Tilde(folder), "/") + "/"
		}
	}
	l.folder.offer(unique(folders))
}

func (l *launcher) Init() tea.Cmd {
	if !l.welcome {
		return nil
	}
	return tea.Batch(l.recallSessions(), views.Listen(l.ctx, l, &l.news, api.HistoryChanges, l.recallSessions))
}

func (l *launcher) Close() { l.news.Stop() }

func (l *launcher) recallSessions() tea.Cmd {
	query := api.Query{Typing: true, Cwd: git.Project(l.ctx.Dir), Also: git.Worktrees(l.ctx.Dir), SkipScripted: true, Limit: maxSessions}
	params := api.SearchParams{Query: query, Scope: api.ScopeLocal}
	return views.Ask(l.ctx, l, &l.recalling, api.HistorySearch, params, func(found api.SearchResults, _ error) tea.Cmd {
		if l.focus < len(l.fields) { // rows never move under the cursor
			l.sessions = found.Sessions
		}
		return nil
	})
}

// focused returns the field with the cursor, or nil if a session has it.
func (l *launcher) focused() *field {
	if l.focus < len(l.fields) {
		return l.fields[l.focus]
	}
	return nil
}

func (l *launcher) Update(msg tea.Msg) tea.Cmd {
	if result, ok := msg.(views.ResultMsg); ok {
		return result.Apply(l)
	}
	key, pressed := msg.(tea.KeyPressMsg)
	if pressed && key.Code == tea.KeyEscape {
		l.ctx.Close(l)
	}
	if l.starting.Busy() {
		return nil
	}
	agentsWere, profile, host, folder := l.chosen(), l.profile.Value(), l.host.Value(), l.folder.Value()
	cmd := l.input(msg)
	if name := l.ctx.Config.Profiles[l.profile.Value()].Agent; name != "" && l.profile.Value() != profile {
		l.agent.pick(name)
	} else if name != "" && name != l.agent.Value() {
		l.profile.pick("")
	}
	if !slices.Equal(agentsWere, l.chosen()) {
		l.offerModels()
	}
	if host != l.host.Value() {
		l.offerFolders()
	}
	if folder != l.folder.Value() {
		cmd = tea.Batch(cmd, l.suggest())
	}
	return cmd
}

func (l *launcher) input(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		l.failure = nil
		return l.press(msg)
	case tea.PasteMsg:
		if f := l.focused(); f != nil && f.free {
			f.edit(msg)
		} else if !l.prompt.off {
			l.focus = slices.Index(l.fields, &l.prompt)
			l.prompt.edit(msg)
		}
	case tea.MouseClickMsg:
		return l.click(msg.X, msg.Y)
	}
	return nil
}

func (l *launcher) press(key tea.KeyPressMsg) tea.Cmd {
	f := l.focused()
	switch name := key.String(); {
	case name == "enter":
		return l.confirm()
	case name == "tab" && f == &l.folder && f.typed && l.complete():
	case name == "tab" || name == "down" || name == "ctrl+n":
		l.moveFocus(1)
	case name == "shift+tab" || name == "up" || name == "ctrl+p":
		l.moveFocus(-1)
	case f == nil:
	case name == "left" && !f.editing():
		f.cycle(-1)
	case name == "right" && !f.editing():
		f.cycle(1)
	case name == "space" && f == &l.agent:
		f.tick()
	case f.free:
		f.edit(key)
	case key.Text != "":
		l.spell(f, key.Text)
		return nil
	}
	l.spelled = ""
	return nil
}

// spell picks the choice whose name begins with what was typed.
func (l *launcher) spell(f *field, letter string) {
	for _, l.spelled = range []string{l.spelled + letter, letter} {
		for _, choice := range f.choices {
			if strings.HasPrefix(strings.ToLower(cmp.Or(choice, l.name(f, choice))), strings.ToLower(l.spelled)) {
				f.pick(choice)
				return
			}
		}
	}
}

func (l *launcher) moveFocus(by int) {
	count := len(l.fields) + l.shown
	l.focus = (l.focus + by + count) % count
	if f := l.focused(); f != nil && f.off {
		l.moveFocus(by)
	}
}

// click focuses a row and picks a choice in it. On what is picked already, it confirms.
func (l *launcher) click(x, y int) tea.Cmd {
	row, ok := l.rows[y]
	if !ok || row < len(l.fields) && l.fields[row].off {
		return nil
	}
	again := row == l.focus
	l.focus = row
	if f := l.focused(); f != nil {
		was := f.Value()
		again = f.click(x-labelWidth) && again && f == &l.agent && f.Value() == was
	}
	if again {
		return l.confirm()
	}
	return nil
}

func (l *launcher) confirm() tea.Cmd {
	if l.focused() != nil {
		return l.start()
	}
	resume.Session(l.ctx, l.sessions[l.focus-len(l.fields)], false)
	return nil
}
