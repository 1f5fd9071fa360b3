package claude

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

var (
	buttonRow = lazy.Regexp(`^ +(❯ )?Accept +(❯ )?Decline$`)
	fieldRow  = lazy.Regexp(`^  (❯| ) (\S.*?):( |$)`)
	// hooksAtWork has a dialog's hint, but asks nothing and goes by itself.
	hooksAtWork = lazy.Regexp(`^ *Running \w+ hooks?…`)
	// moreRow counts the answers that a short pane has no room for.
	moreRow = lazy.Regexp(`^ +(?:.* · )?\+(\d+) more options?( ·|$)`)
)

func wording() agent.Wording {
	w := agent.CommonWording()
	w.Shortcuts = []string{"esc", "shift+tab"}
	w.Allow = append(w.Allow, "accept")
	w.Deny = append(w.Deny, "decline")
	return w
}

// readDialog reads the dialog of a screen that has no input box, if it has one.
func readDialog(s agent.Screen) *agent.Dialog {
	if isBareReview(s) {
		return finish(s.Menu(), s)
	}
	if endsInConversation(s) || isSideQuestion(s) || strings.Contains(s.Paragraph().Prose(), "detailed transcript") {
		return nil
	}
	if hooksAtWork().MatchString(s.Through(agent.Row.HasWords).Foot()) {
		return nil
	}
	if d := elicitation(s); d != nil {
		return d
	}
	if d := s.Dialog(); d != nil {
		return finish(d, s)
	}
	return nil
}

// isBareReview finds an older version's review of a form. It has no hint, and its
// pointer is at the edge like a prompt's, but no prompt comes below a rule and its tabs.
func isBareReview(s agent.Screen) bool {
	panel := s.Through(agent.Row.HasWords).After(agent.Row.Rule)
	tabs := panel.Head()
	hasTabs := strings.HasPrefix(tabs, "←") && strings.HasSuffix(tabs, "Submit  →")
	return hasTabs && strings.HasSuffix(panel.Foot(), " 2. Cancel") && s.Menu().Offers("Submit answers")
}

// endsInConversation reports whether the screen's last words are part of a prompt
// or an answer, which can quote any dialog. That is so between a resize and the
// next frame. A real dialog has a rule between itself and the conversation.
func endsInConversation(s agent.Screen) bool {
	foot := s.Through(agent.Row.HasWords).After(agent.Row.Rule)
	return slices.ContainsFunc(foot, func(r agent.Row) bool { return agent.HasAnyPrefix(r.Text, "● ", "⏺ ", "❯ ") })
}

// isSideQuestion reports whether the panel of /btw is open. It waits for
// nobody, and the turn goes on behind it.
func isSideQuestion(s agent.Screen) bool {
	top := s.Last(agent.Row.Rule)
	isPanel := top >= 0 && strings.HasPrefix(s[top].Text, "▔")
	if isPanel && strings.HasPrefix(strings.TrimSpace(s[top+1:].Head()), "/btw") {
		return true
	}
	return strings.Contains(s.Foot(), "f to fork")
}

// elicitation reads an MCP server's request: any fields, and then two buttons in
// one row. The arrows go through them all, so each is a choice.
func elicitation(s agent.Screen) *agent.Dialog {
	aboveHint := s.Through(agent.Row.HasWords).Through(agent.Row.Gap)
	body := aboveHint.Through(agent.Row.HasWords)
	buttons := buttonRow().FindStringSubmatch(body.Foot())
	if buttons == nil || !s.Hinted() {
		return nil
	}
	body = body[:len(body)-1].After(agent.Row.Rule).Through(agent.Row.HasWords)
	d := &agent.Dialog{Kind: api.KindPermission, Highlighted: -1, Across: strings.HasPrefix(s.Paragraph().Prose(), "←/→")}
	add := func(choice agent.Choice, pointer string) {
		if strings.Contains(pointer, "❯") {
			d.Highlighted = len(d.Choices)
		}
		d.Choices = append(d.Choices, choice)
	}
	var text, fields []string
	for _, row := range body {
		if field := fieldRow().FindStringSubmatch(row.Text); field != nil {
			add(agent.Choice{Field: true}, field[1])
			fields = append(fields, field[2])
		} else if len(d.Choices) == 0 {
			text = append(text, strings.TrimSpace(row.Text))
		}
	}
	add(agent.Choice{Option: api.Option{Label: "Accept"}}, buttons[1])
	add(agent.Choice{Option: api.Option{Label: "Decline"}}, buttons[2])
	if len(fields) > 0 { // Their values are left out, or each key would make it another dialog.
		text = append(text, "Fields: "+strings.Join(fields, ", "))
	}
	d.Text = strings.TrimSpace(strings.Join(text, "\n"))
	return d
}

// foldedDialog reads a dialog that waits above a draft, or for the typing to stop.
func foldedDialog(above agent.Screen) *agent.Dialog {
	note := above.Paragraph().Prose()
	if !strings.HasPrefix(note, "Send or clear your message") && !strings.HasPrefix(note, "You can answer in a moment") {
		return nil
	}
	d := above.Menu()
	d.Folded = true
	return finish(d, above)
}

func finish(d *agent.Dialog, s agent.Screen) *agent.Dialog {
	switch {
	case d.Offers("Submit answers"):
		d.Choices[0].Submit = true
		return d.Finish(api.KindQuestion)
	case strings.HasPrefix(d.Text, "Ask ") || d.Offers("Type something"):
		return markFreeText(d.Finish(api.KindQuestion), s)
	case d.Says(
		"do you want to proceed", "do you want to create", "do you want to make", "do you want to overwrite",
		"do you want to allow", "exit plan mode?", "would you like to proceed",
	):
		return d.Finish(api.KindPermission)
	case d.Offers("Yes, I trust this folder") || strings.HasPrefix(d.Text, "Do you trust the files"):
		return d.Finish(api.KindTrust)
	case d.Says("use this api key", "select login method", "paste code here"):
		return d.Finish(api.KindAuth)
	}
	return d.Finish(api.KindDialog)
}

// markFreeText marks the last answer, whose label becomes whatever is typed.
// A short pane may not show it.
func markFreeText(d *agent.Dialog, s agent.Screen) *agent.Dialog {
	var answers []*agent.Choice
	for i, c := range d.Choices {
		if !c.Submit && c.Label != "Chat about this" {
			answers = append(answers, &d.Choices[i])
		}
	}
	if len(answers) == 0 {
		return d
	}
	total := len(answers)
	if more := s.Last(func(r agent.Row) bool { return moreRow().MatchString(r.Text) }); more >= 0 {
		total += agent.Count(moreRow().FindStringSubmatch(s[more].Text))
	}
	if last := answers[len(answers)-1]; total > 1 && last.Number >= total {
		last.Effect = api.EffectText
	}
	return d
}
