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
	widest         = 74
	labelWidth     = 11 // with the cursor's column and a margin
	noteLines      = 3
	crampedChoices = 48 // in fewer columns, agents go by their short names
)

func (l *launcher) Draw(width, height int) views.Page {
	s := l.ctx.Styles
	page := views.Page{Title: "New pane", Width: min(width, widest), Hints: l.hints(), Lines: []string{""}}
	inner := page.Width - 4
	add := func(lines ...string) { page.Lines = append(page.Lines, prose.Indent(lines, "  ", "  ")...) }
	if l.welcome {
		page.Title = "Welcome to hailmux"
		page.Note = l.ctx.Config.Keys.Prefix[0] + " then " + l.ctx.Keymap.Key(actions.Help) + " shows every key"
	}
	l.rows = map[int]int{}
	for i, f := range l.fields {
		line, cursor := l.drawField(f, page.Width-labelWidth-1)
		if i == l.focus && cursor >= 0 {
			page.Cursor = &image.Point{X: labelWidth + cursor, Y: len(page.Lines)}
		}
		l.rows[len(page.Lines)] = i
		page.Lines = append(page.Lines, s.Row(" "+line, page.Width, i == l.focus))
	}
	note := l.note(inner)
	add("")
	add(widget.Fill(note, max(len(note), noteLines))...)
	advice := l.installAdvice(inner)
	if l.shown = min(len(l.sessions), max(height-len(page.Lines)-len(advice)-2, 2)); l.shown > 0 {
		add(l.heading("Recent here", inner))
		for i, session := range l.sessions[:l.shown] {
			about := s.Muted.Render(s.Dots(session.Agent, prose.Age(session.UpdatedAt)))
			l.rows[len(page.Lines)] = len(l.fields) + i
			page.Lines = append(page.Lines, s.Row(" "+s.Spread(s.Text.Render(resume.Title(session)), about, inner), page.Width, l.focus == len(l.fields)+i))
		}
		add("")
	}
	if len(advice) > 0 && len(page.Lines)+len(advice) <= height {
		add(append(advice, "")...)
	}
	return page
}

func (l *launcher) heading(text string, width int) string {
	return l.ctx.Styles.Bold.Render(text) + " " + l.ctx.Styles.Rule(width-len(text)-1)
}

// drawField returns a field's line, and its cursor's column or -1.
func (l *launcher) drawField(f *field, width int) (line string, cursor int) {
	s, focused := l.ctx.Styles, f == l.focused()
	label := s.Muted
	if focused {
		label = s.Heading
	}
	f.spans, f.Placeholder, cursor = nil, f.blank, -1
	switch {
	case f.off:
		label, line = s.Border, ""
	case f.editing() || f == &l.folder || !slices.Contains(f.choices, f.Value()):
		line, cursor = f.Draw(s, width-1)
		line, cursor = " "+line, cursor+1
	default:
		line = l.drawChoices(f, width)
	}
	return s.Fit(label.Render(f.label), labelWidth-2) + line, cursor
}

// drawChoices lays the choices in a row, scrolled to keep the picked one in view.
func (l *launcher) drawChoices(f *field, width int) string {
	s, picked := l.ctx.Styles, slices.Index(f.choices, f.Value())
	var chips []string
	for i, choice := range f.choices {
		name, style := plain.Line(l.name(f, choice)), s.Muted
		if f == &l.agent && width < crampedChoices {
			name = cmp.Or(choice, "shell")
		}
		switch {
		case i == picked && f == l.focused():
			style = s.Badge
		case i == picked && len(f.ticked) == 0, slices.Contains(f.ticked, choice):
			style = s.Bold
		case f == &l.agent && l.lacks(choice):
			style = style.Faint(true).Strikethrough(true)
		}
		if slices.Contains(f.ticked, choice) {
			name = s.Glyphs.Checked + " " + name
		} else if len(f.ticked) > 0 {
			name = s.Glyphs.Unchecked + " " + name
		}
		pad := style.UnsetStrikethrough().Render(" ")
		chips = append(chips, pad+style.Render(name)+pad)
	}
	first, line := 0, ""
	for first < picked && widget.Width(strings.Join(chips[first:picked+1], "")) > width-2 {
		first, line = first+1, s.Muted.Render(s.Glyphs.Ellipsis)
	}
	for i := first; i < len(chips); i++ {
		start := widget.Width(line)
		line += chips[i]
		f.spans = append(f.spans, span{f.choices[i], start, widget.Width(line)})
	}
	return s.Cut(line, width)
}

