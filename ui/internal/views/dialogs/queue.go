package dialogs

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

const (
	queueRows        = 8
	queueHeaderLines = 2
)

type queue struct {
	ctx     *views.Context
	pane    api.Pane
	turns   []api.Turn
	list    widget.List
	loading views.Job
}

// Queue shows a pane's queued prompts, cancels one, and resumes or clears the queue.
func Queue(ctx *views.Context, pane api.Pane) views.View { return &queue{ctx: ctx, pane: pane} }

func (q *queue) Init() tea.Cmd { return q.load() }

func (q *queue) load() tea.Cmd { return q.call(&q.loading, "", "") }

// act changes the queue. It is a job of its own, so that a load cannot cancel it.
func (q *queue) act(action, turn string) tea.Cmd { return q.call(new(views.Job), action, turn) }

func (q *queue) call(job *views.Job, action, turn string) tea.Cmd {
	if q.pane.Agent == "" {
		return nil
	}
	return views.Ask(q.ctx, q, job, api.Queue, api.QueueParams{Pane: q.pane.ID, Action: action, Turn: turn}, q.takeTurns)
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
	changed := pane.Queued != q.pane.Queued || pane.Scheduled != q.pane.Scheduled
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
	if index, found := clickedItem(msg, &q.list, queueHeaderLines); found {
		q.list.Index = index
	}
	switch widget.KeyName(msg) {
	case "esc", "q":
		q.ctx.Close(q)
	case "r":
		return q.act(api.QueueResume, "")
	case "d", "delete":
		q.confirmCancel()
	case "x":
		q.confirmClear()
	}
	q.list.Update(msg)
	return nil
}

func (q *queue) confirmCancel() {
	if len(q.turns) == 0 {
		return
	}
	turn := q.turns[q.list.Index]
	if turn.State != api.TurnQueued {
		q.ctx.Toast("That prompt has been typed, so only an interrupt can stop it.")
		return
	}
	confirmed := choice{"y", "Drop it", func() tea.Cmd { return q.act(api.QueueCancel, turn.ID) }}
	reason := `"` + plain.Fit(string(turn.Prompt), 80) + `" would never be sent.`
	q.ctx.Open(newConfirm(q.ctx, "Drop this prompt?", reason, confirmed))
}

func (q *queue) confirmClear() {
	if len(q.turns) == 0 {
		return
	}
	confirmed := choice{"y", "Clear it", func() tea.Cmd { return q.act(api.QueueClear, "") }}
	reason := plain.Count(len(q.turns), "prompt") + " would never be sent."
	q.ctx.Open(newConfirm(q.ctx, "Clear the queue?", reason, confirmed))
}

func (q *queue) Draw(width, height int) views.Page {
	s := q.ctx.Styles
	width = min(width, dialogWidth)
	height = min(height, queueRows+queueHeaderLines)
	page := views.Page{Title: "Queue of " + chrome.Name(&q.pane), Width: width, Hints: []widget.Hint{{Key: "esc", Does: "back"}}}
	if len(q.turns) == 0 {
		page.Lines = s.Empty("Nothing is queued", q.ctx.Chord(actions.Prompt)+" queues a prompt.", width, height)
		return page
	}
	state := s.Muted.Render("Each is sent when the turn before it ends.")
	if q.pane.QueuedNow() == 0 {
		state = s.Muted.Render("Each joins the queue at its time.")
	}
	if q.pane.HeldBy != "" {
		state = s.Warning.Render(whyHeld(string(q.pane.HeldBy)))
	}
	rows := q.list.Draw(s, width, height-queueHeaderLines, func(i int) []string {
		number := fmt.Sprintf("%2d ", i+1)
		notes := notesOn(q.turns[i])
		text := s.Cut(plain.Line(string(q.turns[i].Prompt)), width-7-widget.Width(notes))
		return []string{s.Spread(s.Muted.Render(number)+s.Text.Render(text), s.Muted.Render(notes), width-2)}
	})
	page.Lines = append([]string{"  " + state, s.Rule(width)}, rows...)
	page.Note = plain.Count(len(q.turns), "prompt")
	page.Hints = append([]widget.Hint{{Key: "r", Does: "resume queue"}, {Key: "d", Does: "drop one"}, {Key: "x", Does: "clear"}}, page.Hints...)
	return page
}

// notesOn says how a prompt differs from a plain one.
func notesOn(turn api.Turn) string {
	var notes []string
	if turn.Steer {
		notes = append(notes, "steers")
	}
	if turn.Images > 0 {
		notes = append(notes, plain.Count(turn.Images, "image"))
	}
	if turn.HeldBy == api.HeldByTime && turn.SendAt != nil {
		notes = append(notes, describeWhen(*turn.SendAt))
	}
	return strings.Join(notes, ", ")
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
