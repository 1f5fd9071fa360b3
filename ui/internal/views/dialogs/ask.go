// Package dialogs holds the small views: asking for a name (ask.go), confirming
// a close or a restart (confirm.go, close.go), a pane's queue (queue.go), and
// one prompt to several panes (prompt.go).
package dialogs

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

const dialogWidth = 64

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
		return call(ctx, api.Rename, api.RenameParams{Pane: pane.ID, Name: name}, "")
	})
}

func (a *ask) Init() tea.Cmd { return nil }

func (a *ask) Update(msg tea.Msg) tea.Cmd {
	switch widget.Pressed(msg) {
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
		Title: a.title, Width: width, Lines: []string{line}, Cursor: cursor,
		Hints: []widget.Hint{{Key: "enter", Does: "rename"}, {Key: "esc", Does: "cancel"}},
	}
}

// clickedLine returns the line of a page that msg clicks, or -1.
func clickedLine(msg tea.Msg) int {
	if click, ok := msg.(tea.MouseClickMsg); ok && click.Button == tea.MouseLeft && click.X >= 0 && click.X < dialogWidth {
		return click.Y
	}
	return -1
}

// call is a command that makes a call, and shows its error or else a toast.
func call[P, R any](ctx *views.Context, method api.Method[P, R], params P, toast string) tea.Cmd {
	return func() tea.Msg {
		if _, err := method.Call(ctx.Life, ctx.Caller, params); err != nil {
			return views.Failure(err)
		}
		if toast == "" {
			return nil
		}
		return views.ToastMsg{Text: toast}
	}
}
