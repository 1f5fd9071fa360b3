package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

// buttonsHint begins the hint below a row of buttons.
const buttonsHint = "←/→ choose"

// hiddenLines ends the text of a dialog that has no room for all of it.
var hiddenLines = lazy.Regexp(`\[… \d+ lines?\][^\n]*$`)

var (
	button        = lazy.Regexp(`\S+( \S+)*`)
	receiptRow    = lazy.Regexp(`^[✔✗] You `)
	approvalTitle = lazy.Regexp(`^  Would you like to \w+ the following`)
	// fieldRow tops the form of an MCP server, and its confirmations too.
	fieldRow = lazy.Regexp(`^  Field \d+/\d+`)
)

func wording() agent.Wording {
	w := agent.CommonWording()
	w.Shortcuts = []string{"esc", "[a-z]"}
	return w
}

// readDialog reads the dialog of a screen that ends in a hint at its keys.
func readDialog(s agent.Screen) *agent.Dialog {
	d := cmp.Or(textField(s), buttons(s))
	if d == nil {
		d = finish(withoutWideGaps(s).Dialog(), s.Paragraph().Prose())
	}
	if note := hiddenLines().FindStringIndex(d.Text); note != nil {
		d.Text = strings.TrimSpace(d.Text[:note[0]])
		d.Cut = true
	}
	for _, row := range s {
		if receiptRow().MatchString(row.Text) {
			d.Receipts++
		}
	}
	return d
}

// withoutWideGaps leaves single blank rows below an approval's title. A wide gap
// is otherwise where a dialog begins, so one inside a command would hide its
// start, and the reason above it.
func withoutWideGaps(s agent.Screen) agent.Screen {
	isConversation := func(r agent.Row) bool { return r.AtEdge() && !pointedOption().MatchString(r.Text) }
	// The first title counts, since the command may quote one.
	for i := s.Last(isConversation) + 1; i < len(s); i++ {
		if approvalTitle().MatchString(s[i].Text) {
			dialog := slices.CompactFunc(slices.Clone(s[i:]), func(a, b agent.Row) bool { return a.Blank() && b.Blank() })
			return slices.Concat(s[:i], dialog)
		}
	}
	return s
}

func finish(d *agent.Dialog, hint string) *agent.Dialog {
	switch {
	case strings.Contains(hint, "enter to submit |") && (d.Offers("Allow") || d.Offers("Cancel")):
		if _, request, found := strings.Cut(d.Text, "Field 1/1\n"); found {
			d.Text = request
		}
		return d.Finish(api.KindPermission)
	case strings.Contains(hint, "submit"):
		d.Aside = !strings.Contains(hint, "to submit") // Only that kind of question has a hint so terse.
		return markFreeText(d.Finish(api.KindQuestion))
	case d.Says("would you like to", "implement this plan?"):
		return d.Finish(api.KindPermission)
	case d.Offers("Yes, proceed") || d.Offers("Yes, and don't ask") || d.Offers("No, and tell Codex"):
		return d.Finish(api.KindPermission) // A short pane has room for no more than some options.
	case d.Offers("Trust and continue") && !d.Says("hooks need review"):
		return d.Finish(api.KindTrust)
	case d.Offers("Yes, continue") && d.Offers("No, quit") && d.Says("do you trust the contents of this directory?"): // an older version's
		return d.Finish(api.KindTrust)
	case d.Offers("Sign in with"):
		return d.Finish(api.KindAuth)
	}
	return d.Finish(api.KindDialog)
}

func markFreeText(d *agent.Dialog) *agent.Dialog {
	free := func(c agent.Choice) bool { return c.Label == "Other" || strings.HasPrefix(c.Label, "None of the") }
	if i := slices.IndexFunc(d.Choices, free); i >= 0 {
		d.Choices[i].Effect = api.EffectText
	}
	return d
}

// textField reads a form's field for text as a question with one free answer.
// It returns nil for any other screen.
func textField(s agent.Screen) *agent.Dialog {
	top := s.Last(func(r agent.Row) bool { return fieldRow().MatchString(r.Text) })
	input := s.Last(func(r agent.Row) bool { return strings.HasPrefix(r.Text, "  ›") })
	if top < 0 || input < top || s[top:].Last(agent.Row.AtEdge) >= 0 || s[input:].Last(showsCursor) < 0 {
		return nil
	}
	var lines []string
	for _, row := range s[top:input] {
		lines = append(lines, strings.Trim(row.Text, " ─"))
	}
	typed := strings.TrimSpace(strings.TrimPrefix(s[input].Text, "  ›"))
	return &agent.Dialog{
		Kind:    api.KindQuestion,
		Text:    strings.TrimSpace(strings.Join(lines, "\n")),
		Choices: []agent.Choice{{Option: api.Option{Label: typed, Effect: api.EffectText}}},
	}
}

// buttons reads a question with a row of buttons, of which the bold one has the
// pointer. It returns nil for any other screen.
func buttons(s agent.Screen) *agent.Dialog {
	hint := s.Paragraph()
	above := s.Through(agent.Row.HasWords).Through(agent.Row.Gap).Through(agent.Row.HasWords)
	if !strings.HasPrefix(hint.Prose(), buttonsHint) || len(above) == 0 {
		return nil
	}
	row := above[len(above)-1]
	d := &agent.Dialog{Kind: api.KindDialog, Text: above[:len(above)-1].Paragraph().Prose(), Highlighted: -1, Across: true}
	for i, span := range button().FindAllStringIndex(row.Text, -1) {
		d.Choices = append(d.Choices, agent.Choice{Option: api.Option{Label: row.Text[span[0]:span[1]]}})
		if ansi.StringWidth(row.Text[:span[0]]) < row.BoldEnd {
			d.Highlighted = i
		}
	}
	return d
}
