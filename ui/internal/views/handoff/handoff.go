// Package handoff is the dialog that gives a conversation to another agent or account.
package handoff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/views/resume"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

const (
	maxWidth = 70
	maxRows  = 8
)

// A target is an agent or a profile that can take over.
type target struct {
	name  string
	about string
	// isOwn is set for the one that has the conversation now.
	isOwn bool
}

type dialog struct {
	ctx     *views.Context
	subject string
	from    api.Pane // zero but for its agent, host and folder, if no pane holds the session
	params  api.HandoffParams

	targets []target
	list    widget.List
	prompt  widget.Field
	// folder takes the keys once the conversation's own is known to be gone.
	folder       widget.Field
	askingFolder bool

	job, checking views.Job
	failure       error
}

// Pane asks who takes over a pane's conversation, or says why nobody can.
func Pane(ctx *views.Context, pane api.Pane) {
	name := chrome.Name(&pane)
	successor, isHandedOff := ctx.Pane(string(pane.HandedTo))
	switch {
	case pane.Agent == "" || pane.SessionID == "":
		ctx.Toast(name + " holds no conversation yet.")
	case isHandedOff:
		ctx.Toast(name + " has been handed off to " + chrome.Name(&successor) + ".")
	case pane.State == api.StateWorking || pane.State == api.StateQuestion && !pane.Limited:
		ctx.Toast(name + " is at work. Let its turn end, or interrupt it.")
	default:
		open(&dialog{ctx: ctx, subject: name, from: pane, params: api.HandoffParams{Pane: pane.ID}})
	}
}

// Session is [Pane] for a session in history.
func Session(ctx *views.Context, session api.Session) {
	if pane, isOpen := resume.Pane(ctx, session); isOpen {
		Pane(ctx, pane)
		return
	}
	from := api.Pane{Agent: api.NullString(session.Agent), Host: session.Host, Cwd: string(session.Cwd)}
	open(&dialog{ctx: ctx, subject: resume.Title(session), from: from, params: api.HandoffParams{SessionRef: session.Ref(), Tab: ctx.Tab}})
}

func open(d *dialog) {
	d.targets = targets(d.ctx, d.from)
	if len(d.targets) == 0 {
		d.ctx.Toast("No agent is installed that could take over.")
		return
	}
	d.list.SetCount(len(d.targets))
	d.list.Move(slices.IndexFunc(d.targets, func(t target) bool { return !t.isOwn }))
	d.prompt.Placeholder = "what to do next; by default it goes on"
	d.ctx.Open(d)
}

// targets lists the installed agents, and then the profiles. Another host has its own config, which is not known here.
func targets(ctx *views.Context, from api.Pane) (all []target) {
	for _, a := range ctx.Config.Agents.Offered(ctx.Env) {
		if a.WhyNoPrompts() != "" {
			continue
		}
		_, err := agent.Find(a, ctx.Env)
		isInstalled := err == nil
		_, isProfile := ctx.Config.ProfileName(a.Name)
		if from.Host != "" || isInstalled && !isProfile {
			all = append(all, target{name: a.Name, about: a.Label, isOwn: a.Name == string(from.Agent) && from.Profile == ""})
		}
	}
	if from.Host != "" {
		return all
	}
	for _, name := range slices.Sorted(maps.Keys(ctx.Config.Profiles)) {
		profile := ctx.Config.Profiles[name]
		if profile.IsCommand() {
			continue
		}
		about := ctx.Styles.Dots("profile", cmp.Or(profile.Agent, string(from.Agent)), profile.Model)
		if profile.BypassPermissions {
			about = ctx.Styles.Dots(about, "never asks")
		}
		all = append(all, target{name: name, about: about, isOwn: name == string(from.Profile)})
	}
	return all
}

// Init finds out whether the conversation can go at all, so that a refusal comes before the choice.
func (d *dialog) Init() tea.Cmd {
	return views.Ask(d.ctx, d, &d.checking, api.CanHandOff, d.params, func(_ api.Nothing, refusal error) tea.Cmd {
		if api.CodeOf(refusal) == api.CodeRefused {
			d.failure = refusal
		}
		return nil
	})
}

