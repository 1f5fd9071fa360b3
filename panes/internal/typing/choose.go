package typing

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
	row     int    // the row that is chosen last
	toggles []int  // rows whose tick must change before that
	text    string // a free answer, to type at textRow
	textRow int

	denies   bool
	cancel   bool   // the dialog shows no No, so Esc denies it
	followUp string // a prompt to send after the denial
}

// CheckAnswer says why params are no answer to any question, if so.
func CheckAnswer(p api.AnswerParams) error {
	switch {
	case p.Effect != "" && p.Effect != api.EffectAllow && p.Effect != api.EffectDeny:
		return api.Errorf(api.CodeUsage, "an answer's effect is allow or deny, not %q", p.Effect)
	case p.Effect != "" && len(p.Options) > 0:
		return api.Errorf(api.CodeUsage, "give an effect or options, not both")
	case p.Effect == "" && len(p.Options) == 0 && blank(p.Text):
		return api.Errorf(api.CodeUsage, "an answer needs allow, deny, an option's number or text")
	case len(p.Text) > maxFreeAnswer:
		return api.Errorf(api.CodeUsage, "an answer's text may be at most %d KiB; send the rest as a prompt", maxFreeAnswer>>10)
	}
	return nil
}

// choose finds an answer's rows in the dialog by what they say, never by where they stood in q.
func choose(q *api.Question, d *agent.Dialog, p api.AnswerParams) (plan, error) {
	var text string
	if !blank(p.Text) {
		text = strings.TrimSpace(Clean(p.Text))
	}
	// A question has no No, and a short pane can hide that of a permission.
	escapeDenies := q.Kind == api.KindQuestion || q.Kind == api.KindPermission
	if p.Effect == api.EffectDeny && escapeDenies && rowWith(d, api.EffectDeny) < 0 {
		return plan{denies: true, cancel: true, followUp: text}, nil
	}
	rows, err := chosenRows(q, d, p)
	if err != nil {
		return plan{}, err
	}
	if len(rows) == 1 && d.Choices[rows[0]].Effect == api.EffectDeny {
		return plan{row: rows[0], denies: true, followUp: text}, nil
	}

	answer := plan{text: text, textRow: rowWith(d, api.EffectText)}
	if text == "" && slices.Contains(rows, answer.textRow) {
		return plan{}, api.Errorf(api.CodeUsage, "that option takes a free answer; give it with --text")
	}
	if text != "" {
		choseAnother := !d.Multi && len(rows) > 0 && rows[0] != answer.textRow
		if answer.textRow < 0 || choseAnother {
			return plan{}, api.Errorf(api.CodeUsage, "that answer takes no text; --text goes with deny, or with a question that has a free answer")
		}
		rows = append(rows, answer.textRow)
	}
	if !d.Multi {
		answer.row = rows[0]
		return answer, nil
	}
	answer.toggles = toggles(d, rows)
	answer.row = slices.IndexFunc(d.Choices, func(c agent.Choice) bool { return c.Submit })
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
	if d == nil || q == nil {
		return d
	}
	isButton := func(c agent.Choice) bool { return c.Submit && c.Number == 0 }
	shown := slices.DeleteFunc(slices.Clone(d.Choices), isButton)
	if len(shown) == 0 || len(shown) >= len(q.Options) {
		return d
	}
	// The question's numbers are the dialog's only if every row in sight agrees.
	for _, choice := range shown {
		if choice.Number < 1 || choice.Number > len(q.Options) {
			return d
		}
		listed := q.Options[choice.Number-1]
		if !agent.SameOption(choice.Option, listed) && choice.Effect != api.EffectText {
			return d
		}
	}
	whole := *d
	whole.Choices = nil
	for i, option := range q.Options {
		whole.Choices = append(whole.Choices, agent.Choice{Option: option, Number: i + 1})
	}
	for row, choice := range d.Choices {
		place := choice.Number - 1
		if isButton(choice) {
			place = len(whole.Choices)
			whole.Choices = append(whole.Choices, choice)
		}
		whole.Choices[place] = choice
		if row == d.Highlighted {
			whole.Highlighted = place
		}
	}
	return &whole
}
