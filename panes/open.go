package panes

import (
	"cmp"
	"context"
	"path/filepath"
	"strconv"

	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/panes/internal/pane"
	"github.com/hailmux/hailmux/panes/internal/store"
	"github.com/hailmux/hailmux/panes/internal/typing"
)

func (m *Manager) open(ctx context.Context, spec api.Spec) (api.Opened, error) {
	opened, err := m.openFrom(ctx, spec, origin{})
	if err != nil {
		return opened, err
	}
	return m.afterSetup(ctx, spec, opened)
}

// origin is what a spec cannot say of a pane that goes on from other work. All of it is optional.
type origin struct {
	amend func(*store.Pane)
	// past has the files for its worktree.
	past *git.Past
	// offer and notice are as in [pane.Start]. The notice may name the folders of the launch.
	offer  string
	notice func(store.Launch) string
}

func (m *Manager) openFrom(ctx context.Context, spec api.Spec, from origin) (_ api.Opened, err error) {
	if spec.Resume != "" && !spec.Fork {
		m.resuming.Lock()
		defer m.resuming.Unlock()
		if p := m.holding(spec.Agent, spec.Resume); p != nil {
			return driving(m, rejoin)(p, ctx, spec)
		}
	}
	env := callerEnv(ctx, spec.Env)
	record, err := m.recordFor(spec, env)
	if err != nil {
		return api.Opened{}, err
	}
	if from.amend != nil {
		from.amend(&record)
	}
	if record.Source.File == "" { // A project's panes do not belong to the shell in which `up` was typed.
		record.Parent = cmp.Or(m.callingPane(ctx), record.Parent)
	}
	if err := m.runFor(&record, spec); err != nil {
		return api.Opened{}, err
	}
	first := pane.Start{Env: env, Args: spec.Args, Prompt: spec.Prompt, Images: spec.Images, Trust: spec.Trust, RecordIn: spec.Record}
	if a := m.agents().Named(record.Launch.Agent); promptGoesAsArgument(a, spec) {
		first.Args = a.Program.Flags.WithPrompt(spec.Args, typing.Clean(spec.Prompt))
		first.Prompt = ""
	}
	if spec.Worktree != "" {
		spec.Cwd = record.Launch.Cwd
		if spec.Env, err = m.worktreeEnv(ctx, record, first, from.past); err != nil {
			return api.Opened{}, err
		}
		var made launch.Made
		if made, err = launch.Worktree(ctx, m.shared.Dirs, m.shared.Config.Get(), spec, from.past); err != nil {
			return api.Opened{}, err
		}
		defer func() {
			if err != nil {
				made.Undo(ctx)
			}
		}()
		record.Launch.Cwd = made.Dir
		if !made.Setup.IsEmpty() {
			record.Setup = &store.Setup{}
		}
	}
	if worktree, ours := git.Owned(record.Launch.Cwd); ours {
		record.Launch.Worktree = worktree.Path
	}
	if err := ctx.Err(); err != nil {
		return api.Opened{}, err
	}
	first.Offer = from.offer
	if from.notice != nil {
		first.Notice = from.notice(record.Launch)
	}
	return m.add(ctx, record, first, spec)
}

// add starts a pane and gives it its place. Every new pane comes through here,
// so this is where one that an agent asks for is held to that agent's rights.
// Of the spec it reads only what the record lacks: the place, and the tap.
func (m *Manager) add(ctx context.Context, record store.Pane, first pane.Start, spec api.Spec) (api.Opened, error) {
	caller, err := m.callingAgent(ctx)
	if err != nil {
		return api.Opened{}, err
	}
	warnings, err := caller.adopt(&record, &first)
	if err != nil {
		return api.Opened{}, err
	}
	at := m.placement(spec, git.Project(record.Launch.Cwd), m.callingPane(ctx))
	if caller != nil {
		record.Popup = false // It would take the keys of somebody who types.
		var moved []string
		at, moved = m.inBackground(at)
		warnings = append(warnings, moved...)
	}
	m.sizeForPlace(&record, at)
	p, err := m.reserve(record, spec.Tap)
	if err != nil {
		return api.Opened{}, err
	}
	// With its id stored and no place in the layout, a crash from here on ends its process.
	m.save()
	opened, err := p.Open(ctx, first, func() {
		m.arrange(func(l *layout.Layout) {
			if !floats(l, record.Popup, record.Parent) {
				l.Add(p.ID, at)
			}
		})
		m.save()
	})
	opened.Warnings = append(opened.Warnings, warnings...)
	return opened, err
}

// reserve lists a pane under the next id, so that its first hooks find it.
func (m *Manager) reserve(record store.Pane, tapped bool) (p *pane.Pane, err error) {
	m.updateWorkspace(func(w *store.Workspace) {
		if m.leaving.Load() {
			err = pane.ErrLeaving
			return
		}
		if len(m.panes) >= maxPanes {
			err = api.Errorf(api.CodeRefused, "a server holds at most %d panes; close some", maxPanes)
			return
		}
		if err = checkFamily(record, m.panes); err != nil {
			return
		}
		w.LastID++
		record.ID = "p" + strconv.Itoa(w.LastID)
		record.Name = cmp.Or(record.Name, m.unusedName(record.Launch))
		p = pane.New(&m.shared, record, tapped)
		m.panes = append(m.panes, p)
	})
	if err != nil {
		return nil, err
	}
	if colors := m.viewers.colors.Load(); colors != nil {
		p.Terminal.SetColors(*colors)
	}
	return p, nil
}

// unusedName names a new pane after its worktree, or else after what it runs. It needs m.mu.
func (m *Manager) unusedName(l store.Launch) string {
	if config.IsKept(l.Profile) { // Its name says nothing.
		l.Profile = ""
	}
	taken := map[string]bool{}
	for _, p := range m.panes {
		taken[p.Snapshot().Info.Name] = true
	}
	name := cmp.Or(l.Profile, l.Agent, "shell")
	if len(l.Command) > 0 && l.Profile == "" {
		name = filepath.Base(l.Command[0])
	}
	if l.Worktree != "" {
		worktree := filepath.Base(l.Worktree)
		if taken[worktree] { // With a number, it would pass for another worktree.
			name = worktree + "-" + name
		} else {
			name = worktree
		}
	}
	return config.Unused(plain.Fit(name, maxName/2), taken)
}
