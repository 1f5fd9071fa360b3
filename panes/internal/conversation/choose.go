package conversation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// maxFreeAnswer keeps an answer under the size at which agents fold a paste away.
const maxFreeAnswer = 64 << 10

// plan is an answer in terms of a dialog's rows.
type plan struct {
	toggles  []int  // rows whose tick must change
	text     string // to type at textRow
	textRow  int
	row      int    // where the pointer is for Enter
	cancel   bool   // the dialog has no No, so the turn is interrupted instead
	followUp string // a prompt to send after a denial
}

func checkAnswer(p api.AnswerParams) error {
	var problem string
	switch {
	case p.Effect != "" && p.Effect != api.EffectAllow && p.Effect != api.EffectDeny:
		problem = fmt.Sprintf("an answer's effect is allow or deny, not %q", p.Effect)
	case p.Effect != "" && len(p.Options) > 0:
		problem = "give an effect or options, not both"
	case p.Effect == "" && len(p.Options) == 0 && blank(p.Text):
		problem = "an answer needs allow, deny, an option's number or text"
	case len(p.Text) > maxFreeAnswer:
		problem = fmt.Sprintf("an answer's text may be at most %d KiB; send the rest as a prompt", maxFreeAnswer>>10)
	default:
		return nil
	}
	return api.Errorf(api.CodeUsage, "%s", problem)
}

// choose finds an answer's rows in the dialog by what they say, never by where they stood in q.
func choose(q *api.Question, d *agent.Dialog, p api.AnswerParams) (plan, error) {
	var text string
	if !blank(p.Text) {
		text = strings.TrimSpace(clean(p.Text))
	}
	textRow := rowWith(d, api.EffectText)
	if p.Effect == api.EffectDeny && q.Kind == api.KindQuestion && rowWith(d, api.EffectDeny) < 0 {
		return plan{cancel: true, followUp: text}, nil
	}
	rows, err := chosenRows(q, d, p)
	if err != nil {
		return plan{}, err
	}
	var answer plan
	switch {
	case len(rows) == 1 && d.Choices[rows[0]].Effect == api.EffectDeny:
		answer.followUp = text
	case text == "" && slices.Contains(rows, textRow):
		return plan{}, api.Errorf(api.CodeUsage, "that option takes a free answer; give it with --text")
	case text == "":
	case textRow < 0 || !d.Multi && len(rows) > 0 && rows[0] != textRow:
		return plan{}, api.Errorf(api.CodeUsage, "that answer takes no text; --text goes with deny, or with a question that has a free answer")
	default:
		answer.text, answer.textRow = text, textRow
		rows = append(rows, textRow)
	}
	if answer.row = rows[0]; d.Multi {
		answer.toggles, answer.row = toggles(d, rows), slices.IndexFunc(d.Choices, func(c agent.Choice) bool { return c.Submit })
	}
	if answer.row < 0 {
		return plan{}, api.Errorf(api.CodeRefused, "the dialog does not show how to submit it; answer it in its pane")
	}
	return answer, nil
}

// toggles returns the rows to tick or untick so that just these are chosen. A free answer ticks itself.
func toggles(d *agent.Dialog, chosen []int) (rows []int) {
	for row, choice := range d.Choices {
		if !choice.Submit && choice.Effect != api.EffectText && choice.Checked != slices.Contains(chosen, row) {
			rows = append(rows, row)
		}
	}
	return rows
}

func chosenRows(q *api.Question, d *agent.Dialog, p api.AnswerParams) ([]int, error) {
	if p.Effect != "" {
		effect := p.Effect
		if p.Always && effect == api.EffectAllow && rowWith(d, api.EffectAlways) >= 0 {
			effect = api.EffectAlways
		}
		if row := rowWith(d, effect); row >= 0 {
			return []int{row}, nil
		}
		return nil, api.Errorf(api.CodeRefused, "this dialog has no option to %s; %s", p.Effect, offer(q))
	}
	if len(p.Options) > 1 && !d.Multi {
		return nil, api.Errorf(api.CodeUsage, "this question takes one option; %s", offer(q))
	}
	var rows []int
	for _, n := range p.Options {
		if n < 1 || n > len(q.Options) {
			return nil, api.Errorf(api.CodeUsage, "there is no option %d; %s", n, offer(q))
		}
		row := rowFor(d, q.Options[n-1])
		switch {
		case row < 0:
			return nil, api.Errorf(api.CodeRefused, "the dialog does not show the option %q; answer it in its pane", q.Options[n-1].Label)
		case d.Choices[row].Effect == api.EffectAlways && !p.Always:
			return nil, api.Errorf(api.CodeUsage, "the agent would remember %q; add --always to choose it", d.Choices[row].Label)
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func rowWith(d *agent.Dialog, effect api.Effect) int {
	return slices.IndexFunc(d.Choices, func(c agent.Choice) bool { return c.Effect == effect })
}

// rowFor finds an option by its label or, where the screen cuts or extends that, by its only likeness.
func rowFor(d *agent.Dialog, option api.Option) int {
	want := skeleton(option.Label)
	var alike []int
	for row, choice := range d.Choices {
		shown := skeleton(choice.Label)
		switch {
		case choice.Label == option.Label, choice.Effect == api.EffectText && option.Effect == api.EffectText:
			return row
		case choice.Effect == option.Effect && shown != "" && (strings.HasPrefix(want, shown) || strings.HasPrefix(shown, want)):
			alike = append(alike, row)
		}
	}
	if len(alike) != 1 {
		return -1
	}
	return alike[0]
}

func offer(q *api.Question) string {
	if len(q.Options) == 0 {
		return "answer it in its pane, or with `hailmux keys`"
	}
	var labels []string
	for i, option := range q.Options {
		labels = append(labels, fmt.Sprintf("%d %q", i+1, option.Label))
	}
	return "choose " + strings.Join(labels, ", ")
}

// unscrolled returns a dialog with the rows that a small pane has scrolled out of sight.
func unscrolled(d *agent.Dialog, q *api.Question) *agent.Dialog {
	if d == nil || q == nil || len(d.Choices) == 0 || len(d.Choices) >= len(q.Options) ||
		slices.ContainsFunc(d.Choices, func(c agent.Choice) bool { return c.Number < 1 || c.Number > len(q.Options) }) {
		return d
	}
	whole := *d
	whole.Choices = nil
	for i, option := range q.Options {
		whole.Choices = append(whole.Choices, agent.Choice{Option: option, Number: i + 1})
	}
	for row, choice := range d.Choices {
		whole.Choices[choice.Number-1] = choice
		if row == d.Highlighted {
			whole.Highlighted = choice.Number - 1
		}
	}
	return &whole
}
