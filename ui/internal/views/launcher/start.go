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
	last := choice{
		Agents: l.chosen(), Model: l.model.chosen(), Effort: l.effort.chosen(), Profile: l.profile.chosen(),
		Host: l.host.chosen(), Folder: l.folder.chosen(), From: l.ctx.Dir,
	}
	specs, caller := l.specs(last), l.ctx.Caller
	return views.Start(l.ctx, l, &l.starting, func(ctx context.Context) (api.Opened, error) {
		opened, err := open(ctx, caller, specs)
		if err == nil {
			if err := remember(last, specs[0].Cwd); err != nil {
				slog.Warn("the launcher's choice was not saved", "error", err)
			}
		}
		return opened, err
	}, func(opened api.Opened, err error) tea.Cmd {
		if l.failure = err; err == nil {
			l.ctx.Arrive(opened)
		}
		return nil
	})
}

func (l *launcher) specs(c choice) (specs []api.Spec) {
	for _, name := range c.Agents {
		spec := api.Spec{
			Agent: name, Model: c.Model, Effort: c.Effort, Profile: c.Profile, Host: c.Host, Cwd: c.Folder,
			Worktree: l.worktree.chosen(), Tab: l.ctx.Tab,
		}
		if c.Host == "" {
			spec.Cwd = l.ctx.Path(cmp.Or(c.Folder, "~"))
		}
		if name != shell {
			spec.Prompt = l.prompt.chosen()
		}
		if spec.Worktree != "" && len(c.Agents) > 1 {
			spec.Worktree += "-" + cmp.Or(name, "shell")
		}
		specs = append(specs, spec)
	}
	return specs
}

// open returns the first pane that opened. It fails only if none did: starting
// again would double the others, so their failures are warnings.
func open(ctx context.Context, caller api.Caller, specs []api.Spec) (first api.Opened, failure error) {
	for _, spec := range specs {
		opened, err := api.Open.Call(ctx, caller, spec)
		first.Warnings = append(first.Warnings, opened.Warnings...)
		if err != nil {
			failure, first.Warnings = err, append(first.Warnings, err.Error())
		} else if first.Pane.ID == "" {
			first.Pane = opened.Pane
		}
	}
	if first.Pane.ID == "" {
		return first, failure
	}
	return first, nil
}
