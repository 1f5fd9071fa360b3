package inbox

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
)

func (it *item) answerable() bool { return it.waiting() && !it.job.Busy() }

func (it *item) offers(effect api.Effect) bool {
	q := it.pane.Question
	return q != nil && slices.ContainsFunc(q.Options, func(o api.Option) bool { return o.Effect == effect })
}

// textUse is what typed text would be to the agent, in the words of the hint.
type textUse string

const (
	takesNoText  textUse = ""
	textIsReply  textUse = "reply"
	textIsAnswer textUse = "answer"
	textIsDenial textUse = "deny and say"
)

func (it *item) textUse() textUse {
	q := it.pane.Question
	switch {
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

// text returns what the item is about.
func (it *item) text() string {
	switch {
	case it.pane.Question != nil:
		return it.pane.Question.Text
	case it.pane.Error != nil:
		return it.pane.Error.Text
	}
	return string(it.pane.LastMessage)
}

func (in *inbox) act(it *item, key string) tea.Cmd {
	switch {
	case key == "enter" && it.answerable() && len(it.picked) > 0:
		options := slices.Sorted(slices.Values(it.picked))
		return in.answer(it, api.AnswerParams{Options: options}, "answered")
	case key == "enter":
		if _, open := in.ctx.Pane(it.pane.ID); open {
			in.ctx.Jump(it.pane.ID)
		}
	case key == "c":
		in.ctx.Copy(it.text())
	case it.answerable():
		return in.respond(it, key)
	}
	return nil
}

// respond handles the keys that need an item that still waits.
func (in *inbox) respond(it *item, key string) tea.Cmd {
	switch {
	case key == "y" && it.offers(api.EffectAllow):
		return in.answer(it, api.AnswerParams{Effect: api.EffectAllow}, "allowed")
	case key == "n" && it.offers(api.EffectDeny):
		return in.answer(it, api.AnswerParams{Effect: api.EffectDeny}, "denied")
	case key == "r":
		in.typing = it.textUse() != takesNoText
	case key == "x" && it.pane.Question == nil:
		return settle(in, it, api.Seen, api.PaneRef{Pane: it.pane.ID}, "seen")
	case len(key) == 1 && "1" <= key && key <= "9":
		return in.pick(it, int(key[0]-'0'))
	}
	return nil
}

// pick chooses option n, counted from 1.
func (in *inbox) pick(it *item, n int) tea.Cmd {
	q := it.pane.Question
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
func (in *inbox) editDraft(it *item, key tea.KeyPressMsg) tea.Cmd {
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

func (in *inbox) sendDraft(it *item) tea.Cmd {
	text := it.draft.Value()
	if strings.TrimSpace(text) == "" {
		return nil
	}
	in.typing = false
	switch it.textUse() {
	case textIsReply:
		return in.reply(it, text)
	case textIsAnswer:
		return in.answer(it, api.AnswerParams{Text: text}, "answered")
	default:
		return in.answer(it, api.AnswerParams{Effect: api.EffectDeny, Text: text}, "denied")
	}
}

// reply sends a prompt, but never to a shell, which would run it.
func (in *inbox) reply(it *item, text string) tea.Cmd {
	if now, _ := in.ctx.Pane(it.pane.ID); now.Agent == "" {
		in.ctx.Toast("The agent has left that pane, so the reply was not sent.")
		return nil
	}
	return settle(in, it, api.Send, api.SendParams{Pane: it.pane.ID, Text: text}, "replied")
}

// answer binds an answer to the question that the person saw.
func (in *inbox) answer(it *item, answer api.AnswerParams, outcome string) tea.Cmd {
	in.confirming = 0
	answer.Pane = it.pane.ID
	answer.Question = it.pane.Question.ID
	return settle(in, it, api.Answer, answer, outcome)
}

// settle makes a call for an item. If it succeeds, the item has that outcome.
func settle[P, R any](in *inbox, it *item, method api.Method[P, R], params P, outcome string) tea.Cmd {
	return views.Ask(in.ctx, in, &it.job, method, params, func(_ R, err error) tea.Cmd {
		if err != nil {
			in.ctx.Fail(err)
			return nil
		}
		it.outcome = outcome
		return nil
	})
}
