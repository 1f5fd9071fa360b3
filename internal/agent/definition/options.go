package definition

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// wrapMargin is how far from the screen's right edge a dialog may wrap its text.
const wrapMargin = 4

// readOptions reads the options of a dialog whose kind may be unknown, and returns the row where they begin.
func (t dialogTable) readOptions(panel agent.Screen, kind api.QuestionKind, width int) (d *agent.Dialog, top int) {
	if row := panel.Last(t.Buttons.matchesRow); row >= 0 && kind != api.KindQuestion {
		return t.readButtons(panel[row]), row
	}
	if row := slices.IndexFunc(panel, t.Field.matchesRow); row >= 0 && kind == api.KindQuestion {
		option := api.Option{Label: "Type an answer", Description: headingOf(panel[row:], true), Effect: api.EffectText}
		option.Description = strings.TrimLeft(option.Description, "❯›> ")
		return &agent.Dialog{Choices: []agent.Choice{{Option: option}}}, row
	}
	d, top = panel.AnyMenu()
	if kind == api.KindQuestion && d.Pointer() < 0 {
		// The model words these options, so only a row's length tells whether the next continues it.
		d, top = panel.BareMenu(func(above agent.Row, text string) bool {
			word, _, _ := strings.Cut(text, " ")
			return ansi.StringWidth(above.Text+" "+word) > width-wrapMargin
		})
	}
	if kind == api.KindPermission && t.AllowKey != "" && d.Highlighted < 0 {
		d.Choices = []agent.Choice{
			{Option: api.Option{Label: "Allow"}, Keys: string(t.AllowKey)},
			{Option: api.Option{Label: "Deny"}, Keys: string(t.DenyKey)},
		}
		top = len(panel)
	}
	return d, top
}

// readButtons reads options that stand side by side. Each is a group of the pattern.
func (t dialogTable) readButtons(row agent.Row) *agent.Dialog {
	d := &agent.Dialog{Highlighted: -1, Across: true}
	groups := t.Buttons.expression.FindStringSubmatchIndex(row.Text)[2:]
	for span := range slices.Chunk(groups, 2) {
		if span[0] < 0 {
			continue
		}
		if row.IsShadedFrom(ansi.StringWidth(row.Text[:span[0]])) {
			d.Highlighted = len(d.Choices)
		}
		d.Choices = append(d.Choices, agent.Choice{Option: api.Option{Label: row.Text[span[0]:span[1]]}})
	}
	return d
}

// confirmation returns the page that only hands in an answer, if the text is one.
func (t dialogTable) confirmation(text string) *agent.Dialog {
	label, _, found := t.Confirm.last(text)
	if !found {
		return nil
	}
	choice := agent.Choice{Option: api.Option{Label: label}, Number: 1, Submit: true, Keys: "Enter"}
	return &agent.Dialog{Highlighted: -1, Choices: []agent.Choice{choice}}
}

// explainAnswers says how the options of a question are ticked, and which takes text.
func (t dialogTable) explainAnswers(d *agent.Dialog) {
	ticked := string(t.Ticked) + " "
	unticked := string(t.Unticked) + " "
	lacksTick := func(c agent.Choice) bool { return !agent.HasAnyPrefix(c.Label, ticked, unticked) }
	hasTicks := len(d.Choices) > 1 && !slices.ContainsFunc(d.Choices, lacksTick)
	for i := range d.Choices {
		c := &d.Choices[i]
		if hasTicks {
			c.Label, c.Checked = strings.CutPrefix(c.Label, ticked)
			c.Label = strings.TrimPrefix(c.Label, unticked)
		}
		if t.FreeAnswer.matches(c.Label) {
			c.Effect = api.EffectText
		}
	}
	d.Multi = d.Multi || hasTicks
	d.TickKey = string(t.TickKey)
	d.SubmitKey = string(t.SubmitKey)
	d.TypeKey = string(t.FreeAnswerKey)
}

// explainDenial gives the option that denies its key. Such an option may be a
// field for the reason, in which a digit is only text.
func (t dialogTable) explainDenial(d *agent.Dialog) {
	if t.DenyKey == "" || t.AllowKey != "" { // The pair is for dialogs with no pointer.
		return
	}
	t.wording().SetEffects(d)
	for i := range d.Choices {
		c := &d.Choices[i]
		if c.Effect == api.EffectDeny {
			c.Keys = string(t.DenyKey)
			d.NoDigits = d.NoDigits || i == d.Highlighted
		}
	}
}
