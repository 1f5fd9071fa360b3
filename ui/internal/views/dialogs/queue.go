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
	ctx   *views.Context
	pane  api.Pane
	turns []api.Turn
	list  widget.List
	job   views.Job
}

// Queue shows a pane's queued prompts, and releases or empties the queue.
func Queue(ctx *views.Context, pane api.Pane) views.View { return &queue{ctx: ctx, pane: pane} }

func (q *queue) Init() tea.Cmd { return q.do("") }

func (q *queue) do(action string) tea.Cmd {
	params := api.QueueParams{Pane: q.pane.ID, Action: action}
	if q.pane.Agent == "" {
		return nil
	}
	job := &q.job
	if action != "" {
		job = new(views.Job) // a listing must not cancel it
	}
	return views.Ask(q.ctx, q, job, api.Queue, params, func(turns []api.Turn, err error) tea.Cmd {
		if err != nil {
			q.ctx.Fail(err)
			return nil
		}
		q.turns = turns
		q.list.SetCount(len(turns))
		return nil
	})
}

func (q *queue) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case views.ResultMsg:
		return msg.Apply(q)
	case views.PanesMsg:
		before := q.pane.Queued
		if pane, open := q.ctx.Pane(q.pane.ID); !open {
			q.ctx.Close(q)
		} else if q.pane = pane; pane.Queued != before {
			return q.do("")
		}
	}
	switch widget.Pressed(msg) {
	case "esc", "q":
		q.ctx.Close(q)
	case "r":
		return q.do(api.QueueResume)
	case "x":
		return q.do(api.QueueClear)
	}
	q.list.Update(msg)
	return nil
}

func (q *queue) Draw(width, height int) views.Page {
	s := q.ctx.Styles
	width, height = min(width, dialogWidth), min(height, queueRows+2)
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
		return []string{s.Muted.Render(fmt.Sprintf("%2d ", i+1)) + s.Text.Render(s.Cut(plain.Line(string(q.turns[i].Prompt)), width-5))}
	})
	page.Lines = append([]string{"  " + state, s.Rule(width)}, rows...)
	page.Note = widget.Count(len(q.turns), "prompt")
	page.Hints = append([]widget.Hint{{Key: "r", Does: "release"}, {Key: "x", Does: "empty"}}, page.Hints...)
	return page
}

func whyHeld(by string) string {
	switch by {
	case api.HeldByQuestion:
		return "Held until the question is answered."
	case api.HeldByDraft:
		return "Held until your draft leaves the input box."
	case api.HeldByExit:
		return "Held until the agent is resumed."
	}
	return "Held after an " + plain.Line(by) + ", until you release it."
}
