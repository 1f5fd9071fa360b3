package dialogs

import (
	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

// Trust shows the commands of a pane's project and asks whether they may run. It
// is for a call that has failed with [api.CodeUntrusted]. Once they are trusted,
// it calls then within the owner's Update.
func Trust(ctx *views.Context, owner views.View, job *views.Job, pane api.Pane, then func() tea.Cmd) tea.Cmd {
	return TrustProject(ctx, owner, job, api.ProjectRef{Host: string(pane.Host), Cwd: pane.Cwd}, then)
}

// TrustProject is Trust for a project that need have no pane.
func TrustProject(ctx *views.Context, owner views.View, job *views.Job, ref api.ProjectRef, then func() tea.Cmd) tea.Cmd {
	finish := func(_ api.Nothing, err error) tea.Cmd {
		if err != nil {
			ctx.Fail(err)
			return nil
		}
		return then()
	}
	return views.Ask(ctx, owner, job, api.GetProject, ref, func(project api.Project, err error) tea.Cmd {
		if err != nil {
			return finish(api.Nothing{}, err)
		}
		accept := func() tea.Cmd {
			return views.Ask(ctx, owner, job, api.TrustProject, api.TrustParams{ProjectRef: ref, Commands: project.Commands}, finish)
		}
		reason := "It would run as you, on the code that agents write, and without a question until it changes."
		title, yes := "Trust this project's command?", "Trust it and run it"
		if len(project.Commands) > 1 {
			title, yes = "Trust this project's commands?", "Trust them and go on"
			reason = "They would run as you, on the code that agents write, and without a question until they change."
		}
		text := func(width int) []string { return commandLines(ctx, project, width) }
		ctx.Open(newCarefulConfirm(ctx, title, reason, text, choice{"y", yes, accept}))
		return nil
	})
}

func commandLines(ctx *views.Context, project api.Project, width int) []string {
	s := ctx.Styles
	lines := prose.Code(s.Muted, plain.Line(ctx.Tilde(project.File)), width)
	for _, command := range project.Commands {
		lines = append(lines, s.Heading.Render(s.Cut(plain.Line(command.Name), width)))
		lines = append(lines, s.Quote(prose.Code(s.Bold, plain.Command(command.Run), width-2))...)
	}
	return lines
}
