package inbox

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
)

func (it *item) answerable() bool { return it.isOpen() && !it.job.Busy() }

func (it *item) offers(effect api.Effect) bool {
	q := it.question()
	return q != nil && slices.ContainsFunc(q.Options, func(o api.Option) bool { return o.Effect == effect })
}

// textUse is what typed text would be to the agent, in the words of the hint.
type textUse string

const (
	takesNoText  textUse = ""
	textIsReply  textUse = "reply"
	textIsAnswer textUse = "answer"
	textIsDenial textUse = "deny with a reason"
)

func (it *item) textUse() textUse {
	q := it.question()
	switch {
	case q == nil && it.pane.State == api.StateExited:
		return takesNoText
	case q == nil:
		return textIsReply
	case q.Kind == api.KindQuestion:
		return textIsAnswer
	case it.offers(api.EffectText) && !it.offers(api.EffectDeny):
		return textIsAnswer
	case q.Kind == api.KindPermission:
		return textIsDenial
	}
	return takesNoText
}

// pick chooses option n, counted from 1.
func (in *view) pick(it *item, n int) tea.Cmd {
	q := it.question()
	if !it.answerable() || q == nil || n > len(q.Options) {
		return nil
	}
	option := q.Options[n-1]
	switch {
	case option.Effect == api.EffectText:
		in.typing = true
	case q.Multiple && slices.Contains(it.picked, n):
		it.picked = slices.DeleteFunc(it.picked, func(m int) bool { return m == n })
	case q.Multiple:
		it.picked = append(it.picked, n)
	case option.Effect == api.EffectAlways && in.confirming != n:
		in.confirming = n
	default:
		answer := api.AnswerParams{Options: []int{n}, Always: in.confirming == n}
		return in.answer(it, answer, "chose "+in.label(it, option))
	}
	return nil
}

// editDraft keeps the keys even if the item goes, so that the rest of a
// sentence is never read as commands.
func (in *view) editDraft(it *item, key tea.KeyPressMsg) tea.Cmd {
	switch key.String() {
	case "esc":
		in.typing = false
	case "enter":
		return in.sendDraft(it)
	default:
		it.draft.Update(key)
	}
	return nil
}

func (in *view) sendDraft(it *item) tea.Cmd {
	text := it.draft.Value()
	if strings.TrimSpace(text) == "" {
		return nil
	}
	in.typing = false
	switch {
	case it.question() == nil:
		return in.reply(it, text)
	case it.textUse() == textIsAnswer:
		return in.answer(it, api.AnswerParams{Text: text}, "answered")
	default:
		return in.answer(it, api.AnswerParams{Effect: api.EffectDeny, Text: text}, "denied")
	}
}

// reply sends a prompt, but never to a shell, which would run it.
func (in *view) reply(it *item, text string) tea.Cmd {
	if now, _ := in.ctx.Pane(it.pane.ID); now.Agent == "" {
		in.ctx.Toast("The agent has left that pane, so the reply was not sent.")
		return nil
	}
	return settle(in, it, api.Send, api.SendParams{Pane: it.pane.ID, Text: text}, "replied")
}

// bind ties an answer to the question that the person saw.
func (it *item) bind(answer api.AnswerParams) api.AnswerParams {
	answer.Pane = it.pane.ID
	answer.Question = it.question().ID
	return answer
}

func (in *view) answer(it *item, answer api.AnswerParams, outcome string) tea.Cmd {
	return settle(in, it, api.Answer, it.bind(answer), outcome)
}

// settle makes a call for an item. If it succeeds, the item has that outcome, unless that is empty.
func settle[P, R any](in *view, it *item, method api.Method[P, R], params P, outcome string) tea.Cmd {
	in.confirming = 0
	return views.Ask(in.ctx, in, &it.job, method, params, func(_ R, err error) tea.Cmd {
		if err != nil {
			in.ctx.Fail(err)
		} else if outcome != "" {
			it.outcome = outcome
		}
		return nil
	})
}
