package dialogs

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

const queueRows = 8

type queue struct {
	ctx     *views.Context
	pane    api.Pane
	turns   []api.Turn
	list    widget.List
	loading views.Job
}

// Queue shows a pane's queued prompts, and resumes or clears the queue.
func Queue(ctx *views.Context, pane api.Pane) views.View { return &queue{ctx: ctx, pane: pane} }

func (q *queue) Init() tea.Cmd { return q.load() }

func (q *queue) load() tea.Cmd { return q.call(&q.loading, "") }

// act changes the queue. It is a job of its own, so that a load cannot cancel it.
func (q *queue) act(action string) tea.Cmd { return q.call(new(views.Job), action) }

func (q *queue) call(job *views.Job, action string) tea.Cmd {
	if q.pane.Agent == "" {
		return nil
	}
	return views.Ask(q.ctx, q, job, api.Queue, api.QueueParams{Pane: q.pane.ID, Action: action}, q.takeTurns)
}

func (q *queue) takeTurns(turns []api.Turn, err error) tea.Cmd {
	if err != nil {
		q.ctx.Fail(err)
		return nil
	}
	q.turns = turns
	q.list.SetCount(len(turns))
	return nil
}

// followPane loads the queue again when its length has changed, and closes with the pane.
func (q *queue) followPane() tea.Cmd {
	pane, open := q.ctx.Pane(q.pane.ID)
	if !open {
		q.ctx.Close(q)
		return nil
	}
	changed := pane.Queued != q.pane.Queued
	q.pane = pane
	if changed {
		return q.load()
	}
	return nil
}

func (q *queue) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case views.ResultMsg:
		return msg.Apply(q)
	case views.PanesMsg:
		return q.followPane()
	}
	switch widget.KeyName(msg) {
	case "esc", "q":
		q.ctx.Close(q)
	case "r":
		return q.act(api.QueueResume)
	case "x":
		q.confirmClear()
	}
	q.list.Update(msg)
	return nil
}

func (q *queue) confirmClear() {
	if len(q.turns) == 0 {
		return
	}
	confirmed := choice{"y", "Clear it", func() tea.Cmd { return q.act(api.QueueClear) }}
	reason := widget.Count(len(q.turns), "prompt") + " would never be sent."
	q.ctx.Open(newConfirm(q.ctx, "Clear the queue?", reason, confirmed))
}

func (q *queue) Draw(width, height int) views.Page {
	s := q.ctx.Styles
	width = min(width, dialogWidth)
	height = min(height, queueRows+2)
	page := views.Page{Title: "Queue of " + chrome.Name(&q.pane), Width: width, Hints: []widget.Hint{{Key: "esc", Does: "back"}}}
	if len(q.turns) == 0 {
		page.Lines = s.Empty("Nothing is queued", q.ctx.Chord(actions.Prompt)+" queues a prompt.", width, height)
		return page
	}
	state := s.Muted.Render("Each is sent when the turn before it ends.")
	if q.pane.HeldBy != "" {
		state = s.Warning.Render(whyHeld(string(q.pane.HeldBy)))
	}
	rows := q.list.Draw(s, width, height-2, func(i int) []string {
		number := fmt.Sprintf("%2d ", i+1)
		text := s.Cut(plain.Line(string(q.turns[i].Prompt)), width-5)
		return []string{s.Muted.Render(number) + s.Text.Render(text)}
	})
	page.Lines = append([]string{"  " + state, s.Rule(width)}, rows...)
	page.Note = widget.Count(len(q.turns), "prompt")
	page.Hints = append([]widget.Hint{{Key: "r", Does: "resume queue"}, {Key: "x", Does: "clear"}}, page.Hints...)
	return page
}

func whyHeld(by string) string {
	switch by {
	case api.HeldByQuestion:
		return "Held until the question is answered."
	case api.HeldByDraft:
		return "Held until your draft leaves the input box."
	case api.HeldByScreen:
		return "Held until the agent shows its input box."
	case api.HeldByMode:
		return "Held while the agent skips its permission checks."
	case api.HeldByLanding:
		return "Held until git has finished landing the work."
	case api.HeldByMaxWorking:
		return "Held until fewer agents work. The oldest prompt goes first."
	case api.HeldByDisk:
		return "Held until the prompts can be saved again."
	case api.HeldByExit:
		return "Held until the agent is resumed."
	}
	return "Held after an " + plain.Line(by) + ", until you resume it."
}
