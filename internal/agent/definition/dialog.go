package definition

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

// frameCorners begin and end the top and the bottom of a frame.
const frameCorners = "╭╮╰╯┌┐└┘"

var numbered = lazy.Regexp(`^\d+\. `)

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
	rows, hasTop := t.enclose(s)
	if len(rows) == 0 && t.Side.isSet() {
		return t.readOverlay(s)
	}
	text := textOf(rows)
	kind := t.kindOf(text)
	if kind == "" && !byShape {
		return nil
	}
	if hasTop {
		rows = rows[1:]
	}
	panel := t.plain(rows)
	d, menuTop := t.readOptions(panel, kind, widthOf(s))
	// A hint with no menu must be the last row. An agent that only prints lines leaves its old ones.
	if kind == "" && (panel.Dialog() == nil || d.Highlighted < 0 && !panel[len(panel)-1:].Hinted()) {
		return nil
	}
	if page := t.confirmation(text); page != nil && len(panel) > 0 {
		d = page
		menuTop = len(panel) - 1 // The last row has the keys.
	}
	// With its top and its options out of sight, all that is left of a dialog is the hint at its keys.
	showsOnlyHint := t.Top.isSet() && !hasTop && kind == api.KindPermission && len(d.Choices) == 0
	if !showsOnlyHint {
		d.Text = headingOf(panel[:menuTop], hasTop || t.Side.isSet())
	}
	d.Cut = t.Cut.matches(text)
	d.NoDigits = !bool(t.Digits)
	d.Finish(cmp.Or(kind, api.KindDialog))
	switch kind {
	case api.KindQuestion:
		t.explainAnswers(d)
	case api.KindPermission:
		t.explainDenial(d)
	default:
	}
	return d
}

// readOverlay finds a dialog that lacks the usual side, and may stand anywhere. Only its name is read.
func (t dialogTable) readOverlay(s agent.Screen) *agent.Dialog {
	name, _, found := t.Other.last(textOf(s))
	if !found {
		return nil
	}
	return &agent.Dialog{Kind: api.KindDialog, Highlighted: -1, Text: name}
}

// isHalfDrawn reports whether a dialog has its top and no bottom yet, and so may lack options.
func (t dialogTable) isHalfDrawn(s agent.Screen) bool {
	return t.Bottom.isSet() && s.Last(t.Bottom.matchesRow) < s.Last(t.Top.matchesRow)
}

// enclose returns the rows that a dialog would take, from its top edge on if it has one.
func (t dialogTable) enclose(s agent.Screen) (rows agent.Screen, hasTop bool) {
	if t.Side.isSet() {
		rows = s.After(func(row agent.Row) bool { return !t.Side.matchesRow(row) })
		hasWords := func(row agent.Row) bool { return !t.withoutSide(row).Blank() }
		first := slices.IndexFunc(rows, hasWords)
		if first < 0 {
			return nil, false
		}
		// Only the first row counts as the top, or a command could hide its own start.
		return rows[first:], t.Top.matchesRow(rows[first])
	}
	if bottom := s.Last(t.Bottom.matchesRow); bottom >= 0 {
		s = s[:bottom]
	}
	top := s.Last(t.Top.matchesRow)
	return s[max(top, 0):], top >= 0
}

func (t dialogTable) withoutSide(row agent.Row) agent.Row {
	if !t.Side.isSet() {
		return row
	}
	margin, _ := t.Side.margin(row)
	row.Text = strings.TrimRight(strings.Repeat(" ", margin)+row.Right(margin).Text, " ")
	return row
}

func widthOf(s agent.Screen) (width int) {
	for _, row := range s {
		width = max(width, ansi.StringWidth(row.Text))
	}
	return width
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
		row = t.withoutSide(row)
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
		if rest, isPointed := strings.CutPrefix(text, "❯"); isPointed && numbered().MatchString(rest) {
			row.Text = strings.Replace(row.Text, "❯", "❯ ", 1) // A label that wraps has squeezed the blank out.
		}
		if indent := row.Indent(); indent >= 2 && row.IsShadedFrom(indent) && numbered().MatchString(text) {
			row.Text = row.Text[:indent-2] + "❯ " + text
		}
		rows = append(rows, row)
	}
	return rows.Through(agent.Row.HasWords)
}

// headingOf is all of a panel's text, or else the last paragraph.
func headingOf(rows agent.Screen, isPanel bool) string {
	if !isPanel {
		rows = rows.Paragraph()
	}
	var lines []string
	for _, row := range rows {
		if strings.Trim(row.Text, " ─▄▀") != "" && row.HasWords() {
			lines = append(lines, strings.TrimSpace(row.Text))
		}
	}
	return strings.Join(lines, "\n")
}
