// Package land is the dialog that takes a pane's work to its base branch.
// choices.go has what it offers, facts.go what it states first, input.go its keys
// and clicks, and draw.go draws.
package land

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/dialogs"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

type dialog struct {
	ctx  *views.Context
	pane api.Pane

	plan      *api.LandingPlan // nil until it is known
	unsent    int              // how many comments of a review the agent has not had
	busyPanes []string         // those that were in a turn when the plan was asked for
	failure   error            // of the plan, or of the last choice
	planning  views.Job
	asking    views.Job // for the pull request's checks
	preparing views.Job // what leads to another dialog

	chosen    string // the label under the cursor; empty until there is a plan
	message   widget.Field
	isEditing bool
	isEdited  bool
	closes    bool
	skipCheck bool

	running  *run // nil unless a choice is under way
	isClosed atomic.Bool

	scroll widget.Scroll // of the facts
	page   layout
}

// run is a choice that is under way.
type run struct {
	choice choice
	stop   context.CancelFunc
}

// endedMsg says how a run has ended.
type endedMsg struct {
	run *run
	err error
}

// New returns the dialog for a pane.
func New(ctx *views.Context, pane api.Pane) views.View {
	d := &dialog{ctx: ctx, pane: pane}
	d.message.Placeholder = "what the work does"
	d.message.Multiline = true
	return d
}

func (d *dialog) ref() api.PaneRef { return api.PaneRef{Pane: d.pane.ID} }

func (d *dialog) work() api.WorkStatus {
	if d.pane.Work == nil {
		return api.WorkStatus{}
	}
	return *d.pane.Work
}

func (d *dialog) Init() tea.Cmd { return tea.Batch(d.replan(), d.refreshPR()) }

// Close leaves a run going. Its result comes as a toast.
func (d *dialog) Close() {
	d.isClosed.Store(true)
	d.planning.Stop()
	d.asking.Stop()
	d.preparing.Stop()
}

func (d *dialog) replan() tea.Cmd {
	d.busyPanes = d.panesInTurn()
	server := d.ctx.Caller
	pane := d.ref()
	look := func(ctx context.Context) (found survey, err error) {
		comments, _ := api.Comments.Call(ctx, server, pane) // Comments that cannot be read must not stop a landing.
		found.unsent = len(comments)
		found.plan, err = api.PlanLanding.Call(ctx, server, pane)
		return found, err
	}
	return views.Start(d.ctx, d, &d.planning, look, d.takePlan)
}

// survey is what the server says before a landing.
type survey struct {
	plan   api.LandingPlan
	unsent int
}

func (d *dialog) takePlan(found survey, err error) tea.Cmd {
	if err != nil {
		d.failure = err
		return nil
	}
	// A merge closes the pane by default, unless that would lose unsent comments or end another pane.
	if d.plan == nil {
		d.closes = found.plan.Kept == "" && found.unsent == 0 && len(d.neighbours()) == 0
	}
	d.plan = &found.plan
	d.unsent = found.unsent
	// From here on the cursor stays on a choice that the person has seen.
	if choices := d.choices(); d.chosen == "" && len(choices) > 0 && !choices[0].isLastResort {
		d.chosen = choices[0].label
	}
	if !d.isEdited {
		d.message.SetValue(d.suggestedMessage())
	}
	return nil
}

func (d *dialog) suggestedMessage() string {
	if work := d.work(); work.InProgress == "merge" {
		return "Merge " + string(work.Base)
	}
	subject, _, _ := strings.Cut(string(cmp.Or(d.plan.Message, d.pane.Title)), "\n")
	return subject
}

// refreshPR shows its answer through the pane's description.
func (d *dialog) refreshPR() tea.Cmd {
	if !d.work().PR.IsOpen() {
		return nil
	}
	return views.Ask(d.ctx, d, &d.asking, api.RefreshPR, d.ref(), func(_ api.PullRequest, err error) tea.Cmd {
		d.failure = cmp.Or(d.failure, err)
		return nil
	})
}

func (d *dialog) panesInTurn() (ids []string) {
	for _, p := range d.ctx.Panes {
		if p.Project == d.pane.Project && (p.State == api.StateWorking || p.State == api.StateQuestion) {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

func (d *dialog) neighbours() []api.Pane { return views.Neighbours(d.pane, d.ctx.Panes) }

// followPane plans again when the work has changed, and closes with the pane.
func (d *dialog) followPane() tea.Cmd {
	now, open := d.ctx.Pane(d.pane.ID)
	if !open {
		d.ctx.Close(d)
		return nil
	}
	hasChanged := !reflect.DeepEqual(planInputs(now), planInputs(d.pane))
	d.pane = now
	if d.running == nil && (hasChanged || !slices.Equal(d.busyPanes, d.panesInTurn())) {
		return d.replan()
	}
	return nil
}

// planInputs are the parts of a pane's description that a plan depends on.
func planInputs(p api.Pane) []any {
	if p.Work == nil {
		return nil
	}
	return []any{p.Added, p.Removed, p.Queued, p.Work.Ahead, p.Work.Behind, p.Work.InProgress, p.Work.Unresolved}
}

func (d *dialog) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case views.ResultMsg:
		return msg.Apply(d)
	case views.PanesMsg:
		return d.followPane()
	case endedMsg:
		if msg.run == d.running {
			return d.finish(msg.err)
		}
	case tea.MouseWheelMsg:
		d.scroll.Top += widget.WheelLines(msg)
	case tea.MouseClickMsg:
		return d.click(msg)
	case tea.KeyPressMsg, tea.PasteMsg:
		return d.input(msg)
	}
	return nil
}

func (d *dialog) choose(c choice) tea.Cmd {
	d.chosen = c.label
	if c.open != nil {
		return c.open()
	}
	if c.needsMessage && strings.TrimSpace(d.message.Value()) == "" {
		d.isEditing = true
		d.ctx.Toast("Write a message for the commit first.")
		return nil
	}
	// A detach must not end a merge that the person has left running.
	life, stop := context.WithCancel(context.WithoutCancel(d.ctx.Life))
	started := &run{choice: c, stop: stop}
	d.running = started
	d.failure = nil
	d.planning.Stop()
	return func() tea.Msg {
		defer stop()
		toast, err := c.do(life)
		ended := func() tea.Msg { return endedMsg{started, err} }
		switch {
		case err == nil:
			return tea.BatchMsg{ended, func() tea.Msg { return views.ToastMsg{Text: toast} }}
		case d.isClosed.Load():
			cause, _, _ := strings.Cut(err.Error(), ":\n")
			return views.ToastMsg{Text: c.doing + " failed: " + cause, Failed: true}
		}
		return ended()
	}
}

func (d *dialog) finish(err error) tea.Cmd {
	c := d.running.choice
	d.running = nil
	d.scroll.Top = 0
	switch {
	case err == nil && !c.staysOpen:
		d.ctx.Close(d)
		if c.asksAgent {
			d.ctx.Jump(d.pane.ID)
		}
		return nil
	case api.CodeOf(err) == api.CodeUntrusted:
		return dialogs.Trust(d.ctx, d, &d.preparing, d.pane, func() tea.Cmd { return d.choose(c) })
	case errors.Is(err, context.Canceled):
		d.ctx.Toast("Stopped.")
	default:
		d.failure = err
	}
	d.chosen = ""
	return d.replan()
}
