package launcher

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/resume"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

const (
	maxWidth      = 74
	labelWidth    = 11 // with the cursor's column and a margin
	textColumn    = labelWidth + 1
	noteLines     = 3
	maxPromptRows = 12
	// In fewer than minWidthForLabels columns, agents go by their short names.
	minWidthForLabels = 48
	agentLabelWidth   = 13
)

func (l *launcher) Draw(width, height int) views.Page {
	page := views.Page{Title: "New pane", Width: min(width, maxWidth), Hints: l.hints(), Lines: []string{""}}
	if l.welcome {
		page.Title = "Welcome to hailmux"
		page.Note = l.ctx.SpelledChord(actions.Help) + " shows every key"
	}
	if l.isDraft {
		page.Note = "your draft; ^L clears it"
	}
	// The note keeps its height, so that the sessions below it stay put.
	note := l.note(textWidth(&page))
	note = append([]string{""}, widget.Fill(note, max(len(note), noteLines))...)

	l.focusAt = map[int]int{}
	l.addFields(&page)
	if !l.prompt.disabled {
		l.addPrompt(&page, min(height-len(page.Lines)-len(note), maxPromptRows))
	}
	addText(&page, note...)

	// Sessions give way to the advice, but two of them show if they fit at all.
	advice := l.installAdvice(textWidth(&page))
	const aroundSessions = 2 // their heading, and a blank line
	room := max(height-len(page.Lines)-aroundSessions, 0)
	l.sessionsShown = min(len(l.sessions), room, max(room-len(advice), 2))
	if l.sessionsShown > 0 {
		l.addSessions(&page)
	}
	if len(advice) > 0 && len(page.Lines)+len(advice) <= height {
		addText(&page, advice...)
		addText(&page, "")
	}
	return page
}

// textWidth is what a page has between its margins.
func textWidth(page *views.Page) int { return page.Width - 4 }

func addText(page *views.Page, lines ...string) {
	page.Lines = append(page.Lines, widget.Indent(lines, "  ", "  ")...)
}

// addRow adds the line of a field or a session, by its index for the focus.
func (l *launcher) addRow(page *views.Page, index int, line string) {
	l.focusAt[len(page.Lines)] = index
	page.Lines = append(page.Lines, l.ctx.Styles.Row(" "+line, page.Width, index == l.focus))
}

// addFields adds all but the prompt. That and the command take up rows only where they apply.
func (l *launcher) addFields(page *views.Page) {
	for i, f := range l.fields {
		if f == &l.prompt || f == &l.command && f.disabled {
			continue
		}
		line, cursor := l.drawField(f, page.Width-labelWidth-1)
		if i == l.focus && cursor >= 0 {
			page.Cursor = &image.Point{X: labelWidth + cursor, Y: len(page.Lines)}
		}
		l.addRow(page, i, line)
	}
}

// addPrompt adds the prompt's box, which grows with its text up to a height.
func (l *launcher) addPrompt(page *views.Page, height int) {
	s := l.ctx.Styles
	index := slices.Index(l.fields, &l.prompt)
	l.promptLine = len(page.Lines)
	l.prompt.Placeholder = l.prompt.blank
	lines, cursor, isCut := l.promptArea.Draw(s, page.Width-textColumn-1, height)
	if index == l.focus {
		page.Cursor = new(cursor.Add(image.Pt(textColumn, l.promptLine)))
	}
	for i, line := range lines {
		label := ""
		if i == 0 {
			label = l.drawLabel(&l.prompt)
		} else if isCut && i == len(lines)-1 {
			label = s.Muted.Render(s.Glyphs.Up + s.Glyphs.Down + " more")
		}
		l.addRow(page, index, s.Fit(label, labelWidth-2)+" "+line)
	}
}

func (l *launcher) addSessions(page *views.Page) {
	s := l.ctx.Styles
	addText(page, l.heading("Recent here", textWidth(page)))
	for i, session := range l.sessions[:l.sessionsShown] {
		title := s.Text.Render(resume.Title(session))
		about := s.Muted.Render(s.Dots(session.Agent, widget.Age(session.UpdatedAt)))
		l.addRow(page, len(l.fields)+i, s.Spread(title, about, textWidth(page)))
	}
	addText(page, "")
}

func (l *launcher) heading(text string, width int) string {
	return l.ctx.Styles.Bold.Render(text) + " " + l.ctx.Styles.Rule(width-len(text)-1)
}

func (l *launcher) drawLabel(f *field) string {
	s := l.ctx.Styles
	style := s.Muted
	if f.disabled {
		style = s.Border
	} else if f == l.focused() {
		style = s.Heading
	}
	return s.Fit(style.Render(f.label), labelWidth-2)
}

