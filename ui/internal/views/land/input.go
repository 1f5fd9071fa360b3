package land

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/ui/internal/views/check"
	"github.com/hailmux/hailmux/ui/internal/views/dialogs"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

func (d *dialog) input(msg tea.Msg) tea.Cmd {
	if d.isEditing {
		d.edit(msg)
		return nil
	}
	key := widget.KeyName(msg)
	if does := commitment(key); does != "" {
		return dialogs.IfMeant(d.ctx, msg, does, func() tea.Cmd { return d.press(key) })
	}
	return d.press(key)
}

// commitment says what a committing key does, which must not happen on a guess. It returns "" for other keys.
func commitment(key string) string {
	switch key {
	case "a":
		return "ask the agent"
	case "c":
		return "change whether to check first"
	case "x":
		return "change whether to close afterwards"
	case "s":
		return "stop it"
	}
	return ""
}

func (d *dialog) edit(msg tea.Msg) {
	switch widget.KeyName(msg) {
	case "enter", "esc", "tab", "up", "down":
		d.isEditing = false
	default:
		changed := d.message.Update(msg)
		d.isEdited = d.isEdited || changed
	}
}

func (d *dialog) press(key string) tea.Cmd {
	switch key {
	case "esc", "q":
		d.ctx.Close(d)
		return nil
	case "space", "pgdown":
		d.scroll.Top += d.scroll.Height
	case "b", "pgup":
		d.scroll.Top -= d.scroll.Height
	case "p":
		d.ctx.Jump(d.pane.ID)
		return nil
	}
	if d.running != nil {
		if key == "s" {
			d.running.stop()
		}
		return nil
	}
	choices := d.choices()
	switch key {
	case "up", "k":
		d.move(choices, -1)
	case "down", "j":
		d.move(choices, 1)
	case "enter":
		if at := d.cursor(choices); at >= 0 {
			return d.choose(choices[at])
		}
	case "a":
		if at := slices.IndexFunc(choices, asksAgent); at >= 0 {
			return d.choose(choices[at])
		}
	case "e", "tab":
		d.isEditing = d.takesMessage()
	case "x":
		d.closes = !d.closes
	case "c":
		d.skipCheck = !d.skipCheck
	case "o":
		if d.plan != nil && d.plan.HasCheck {
			d.ctx.Open(check.Run(d.ctx, d.pane))
		}
	case "r":
		d.failure = nil
		return d.Init()
	}
	return nil
}

// cursor is -1 if the choice under it has gone, so that Enter does not take another in its place.
func (d *dialog) cursor(choices []choice) int {
	return slices.IndexFunc(choices, func(c choice) bool { return c.label == d.chosen })
}

func (d *dialog) move(choices []choice, by int) {
	if len(choices) > 0 {
		d.chosen = choices[widget.Clamp(d.cursor(choices)+by, 0, len(choices)-1)].label
	}
}

func (d *dialog) click(msg tea.MouseClickMsg) tea.Cmd {
	if d.running != nil {
		return nil
	}
	d.isEditing = false
	if key, found := d.page.keys[msg.Y]; found {
		return d.press(key)
	}
	choices := d.choices()
	if at := msg.Y - d.page.firstChoice; at >= 0 && at < len(choices) {
		return d.choose(choices[at])
	}
	return nil
}
