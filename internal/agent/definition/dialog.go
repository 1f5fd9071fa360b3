package definition

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// frameCorners begin and end the top and the bottom of a frame.
const frameCorners = "╭╮╰╯┌┐└┘"

func (t dialogTable) hasPatterns() bool {
	return slices.ContainsFunc([]pattern{t.Permission, t.Question, t.Trust, t.Auth, t.Other}, pattern.isSet)
}

func (dialogTable) wording() agent.Wording {
	w := agent.CommonWording()
	w.Shortcuts = []string{"esc", "escape", "Esc*"}
	return w
}

// read returns the dialog that the rows end in, or nil. With byShape, a menu
// or a hint at keys makes one too, though no pattern knows its words.
func (t dialogTable) read(s agent.Screen, byShape bool) *agent.Dialog {
	if t.isHalfDrawn(s) {
		return nil
	}
	if bottom := s.Last(t.Bottom.matchesRow); bottom >= 0 {
		s = s[:bottom]
	}
	top := s.Last(t.Top.matchesRow)
	panel := s[top+1:]
	kind := t.kindOf(textOf(s[max(top, 0):]))
	if kind == "" && !byShape {
		return nil
	}
	panel = t.plain(panel)
	d, menuTop := panel.AnyMenu()
	// A hint with no menu must be the last row. An agent that only prints lines leaves its old ones.
	if kind == "" && (panel.Dialog() == nil || d.Highlighted < 0 && !panel[len(panel)-1:].Hinted()) {
		return nil
	}
	if kind == api.KindPermission && t.AllowKey != "" && d.Highlighted < 0 {
		d.Choices = t.keyedChoices()
		menuTop = len(panel)
	}
	d.Text = headingOf(panel[:menuTop], top >= 0)
	if kind == "" {
		kind = api.KindDialog
	}
	d.Finish(kind)
	for i := range d.Choices {
		if kind == api.KindQuestion && t.FreeAnswer.matches(d.Choices[i].Label) {
			d.Choices[i].Effect = api.EffectText
		}
	}
	d.NoDigits = !bool(t.Digits)
	return d
}

// isHalfDrawn reports whether a dialog has its top and no bottom yet, and so may lack options.
func (t dialogTable) isHalfDrawn(s agent.Screen) bool {
	return t.Bottom.isSet() && s.Last(t.Bottom.matchesRow) < s.Last(t.Top.matchesRow)
}

// kindOf goes by the pattern that matches last, since an earlier dialog may have left its words.
func (t dialogTable) kindOf(text string) (kind api.QuestionKind) {
	latest := -1
	for _, known := range []struct {
		pattern pattern
		kind    api.QuestionKind
	}{
		{t.Permission, api.KindPermission}, {t.Trust, api.KindTrust}, {t.Auth, api.KindAuth}, {t.Question, api.KindQuestion},
	} {
		if _, end, found := known.pattern.last(text); found && end > latest {
			kind = known.kind
			latest = end
		}
	}
	if kind == "" && t.Other.matches(text) {
		return api.KindDialog
	}
	return kind
}

// plain returns the rows with no frames, and with the pointer that menus are known by.
func (t dialogTable) plain(s agent.Screen) (rows agent.Screen) {
	for _, row := range s {
		text := strings.TrimSpace(row.Text)
		if strings.ContainsAny(text, frameCorners) && strings.Trim(text, frameCorners+"─") == "" {
			continue
		}
		if strings.HasPrefix(text, "│") && strings.HasSuffix(text, "│") {
			row.Text = strings.TrimRight(strings.Replace(strings.TrimSuffix(row.Text, "│"), "│", " ", 1), " ")
		}
		if mark := strings.TrimSpace(row.Text); mark == "▲" || mark == "▼" { // These come and go as a list scrolls.
			continue
		}
		if t.Pointer != "" && strings.HasPrefix(strings.TrimSpace(row.Text), string(t.Pointer)+" ") {
			row.Text = strings.Replace(row.Text, string(t.Pointer), "❯", 1)
			row.Solid = row.Text
		}
		rows = append(rows, row)
	}
	return rows.Through(agent.Row.HasWords)
}

func (t dialogTable) keyedChoices() []agent.Choice {
	return []agent.Choice{
		{Option: api.Option{Label: "Allow"}, Keys: string(t.AllowKey)},
		{Option: api.Option{Label: "Deny"}, Keys: string(t.DenyKey)},
	}
}

// headingOf is all of a panel's text, or else the last paragraph.
func headingOf(rows agent.Screen, isPanel bool) string {
	if !isPanel {
		rows = rows.Paragraph()
	}
	var lines []string
	for _, row := range rows {
		if row.HasWords() {
			lines = append(lines, strings.TrimSpace(row.Text))
		}
	}
	return strings.Join(lines, "\n")
}
