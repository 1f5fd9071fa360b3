// Package resume is the small dialog between choosing a past session and its
// pane. It shows why a session cannot start, and asks for a folder if the
// session's own is gone.
package resume

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

type dialog struct {
	ctx     *views.Context
	session api.Session
	fork    bool
	job     views.Job
	failure error
	tried   string // the folder of the last attempt, if not the session's own
	asking  bool
	folder  widget.Field
}

// Session continues or forks a session, or jumps to the pane that has it open.
func Session(ctx *views.Context, session api.Session, fork bool) {
	if pane, ok := Pane(ctx, session); ok && !fork {
		ctx.Jump(pane.ID)
		return
	}
	ctx.Open(&dialog{ctx: ctx, session: session, fork: fork})
}

// Pane returns the pane in which a session is open now.
func Pane(ctx *views.Context, session api.Session) (api.Pane, bool) {
	for _, p := range ctx.Panes {
		if string(p.SessionID) == session.ID && p.Host == session.Host && p.State != api.StateExited {
			return p, true
		}
	}
	return api.Pane{}, false
}

// Title names a session in one line.
func Title(session api.Session) string {
	return plain.Line(cmp.Or(string(session.Title), "untitled"))
}

func (d *dialog) Init() tea.Cmd {
	spec := api.Spec{Fork: d.fork, Tab: d.ctx.Tab, Cwd: strings.TrimSpace(d.folder.Value())}
	if spec.Cwd != "" && d.session.Host == "" {
		spec.Cwd = d.ctx.Path(spec.Cwd)
	}
	params := api.ResumeParams{SessionRef: d.session.Ref(), Spec: spec}
	return views.Ask(d.ctx, d, &d.job, api.HistoryResume, params, func(opened api.Opened, err error) tea.Cmd {
		switch d.failure, d.tried = err, spec.Cwd; {
		case err == nil:
			d.ctx.Arrive(opened)
		case d.folderGone():
			if d.asking = true; d.session.Host == "" {
				d.folder.SetValue(d.ctx.Tilde(d.ctx.Dir))
			}
		}
		return nil
	})
}

func (d *dialog) folderGone() bool {
	return api.CodeOf(d.failure) == api.CodeFolderGone && d.tried == ""
}

func (d *dialog) Update(msg tea.Msg) tea.Cmd {
	if result, ok := msg.(views.ResultMsg); ok {
		return result.Apply(d)
	}
	switch key, _ := msg.(tea.KeyPressMsg); {
	case key.Code == tea.KeyEscape:
		d.ctx.Close(d)
	case d.job.Busy():
	case key.Code == tea.KeyEnter:
		return d.Init()
	case d.asking:
		d.folder.Update(msg)
	}
	return nil
}

func (d *dialog) Draw(width, _ int) views.Page {
	s := d.ctx.Styles
	page := views.Page{Title: "Resume", Width: min(width, 64), Hints: []widget.Hint{{Key: "enter", Does: "try again"}, {Key: "esc", Does: "back"}}}
	if d.fork {
		page.Title = "Fork"
	}
	inner := page.Width - 2
	lines := []string{"", s.Bold.Render(s.Cut(Title(d.session), inner)), ""}
	switch {
	case d.job.Busy() || d.failure == nil:
		lines, page.Hints = append(lines, s.Muted.Render("Starting "+plain.Line(d.session.Agent)+s.Glyphs.Ellipsis)), page.Hints[1:]
	case d.folderGone():
		page.Hints[0].Does = "continue there"
		lines = append(lines, prose.Text(s.Warning, "Its folder, "+d.ctx.Tilde(string(d.session.Cwd))+", is gone. Where should it continue?", inner)...)
	default:
		lines = append(lines, prose.Text(s.Bad, d.failure.Error(), inner)...)
	}
	page.Lines = prose.Indent(append(lines, ""), " ", " ")
	if d.asking {
		var field string
		field, page.Cursor = d.folder.Line(s, "folder", 0, len(page.Lines), page.Width)
		page.Lines = append(page.Lines, field, "")
	}
	return page
}
