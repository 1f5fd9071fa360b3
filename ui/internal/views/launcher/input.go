package launcher

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/ui/internal/views/resume"
	"github.com/hailmux/hailmux/ui/internal/widget"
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

// paste goes to the focused field if that takes text, and else to the prompt or the command.
func (l *launcher) paste(msg tea.PasteMsg) {
	if f := l.focused(); f != nil && f.takesText {
		f.edit(msg)
		return
	}
	for _, f := range []*field{&l.prompt, &l.command} {
		if !f.disabled {
			l.focus = slices.Index(l.fields, f)
			f.edit(msg)
			return
		}
	}
}

func (l *launcher) press(key tea.KeyPressMsg) tea.Cmd {
	// Any key but a letter ends the spelling of a choice.
	spelled := l.spelled
	l.spelled = ""
	name := widget.KeyName(key)
	if l.focused() == &l.prompt && l.moveInPrompt(name) {
		return nil
	}
	switch name {
	case "enter":
		return l.confirm()
	case "ctrl+g":
		return l.edit()
	case "ctrl+l":
		if l.isDraft {
			l.dropDraft()
		}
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

// moveInPrompt reports whether a key has moved the cursor within the prompt's box.
func (l *launcher) moveInPrompt(key string) bool {
	switch key {
	case "up", "ctrl+p":
		return l.promptArea.Move(-1)
	case "down", "ctrl+n":
		return l.promptArea.Move(1)
	case "home":
		l.promptArea.MoveAlong(0)
	case "end":
		l.promptArea.MoveAlong(math.MaxInt)
	default:
		return false
	}
	return true
}

func (l *launcher) completeOrMoveOn() {
	f := l.focused()
	rest := ""
	switch f {
	case &l.folder:
		rest = l.folderCompletion()
	case &l.base:
		rest = l.baseCompletion()
	}
	if rest == "" {
		l.moveFocus(1)
		return
	}
	f.SetValue(f.Value() + rest)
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
		f.pickIfSafe(choice)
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
	if f == &l.prompt {
		l.promptArea.Click(image.Pt(x-textColumn, y-l.promptLine))
	}
	choice, found := f.buttons.At(x-labelWidth, 0)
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
		return l.startOrAsk()
	}
	resume.Session(l.ctx, l.sessions[l.focus-len(l.fields)], false)
	return nil
}