// name is what a choice is called on the screen.
func (l *launcher) name(f *field, choice string) string {
	if f != &l.agent {
		return cmp.Or(choice, f.blank)
	}
	if adapter := l.ctx.Config.Agents.Named(choice); adapter != nil {
		return adapter.Label
	}
	return "Shell"
}

// lacks reports whether an agent is known not to be installed where it would run.
func (l *launcher) lacks(agent string) bool {
	return l.missing[agent] && l.host.Value() == "" && len(l.ctx.Config.Profiles[l.profile.Value()].Command) == 0
}

// note is the text under the form: a failure, or help with the focused field.
func (l *launcher) note(width int) []string {
	s, f := l.ctx.Styles, l.focused()
	switch {
	case l.starting.Busy():
		return []string{s.Accent.Render("Starting" + s.Glyphs.Ellipsis)}
	case l.failure != nil:
		return prose.Text(s.Bad, l.failure.Error(), width)
	case f == &l.agent && l.lacks(f.Value()):
		adapter := l.ctx.Config.Agents.Named(f.Value())
		return append(prose.Text(s.Warning, adapter.Label+" is not installed. To install it:", width), prose.Text(s.Text, adapter.Program.Install, width)...)
	case f == &l.folder && f.typed:
		return widget.Fill(prose.Text(s.Muted, strings.Join(l.matches[:min(len(l.matches), 40)], "  "), width), noteLines-1)
	case f == &l.folder && len(f.choices) > 1:
		others := slices.DeleteFunc(slices.Clone(f.choices), func(choice string) bool { return choice == f.Value() })
		return widget.Fill(prose.Text(s.Muted, "Recent: "+strings.Join(others, "  "), width), noteLines-1)
	}
	return prose.Text(s.Muted, map[*field]string{
		&l.agent:    "Space ticks several, to give them all the same prompt.",
		&l.profile:  "Settings from your config.",
		&l.host:     "The machine to run it on.",
		&l.folder:   "Type a path; Tab completes it.",
		&l.model:    "Pick one, or type any other name.",
		&l.effort:   "Pick one, or type any other level.",
		&l.worktree: "Name a branch to work in a git worktree of its own.",
		&l.prompt:   "Sent as soon as the agent is ready.",
		nil:         "Enter continues this session.",
	}[f], width)
}

func (l *launcher) installAdvice(width int) (lines []string) {
	s := l.ctx.Styles
	for _, adapter := range l.ctx.Config.Agents {
		if l.welcome && l.missing[adapter.Name] {
			label := s.Fit(s.Muted.Render(adapter.Label), 13)
			if install := adapter.Program.Install; len(install) <= width-13 {
				lines = append(lines, label+s.Text.Render(install))
			} else {
				lines = append(lines, prose.Text(s.Text, install, width)...)
			}
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return append([]string{l.heading("Not installed", width)}, lines...)
}

func (l *launcher) hints() []widget.Hint {
	g, f := l.ctx.Styles.Glyphs, l.focused()
	hints := []widget.Hint{{Key: "enter", Does: "start"}}
	switch {
	case f == nil:
		hints[0].Does = "resume"
	case f == &l.folder && f.typed:
		hints = append(hints, widget.Hint{Key: "tab", Does: "complete"})
	case f == &l.prompt:
		hints = append(hints, widget.Hint{Key: "^J", Does: "new line"})
	case !f.editing():
		hints = append(hints, widget.Hint{Key: g.Left + g.Right, Does: "choose"})
	}
	return append(hints, widget.Hint{Key: g.Up + g.Down, Does: "move"}, widget.Hint{Key: "esc", Does: "close"})
}
