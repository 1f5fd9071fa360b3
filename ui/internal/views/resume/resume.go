// Package resume is the small dialog between choosing a past session and its
// pane. It shows why a session cannot start, and asks for a folder if the
// session's own is gone. before.go comes first for a fork from before a prompt.
package resume

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

type dialog struct {
	ctx     *views.Context
	session api.Session
	fork    bool
	// before is the prompt at which a fork ends, or 0. With a branch it gets the files of that time.
	before int
	branch string

	job     views.Job
	failure error

	triedFolder  string // the folder of the last attempt, if not the session's own
	askingFolder bool
	folder       widget.Field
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

// FolderInPlaceOf suggests where to go on from a folder on this machine that is
// gone. A worktree goes when it is merged, and its work is then in its project.
func FolderInPlaceOf(ctx *views.Context, gone string) string {
	return ctx.Tilde(cmp.Or(git.PastProject(gone), ctx.Dir))
}

func (d *dialog) Init() tea.Cmd { return d.start() }

func (d *dialog) start() tea.Cmd {
	d.triedFolder = strings.TrimSpace(d.folder.Value())
	if d.triedFolder != "" && d.session.Host == "" {
		d.triedFolder = d.ctx.Path(d.triedFolder)
	}
	spec := api.Spec{Fork: d.fork, ShownTab: d.ctx.Tab, Cwd: d.triedFolder, Worktree: d.branch, NoWait: true}
	if d.before > 0 {
		prompt := api.PromptRef{SessionRef: d.session.Ref(), Before: d.before}
		return views.Ask(d.ctx, d, &d.job, api.HistoryFork, api.ForkParams{PromptRef: prompt, Offer: true, Spec: spec}, d.finish)
	}
	params := api.ResumeParams{SessionRef: d.session.Ref(), Spec: spec}
	return views.Ask(d.ctx, d, &d.job, api.HistoryResume, params, d.finish)
}

func (d *dialog) finish(opened api.Opened, err error) tea.Cmd {
	d.failure = err
	if err == nil {
		d.ctx.Arrive(opened)
		return nil
	}
	if d.ownFolderGone() {
		d.askingFolder = true
		if d.session.Host == "" {
			d.folder.SetValue(FolderInPlaceOf(d.ctx, string(d.session.Cwd)))
		}
	}
	return nil
}

func (d *dialog) ownFolderGone() bool {
	return api.CodeOf(d.failure) == api.CodeFolderGone && d.triedFolder == ""
}

func (d *dialog) Update(msg tea.Msg) tea.Cmd {
	if result, ok := msg.(views.ResultMsg); ok {
		return result.Apply(d)
	}
	key, _ := msg.(tea.KeyPressMsg)
	switch {
	case key.Code == tea.KeyEscape:
		d.ctx.Close(d)
	case d.job.Busy():
		// Nothing can change while the session starts.
	case key.Code == tea.KeyEnter:
		return d.start()
	case d.askingFolder:
		d.folder.Update(msg)
	}
	return nil
}

func (d *dialog) Draw(width, _ int) views.Page {
	const maxWidth = 64
	s := d.ctx.Styles
	page := views.Page{Title: "Resume", Width: min(width, maxWidth), Hints: d.hints()}
	if d.fork {
		page.Title = "Fork"
	}
	inner := page.Width - 2
	lines := []string{"", s.Bold.Render(s.Cut(Title(d.session), inner)), ""}
	lines = append(lines, d.status(inner)...)
	lines = append(lines, "")
	page.Lines = widget.Indent(lines, " ", " ")
	if d.askingFolder {
		field, cursor := d.folder.Line(s, "folder", 0, len(page.Lines), page.Width)
		page.Lines = append(page.Lines, field, "")
		page.Cursor = cursor
	}
	return page
}

func (d *dialog) starting() bool { return d.job.Busy() || d.failure == nil }

func (d *dialog) status(width int) []string {
	s := d.ctx.Styles
	switch {
	case d.starting():
		return []string{s.Muted.Render("Starting " + plain.Line(d.session.Agent) + s.Glyphs.Ellipsis)}
	case d.ownFolderGone():
		folder := d.ctx.Tilde(string(d.session.Cwd))
		return prose.Text(s.Warning, "Its folder, "+folder+", is gone. Where should it continue?", width)
	}
	return prose.Text(s.Bad, d.failure.Error(), width)
}

func (d *dialog) hints() []widget.Hint {
	back := widget.Hint{Key: "esc", Does: "back"}
	switch {
	case d.starting():
		return []widget.Hint{back}
	case d.ownFolderGone():
		return []widget.Hint{{Key: "enter", Does: "continue there"}, back}
	}
	return []widget.Hint{{Key: "enter", Does: "try again"}, back}
}
