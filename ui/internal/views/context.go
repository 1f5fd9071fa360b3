package views

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/ui/internal/copies"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// Context is what a view knows of its terminal and the server. The main screen
// keeps it current, so a view holds the pointer and reads it in Update and
// Draw. A command runs elsewhere: it may use only the first group of fields.
type Context struct {
	Life   context.Context // ends when the terminal detaches
	Caller api.Caller
	Dir    string       // the client's folder
	Env    []string     // the client's environment
	Copies *copies.List // the paste buffer

	Screen
	Styles  *widget.Styles // a new pointer after every change of theme
	Config  *config.Config
	Keymap  actions.Keymap
	Panes   []api.Pane    // replaced, never changed in place
	Focused string        // the focused pane's id, or ""
	Tab     int           // the id of the tab on show, for api.Spec
	Absence inbox.Absence // the last time that the person was away
	// Drafts are views that were closed half filled in, under keys of their own choice.
	Drafts map[string]View
	// Alone is set in a terminal that shows only the inbox, and cannot go to a pane.
	Alone bool
}

// Pane finds a pane by its id.
func (c *Context) Pane(id string) (api.Pane, bool) {
	if i := slices.IndexFunc(c.Panes, func(p api.Pane) bool { return p.ID == id }); i >= 0 {
		return c.Panes[i], true
	}
	return api.Pane{}, false
}

// Prefix writes the prefix key as the hints show it.
func (c *Context) Prefix() string {
	if len(c.Config.Keys.Prefix) == 0 {
		return ""
	}
	return shortKey(c.Config.Keys.Prefix[0])
}

func shortKey(key string) string {
	if letter, ok := strings.CutPrefix(key, "ctrl+"); ok && len(letter) == 1 {
		return "^" + strings.ToUpper(letter)
	}
	return key
}

// Chord writes the keys that run an action, such as "^Q n" or "alt+n". For an
// unbound action it is the way to the commands view, which lists them all.
func (c *Context) Chord(id actions.ID) string {
	switch action := c.Keymap.Action(id); {
	case len(action.Keys) > 0:
		return c.Prefix() + " " + action.Keys[0]
	case len(action.Direct) > 0:
		return shortKey(action.Direct[0])
	case id != actions.Commands:
		return c.Chord(actions.Commands)
	}
	return "(no key)"
}

// SpelledChord is [Context.Chord] for somebody who may not know what ^Q means.
func (c *Context) SpelledChord(id actions.ID) string {
	if key := c.Keymap.Key(id); key != "" {
		return c.Config.Keys.Prefix[0] + " then " + key
	}
	return c.Chord(id)
}

// Getenv reads the client's environment.
func (c *Context) Getenv(name string) string { return agent.EnvValue(c.Env, name) }

// Tilde shortens a path under the client's home folder.
func (c *Context) Tilde(path string) string {
	home := c.Getenv("HOME")
	if home == "" || home == "/" {
		return path
	}
	if path != home && !strings.HasPrefix(path, home+"/") {
		return path
	}
	return "~" + strings.TrimPrefix(path, home)
}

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
