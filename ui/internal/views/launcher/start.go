package launcher

import (
	"cmp"
	"context"
	"log/slog"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/dialogs"
)

// start opens a pane for each chosen agent, and goes to the first.
func (l *launcher) start() tea.Cmd {
	chosen := choice{
		Agents:  l.chosenAgents(),
		Model:   l.model.effectiveValue(),
		Effort:  l.effort.effectiveValue(),
		Profile: l.profile.effectiveValue(),
		Host:    l.host.effectiveValue(),
		Folder:  l.chosenFolder(),
	}
	if mode := l.mode.effectiveValue(); !l.mode.isRisky(mode) {
		chosen.Mode = mode
	}
	specs := l.specs(chosen)
	server := l.ctx.Caller
	work := func(ctx context.Context) (api.Opened, error) {
		opened, err := openAll(ctx, server, specs)
		if err != nil {
			return opened, err
		}
		l.started.Store(true)
		if err := saveChoice(chosen); err != nil {
			slog.Warn("the launcher's choice was not saved", "error", err)
		}
		return opened, nil
	}
	return views.Start(l.ctx, l, &l.starting, work, l.finish)
}

func (l *launcher) finish(opened api.Opened, err error) tea.Cmd {
	if api.CodeOf(err) == api.CodeUntrusted { // The project has a set-up for its worktrees.
		ref := api.ProjectRef{Host: l.host.effectiveValue(), Cwd: cmp.Or(l.chosenFolder(), "~")}
		return dialogs.TrustProject(l.ctx, l, &l.starting, ref, l.start)
	}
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
			Base:     l.base.effectiveValue(),
			Args:     l.chosenMode().Args,
			ShownTab: l.ctx.Tab,
		}
		spec.NoWait = spec.Worktree != "" // Its set-up is shown in the pane.
		if name == shell {
			spec.Command = commandLine(l.command.effectiveValue())
		} else {
			spec.Prompt = l.prompt.effectiveValue()
		}
		if spec.Worktree != "" && len(c.Agents) > 1 {
			spec.Worktree += "-" + cmp.Or(name, "shell")
		}
		specs = append(specs, spec)
	}
	return specs
}

// commandLine leaves a command to sh, unless it is only words. Its pane is then named after the first.
func commandLine(typed string) []string {
	if typed == "" {
		return nil
	}
	words := strings.Fields(typed)
	if strings.ContainsAny(typed, "|&;<>()$`\\\"'*?[]{}#~!") || strings.Contains(words[0], "=") {
		return []string{"sh", "-c", typed}
	}
	return words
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
