package launcher

import (
	"cmp"
	"context"
	"log/slog"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
)

// start opens a pane for each chosen agent, and goes to the first.
func (l *launcher) start() tea.Cmd {
	chosen := choice{
		Agents:  l.chosenAgents(),
		Model:   l.model.effectiveValue(),
		Effort:  l.effort.effectiveValue(),
		Profile: l.profile.effectiveValue(),
		Host:    l.host.effectiveValue(),
		Folder:  l.folder.effectiveValue(),
		From:    l.ctx.Dir,
	}
	specs := l.specs(chosen)
	server := l.ctx.Caller
	work := func(ctx context.Context) (api.Opened, error) {
		opened, err := openAll(ctx, server, specs)
		if err != nil {
			return opened, err
		}
		if err := saveChoice(chosen, specs[0].Cwd); err != nil {
			slog.Warn("the launcher's choice was not saved", "error", err)
		}
		return opened, nil
	}
	return views.Start(l.ctx, l, &l.starting, work, l.finish)
}

func (l *launcher) finish(opened api.Opened, err error) tea.Cmd {
	l.failure = err
	if err == nil {
		l.ctx.Arrive(opened)
	}
	return nil
}

func (l *launcher) specs(c choice) (specs []api.Spec) {
	for _, name := range c.Agents {
		spec := api.Spec{
			Agent:    name,
			Model:    c.Model,
			Effort:   c.Effort,
			Profile:  c.Profile,
			Host:     c.Host,
			Cwd:      c.Folder,
			Worktree: l.worktree.effectiveValue(),
			ShownTab: l.ctx.Tab,
		}
		if c.Host == "" {
			spec.Cwd = l.ctx.Path(cmp.Or(c.Folder, "~"))
		}
		if name != shell {
			spec.Prompt = l.prompt.effectiveValue()
		}
		if spec.Worktree != "" && len(c.Agents) > 1 {
			spec.Worktree += "-" + cmp.Or(name, "shell")
		}
		specs = append(specs, spec)
	}
	return specs
}

// openAll returns the first pane that opened. It fails only if none did: starting
// again would double the others, so their failures are warnings.
func openAll(ctx context.Context, caller api.Caller, specs []api.Spec) (first api.Opened, failure error) {
	for _, spec := range specs {
		opened, err := api.Open.Call(ctx, caller, spec)
		first.Warnings = append(first.Warnings, opened.Warnings...)
		if err != nil {
			failure = err
			first.Warnings = append(first.Warnings, err.Error())
		} else if first.Pane.ID == "" {
			first.Pane = opened.Pane
		}
	}
	if first.Pane.ID == "" {
		return first, failure
	}
	return first, nil
}
