package review

import (
	"path/filepath"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget/diff"
)

// edit opens the file on show in a tab of its own.
func (r *review) edit() tea.Cmd {
	if r.page == nil || r.listing.Top == "" || r.editorJob.Busy() {
		return nil
	}
	if r.ctx.Alone {
		r.ctx.Toast("An editor needs a pane, and this terminal shows only the inbox.")
		return nil
	}
	if r.page.file.Status == "D" {
		r.ctx.Toast("This file was deleted.")
		return nil
	}
	file := filepath.Join(r.listing.Top, r.page.file.Path)
	spec := views.EditorSpec(string(r.pane.Host), r.listing.Top, file, r.page.lineToEdit())
	return views.Ask(r.ctx, r, &r.editorJob, api.Open, spec, func(opened api.Opened, err error) tea.Cmd {
		if err != nil {
			r.ctx.Fail(err)
			return nil
		}
		r.ctx.Jump(opened.Pane.ID)
		return func() tea.Msg { return r.awaitEditor(opened.Pane.ID) }
	})
}

func (r *review) awaitEditor(id string) tea.Msg {
	if endedWell, _ := views.AwaitEditor(r.ctx.Life, r.ctx.Caller, id); !endedWell {
		return nil
	}
	return views.ReturnMsg{From: id, To: r}
}

// lineToEdit returns the cursor's line in the later file. For a removed line, that is the one in its place.
func (p *page) lineToEdit() int {
	for i := p.cursor.line; i >= 0; i-- {
		switch line := p.diff.Lines[i]; {
		case isRemoved(line):
		case i == p.cursor.line || line.Kind == diff.Heading:
			return line.Number
		default:
			return line.Number + 1
		}
	}
	return 1
}
