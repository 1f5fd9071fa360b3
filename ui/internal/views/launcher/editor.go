package launcher

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/text/textfile"
	"github.com/hailmux/hailmux/ui/internal/views"
)

// maxEdited is above the limit of a prompt, so that one which is too long can be cut down.
const maxEdited = 16 << 20

// edit opens the prompt in the person's editor. That runs on this machine, wherever the agent will.
func (l *launcher) edit() tea.Cmd {
	if l.prompt.disabled {
		return nil
	}
	l.focus = slices.Index(l.fields, &l.prompt)
	text := l.prompt.Value()
	dir := l.localFolder()
	var path string
	open := func(life context.Context) (opened api.Opened, err error) {
		if path, err = writeTemporary(text); err != nil {
			return opened, err
		}
		opened, err = api.Open.Call(life, l.ctx.Caller, views.EditorSpec("", dir, path, strings.Count(text, "\n")+1))
		if err != nil {
			_ = os.Remove(path)
		}
		return opened, err
	}
	return views.Start(l.ctx, l, &l.starting, open, func(opened api.Opened, err error) tea.Cmd {
		l.failure = err
		if err != nil {
			return nil
		}
		l.inEditor = true
		l.ctx.Jump(opened.Pane.ID)
		return func() tea.Msg { return l.awaitEditor(opened.Pane.ID, path) }
	})
}

// writeTemporary puts a text in a file that only its owner can read.
func writeTemporary(text string) (path string, err error) {
	file, err := os.CreateTemp("", "hailmux-prompt-*.md")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(file.Name())
	}
	return file.Name(), err
}

// awaitEditor runs away from Update. What was saved counts, however the editor has ended.
func (l *launcher) awaitEditor(pane, path string) tea.Msg {
	endedWell, err := views.AwaitEditor(context.WithoutCancel(l.ctx.Life), l.ctx.Caller, pane)
	if err != nil { // The server is leaving, and the editor still has the file.
		return nil
	}
	saved, err := bounded.ReadFile(path, maxEdited)
	if err != nil {
		return views.Failure(fmt.Errorf("the prompt stays as it was: %w", err))
	}
	_ = os.Remove(path)
	text := strings.TrimRight(string(textfile.TrimBOM(saved)), "\r\n")
	if l.ctx.Life.Err() != nil { // The form has gone with its terminal.
		l.ctx.Copies.Add(text)
		return nil
	}
	l.edited.Store(&text)
	if !endedWell {
		return nil
	}
	return views.ReturnMsg{From: pane, To: l}
}

// takeEdited takes what an editor has saved since the form was last open.
func (l *launcher) takeEdited() {
	l.inEditor = false
	if text := l.edited.Swap(nil); text != nil {
		l.prompt.SetValue(*text)
	}
}
