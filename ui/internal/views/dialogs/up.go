package dialogs

import (
	"cmp"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// projectPanes offers to open the panes of a project's file, or to save them there.
// It stays open while it works, and to show what went wrong.
type projectPanes struct {
	ctx      *views.Context
	dialog   *confirm
	ref      api.ProjectRef
	job      views.Job
	troubles []string
}

// ProjectPanes is for the focused pane's project, or else that of the client's folder.
func ProjectPanes(ctx *views.Context) views.View {
	from, _ := ctx.Pane(ctx.Focused)
	d := &projectPanes{ctx: ctx, ref: api.ProjectRef{Host: string(from.Host), Cwd: cmp.Or(from.Project, ctx.Dir)}}
	reason := fmt.Sprintf("The file hailmux.toml in %s says which tabs and panes this project has.", plain.Line(ctx.Tilde(d.ref.Cwd)))
	d.dialog = newConfirm(ctx, "This project's panes", reason,
		choice{"o", "Open those that are not open yet", d.open},
		choice{"s", "Save the open ones there, in place of those it has", d.save})
	d.dialog.footnote = d.drawTroubles
	d.dialog.staysOpen = true
	return d.dialog
}

func (d *projectPanes) open() tea.Cmd {
	d.troubles = nil
	return views.Ask(d.ctx, d.dialog, &d.job, api.Up, d.ref, func(workspace api.Workspace, err error) tea.Cmd {
		if api.CodeOf(err) == api.CodeUntrusted {
			return TrustProject(d.ctx, d.dialog, &d.job, d.ref, d.open)
		}
		d.troubles = troublesOf(workspace, err)
		if len(d.troubles) > 0 {
			return nil
		}
		d.ctx.Jump(workspace.FirstPane())
		d.ctx.Toast(describeUp(workspace))
		return nil
	})
}

func describeUp(workspace api.Workspace) string {
	started := 0
	for _, p := range workspace.Panes {
		if p.Result != api.UpOpen {
			started++
		}
	}
	if started == 0 {
		return "All of the project's panes are open already."
	}
	return "Started " + plain.Count(started, "pane") + "."
}

func (d *projectPanes) save() tea.Cmd {
	d.troubles = nil
	return views.Ask(d.ctx, d.dialog, &d.job, api.SaveTabs, d.ref, func(workspace api.Workspace, err error) tea.Cmd {
		if err == nil {
			d.ctx.Toast("Saved " + plain.Count(len(workspace.Panes), "pane") + " in hailmux.toml.")
		}
		d.troubles = troublesOf(workspace, err)
		if len(d.troubles) == 0 {
			d.ctx.Close(d.dialog)
		}
		return nil
	})
}

// troublesOf lists all that went wrong in opening or saving a project's panes.
func troublesOf(workspace api.Workspace, err error) (troubles []string) {
	if err != nil {
		troubles = append(troubles, err.Error())
	}
	for _, p := range workspace.Panes {
		if p.Error != "" {
			troubles = append(troubles, string(p.Error))
		}
	}
	return append(troubles, workspace.Warnings...)
}

func (d *projectPanes) drawTroubles(width int) (lines []string) {
	s := d.ctx.Styles
	if d.job.Busy() {
		return []string{s.Muted.Render("Working")}
	}
	for _, trouble := range d.troubles {
		trouble = strings.ReplaceAll(plain.Line(d.ctx.Reword(api.NullString(d.ref.Host), trouble)), d.ref.Cwd+"/", "")
		for _, line := range widget.Wrap(trouble, width) {
			lines = append(lines, s.Warning.Render(line))
		}
	}
	return lines
}