func (d *dialog) Update(msg tea.Msg) tea.Cmd {
	if result, ok := msg.(views.ResultMsg); ok {
		return result.Apply(d)
	}
	click, isClick := msg.(tea.MouseClickMsg)
	switch key := widget.KeyName(msg); {
	case key == "esc":
		d.ctx.Close(d)
	case d.job.Busy():
	case key == "enter":
		return d.start()
	case isClick:
		return d.click(click.Y)
	default:
		d.list.Update(msg)
		d.field().Update(msg)
	}
	return nil
}

// click selects a target. On the selected one, it hands off.
func (d *dialog) click(line int) tea.Cmd {
	index, found := d.list.ItemAt(line)
	if !found {
		return nil
	}
	if index == d.list.Index {
		return d.start()
	}
	d.list.Index = index
	return nil
}

func (d *dialog) field() *widget.Field {
	if d.askingFolder {
		return &d.folder
	}
	return &d.prompt
}

func (d *dialog) start() tea.Cmd {
	d.checking.Stop()
	params := d.params
	params.Target = d.targets[d.list.Index].name
	params.Prompt = strings.TrimSpace(d.prompt.Value())
	params.Cwd = strings.TrimSpace(d.folder.Value())
	if params.Cwd != "" && d.from.Host == "" {
		params.Cwd = d.ctx.Path(params.Cwd)
	}
	return views.Ask(d.ctx, d, &d.job, api.Handoff, params, d.finish)
}

func (d *dialog) finish(opened api.Opened, err error) tea.Cmd {
	d.failure = err
	switch {
	case err == nil && d.ctx.Alone:
		d.ctx.Close(d)
		d.ctx.Toast("Handed off to " + chrome.Name(&opened.Pane) + ".")
	case err == nil:
		d.ctx.Arrive(opened)
	case api.CodeOf(err) == api.CodeFolderGone && !d.askingFolder:
		d.askingFolder = true
		if d.from.Host == "" {
			d.folder.SetValue(resume.FolderInPlaceOf(d.ctx, d.from.Cwd))
		}
	}
	return nil
}

func (d *dialog) Draw(width, height int) views.Page {
	s := d.ctx.Styles
	page := views.Page{Title: "Hand off " + d.subject, Width: min(width, maxWidth)}
	page.Hints = []widget.Hint{{Key: "enter", Does: "hand off"}, {Key: "esc", Does: "back"}, {Key: s.Glyphs.Up + s.Glyphs.Down, Does: "choose"}}
	notes := widget.Indent(d.notes(page.Width-2), " ", " ")
	const otherLines = 3 // the field, and a rule on each side
	rows := widget.Clamp(height-otherLines-len(notes), 1, min(len(d.targets), maxRows))
	page.Lines = d.list.Draw(s, page.Width, rows, func(i int) []string {
		t := d.targets[i]
		about := t.about
		if t.isOwn {
			about = s.Dots(about, "has it now")
		}
		return []string{s.Spread(" "+plain.Line(t.name), s.Muted.Render(plain.Line(about)), page.Width-2)}
	})
	label := "then"
	if d.askingFolder {
		label = "folder"
	}
	field, cursor := d.field().Line(s, label, 0, rows+1, page.Width)
	page.Cursor = cursor
	page.Lines = slices.Concat(page.Lines, []string{s.Rule(page.Width), field, s.Rule(page.Width)}, notes)
	return page
}

// notes say what will happen, or what has.
func (d *dialog) notes(width int) []string {
	s := d.ctx.Styles
	switch {
	case d.job.Busy():
		return []string{s.Muted.Render("Starting " + plain.Line(d.targets[d.list.Index].name) + s.Glyphs.Ellipsis)}
	case d.failure != nil:
		return prose.Text(s.Bad, d.failure.Error(), width)
	}
	text := "The new agent gets the goal, the recent turns and the state of the files."
	if d.from.PID != nil {
		text += " The old one is ended, and its pane can resume it."
	}
	if d.from.Queued > 0 {
		text += " Queued prompts move along."
	}
	lines := prose.Text(s.Muted, text, width)
	var stopped []string
	for _, work := range d.from.Subagents {
		stopped = append(stopped, plain.Fit(work.Name, width/2))
	}
	if len(stopped) > 0 {
		lines = append(lines, prose.Text(s.Warning, "This ends with it: "+plain.Some(stopped, 3)+".", width)...)
	}
	return lines
}
