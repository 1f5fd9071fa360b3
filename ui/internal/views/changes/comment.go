package changes

import (
	"fmt"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

const noAgentToast = "This pane has no agent to take a comment."

// place is what a comment is about. With no line, it is the whole file.
type place struct {
	path string
	line api.PatchLine
}

// hasAgent reports whether the pane has an agent now. A shell would run a comment.
func (c *changes) hasAgent() bool {
	pane, _ := c.ctx.Pane(c.pane.ID)
	return pane.Agent != ""
}

func (c *changes) beginComment() {
	if c.file.Path == "" {
		return
	}
	if !c.hasAgent() {
		c.ctx.Toast(noAgentToast)
		return
	}
	c.typing = true
}

// editComment takes the input while a comment is typed. Nothing is refreshed
// meanwhile, so the changes are read again afterwards.
func (c *changes) editComment(msg tea.Msg) tea.Cmd {
	switch widget.KeyName(msg) {
	case "esc":
		c.typing = false
		return c.loadFiles()
	case "enter":
		c.typing = false
		return tea.Batch(c.sendComment(), c.loadFiles())
	}
	c.comment.Update(msg)
	return nil
}

func (c *changes) sendComment() tea.Cmd {
	comment := strings.TrimSpace(c.comment.Value())
	if comment == "" {
		return nil
	}
	if !c.hasAgent() {
		c.ctx.Toast(noAgentToast)
		return nil
	}
	c.comment.SetValue("")
	at := place{path: c.file.Path}
	if len(c.rows) > 0 {
		at.line = c.patch.Lines[c.rows[c.cursor.Index].line]
	}
	params := api.SendParams{Pane: c.pane.ID, Text: c.prompt(at, comment)}
	return views.Ask(c.ctx, c, new(views.Job), api.Send, params, func(_ api.Turn, err error) tea.Cmd {
		if err != nil {
			c.comment.SetValue(comment)
			c.ctx.Fail(err)
			return nil
		}
		c.commented[at] = true
		c.ctx.Toast("Comment queued for " + c.pane.Name + ".")
		return nil
	})
}

// prompt tells the agent which line a comment is about.
func (c *changes) prompt(at place, comment string) string {
	path := at.path
	if c.all.Top != c.pane.Cwd {
		path = filepath.Join(c.all.Top, path)
	}
	switch at.line.Kind {
	case "":
		return fmt.Sprintf("In %s: %s", path, comment)
	case hunkHeader:
		return fmt.Sprintf("In %s, in the change from line %d: %s", path, at.line.Number, comment)
	case removedLine:
		return fmt.Sprintf("In %s, about this removed line (it was line %d):\n> %s\n\n%s", path, at.line.Number, at.line.Text, comment)
	}
	return fmt.Sprintf("In %s:%d:\n> %s\n\n%s", path, at.line.Number, at.line.Text, comment)
}
