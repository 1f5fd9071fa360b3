package inbox

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
)

func (it *item) open() bool { return it.outcome == "" && !it.job.Busy() }

func (it *item) offers(effect api.Effect) bool {
	q := it.pane.Question
	return q != nil && slices.ContainsFunc(q.Options, func(o api.Option) bool { return o.Effect == effect })
}

// textDoes says what typed text would be to the agent, or "" if it takes none.
func (it *item) textDoes() string {
	switch q := it.pane.Question; {
	case q == nil:
		return "reply"
	case q.Kind == api.KindQuestion || it.offers(api.EffectText) && !it.offers(api.EffectDeny):
		return "answer"
	case q.Kind == api.KindPermission:
		return "deny and say"
	}
	return ""
}

// text returns what the item is about.
func (it *item) text() string {
	switch p := it.pane; {
	case p.Question != nil:
		return p.Question.Text
	case p.Error != nil:
		return p.Error.Text
	default:
		return string(p.LastMessage)
	}
}

func (in *inbox) act(it *item, key string) tea.Cmd {
	switch {
	case key == "enter" && it.open() && len(it.picked) > 0:
		return in.answer(it, api.AnswerParams{Options: slices.Sorted(slices.Values(it.picked))}, "answered")
	case key == "enter":
		if _, ok := in.ctx.Pane(it.pane.ID); ok {
			in.ctx.Jump(it.pane.ID)
		}
	case key == "c":
		in.ctx.Copy(it.text())
	case !it.open():
	case key == "y" && it.offers(api.EffectAllow):
		return in.answer(it, api.AnswerParams{Effect: api.EffectAllow}, "allowed")
	case key == "n" && it.offers(api.EffectDeny):
		return in.answer(it, api.AnswerParams{Effect: api.EffectDeny}, "denied")
	case key == "r":
		in.typing = it.textDoes() != ""
	case key == "x" && it.pane.Question == nil:
		return views.Ask(in.ctx, in, &it.job, api.Seen, api.PaneRef{Pane: it.pane.ID}, settle[api.Nothing](in, it, "seen"))
	case len(key) == 1 && "1" <= key && key <= "9":
		return in.pick(it, int(key[0]-'0'))
	}
	return nil
}

// pick chooses option n, counted from 1.
func (in *inbox) pick(it *item, n int) tea.Cmd {
	q := it.pane.Question
	if !it.open() || q == nil || n > len(q.Options) {
		return nil
	}
	switch option := q.Options[n-1]; {
	case option.Effect == api.EffectText:
		in.typing = true
	case q.Multiple && slices.Contains(it.picked, n):
		it.picked = slices.DeleteFunc(it.picked, func(m int) bool { return m == n })
	case q.Multiple:
		it.picked = append(it.picked, n)
	case option.Effect == api.EffectAlways && in.confirming != n:
		in.confirming = n
	default:
		return in.answer(it, api.AnswerParams{Options: []int{n}, Always: in.confirming == n}, "chose "+in.label(it, option))
	}
	return nil
}

// write edits the item's draft. It keeps the keys even if the item goes, so
// that the rest of a sentence is never read as commands.
func (in *inbox) write(it *item, key tea.KeyPressMsg) tea.Cmd {
	text := it.draft.Value()
	switch key.String() {
	case "esc":
		in.typing = false
		return nil
	case "enter":
	default:
		it.draft.Update(key)
		return nil
	}
	if strings.TrimSpace(text) == "" {
		return nil
	}
	in.typing = false
	switch now, _ := in.ctx.Pane(it.pane.ID); {
	case it.pane.Question == nil && now.Agent == "": // a shell would run the reply
		in.ctx.Toast("The agent has left that pane, so the reply was not sent.")
		return nil
	case it.pane.Question == nil:
		return views.Ask(in.ctx, in, &it.job, api.Send, api.SendParams{Pane: it.pane.ID, Text: text}, settle[api.Turn](in, it, "replied"))
	case it.textDoes() == "answer":
		return in.answer(it, api.AnswerParams{Text: text}, "answered")
	default:
		return in.answer(it, api.AnswerParams{Effect: api.EffectDeny, Text: text}, "denied")
	}
}

// answer binds an answer to the question that the person saw.
func (in *inbox) answer(it *item, answer api.AnswerParams, outcome string) tea.Cmd {
	in.confirming = 0
	answer.Pane, answer.Question = it.pane.ID, it.pane.Question.ID
	return views.Ask(in.ctx, in, &it.job, api.Answer, answer, settle[api.Nothing](in, it, outcome))
}

// settle records the outcome of a call that succeeded, and shows any other's error.
func settle[R any](in *inbox, it *item, outcome string) func(R, error) tea.Cmd {
	return func(_ R, err error) tea.Cmd {
		if err != nil {
			in.ctx.Fail(err)
		} else {
			it.outcome = outcome
		}
		return nil
	}
}
