package launcher

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/ui/internal/views/resume"
)

func (l *launcher) input(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		l.failure = nil
		return l.press(msg)
	case tea.PasteMsg:
		l.paste(msg)
	case tea.MouseClickMsg:
		return l.click(msg.X, msg.Y)
	}
	return nil
}

// paste goes to the focused field if that takes text, and else to the prompt.
func (l *launcher) paste(msg tea.PasteMsg) {
	if f := l.focused(); f != nil && f.takesText {
		f.edit(msg)
		return
	}
	if !l.prompt.disabled {
		l.focus = slices.Index(l.fields, &l.prompt)
		l.prompt.edit(msg)
	}
}

func (l *launcher) press(key tea.KeyPressMsg) tea.Cmd {
	// Any key but a letter ends the spelling of a choice.
	spelled := l.spelled
	l.spelled = ""
	switch key.String() {
	case "enter":
		return l.confirm()
	case "tab":
		l.completeOrMoveOn()
	case "down", "ctrl+n":
		l.moveFocus(1)
	case "shift+tab", "up", "ctrl+p":
		l.moveFocus(-1)
	default:
		if f := l.focused(); f != nil {
			l.pressInField(f, key, spelled)
		}
	}
	return nil
}

func (l *launcher) completeOrMoveOn() {
	if l.focused() == &l.folder && l.folder.typed {
		if rest := l.folderCompletion(); rest != "" {
			l.folder.SetValue(l.folder.Value() + rest)
			return
		}
	}
	l.moveFocus(1)
}

func (l *launcher) pressInField(f *field, key tea.KeyPressMsg, spelled string) {
	name := key.String()
	switch {
	case name == "left" && !f.editing():
		f.cycle(-1)
	case name == "right" && !f.editing():
		f.cycle(1)
	case name == "space" && f == &l.agent:
		f.toggleTick()
	case f.takesText:
		f.edit(key)
	case key.Text != "":
		l.spell(f, spelled, key.Text)
	}
}

// spell picks the choice that begins with the letters typed so far, or else
// starts again with the new letter.
func (l *launcher) spell(f *field, spelled, letter string) {
	l.spelled = spelled + letter
	choice, found := l.choiceStarting(f, l.spelled)
	if !found {
		l.spelled = letter
		choice, found = l.choiceStarting(f, letter)
	}
	if found {
		f.pick(choice)
	}
}

func (l *launcher) choiceStarting(f *field, prefix string) (choice string, found bool) {
	for _, choice := range f.choices {
		name := cmp.Or(choice, l.choiceName(f, choice))
		if strings.HasPrefix(strings.ToLower(name), strings.ToLower(prefix)) {
			return choice, true
		}
	}
	return "", false
}

// moveFocus goes round the fields and the sessions, past fields that are disabled.
func (l *launcher) moveFocus(by int) {
	count := len(l.fields) + l.sessionsShown
	l.focus = (l.focus + by + count) % count
	if f := l.focused(); f != nil && f.disabled {
		l.moveFocus(by)
	}
}

// click focuses a row and picks a choice in it. A second click on an agent or
// a session starts it.
func (l *launcher) click(x, y int) tea.Cmd {
	index, found := l.focusAt[y]
	if !found {
		return nil
	}
	f := l.fieldAt(index)
	if f != nil && f.disabled {
		return nil
	}
	wasFocused := index == l.focus
	l.focus = index
	if f == nil {
		if wasFocused {
			return l.confirm()
		}
		return nil
	}
	choice, found := f.choiceAt(x - labelWidth)
	if !found {
		return nil
	}
	wasPicked := choice == f.Value()
	f.pick(choice)
	if f == &l.agent && wasFocused && wasPicked {
		return l.confirm()
	}
	return nil
}

func (l *launcher) confirm() tea.Cmd {
	if l.focused() != nil {
		return l.start()
	}
	resume.Session(l.ctx, l.sessions[l.focus-len(l.fields)], false)
	return nil
}
