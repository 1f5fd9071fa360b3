package typing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// maxFreeAnswer keeps an answer under the size at which agents fold a paste away.
const maxFreeAnswer = 64 << 10

// plan is an answer in terms of a dialog's options. It names no rows, since
// those can change while the dialog unfolds or scrolls.
type plan struct {
	last   agent.Choice // what the committing key chooses
	ticked []api.Option // in a dialog that takes several
	text   string       // a free answer

	denies   bool
	cancel   bool   // the dialog shows no No, so Esc denies it
	followUp string // a prompt to send after the denial
	yesOrNo  bool   // it allows once or denies, which is all that a hook can say
}

// lastRow returns the row that the committing key is for, or -1.
func (p plan) lastRow(d *agent.Dialog) int {
	if p.last.Submit {
		return submitRow(d)
	}
	row := rowFor(d, p.last.Option)
	if row >= 0 && d.Choices[row].Effect != p.last.Effect {
		return -1
	}
	return row
}

// toggles returns the rows whose tick must change. A free answer ticks itself.
func (p plan) toggles(d *agent.Dialog) (rows []int) {
	if !d.Multi {
		return nil
	}
	for row, choice := range d.Choices {
		wanted := slices.ContainsFunc(p.ticked, func(option api.Option) bool { return rowFor(d, option) == row })
		if !choice.Submit && choice.Effect != api.EffectText && choice.Checked != wanted {
			rows = append(rows, row)
		}
	}
	return rows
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

func freeText(p api.AnswerParams) string {
	if blank(p.Text) {
		return ""
	}
	return strings.TrimSpace(Clean(p.Text))
}

// choose finds an answer's options in the dialog by what they say, never by where they stood in q.
func choose(q *api.Question, d *agent.Dialog, p api.AnswerParams) (plan, error) {
	text := freeText(p)
	isPermission := q.Kind == api.KindPermission
	// A question has no No, and a short pane can hide that of a permission.
	escapeDenies := q.Kind == api.KindQuestion || isPermission
	if p.Effect == api.EffectDeny && escapeDenies && rowWith(d, api.EffectDeny) < 0 {
		return plan{denies: true, cancel: true, followUp: text, yesOrNo: isPermission}, nil
	}
	rows, err := chosenRows(q, d, p)
	if err != nil {
		return plan{}, err
	}
	if len(rows) == 1 && d.Choices[rows[0]].Effect == api.EffectDeny {
		return plan{last: d.Choices[rows[0]], denies: true, followUp: text, yesOrNo: isPermission}, nil
	}

	textRow := rowWith(d, api.EffectText)
	if text == "" && slices.Contains(rows, textRow) {
		return plan{}, api.Errorf(api.CodeUsage, "that option takes a free answer; give it with --text")
	}
	if text != "" {
		choseAnother := !d.Multi && len(rows) > 0 && rows[0] != textRow
		if textRow < 0 || choseAnother {
			return plan{}, api.Errorf(api.CodeUsage, "that answer takes no text; --text goes with deny, or with a question that has a free answer")
		}
		rows = append(rows, textRow)
	}
	if !d.Multi {
		allowsOnce := isPermission && rows[0] == rowWith(d, api.EffectAllow)
		return plan{last: d.Choices[rows[0]], text: text, yesOrNo: allowsOnce}, nil
	}
	if submitRow(d) < 0 && d.SubmitKey == "" {
		return plan{}, api.Errorf(api.CodeRefused, "the dialog does not show how to submit it; answer it in its pane")
	}
	answer := plan{last: agent.Choice{Submit: true}, text: text}
	if row := submitRow(d); row >= 0 {
		answer.last = d.Choices[row]
	}
	for _, row := range rows {
		answer.ticked = append(answer.ticked, d.Choices[row].Option)
	}
	return answer, nil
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
		return nil, api.Errorf(api.CodeRefused, "this dialog has no option to %s; %s", p.Effect, listOptions(q))
	}
	if len(p.Options) > 1 && !d.Multi {
		return nil, api.Errorf(api.CodeUsage, "this question takes one option; %s", listOptions(q))
	}
	var rows []int
	for _, n := range p.Options {
		if n < 1 || n > len(q.Options) {
			return nil, api.Errorf(api.CodeUsage, "there is no option %d; %s", n, listOptions(q))
		}
		row := rowFor(d, q.Options[n-1])
		switch {
		case row < 0:
			return nil, notShown(q.Options[n-1])
		case d.Choices[row].Effect == api.EffectAlways && !p.Always:
			return nil, api.Errorf(api.CodeUsage, "the agent would remember %q; add --always to choose it", d.Choices[row].Label)
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func notShown(option api.Option) error {
	return api.Errorf(api.CodeRefused, "the dialog does not show the option %q; answer it in its pane", option.Label)
}

func submitRow(d *agent.Dialog) int {
	return slices.IndexFunc(d.Choices, func(c agent.Choice) bool { return c.Submit })
}

func rowWith(d *agent.Dialog, effect api.Effect) int {
	return slices.IndexFunc(d.Choices, func(c agent.Choice) bool { return c.Effect == effect })
}

// rowFor finds an option by its label or, where the screen cuts or extends that, by its only likeness.
func rowFor(d *agent.Dialog, option api.Option) int {
	if option.Effect == api.EffectText { // its label is whatever was typed
		return rowWith(d, api.EffectText)
	}
	want := skeleton(option.Label)
	var alike []int
	for row, choice := range d.Choices {
		shown := skeleton(choice.Label)
		switch {
		case choice.Label == option.Label:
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

func listOptions(q *api.Question) string {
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
		if !agent.SameOption(choice.Option, listed) && choice.Effect != api.EffectText && listed.Effect != api.EffectText {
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
		// Once something is typed there, only the question knows the row of the free answer.
		choice.Effect = cmp.Or(choice.Effect, whole.Choices[place].Effect)
		whole.Choices[place] = choice
		if row == d.Highlighted {
			whole.Highlighted = place
		}
	}
	return &whole
}