// drawField returns a field's line, and its cursor's column or -1.
func (l *launcher) drawField(f *field, width int) (line string, cursor int) {
	s := l.ctx.Styles
	label := l.drawLabel(f)
	f.buttons = nil
	f.Placeholder = f.blank
	showsText := f.editing() || f == &l.folder || f == &l.base || !slices.Contains(f.choices, f.Value())
	switch {
	case f.disabled:
		return label + " " + s.Muted.Render(f.whyDisabled), -1
	case showsText:
		text, cursor := f.Draw(s, width-1)
		return label + " " + text, cursor + 1
	}
	return label + l.drawChoices(f, width), -1
}

// drawChoices lays the choices in a row, scrolled to keep the picked one in view.
func (l *launcher) drawChoices(f *field, width int) string {
	s := l.ctx.Styles
	chips := make([]string, len(f.choices))
	for i, choice := range f.choices {
		chips[i] = l.drawChoice(f, choice, width)
	}
	picked := slices.Index(f.choices, f.Value())
	first := 0
	for first < picked && widget.Width(strings.Join(chips[first:picked+1], "")) > width-2 {
		first++
	}
	line := ""
	if first > 0 {
		line = s.Muted.Render(s.Glyphs.Ellipsis)
	}
	for i := first; i < len(chips); i++ {
		f.buttons.Add(widget.Width(line), 0, widget.Width(chips[i]), f.choices[i])
		line += chips[i]
	}
	return s.Cut(line, width)
}

func (l *launcher) drawChoice(f *field, choice string, rowWidth int) string {
	s := l.ctx.Styles
	picked := choice == f.Value()
	ticked := slices.Contains(f.ticked, choice)

	name := plain.Line(l.choiceName(f, choice))
	if f == &l.agent && rowWidth < minWidthForLabels {
		name = cmp.Or(choice, "shell")
	}
	if ticked {
		name = s.Glyphs.Checked + " " + name
	} else if len(f.ticked) > 0 {
		name = s.Glyphs.Unchecked + " " + name
	}

	style := s.Muted
	switch {
	case picked && f == l.focused():
		style = s.Badge
	case ticked || picked && len(f.ticked) == 0:
		style = s.Bold
	case f == &l.agent && l.lacks(choice):
		style = style.Faint(true).Strikethrough(true)
	}
	if picked && f.isRisky(choice) {
		style = s.Warning.Bold(true).Reverse(f == l.focused())
	}
	pad := style.UnsetStrikethrough().Render(" ")
	return pad + style.Render(name) + pad
}

// choiceName is what a choice is called on the screen.
func (l *launcher) choiceName(f *field, choice string) string {
	if f != &l.agent {
		return cmp.Or(choice, f.blank)
	}
	if known := l.ctx.Config.Agents.Named(choice); known != nil {
		return known.Label
	}
	return "Shell"
}

// lacks reports whether an agent is known not to be installed where it would run.
func (l *launcher) lacks(agent string) bool {
	return l.missing[agent] && l.host.Value() == "" && len(l.ctx.Config.Profiles[l.profile.Value()].Command) == 0
}

// installAdvice tells a newcomer how to install the agents that are missing.
func (l *launcher) installAdvice(width int) []string {
	if !l.welcome {
		return nil
	}
	s := l.ctx.Styles
	var lines []string
	for _, known := range l.ctx.Config.Agents {
		if !l.missing[known.Name] || known.Definition != nil {
			continue
		}
		command := known.Program.Install
		if agentLabelWidth+len(command) <= width {
			lines = append(lines, s.Fit(s.Muted.Render(known.Label), agentLabelWidth)+s.Text.Render(command))
		} else {
			lines = append(lines, prose.Text(s.Text, command, width)...)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return append([]string{l.heading("Not installed", width)}, lines...)
}

func (l *launcher) hints() []widget.Hint {
	g := l.ctx.Styles.Glyphs
	f := l.focused()
	hints := []widget.Hint{{Key: "enter", Does: "start"}}
	switch {
	case f == nil:
		hints[0].Does = "resume"
	case (f == &l.folder || f == &l.base) && f.typed:
		hints = append(hints, widget.Hint{Key: "tab", Does: "complete"})
	case f == &l.prompt:
		hints = append(hints, widget.Hint{Key: "^J", Does: "new line"}, widget.Hint{Key: "^G", Does: "editor"})
	case !f.editing():
		hints = append(hints, widget.Hint{Key: g.Left + g.Right, Does: "choose"})
	}
	return append(hints, widget.Hint{Key: g.Up + g.Down, Does: "move"}, widget.Hint{Key: "esc", Does: "close"})
}
