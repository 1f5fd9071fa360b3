package dialogs

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

type ask struct {
	ctx    *views.Context
	title  string
	field  widget.Field
	accept func(string) tea.Cmd
}

// Ask returns a view that asks for one line of text.
func Ask(ctx *views.Context, title, value, placeholder string, accept func(string) tea.Cmd) views.View {
	a := &ask{ctx: ctx, title: title, accept: accept}
	a.field.Placeholder = placeholder
	a.field.SetValue(value)
	return a
}

// Rename asks for a pane's new name.
func Rename(ctx *views.Context, pane api.Pane) views.View {
	return Ask(ctx, "Rename "+chrome.Name(&pane), "", "new name", func(name string) tea.Cmd {
		if name == "" {
			return nil
		}
		return views.Do(ctx, api.Rename, api.RenameParams{Pane: pane.ID, Name: name}, "")
	})
}

func (a *ask) Init() tea.Cmd { return nil }

func (a *ask) Update(msg tea.Msg) tea.Cmd {
	switch widget.KeyName(msg) {
	case "esc":
		a.ctx.Close(a)
	case "enter":
		a.ctx.Close(a)
		return a.accept(strings.TrimSpace(a.field.Value()))
	default:
		a.field.Update(msg)
	}
	return nil
}

func (a *ask) Draw(width, _ int) views.Page {
	width = min(width, dialogWidth*2/3)
	line, cursor := a.field.Line(a.ctx.Styles, "", 0, 0, width)
	return views.Page{
		Title:  a.title,
		Width:  width,
		Lines:  []string{line},
		Cursor: cursor,
		Hints:  []widget.Hint{{Key: "enter", Does: "rename"}, {Key: "esc", Does: "cancel"}},
	}
}
