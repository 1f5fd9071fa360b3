package review

import (
	"path/filepath"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget/diff"
)

// editorScript runs on the pane's machine, with a file as $1 and a line as $2. As in
// git, the editor's setting is shell syntax. The file's name is only ever an argument.
const editorScript = `editor=${VISUAL:-${EDITOR:-vi}}
case /${editor%% *} in
*/code | */code-insiders | */codium | */cursor) set -- --goto "$1:$2" ;;
*/subl | */zed | */hx) set -- "$1:$2" ;;
*) set -- "+$2" "$1" ;;
esac
eval "$editor" '"$@"'`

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
	// The path is absolute, so that no editor takes it for an option.
	file := filepath.Join(r.listing.Top, r.page.file.Path)
	spec := api.Spec{
		Command:   []string{"sh", "-c", editorScript, "editor", file, strconv.Itoa(r.page.lineToEdit())},
		Name:      "editor",
		Host:      string(r.pane.Host),
		Cwd:       r.listing.Top,
		NewTab:    true,
		Ephemeral: true,
	}
	return views.Ask(r.ctx, r, &r.editorJob, api.Open, spec, func(opened api.Opened, err error) tea.Cmd {
		if err != nil {
			r.ctx.Fail(err)
			return nil
		}
		r.ctx.Jump(opened.Pane.ID)
		return func() tea.Msg { return r.awaitEditor(opened.Pane.ID) }
	})
}

// awaitEditor runs away from Update. An editor that fails keeps its pane, which shows why.
func (r *review) awaitEditor(id string) tea.Msg {
	if _, err := api.Wait.Call(r.ctx.Life, r.ctx.Caller, api.WaitParams{Pane: id, For: []api.State{api.StateExited}}); err != nil {
		return nil
	}
	pane, err := api.Get.Call(r.ctx.Life, r.ctx.Caller, api.PaneRef{Pane: id})
	if err != nil || pane.ExitCode == nil || *pane.ExitCode != 0 {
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
