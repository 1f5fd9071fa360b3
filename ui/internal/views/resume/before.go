package resume

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

// chooser asks where a fork from before a prompt should work, once it knows what is possible.
type chooser struct {
	ctx     *views.Context
	session api.Session
	prompt  api.Message

	job     views.Job
	plan    *api.ForkPlan // nil until it is known
	failure error

	inWorktree bool
	branch     widget.Field
	firstRow   int // the line of the first choice, as last drawn
}

// Before forks a session as it was before a numbered prompt, and offers that prompt for editing.
func Before(ctx *views.Context, session api.Session, prompt api.Message) {
	c := &chooser{ctx: ctx, session: session, prompt: prompt}
	const idDigits = 4 // The end of an id differs where its start may be a time.
	c.branch.SetValue(fmt.Sprintf("fork-%s-%d", session.ID[max(len(session.ID)-idDigits, 0):], prompt.Number))
	ctx.Open(c)
}

func (c *chooser) Init() tea.Cmd {
	params := api.PromptRef{SessionRef: c.session.Ref(), Before: c.prompt.Number}
	return views.Ask(c.ctx, c, &c.job, api.HistoryPlanFork, params, func(plan api.ForkPlan, err error) tea.Cmd {
		c.failure = err
		if err == nil {
			c.plan = &plan
		}
		return nil
	})
}

func (c *chooser) Close() { c.job.Stop() }

func (c *chooser) hasFiles() bool { return c.plan != nil && c.plan.NoFiles == "" }

func (c *chooser) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case views.ResultMsg:
		return msg.Apply(c)
	case tea.MouseClickMsg:
		c.click(msg.Y - c.firstRow)
	case tea.PasteMsg:
		c.editBranch(msg)
	case tea.KeyPressMsg:
		c.press(msg)
	}
	return nil
}

func (c *chooser) press(key tea.KeyPressMsg) {
	switch widget.KeyName(key) {
	case "esc":
		c.ctx.Close(c)
	case "enter":
		c.fork()
	case "up", "down", "tab", "shift+tab", "ctrl+p", "ctrl+n":
		c.inWorktree = !c.inWorktree && c.hasFiles()
	default:
		c.editBranch(key)
	}
}

func (c *chooser) editBranch(msg tea.Msg) {
	if c.inWorktree {
		c.branch.Update(msg)
	}
}

// click selects a choice, and takes one that is selected already.
func (c *chooser) click(row int) {
	onFolder := row == 0
	onWorktree := row == 1 && c.hasFiles()
	if !onFolder && !onWorktree {
		return
	}
	if onWorktree == c.inWorktree {
		c.fork()
		return
	}
	c.inWorktree = onWorktree
}

// fork opens the dialog that starts the session. The chooser stays open beneath it,
// so that Esc after a failure comes back to the branch's name.
func (c *chooser) fork() {
	d := &dialog{ctx: c.ctx, session: c.session, fork: true, before: c.prompt.Number}
	if c.inWorktree {
		d.branch = strings.TrimSpace(c.branch.Value())
	}
	switch {
	case c.plan == nil:
	case c.inWorktree && d.branch == "":
		c.ctx.Toast("Give the new branch a name.")
	default:
		c.ctx.Open(d)
	}
}

func (c *chooser) Draw(width, _ int) views.Page {
	const maxWidth = 64
	s := c.ctx.Styles
	page := views.Page{Title: fmt.Sprint("Fork from before prompt ", c.prompt.Number), Width: min(width, maxWidth), Hints: c.hints()}
	inner := page.Width - 2
	say := func(lines ...string) { page.Lines = append(page.Lines, widget.Indent(lines, " ", " ")...) }
	say("", s.Accent.Render(s.Cut(plain.Fit(c.prompt.Text, maxWidth), inner)), "")
	switch {
	case c.failure != nil:
		say(prose.Text(s.Bad, c.failure.Error(), inner)...)
	case c.plan == nil:
		say(s.Muted.Render("Looking" + s.Glyphs.Ellipsis))
	default:
		say(prose.Text(s.Text, "A new session gets all that came before, and this prompt to edit. The original stays as it is.", inner)...)
		say("")
		c.drawChoices(&page)
	}
	say("")
	return page
}

func (c *chooser) drawChoices(page *views.Page) {
	s := c.ctx.Styles
	c.firstRow = len(page.Lines)
	page.Lines = append(page.Lines, s.Row("In the same folder, with the files as they are now", page.Width, !c.inWorktree))
	if !c.hasFiles() {
		why := prose.Text(s.Muted, "It cannot have a worktree, since "+string(c.plan.NoFiles)+".", page.Width-2)
		page.Lines = append(page.Lines, "")
		page.Lines = append(page.Lines, widget.Indent(why, " ", " ")...)
		return
	}
	page.Lines = append(page.Lines, s.Row("In a new worktree, with the files as they were then", page.Width, c.inWorktree), "")
	field := ""
	if c.inWorktree {
		field, page.Cursor = c.branch.Line(s, "branch", 0, len(page.Lines), page.Width)
	}
	page.Lines = append(page.Lines, field)
}

func (c *chooser) hints() []widget.Hint {
	back := widget.Hint{Key: "esc", Does: "back"}
	forks := widget.Hint{Key: "enter", Does: "fork"}
	switch {
	case c.plan == nil:
		return []widget.Hint{back}
	case c.hasFiles():
		return []widget.Hint{forks, {Key: "tab", Does: "other choice"}, back}
	}
	return []widget.Hint{forks, back}
}
