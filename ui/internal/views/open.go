package views

import (
	"path/filepath"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// Path makes a typed path absolute, as the client's shell would.
func (c *Context) Path(typed string) string {
	typed = home.ExpandTilde(typed, c.Getenv("HOME"))
	if !filepath.IsAbs(typed) {
		return filepath.Join(c.Dir, typed)
	}
	return filepath.Clean(typed)
}

// Arrive goes to a pane that was just opened, and shows its warnings, or else
// says where the panes that were on show have gone.
func (c *Context) Arrive(opened api.Opened) {
	tabBefore := c.Tab
	from, _ := c.Pane(c.Focused)
	c.Jump(opened.Pane.ID)
	goBack := c.Chord(actions.FocusLast) + " goes back."
	switch {
	case len(opened.Warnings) > 0:
		c.Toast(c.RewordAll(opened.Pane.Host, opened.Warnings, " "))
	case tabBefore == 0 || c.Tab == tabBefore:
	case from.Project != opened.Pane.Project || from.Host != opened.Pane.Host:
		c.Toast("This is the tab of another project. " + goBack)
	default:
		c.Toast("No room beside the last pane, so this is another tab. " + goBack)
	}
}
