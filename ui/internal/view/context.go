package view

import (
	"context"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/wire"
)

// Context is what a view knows of its terminal and the server. The main screen
// keeps it current, so a view holds the pointer and reads it in Update and
// Draw. A command runs elsewhere: it may use only the first group of fields.
type Context struct {
	Life   context.Context // ends when the terminal detaches
	Caller wire.Caller
	Dir    string   // the client's folder
	Env    []string // the client's environment

	Screen
	Styles  *Styles // a new pointer after every change of theme
	Config  *config.Config
	Panes   []wire.Pane // replaced, never changed in place
	Focused string      // the focused pane's id, or ""
	Tab     int         // the id of the tab on show, for wire.Spec
}

// Pane finds a pane by its id.
func (c *Context) Pane(id string) (wire.Pane, bool) {
	if i := slices.IndexFunc(c.Panes, func(p wire.Pane) bool { return p.ID == id }); i >= 0 {
		return c.Panes[i], true
	}
	return wire.Pane{}, false
}

// Getenv reads the client's environment.
func (c *Context) Getenv(name string) string {
	for _, entry := range slices.Backward(c.Env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// Tilde shortens a path under the client's home folder.
func (c *Context) Tilde(path string) string {
	home := c.Getenv("HOME")
	if rest, ok := strings.CutPrefix(path, home); ok && len(home) > 1 && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return path
}
